//! Kubernetes' structural schemas: reading them, finding the schema at a path, and validating partly known values.
//!
//! Internal to xpvet. Knows nothing of files and does no I/O.

pub mod cel;
mod constraints;
mod defaults;
mod definition;
mod formats;
mod go;
pub mod go_regex;
pub mod names;
mod navigate;
mod object_meta;
mod read;
mod schema;
mod validate;
mod verdict;

pub use constraints::Constraints;
pub use definition::{ApiVersion, Definition, LazySchema, Scope};
pub use go::time::duration as parse_duration;
pub use navigate::{Child, Resolution};
pub use schema::{Additional, ListType, Literal, Schema};
pub use validate::{Problem, Violation, validate};
pub use verdict::{Complaint, Reason, Stage, Verdict, verdict};
