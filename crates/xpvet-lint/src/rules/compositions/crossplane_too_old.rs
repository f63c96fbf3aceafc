use xpvet_model::{Object, Pipeline, Xrd};

use crate::rules::prelude::*;

macro_rules! example {
    ($version:literal) => {
        concat!(
            "\
apiVersion: meta.pkg.crossplane.io/v1
kind: Configuration
metadata:
  name: queues
spec:
  crossplane: {version: \"",
            $version,
            "\"}
---
apiVersion: apiextensions.crossplane.io/v2
kind: CompositeResourceDefinition
metadata:
  name: queues.example.org
spec:
  group: example.org
  names: {kind: Queue, plural: queues}
  defaultCompositionRevisionSelector:
    matchLabels: {channel: stable}
  versions:
    - {name: v1, served: true, referenceable: true, schema: {openAPIV3Schema: {type: object}}}"
        )
    };
}

pub(super) static RULE: Rule = Rule {
    name: "crossplane-too-old",
    severity: Severity::Warning,
    summary: "A field of an XRD or a Composition that came after the release in use",
    explanation: "\
An older release refuses the field, which is an error, or drops it from a package, which is a warning. It is reported only
where every release in question is too old.

| Field | Since |
|---|---|
| a step's `credentials` | 1.16 |
| a step's `requirements.requiredSchemas` | 2.2 |
| an XRD's `defaultCompositionRevisionSelector` | 2.2 |
| the `subresources` of an XRD's version | 2.3 |",
    example: Example { place: Place::Alone("crossplane.yaml"), bad: example!("~2.1"), good: example!("~2.2") },
    checks: &[Check::Xrd(check_xrd), Check::Pipeline(check_steps)],
};

fn check_xrd(cx: &mut Context<'_>, _: &Object, xrd: &Xrd) {
    check_field(cx, &xrd.node, &["spec", "defaultCompositionRevisionSelector"], (2, 2));
    xrd.versions().iter().for_each(|version| check_field(cx, version, &["subresources"], (2, 3)));
}

fn check_steps(cx: &mut Context<'_>, pipeline: &Pipeline<'_>) {
    for step in pipeline.stages.iter().filter_map(|stage| stage.step) {
        check_field(cx, &step.node, &["credentials"], (1, 16));
        check_field(cx, &step.node, &["requirements", "requiredSchemas"], (2, 2));
    }
}

fn check_field(cx: &mut Context<'_>, holder: &Node, keys: &[&str], (major, minor): (u64, u64)) {
    let (Some(node), Some(key)) = (holder.at(keys), keys.last()) else { return };
    // To an earlier major version it is an unknown field, and is reported as one.
    let releases = cx.view.releases();
    if releases.all_from(major, 0) && releases.all_before(major, minor) {
        let (severity, outcome) = match cx.view.package_root() {
            Some(_) => (Severity::Warning, "it is dropped silently"),
            None => (Severity::Error, "the API server refuses it"),
        };
        cx.report(severity, node.head, format!("`{key}` needs Crossplane {major}.{minor}, so {outcome}"));
    }
}
