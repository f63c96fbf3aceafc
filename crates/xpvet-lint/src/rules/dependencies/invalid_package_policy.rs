use xpvet_model::{Object, PackageKind};

use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    name: "invalid-package-policy",
    severity: Severity::Error,
    summary: "A pull or activation policy that does not exist",
    explanation: "\
The schema of an install object accepts any text for its policies, so the mistake shows later.

| Field | Values | With any other |
|---|---|---|
| `revisionActivationPolicy` | `Automatic`, `Manual` | no revision is activated |
| `packagePullPolicy` | `IfNotPresent`, `Always`, `Never` | the package's Deployment is refused; a Configuration ignores it |",
    example: Example {
        place: Place::Document,
        bad: "\
apiVersion: pkg.crossplane.io/v1
kind: Provider
metadata: {name: provider-helm}
spec:
  package: xpkg.crossplane.io/crossplane-contrib/provider-helm:v1.0.0
  revisionActivationPolicy: automatic",
        good: "\
apiVersion: pkg.crossplane.io/v1
kind: Provider
metadata: {name: provider-helm}
spec:
  package: xpkg.crossplane.io/crossplane-contrib/provider-helm:v1.0.0
  revisionActivationPolicy: Automatic",
    },
    checks: &[Check::Object(check)],
};

fn check(cx: &mut Context<'_>, object: &Object) {
    let Some(install) = object.as_install().filter(|install| !install.is_for_render) else { return };
    let spec = &install.dependency.entry;
    let never_active = (Severity::Error, "no revision is ever activated");
    check_policy(cx, spec.get("revisionActivationPolicy"), &["Automatic", "Manual"], never_active);
    let bad_pull = match install.dependency.kind {
        PackageKind::Configuration => (Severity::Warning, "it is ignored"),
        _ => (Severity::Error, "the API server refuses the package's Deployment"),
    };
    check_policy(cx, spec.get("packagePullPolicy"), &["IfNotPresent", "Always", "Never"], bad_pull);
}

fn check_policy(cx: &mut Context<'_>, node: Option<&Node>, values: &[&str], (severity, outcome): (Severity, &str)) {
    let Some((node, written)) = node.and_then(|node| Some((node, node.as_str()?))) else { return };
    if values.contains(&written) || written.is_empty() || written.contains("{{") {
        return;
    }
    let editor = cx.editor();
    let finding = cx.report(severity, node.range, format!("there is no policy {}, so {outcome}", wording::value(node)));
    match spelling::closest(written, values.iter().copied()) {
        Some(closest) => finding.suggest(closest.name, editor.set_string(node, closest.name)),
        None => finding.help(format!("write {}", wording::list(values, "or"))),
    };
}
