use xpvet_model::Object;

use super::declaration::effective;
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    name: "removed-controller-config",
    severity: Severity::Error,
    summary: "`controllerConfigRef` on Crossplane 2",
    explanation: "\
Crossplane 2 has no ControllerConfig, and refuses an install object that refers to one. A DeploymentRuntimeConfig, named
in `runtimeConfigRef`, takes its place. `crossplane beta convert deployment-runtime` of the 1.x command line writes one
from a ControllerConfig.",
    example: Example {
        place: Place::Alone("provider.yaml"),
        bad: "\
apiVersion: pkg.crossplane.io/v1
kind: Provider
metadata: {name: provider-helm}
spec:
  package: xpkg.crossplane.io/crossplane-contrib/provider-helm:v1.0.0
  controllerConfigRef: {name: debug}
---
apiVersion: apiextensions.crossplane.io/v1alpha1
kind: ManagedResourceActivationPolicy
metadata: {name: helm}
spec: {activate: ['*.helm.m.crossplane.io']}",
        good: "\
apiVersion: pkg.crossplane.io/v1
kind: Provider
metadata: {name: provider-helm}
spec:
  package: xpkg.crossplane.io/crossplane-contrib/provider-helm:v1.0.0
  runtimeConfigRef: {name: debug}",
    },
    checks: &[Check::Object(check)],
};

fn check(cx: &mut Context<'_>, object: &Object) {
    for dependency in effective(cx, object) {
        if let Some(node) = dependency.entry.get("controllerConfigRef").filter(|_| cx.view.releases().is_v2()) {
            cx.error(node.head, "Crossplane 2 has no `controllerConfigRef`, so the API server refuses the object")
                .help("move the settings to a DeploymentRuntimeConfig, and name that in `runtimeConfigRef`");
        }
    }
}
