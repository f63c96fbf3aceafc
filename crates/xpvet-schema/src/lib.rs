//! Kubernetes' structural schemas: reading them, finding the schema at a path, and validating partly known values.
//!
//! Internal to xpvet. Knows nothing of files and does no I/O.

mod constraints;
mod defaults;
mod definition;
pub mod go_regex;
mod navigate;
mod object_meta;
mod read;
mod schema;
mod validate;

pub use constraints::Constraints;
pub use definition::{ApiVersion, Definition, LazySchema, Scope};
pub use navigate::{Child, Resolution};
pub use schema::{Additional, CelRule, ListType, Literal, Schema};
pub use validate::{Problem, Violation, validate};
