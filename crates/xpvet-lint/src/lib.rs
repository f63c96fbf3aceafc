//! The rules, their fixes, and the driver that runs them over a project.
//!
//! Internal to xpvet. Knows nothing of output formats, and does no I/O.

mod context;
mod driver;
mod finding;
pub mod fix;
mod outcome;
mod rule;
mod rules;
mod subject;
mod wording;

pub use driver::{FileReport, check_file};
pub use finding::{FileEdit, Finding, Fix, Gap, Label, Severity};
pub use outcome::{Outcome, check};
pub use rule::{Example, Place, Rule};
pub use rules::{GROUPS, Group, all_rules, rule_named};
