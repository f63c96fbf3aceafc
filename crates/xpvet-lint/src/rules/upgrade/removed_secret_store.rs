use xpvet_model::{Kind, XrdScope};

use crate::rules::prelude::*;
use crate::subject::Subject;

macro_rules! claim {
    ($field:literal) => {
        concat!(
            "\
apiVersion: apiextensions.crossplane.io/v1
kind: CompositeResourceDefinition
metadata: {name: xqueues.example.org}
spec:
  group: example.org
  names: {kind: XQueue, plural: xqueues}
  versions:
    - {name: v1, served: true, referenceable: true, schema: {openAPIV3Schema: {type: object}}}
---
apiVersion: example.org/v1
kind: XQueue
metadata: {name: orders}
spec:
  ",
            $field
        )
    };
}

pub(super) static RULE: Rule = Rule {
    name: "removed-secret-store",
    severity: Severity::Error,
    summary: "`publishConnectionDetailsTo` on a claim or composite, on Crossplane 2",
    explanation: "\
Crossplane 2 has no external secret stores, and claims and composites no longer have the field. Write a Kubernetes Secret
with `writeConnectionSecretToRef`, and let a tool such as External Secrets Operator copy it to the store.",
    example: Example {
        place: Place::OnV2("queue.yaml"),
        bad: claim!("publishConnectionDetailsTo: {name: orders}"),
        good: claim!("writeConnectionSecretToRef: {name: orders, namespace: shop}"),
    },
    checks: &[Check::Instance(check)],
};

const FIELD: &str = "publishConnectionDetailsTo";

fn check(cx: &mut Context<'_>, subject: &Subject<'_>, kind: &Kind) {
    let Some((xrd, node)) = kind.xrd.as_ref().zip(subject.node.at(&["spec", FIELD])) else { return };
    let path = ["schema", "openAPIV3Schema", "properties", "spec"];
    let keeps_it =
        |spec: &Node| spec.at(&["properties", FIELD]).is_some() || spec.is_true("x-kubernetes-preserve-unknown-fields");
    let is_own = xrd.versions().iter().filter_map(|version| version.at(&path)).any(keeps_it);
    if xrd.scope == XrdScope::Legacy && !is_own && cx.view.releases().is_v2() {
        cx.error(node.head, format!("Crossplane 2 has no `{FIELD}`, so {}", subject.refusal()))
            .help("use `writeConnectionSecretToRef`, and copy the Secret to the store with another tool");
    }
}
