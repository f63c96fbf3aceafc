//! Runs a Composition in process, as `crossplane render` would with the real functions, and remembers which text
//! produced each field. What it cannot run exactly is a [`Failure`], never a guess.
//!
//! Internal to xpvet. Knows no rules, and does no I/O.

mod composite;
mod crossplane;
mod examples;
mod failure;
mod functions;
mod go;
mod job;
mod merge;
mod object;
mod output;
mod path;
mod value;

pub use examples::{example_jobs, preview};
pub use failure::{Cause, Failure};
pub use job::{Inputs, Job};
pub use output::{Include, Rendered, Resource};
pub use value::{Data, Fields, Origin, Value};
