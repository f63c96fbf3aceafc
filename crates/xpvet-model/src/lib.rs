//! A project's XRDs, Compositions, packages and other objects, and how each finds the others.
//!
//! Internal to xpvet. Knows nothing of rules or protocols, and does no I/O.

mod composed;
mod composition;
mod dependency;
pub mod flow;
mod foreign;
pub mod functions;
pub mod graph;
mod index;
mod kind;
mod kustomization;
mod object;
mod package;
mod past;
pub mod paths;
mod pipeline;
mod project;
mod releases;
mod source;
mod telling;
mod test_suite;
mod view;
mod xrd;

pub use composed::{Composed, Engine};
pub use composition::{Composition, Mode, Step};
pub use dependency::{Dependency, Form, PackageKind};
pub use foreign::Tool;
pub use index::{Change, Key, Reads};
pub use kind::{Fit, Kind, Lookup, Source};
pub use kustomization::Kustomization;
pub use object::{Object, RESOURCE_NAME, Role, TypeRef};
pub use package::{Install, Layout, Package};
pub use pipeline::{Pipeline, Stage};
pub use project::{Project, Settings};
pub use releases::Releases;
pub use source::{Broken, FilePath, SourceFile, Span};
pub use telling::{may_be_telling, telling_part};
pub use view::{Callee, Choice, Cover, Declared, Found, Serving, View};
pub use xrd::{Xrd, XrdScope};
