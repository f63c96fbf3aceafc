//! The rules, their fixes, and the driver that runs them over a project.
//!
//! Internal to xpvet. Knows nothing of output formats, and does no I/O.

mod baseline;
pub mod cluster_errors;
pub mod config;
mod config_schema;
mod context;
mod driver;
mod finding;
pub mod fix;
mod outcome;
pub mod page;
mod rule;
mod rules;
mod subject;
mod suppression;
mod wording;

pub use baseline::Baseline;
pub use config::Config;
pub use config_schema::config_schema;
pub use driver::{FileReport, check_file};
pub use finding::{FileEdit, Finding, Fix, Gap, Label, Severity};
pub use outcome::{Outcome, check, check_render, final_findings};
pub use rule::{Example, Place, Rule};
pub use rules::{all_rules, rule_named};
