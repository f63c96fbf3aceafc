use xpvet_model::{Dependency, Found, Object, Role};
use xpvet_packages::Reference;

use crate::rules::prelude::*;

macro_rules! provider {
    ($package:literal) => {
        concat!(
            "apiVersion: pkg.crossplane.io/v1\nkind: Provider\nmetadata: {name: helm}\nspec:\n  package: ",
            $package
        )
    };
}

pub(super) static RULE: Rule = Rule {
    name: "moved-package",
    severity: Severity::Warning,
    summary: "A package whose source changed, where Crossplane loses track of it",
    explanation: "\
Crossplane's Lock knows a package by its source as it is written, so adding or changing a registry makes it another.

| Where | What happens |
|---|---|
| an install object whose version stays | The revision keeps its name, the Lock keeps the old source, and the package fails with `missing node in tree`. Crossplane 1.18 mends most such cases, so from there on it is an info |
| a dependency, at any version | The installed package no longer satisfies it. Under the same object name that is `missing dependencies` for good; under another, two packages compete for the same CRDs |

To pull from another registry without changing the source, use an ImageConfig with `rewriteImage`.",
    example: Example {
        place: Place::Changed(provider!("xpkg.upbound.io/crossplane-contrib/provider-helm:v0.20.0")),
        bad: provider!("xpkg.crossplane.io/crossplane-contrib/provider-helm:v0.20.0"),
        good: provider!("xpkg.crossplane.io/crossplane-contrib/provider-helm:v0.21.0"),
    },
    checks: &[Check::Object(check)],
};

fn check(cx: &mut Context<'_>, object: &Object) {
    super::compare(cx, object, |cx, then, old| match (&old.role, &object.role) {
        (Role::Install(old), Role::Install(new)) if !new.is_for_render => {
            check_install(cx, &old.dependency, &new.dependency);
        }
        (Role::Package(_), Role::Package(_)) => {
            let (old, new) =
                (installed(Found { file: then.file, object: old }), installed(Found { file: cx.file, object }));
            check_dependencies(cx, &old, &new);
        }
        _ => {}
    });
}

fn check_install(cx: &mut Context<'_>, old: &Dependency, new: &Dependency) {
    let Some((was, now)) = old.literal().zip(new.literal()) else { return };
    let is_same_version = match (&was.digest, &now.digest) {
        (Some(was), Some(now)) => was == now,
        _ => was.tag == now.tag && was.name() == now.name(),
    };
    if is_same_version && was.source() != now.source() && !new.entry.is_true("skipDependencyResolution") {
        let severity = if cx.view.releases().all_from(1, 18) { Severity::Info } else { Severity::Warning };
        let was = was.source();
        let message =
            format!("this moved from `{was}` at the same version, so it may fail with `missing node in tree`");
        cx.report(severity, new.source.range, message)
            .help("change the version with the source, or keep the source and rewrite it with an ImageConfig");
    }
}

type Installed<'a> = Vec<(&'a Dependency, &'a Reference)>;

fn installed(package: Found<'_>) -> Installed<'_> {
    let dependencies = package.declared().map(|declared| declared.dependency).filter(|it| !it.is_api_only());
    dependencies.filter_map(|dependency| Some((dependency, dependency.literal()?))).collect()
}

fn check_dependencies(cx: &mut Context<'_>, old: &Installed<'_>, new: &Installed<'_>) {
    let lacks = |list: &Installed<'_>, one: &Reference| list.iter().all(|(_, other)| other.source() != one.source());
    for (dependency, now) in new.iter().filter(|(_, now)| lacks(old, now)) {
        // Unrelated packages may share a name.
        let is_same = |other: &Dependency| other.identity() == dependency.identity() && other.ids == dependency.ids;
        let Some((_, was)) = old.iter().find(|(other, was)| is_same(other) && lacks(new, was)) else { continue };
        let outcome = match was.object_name() == now.object_name() {
            true => "an upgrade stays at `missing dependencies`",
            false => "an upgrade installs a second copy",
        };
        let message = format!("this was `{}`, which Crossplane takes for another package, so {outcome}", was.source());
        cx.warning(dependency.source.range, message)
            .help(format!("in each cluster, change `spec.package` of `{}` to the new source", was.object_name()));
    }
}
