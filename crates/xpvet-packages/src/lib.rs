//! Packages and where schemas come from: references, version constraints and the catalog of known packages.
//!
//! Internal to xpvet. Knows nothing of rules.

pub mod catalog;
mod constraint;
mod pin;
mod reference;
mod version;

pub use catalog::PackageId;
pub use constraint::{Constraint, ConstraintError, Dialect};
pub use pin::Pin;
pub use reference::{Reference, ReferenceError, is_digest};
pub use version::Version;
