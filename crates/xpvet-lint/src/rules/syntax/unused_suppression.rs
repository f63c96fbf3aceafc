use std::collections::BTreeSet;

use xpvet_model::SourceFile;
use xpvet_syntax::Range;
use xpvet_syntax::edit::Edit;

use crate::rules::prelude::*;
use crate::suppression::Suppression;
use crate::{Config, all_rules, rule_named};

pub(super) static RULE: Rule = Rule {
    name: "unused-suppression",
    severity: Severity::Info,
    summary: "An `# xpvet: ignore[...]` comment that silences nothing",
    explanation: "\
A suppression that has outlived its finding hides the next mistake made there. It is an info, and its fix is unsafe,
because a run with other schemas may still need it. One that is malformed or names no known rule is a warning.

Comments in templates and in documents that do not parse are never called unused, nor are those for a rule that is off,
or for one about changes or about moving to Crossplane 2.",
    example: Example {
        place: Place::Patch,
        bad: "\
- fromFieldPath: spec.parameters.region # xpvet: ignore[unknown-patch-source]
  toFieldPath: spec.forProvider.region",
        good: "\
- fromFieldPath: spec.parameters.region
  toFieldPath: spec.forProvider.region",
    },
    // It needs the findings of all other rules, so `suppression::apply` calls it.
    checks: &[],
};

/// `used` holds the names that silenced a finding.
pub(crate) fn check(
    file: &SourceFile,
    suppression: &Suppression,
    used: &BTreeSet<Range>,
    config: &Config,
) -> Vec<Finding> {
    let report = |severity, range, message: String| Finding::new(&RULE, severity, file.span(range), message);
    if suppression.names.is_empty() {
        let mut finding = report(
            Severity::Warning,
            suppression.comment,
            "this suppression is malformed, so it silences nothing".into(),
        );
        finding.help("write `# xpvet: ignore[rule]` or `# xpvet: ignore-file[rule]`");
        return vec![finding];
    }
    let unused = suppression.names.iter().enumerate().filter(|(_, range)| !used.contains(range));
    let findings = unused.filter_map(|(position, &range)| {
        let name = range.slice(&file.text);
        let mut finding = match rule_named(name) {
            Some(rule) if *rule == RULE || !suppression.is_checked => return None,
            Some(rule) if crate::rules::depends_on_options(rule) => return None,
            Some(rule) if *rule == crate::rules::RENDER_FAILURE && !config.renders_examples => return None,
            Some(rule) => {
                config.severity(&file.path, rule, rule.severity)?;
                report(Severity::Info, range, format!("`{name}` finds nothing here, so this suppression is unused"))
            }
            None => report(Severity::Warning, range, format!("no rule is named `{name}`, so this silences nothing")),
        };
        let known = all_rules().iter().map(|rule| rule.name);
        if let Some(meant) = spelling::closest(name, known).filter(|_| rule_named(name).is_none()) {
            finding.suggest(meant.name, Edit::replace(range, meant.name));
        }
        // A template's own comment is a part of an action, which would be left open.
        if suppression.names.len() > 1 || suppression.comment.slice(&file.text).starts_with('#') {
            finding.fix("Remove the suppression", Edit::replace(removal(&file.text, suppression, position, range), ""));
        }
        Some(finding)
    });
    findings.collect()
}

/// One name with its comma, or the whole comment if it has no other.
fn removal(text: &str, suppression: &Suppression, position: usize, name: Range) -> Range {
    if let Some(next) = suppression.names.get(position + 1) {
        return Range::new(name.start(), next.start());
    }
    if let Some(previous) = position.checked_sub(1).and_then(|before| suppression.names.get(before)) {
        return Range::new(previous.end(), name.end());
    }
    let before = Range::new(0, suppression.comment.start()).slice(text).trim_end_matches([' ', '\t']);
    let after = Range::new(suppression.comment.end(), text.len()).slice(text);
    let is_alone_on_line = before.chars().next_back().is_none_or(|last| matches!(last, '\n' | '\u{feff}'));
    let line_end = after.find('\n').filter(|_| is_alone_on_line).map_or(0, |at| at + 1);
    Range::new(before.len(), suppression.comment.end() + line_end)
}
