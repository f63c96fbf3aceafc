use xpvet_model::Source;
use xpvet_schema::{Child, Problem, Schema, Violation};

use crate::rules::prelude::*;
use crate::subject::{Subject, Usage};

pub(super) static RULE: Rule = Rule {
    name: "missing-field",
    severity: Severity::Error,
    summary: "A required field that nothing sets",
    explanation: "\
The API server refuses an object that lacks a required field (`Required value`), unless the schema has a default for it.
For a composed resource that is only an event on the composite, which then never becomes ready.

In a Composition, a field counts as set if the `base` has it or any patch writes it. Nothing is missing from a kustomize
or Chainsaw patch, from an object that an overlay changes, from a resource that a later function may complete, or from an
object with a `status`, such as the output of `crossplane render`.",
    example: Example {
        place: Place::Resource,
        bad: "\
- name: replica
  base:
    apiVersion: rds.aws.upbound.io/v1beta1
    kind: Instance
    spec:
      forProvider:
        engine: postgres",
        good: "\
- name: replica
  base:
    apiVersion: rds.aws.upbound.io/v1beta1
    kind: Instance
    spec:
      forProvider:
        engine: postgres
  patches:
    - fromFieldPath: spec.parameters.region
      toFieldPath: spec.forProvider.region",
    },
    checks: &[Check::Violation(check)],
};

fn check(cx: &mut Context<'_>, subject: &Subject<'_>, violation: &Violation<'_>) {
    let Problem::MissingFields(names) = &violation.problem else { return };
    let Violation { node, schema, path, .. } = violation;
    let missing: Vec<&str> = names.iter().copied().filter(|name| !is_misplaced(node, schema, name)).collect();
    let Some(first) = missing.first().filter(|_| !subject.is_partial && !is_handle(subject)) else { return };
    let (listed, name, refusal) = (wording::list(&missing, "and"), subject.name(), subject.refusal());
    let place = if path.segments.is_empty() { String::new() } else { format!(" in `{path}`") };
    let message = match subject.usage {
        Usage::Composed(_) => {
            format!("{name} requires {listed}{place}, which nothing in the Composition sets, so {refusal}")
        }
        _ => format!("{name} requires {listed}{place}, so {refusal}"),
    };
    let declared = schema.property(first).and_then(|property| subject.declaration(property));
    let finding = cx.error(node.head, message);
    finding.related(declared, "declared here");
    if node.entry(first).is_some() {
        finding.help(format!("`{first}` has no value, which counts as missing"));
    }
}

/// A package or the like with `spec: {}` only names an object, for a script to wait for or delete.
fn is_handle(subject: &Subject<'_>) -> bool {
    matches!(subject.usage, Usage::Applied)
        && subject.kind.is_some_and(|kind| matches!(kind.source, Source::Crossplane(_)))
        && subject.node.get("spec").is_some_and(|spec| spec.is_map() && spec.entries().is_empty())
}

/// Whether an unknown field is this one, misspelt or indented too far, or belongs inside it. That is one mistake, and
/// is reported there.
fn is_misplaced(mapping: &Node, schema: &Schema, missing: &str) -> bool {
    let mut unknown =
        mapping.entries().iter().map(|entry| entry.key.as_str()).filter(|key| schema.property(key).is_none());
    let is_inside = |key: &str| schema.at(&[missing, key]).is_some();
    let is_deeper = mapping.entries().iter().any(|entry| {
        let sibling = schema.property(&entry.key).filter(|_| entry.node.get(missing).is_some());
        sibling.is_some_and(|sibling| matches!(sibling.field(missing), Child::Undeclared))
    });
    is_deeper
        || (!schema.preserves_unknown
            && unknown.any(|key| spelling::closest(key, [missing]).is_some() || is_inside(key)))
}
