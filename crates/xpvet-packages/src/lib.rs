//! Packages and where schemas come from: references, version constraints, the catalog and the schema store.
//!
//! Internal to xpvet. Knows nothing of rules.

pub mod catalog;
mod constraint;
mod pin;
mod reference;
mod store;
mod version;

pub use catalog::PackageId;
pub use constraint::{Constraint, ConstraintError, Dialect};
pub use pin::Pin;
pub use reference::{Reference, ReferenceError, is_digest};
pub use store::{Dependency, Origin, SchemaStore, Skipped, StoreError, StoredKind};
pub use version::Version;
