//! Packages and where schemas come from: references, version constraints, the catalog, the schema store,
//! downloads and embedded definitions.
//!
//! Internal to xpvet. Knows nothing of rules.

pub mod builtin;
pub mod catalog;
mod constraint;
mod layer;
mod oci;
mod pin;
mod reference;
mod resolve;
mod store;
mod version;

pub use builtin::Major;
pub use catalog::PackageId;
pub use constraint::{Constraint, ConstraintError, Dialect};
pub use layer::read_limited;
pub use pin::Pin;
pub use reference::{Reference, ReferenceError, is_digest};
pub use resolve::{Conventions, Lock, Network, Outcome, Package, Progress, Request, Resolver, Rewrite};
pub use store::{Dependency, Origin, SchemaStore, Skipped, StoreError, StoredKind};
pub use version::Version;
