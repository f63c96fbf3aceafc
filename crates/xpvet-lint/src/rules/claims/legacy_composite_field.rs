use xpvet_model::{Engine, Kind, XrdScope};
use xpvet_schema::Schema;

use crate::rules::prelude::*;
use crate::subject::{Subject, Usage};

macro_rules! example {
    ($spec:literal) => {
        concat!(
            "\
apiVersion: apiextensions.crossplane.io/v2
kind: CompositeResourceDefinition
metadata:
  name: queues.example.org
spec:
  group: example.org
  names: {kind: Queue, plural: queues}
  versions:
    - {name: v1, served: true, referenceable: true, schema: {openAPIV3Schema: {type: object}}}
---
apiVersion: example.org/v1
kind: Queue
metadata:
  name: orders
spec:
",
            $spec
        )
    };
}

pub(super) static RULE: Rule = Rule {
    name: "legacy-composite-field",
    severity: Severity::Error,
    summary: "A field of Crossplane 1's composites on a `Namespaced` or `Cluster` one, or the reverse",
    explanation: "\
The composites of a `Namespaced` or `Cluster` XRD keep Crossplane's own fields apart from yours, under `spec.crossplane`.
Directly under `spec` they are unknown fields: refused, or pruned so that they select nothing.

| Crossplane 1 | Now |
|---|---|
| `compositionRef`, `compositionSelector`, `compositionRevisionRef`, `compositionRevisionSelector`, `compositionUpdatePolicy` | under `spec.crossplane` |
| `writeConnectionSecretToRef`, `publishConnectionDetailsTo` | gone: compose a Secret, or declare the field in the XRD |
| `claimRef`, `resourceRef`, `compositeDeletePolicy` | gone, with claims |

The XRD's scope decides, not the release: on Crossplane 2 too, a legacy composite or a claim has no `spec.crossplane`.",
    example: Example {
        place: Place::Alone("queue.yaml"),
        bad: example!("  compositionRef: {name: queue-aws}"),
        good: example!("  crossplane:\n    compositionRef: {name: queue-aws}"),
    },
    checks: &[Check::Instance(check)],
};

fn check(cx: &mut Context<'_>, subject: &Subject<'_>, kind: &Kind) {
    let is_modern = kind.xrd.as_ref().is_some_and(|xrd| xrd.scope != XrdScope::Legacy);
    let (Some(spec), Some(schema)) = (subject.node.get("spec"), kind.schema().and_then(|root| root.property("spec")))
    else {
        return;
    };
    if kind.xrd.is_none() || matches!(subject.usage, Usage::Observed) {
        return;
    }
    if !is_modern {
        return check_legacy(cx, subject, kind, spec, schema);
    }
    for entry in spec.entries().iter().filter(|entry| !entry.node.is_supplied && !entry.node.is_null()) {
        let (name, node) = (entry.key.as_str(), &entry.node);
        let has_moved = schema.at(&["crossplane", name]).is_some();
        let help = match name {
            _ if schema.property(name).is_some() => continue,
            _ if has_moved => "move it under `spec.crossplane`",
            _ if schema.preserves_unknown => continue,
            "writeConnectionSecretToRef" | "publishConnectionDetailsTo" => {
                "Crossplane writes no Secret for it: compose one, and declare in the XRD any field that names it"
            }
            "claimRef" | "resourceRef" | "compositeDeletePolicy" => "it has no claim, so remove the field",
            _ => continue,
        };
        let (severity, outcome) = consequence(subject, schema);
        // Two fields that each moved would make two `crossplane` keys, so a fix moves only the first.
        let is_first = spec
            .entries()
            .iter()
            .find(|it| schema.at(&["crossplane", &it.key]).is_some())
            .is_some_and(|it| it.key == name);
        let edit =
            cx.editor().nest_entry(spec, node, "crossplane").filter(|_| is_first && spec.entry("crossplane").is_none());
        cx.report(
            severity,
            node.head,
            format!("{kind} is a Crossplane 2 composite, which has no `spec.{name}`, so {outcome}"),
        )
        .help(help)
        .fix("Move it under `crossplane`", edit);
    }
}

fn check_legacy(cx: &mut Context<'_>, subject: &Subject<'_>, kind: &Kind, spec: &Node, schema: &Schema) {
    let Some(node) = spec.get("crossplane").filter(|_| schema.property("crossplane").is_none()) else { return };
    let Some(field) = node.entries().iter().find(|it| it.key.starts_with("composition") && !it.node.is_supplied) else {
        return;
    };
    let (severity, outcome) = consequence(subject, schema);
    cx.report(severity, node.head, format!("{kind} is of a legacy XRD, which has no `spec.crossplane`, so {outcome}"))
        .help(format!("put `{}` directly under `spec`", field.key))
        .related(kind.definition_span(), "its XRD is `v1`, and has no other `scope`");
}

fn consequence(subject: &Subject<'_>, spec: &Schema) -> (Severity, &'static str) {
    match subject.usage {
        _ if spec.preserves_unknown => (Severity::Warning, "Crossplane ignores it"),
        Usage::Composed(Engine::Native) => (Severity::Warning, "it is pruned silently"),
        _ => (Severity::Error, subject.refusal()),
    }
}
