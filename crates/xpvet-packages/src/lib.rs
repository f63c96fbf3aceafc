//! Packages and where schemas come from: references, version constraints, the catalog, the schema store and
//! embedded definitions.
//!
//! Internal to xpvet. Knows nothing of rules.

pub mod builtin;
pub mod catalog;
mod constraint;
mod pin;
mod reference;
mod store;
mod version;

pub use builtin::Major;
pub use catalog::PackageId;
pub use constraint::{Constraint, ConstraintError, Dialect};
pub use pin::Pin;
pub use reference::{Reference, ReferenceError, is_digest};
pub use store::{Dependency, Origin, SchemaStore, Skipped, StoreError, StoredKind};
pub use version::Version;
