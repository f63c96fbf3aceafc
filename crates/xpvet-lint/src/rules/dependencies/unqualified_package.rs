use xpvet_model::{Dependency, Form, Object};
use xpvet_packages::Reference;

use super::declaration::effective;
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    name: "unqualified-package",
    severity: Severity::Error,
    summary: "A package without a registry or a tag, on Crossplane 2",
    explanation: "\
Crossplane 2 has no default registry. It refuses an install object (`must be a fully qualified image name`) unless the
package has a registry with a dot in its name, and a tag or a digest. Dependencies become install objects, so they need
a registry too.",
    example: Example {
        place: Place::Alone("crossplane.yaml"),
        bad: "\
apiVersion: meta.pkg.crossplane.io/v1
kind: Configuration
metadata: {name: platform}
spec:
  crossplane: {version: '>=v2.0.0'}
  dependsOn:
    - provider: crossplane-contrib/provider-helm
      version: '>=v1.0.0'",
        good: "\
apiVersion: meta.pkg.crossplane.io/v1
kind: Configuration
metadata: {name: platform}
spec:
  crossplane: {version: '>=v2.0.0'}
  dependsOn:
    - provider: xpkg.crossplane.io/crossplane-contrib/provider-helm
      version: '>=v1.0.0'",
    },
    checks: &[Check::Object(check)],
};

const FORMER_DEFAULTS: &str =
    "write its registry, which was Docker Hub up to 1.14, `xpkg.upbound.io` up to 1.19, and then `xpkg.crossplane.io`";
const NEW_SOURCE: &str = "so a cluster that has it takes it for another package (see `xpvet explain moved-package`)";

fn check(cx: &mut Context<'_>, object: &Object) {
    for dependency in effective(cx, object) {
        if let Some(reference) = dependency.literal().filter(|_| cx.view.releases().is_v2()) {
            check_reference(cx, dependency, reference);
        }
    }
}

fn check_reference(cx: &mut Context<'_>, dependency: &Dependency, reference: &Reference) {
    let is_unversioned = dependency.form == Form::Install && reference.tag.is_none() && reference.digest.is_none();
    let (lack, mended) = match &reference.registry {
        None => ("no registry", with_registry(reference)),
        Some(registry) if !registry.contains('.') => ("no dot in its registry's name", None),
        Some(_) if is_unversioned => {
            let tag = dependency.ids.first().and_then(|id| id.suggested_tag(true));
            ("no tag or digest", tag.map(|tag| format!("{reference}:{tag}")))
        }
        Some(_) => return,
    };
    let editor = cx.editor();
    let message =
        format!("`{reference}` has {lack}, so Crossplane 2 refuses it: `must be a fully qualified image name`");
    let finding = cx.error(dependency.source.range, message);
    if let Some(mended) = mended {
        finding.suggest(&mended, editor.set_string(&dependency.source, &mended));
    }
    if reference.registry.is_none() {
        finding.help(format!("{FORMER_DEFAULTS}; that changes the package's source, {NEW_SOURCE}"));
    }
}

fn with_registry(reference: &Reference) -> Option<String> {
    match reference.repository.split_once('/')?.0 {
        "upbound" => Some(format!("xpkg.upbound.io/{reference}")),
        "crossplane-contrib" => Some(format!("xpkg.crossplane.io/{reference}")),
        _ => None,
    }
}
