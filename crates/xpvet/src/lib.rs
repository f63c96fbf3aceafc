//! A static linter for [Crossplane](https://crossplane.io). It finds mistakes in XRDs, Compositions, claims and
//! packages with no cluster, Docker or network.
//!
//! Load a [`Project`] from disk or from memory, check it, and fix it:
//!
//! ```
//! use xpvet::{Options, Project, Safety};
//!
//! let provider = "\
//! apiVersion: pkg.crossplane.io/v1
//! kind: Provider
//! metadata:
//!   name: provider-nop
//! spec:
//!   package: xpkg.crossplane.io/crossplane-contrib/provider-nop:v0.4.0
//!   packagePullPolcy: Always
//! ";
//! let mut project = Project::from_memory([("provider.yaml", provider)], &Options::default())?;
//!
//! let report = project.check();
//! let finding = report.findings.iter().find(|finding| finding.rule == "unknown-field").unwrap();
//! assert_eq!((finding.location.start.line, finding.location.start.column), (7, 3));
//!
//! let repair = project.fix(Safety::IncludeUnsafe);
//! assert!(repair.changes[0].after.contains("packagePullPolicy: Always"));
//! # Ok::<(), xpvet::Error>(())
//! ```
//!
//! Only what these pages show is stable. Hidden items, and the `xpvet-*` crates, may change in any release.

#![warn(missing_docs)]

mod convert;
mod error;
mod project;
mod repair;
mod report;

pub use error::Error;
pub use project::{Options, Project};
pub use repair::{Change, Repair, Safety};
pub use report::{Edit, Finding, Fix, Location, Position, Related, Report, Severity, Unchecked};
