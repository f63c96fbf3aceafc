//! Every rule, one file each, grouped by what it is about.

mod absence;
mod cel;
mod claims;
mod compositions;
mod dependencies;
mod flow;
mod functions;
mod history;
mod installed;
mod objects;
mod patches;
mod syntax;
mod templates;
mod upgrade;
mod xrds;

use std::sync::LazyLock;

pub(crate) use compositions::render_failure::RULE as RENDER_FAILURE;
pub(crate) use syntax::unused_suppression;

use crate::Rule;

pub(crate) struct Group {
    pub(crate) title: &'static str,
    pub(crate) rules: &'static [&'static Rule],
}

pub(crate) static GROUPS: &[Group] = &[
    Group { title: "YAML", rules: syntax::RULES },
    Group { title: "Objects and their schemas", rules: objects::RULES },
    Group { title: "XRDs", rules: xrds::RULES },
    Group { title: "CEL rules", rules: cel::RULES },
    Group { title: "Claims and composites", rules: claims::RULES },
    Group { title: "Compositions", rules: compositions::RULES },
    Group { title: "Patches", rules: patches::RULES },
    Group { title: "Go templates", rules: templates::RULES },
    Group { title: "Other functions", rules: functions::RULES },
    Group { title: "Data flow and nesting", rules: flow::RULES },
    Group { title: "Packages and dependencies", rules: dependencies::RULES },
    Group { title: "Moving to Crossplane 2", rules: upgrade::RULES },
    Group { title: "Changes, with `--since`", rules: history::RULES },
];

pub fn all_rules() -> &'static [&'static Rule] {
    static ALL: LazyLock<Vec<&Rule>> = LazyLock::new(|| GROUPS.iter().flat_map(|group| group.rules).copied().collect());
    &ALL
}

pub fn rule_named(name: &str) -> Option<&'static Rule> {
    all_rules().iter().copied().find(|rule| rule.name == name)
}

/// Whether it may find something only under `--since` or `--crossplane-version`.
fn depends_on_options(rule: &Rule) -> bool {
    history::RULES.iter().chain(upgrade::RULES).any(|other| *other == rule)
}

/// What nearly every rule's file needs.
mod prelude {
    pub(super) use xpvet_syntax::spelling;
    pub(super) use xpvet_syntax::yaml::{Node, Type};

    pub(super) use super::absence::surely_lacks;
    pub(super) use crate::context::Context;
    pub(super) use crate::rule::Check;
    pub(super) use crate::{Example, Finding, Place, Rule, Severity, wording};
}
