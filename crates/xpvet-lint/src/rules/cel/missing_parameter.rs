use xpvet_schema::cel::Unmet;

use crate::rules::prelude::*;
use crate::subject::{Subject, Usage};

pub(super) static RULE: Rule = Rule {
    name: "missing-parameter",
    severity: Severity::Error,
    summary: "A managed resource without a parameter that its provider requires",
    explanation: "\
Providers made with upjet do not list most required parameters under `required`. A CEL rule demands each of them in
`forProvider` or `initProvider`, unless `managementPolicies` allows neither `Create` nor `Update`. The API server refuses the
resource with `spec.forProvider.NAME is a required parameter`.

In a Composition, a parameter counts as set if the `base` or the template has it, or any patch writes it.",
    example: Example {
        place: Place::Resource,
        bad: "\
- name: settings
  base:
    apiVersion: rds.aws.upbound.io/v1beta1
    kind: ParameterGroup
    spec:
      forProvider:
        region: eu-west-1",
        good: "\
- name: settings
  base:
    apiVersion: rds.aws.upbound.io/v1beta1
    kind: ParameterGroup
    spec:
      forProvider:
        region: eu-west-1
        family: postgres16",
    },
    checks: &[Check::Unmet(check)],
};

fn check(cx: &mut Context<'_>, subject: &Subject<'_>, rules: &[Unmet<'_>]) {
    let missing: Vec<&str> = rules.iter().filter_map(|unmet| unmet.missing_parameter).collect();
    let Some(spec) = rules.iter().find(|unmet| unmet.missing_parameter.is_some()) else { return };
    let unset =
        if matches!(subject.usage, Usage::Composed(_)) { ", which nothing in the Composition sets" } else { "" };
    let (name, listed, refusal) = (subject.name(), wording::list(&missing, "and"), subject.refusal());
    cx.error(
        spec.node.entry("forProvider").unwrap_or(spec.node).head,
        format!("{name} requires {listed} in `{}.forProvider`{unset}, so {refusal}", spec.path),
    )
    .help("only a resource whose `managementPolicies` neither create nor update can do without");
}
