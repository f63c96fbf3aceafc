use xpvet_model::{Declared, Found, Object, PackageKind};
use xpvet_packages::{Pin, Reference, Version};

use super::declaration::{effective, skips_resolution, span};
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    name: "unmet-constraint",
    severity: Severity::Info,
    summary: "An installed version that a Configuration beside it refuses",
    explanation: "\
Crossplane does not change the version of a package that is already installed. A Configuration that asks for another
stays unhealthy with `incompatible dependencies`.

This is reported only where it is plain: the Configuration is built from this project and is installed in the same
folder or kustomization, the sources are the same, and the tag is one exact version. It is an info, because the
release that is installed may ask for another version than the project's `crossplane.yaml` does today.",
    example: Example {
        place: Place::Alone("example.yaml"),
        bad: "\
apiVersion: meta.pkg.crossplane.io/v1
kind: Configuration
metadata: {name: platform}
spec:
  dependsOn: [{provider: xpkg.crossplane.io/crossplane-contrib/provider-helm, version: '>=v1.0.0'}]
---
apiVersion: pkg.crossplane.io/v1
kind: Configuration
metadata: {name: platform}
spec: {package: 'xpkg.example.org/acme/platform:v1.0.0'}
---
apiVersion: pkg.crossplane.io/v1
kind: Provider
metadata: {name: provider-helm}
spec: {package: 'xpkg.crossplane.io/crossplane-contrib/provider-helm:v0.21.0'}",
        good: "\
apiVersion: meta.pkg.crossplane.io/v1
kind: Configuration
metadata: {name: platform}
spec:
  dependsOn: [{provider: xpkg.crossplane.io/crossplane-contrib/provider-helm, version: '>=v1.0.0'}]
---
apiVersion: pkg.crossplane.io/v1
kind: Configuration
metadata: {name: platform}
spec: {package: 'xpkg.example.org/acme/platform:v1.0.0'}
---
apiVersion: pkg.crossplane.io/v1
kind: Provider
metadata: {name: provider-helm}
spec: {package: 'xpkg.crossplane.io/crossplane-contrib/provider-helm:v1.0.0'}",
    },
    checks: &[Check::Object(check)],
};

fn check(cx: &mut Context<'_>, object: &Object) {
    let Some(&installed) = effective(cx, object).first().filter(|_| object.as_install().is_some()) else { return };
    let Some((reference, version)) = installed.literal().and_then(|it| Some((it, exact_version(it)?))) else { return };
    let is_same = |asked: &Declared<'_>| asked.dependency.literal().is_some_and(|it| it.source() == reference.source());
    let configurations = cx.view.installed_beside(PackageKind::Configuration.name());
    for install in configurations.into_iter().flat_map(Found::declared).filter(|it| !skips_resolution(it.dependency)) {
        cx.agree(cx.view.published_as(install.dependency), |cx, package| {
            let Some(asked) = package.declared().find(is_same) else { return };
            let pin = &asked.dependency.pin;
            if matches!(pin, Pin::Constraint { readings, .. } if !readings.is_empty()) && !pin.admits(Some(&version)) {
                let name = install.dependency.name().unwrap_or_default();
                let message =
                    format!("{name} asks for `{pin}`, not {version}, so it fails with `incompatible dependencies`");
                cx.info(installed.source.range, message)
                    .related(span(&asked), "the dependency")
                    .related(span(&install), "installed here");
            }
        });
    }
}

fn exact_version(reference: &Reference) -> Option<Version> {
    let tag = reference.tag.as_ref().filter(|tag| reference.digest.is_none() && tag.matches('.').count() >= 2)?;
    Version::parse(tag)
}
