use xpvet_model::functions::patch_and_transform::{Patch, Site, StringOperation, Templates};

use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    name: "function-too-old",
    severity: Severity::Error,
    summary: "A feature that the pinned function-patch-and-transform does not have yet",
    explanation: "\
The function decodes its input strictly, so a field or a value that is newer than the installed version fails the step.
Versions before v0.4.0 ignore an unknown field instead.

| Feature | Since |
|---|---|
| `policy.toFieldPath` | v0.4.0 |
| its values `MergeObjects`, `ForceMergeObjects` and `…AppendArrays` | v0.5.0 |
| the `string` transforms `Join` and `Replace` | v0.7.0 |
| `writeConnectionSecretToRef` in the input | v0.10.0 |",
    example: Example {
        place: Place::Alone("crossplane.yaml"),
        bad: "\
apiVersion: meta.pkg.crossplane.io/v1
kind: Configuration
metadata: {name: platform}
spec:
  dependsOn:
    - {function: xpkg.crossplane.io/crossplane-contrib/function-patch-and-transform, version: v0.8.2}
---
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata: {name: app}
spec:
  compositeTypeRef: {apiVersion: example.org/v1, kind: App}
  mode: Pipeline
  pipeline:
    - step: compose
      functionRef: {name: crossplane-contrib-function-patch-and-transform}
      input:
        apiVersion: pt.fn.crossplane.io/v1beta1
        kind: Resources
        writeConnectionSecretToRef: {name: app}
        resources: [{name: db, base: {apiVersion: example.org/v1, kind: Db}}]",
        good: "\
apiVersion: meta.pkg.crossplane.io/v1
kind: Configuration
metadata: {name: platform}
spec:
  dependsOn:
    - {function: xpkg.crossplane.io/crossplane-contrib/function-patch-and-transform, version: v0.10.0}",
    },
    checks: &[Check::Templates(check_input), Check::Patch(check_patch)],
};

fn check_input(cx: &mut Context<'_>, site: Site<'_>, templates: &Templates) {
    if let Some(node) = templates.node.get("writeConnectionSecretToRef") {
        field_since(cx, site, node, "writeConnectionSecretToRef", 10);
    }
}

fn check_patch(cx: &mut Context<'_>, site: Site<'_>, patch: &Patch) {
    if let Some(policy) = patch.node.at(&["policy", "toFieldPath"]) {
        let value = policy.as_str().filter(|value| value.contains("MergeObjects"));
        field_since(cx, site, policy, value.unwrap_or("policy.toFieldPath"), if value.is_some() { 5 } else { 4 });
    }
    for (operation, operand) in patch.transforms.iter().filter_map(|transform| transform.string_operation()) {
        if matches!(operation, StringOperation::Join | StringOperation::Replace) && site.stage.is_before(7) {
            report(cx, site, Severity::Error, operand, &format!("{operation:?}"), 7);
        }
    }
}

fn field_since(cx: &mut Context<'_>, site: Site<'_>, node: &Node, feature: &str, minor: u64) {
    if site.stage.is_before(minor) {
        let severity = if site.stage.ignores_unknown_input() { Severity::Warning } else { Severity::Error };
        report(cx, site, severity, node, feature, minor);
    }
}

fn report(cx: &mut Context<'_>, site: Site<'_>, severity: Severity, node: &Node, feature: &str, minor: u64) {
    let outcome = if severity == Severity::Error { "the step fails" } else { "it is ignored" };
    let message = format!("function-patch-and-transform {} has no `{feature}`, so {outcome}", site.stage.pin);
    cx.report(severity, node.head, message).help(format!("it came with v0.{minor}.0"));
}
