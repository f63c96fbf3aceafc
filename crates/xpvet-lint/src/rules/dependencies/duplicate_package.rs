use rustc_hash::FxHashSet;
use xpvet_model::{Declared, Dependency, Form, Object, PackageKind};

use super::declaration::{earlier, effective, skips_resolution, span};
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    name: "duplicate-package",
    severity: Severity::Error,
    summary: "One package that is installed twice, or from two registries",
    explanation: "\
Crossplane tells packages apart by their source, as it is written.

| What is doubled | What happens |
|---|---|
| install objects with one source | `node already exists`, and no package can resolve its dependencies |
| a provider from two registries or organisations | both claim the same CRDs, and one stays unhealthy |
| a dependency from two registries | both need the same object name, and one is never installed |
| a dependency with one source | nothing, as long as one version meets both entries (info) |

Install objects are compared within one folder or kustomization. Two of the same name are one object. Where only a
folder joins two files, which may be alternatives, it is a warning.",
    example: Example {
        place: Place::Alone("providers.yaml"),
        bad: "\
apiVersion: pkg.crossplane.io/v1
kind: Provider
metadata: {name: provider-helm}
spec: {package: 'xpkg.crossplane.io/crossplane-contrib/provider-helm:v1.0.0'}
---
apiVersion: pkg.crossplane.io/v1
kind: Provider
metadata: {name: upbound-provider-helm}
spec: {package: 'xpkg.upbound.io/upbound/provider-helm:v1.0.0'}",
        good: "\
apiVersion: pkg.crossplane.io/v1
kind: Provider
metadata: {name: provider-helm}
spec: {package: 'xpkg.crossplane.io/crossplane-contrib/provider-helm:v1.0.0'}",
    },
    checks: &[Check::Object(check)],
};

fn check(cx: &mut Context<'_>, object: &Object) {
    for dependency in effective(cx, object) {
        let Some(identity) = dependency.identity() else { continue };
        let others = earlier(cx, object, dependency, identity);
        let clash = |other: &Declared<'_>| Some((span(other), clash(dependency, other.dependency)?));
        let Some((other, (severity, outcome))) = others.iter().find_map(clash) else { continue };
        let is_loose = other.file != cx.file.path && cx.view.overlays(cx.file).is_empty();
        if is_loose && holds_alternatives(cx, dependency.kind) {
            continue;
        }
        let severity = if is_loose { severity.min(Severity::Warning) } else { severity };
        cx.report(severity, dependency.source.range, format!("{identity} is {outcome}"))
            .help("keep one of them")
            .related(other, "the other one");
    }
}

/// A folder with two objects of one name is not applied as a whole.
fn holds_alternatives(cx: &Context<'_>, kind: PackageKind) -> bool {
    let mut seen = FxHashSet::default();
    cx.view.installed_beside(kind.name()).iter().filter_map(|found| found.object.name()).any(|name| !seen.insert(name))
}

fn clash(this: &Dependency, other: &Dependency) -> Option<(Severity, &'static str)> {
    let (ours, theirs) = (this.literal()?, other.literal().filter(|_| this.kind == other.kind)?);
    let is_same_source = ours.source() == theirs.source();
    let is_same_path = ours.repository == theirs.repository;
    let is_same_provider = is_same_path || (this.ids.len() == 1 && this.ids == other.ids);
    let is_locked = !skips_resolution(this) && !skips_resolution(other);
    let outcome = match (this.form == Form::Install, this.kind) {
        (false, _) if is_same_source => return Some((Severity::Info, "listed twice, so one version must meet both")),
        (true, _) if is_same_source && is_locked => {
            "installed twice, so dependency resolution fails for every package with `node already exists`"
        }
        (false, _) if is_same_path => {
            "asked for from two registries; both need one object name, so one of them stays a missing dependency"
        }
        (_, PackageKind::Provider) if is_same_provider => {
            "installed twice; both claim the same CRDs, so one of them stays unhealthy"
        }
        (true, PackageKind::Configuration) if is_same_path => {
            "installed twice; both claim the same XRDs, so one of them stays unhealthy"
        }
        _ => return None,
    };
    Some((Severity::Error, outcome))
}
