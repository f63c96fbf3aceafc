use xpvet_schema::cel::{Ruling, Unmet};

use crate::rules::prelude::*;
use crate::subject::Subject;

pub(super) static RULE: Rule = Rule {
    name: "failed-cel-rule",
    severity: Severity::Error,
    summary: "An object for which a rule of `x-kubernetes-validations` is false",
    explanation: "\
The API server applies defaults, runs the schema's CEL rules, and refuses the object with the rule's own message.

Only a rule that is false whatever a patch, a template or a `${placeholder}` supplies is reported. One that cannot be decided
is counted as unchecked. A rule that compares with `oldSelf` runs only on an update, and is skipped.",
    example: Example {
        place: Place::Document,
        bad: "\
apiVersion: rds.aws.upbound.io/v1beta1
kind: Instance
metadata:
  name: reports
spec:
  forProvider:
    region: eu-west-1
    backup: {days: 45}",
        good: "\
apiVersion: rds.aws.upbound.io/v1beta1
kind: Instance
metadata:
  name: reports
spec:
  forProvider:
    region: eu-west-1
    backup: {days: 35}",
    },
    checks: &[Check::Unmet(check)],
};

fn check(cx: &mut Context<'_>, subject: &Subject<'_>, rules: &[Unmet<'_>]) {
    for unmet in rules.iter().filter(|unmet| unmet.missing_parameter.is_none()) {
        let Ruling::False(message) = &unmet.ruling else {
            let kind = subject.kind.map_or_else(|| subject.name(), |kind| kind.name().to_owned());
            cx.unchecked("undecided CEL rule", kind, "apply the final object with `kubectl --dry-run=server`");
            continue;
        };
        let place = if unmet.path.segments.is_empty() { String::new() } else { format!("`{}` of ", unmet.path) };
        let (message, rule) = (one_line(message), one_line(&unmet.rule.rule));
        let declared = subject.kind.and_then(|kind| kind.span(unmet.rule.written.get("rule")?.focus()));
        let finding = cx.error(
            unmet.focus(),
            format!("{place}{} breaks a rule, so {}: {message}", subject.name(), subject.refusal()),
        );
        finding.related(declared, "the rule");
        if !message.ends_with(&rule) {
            finding.help(format!("the rule is `{rule}`"));
        }
    }
}

fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
