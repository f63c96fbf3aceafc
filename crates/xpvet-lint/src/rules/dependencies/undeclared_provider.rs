use xpvet_model::{Composed, Declared, Found, Key, Object, PackageKind, Role, Serving, TypeRef, paths};
use xpvet_packages::{PackageId, catalog};

use super::addition::Wanted;
use super::declaration::{note_hidden, span};
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    name: "undeclared-provider",
    severity: Severity::Error,
    summary: "A composed kind whose provider nothing declares",
    explanation: "\
Without the provider the cluster has no such kind, and the composite fails with `no matches for kind`. No schema is
needed to see this: xpvet knows which package serves which API group, behind mirrors and renamed builds too. A copy of
the provider's CRD in the project does not install the provider.

A provider is declared by the package's dependencies, by a Provider object, or in `xpvet.toml`. It is counted as
unchecked where it may come with a Configuration that is not at hand, from a template, from the values of
Crossplane's Helm chart, or from `crossplane xpkg install` in a README or a script. In a package, only a Configuration among its dependencies can bring one.

Each provider is reported once per Composition. It is an info for an object that is applied directly, and for an example
or test that comes with no packages of its own, and for a Composition in no package where no provider at all is declared.",
    example: Example {
        place: Place::Resource,
        bad: "\
- name: placeholder
  base:
    apiVersion: nop.crossplane.io/v1alpha1
    kind: NopResource",
        good: "\
- name: subnets
  base:
    apiVersion: rds.aws.upbound.io/v1beta1
    kind: SubnetGroup
    spec:
      forProvider: {region: eu-west-1}",
    },
    checks: &[Check::TypeRef(check_composed), Check::Object(check_applied)],
};

fn check_composed(cx: &mut Context<'_>, type_ref: &TypeRef, composed: Option<&Composed<'_>>) {
    if composed.is_none() {
        return;
    }
    match cx.view.serving(type_ref) {
        Serving::MayBeHidden(id, cover) if cx.is_new(id.suggested_source()) => note_hidden(cx, id.name(), cover),
        Serving::Undeclared(id) if cx.view.declares_packages() && cx.is_new(id.suggested_source()) => {
            if is_loose_sample(cx) || is_apart_from_providers(cx) {
                report(cx, Severity::Info, type_ref, &id, "so the cluster must get it from elsewhere");
            } else {
                report(cx, Severity::Error, type_ref, &id, "so the composite fails with `no matches for kind`");
            }
        }
        _ => {}
    }
}

/// An example or test in no Configuration, with only other samples to say what is installed, and none beside it.
fn is_loose_sample(cx: &Context<'_>) -> bool {
    let (view, folder) = (cx.view, paths::folder(&cx.view.file.path));
    let is_sample = |found: Found<'_>| paths::is_for_samples(paths::folder(&found.file.path));
    paths::is_for_samples(folder)
        && view.configurations().next().is_none()
        && !view.exists(&Key::Declaration, folder)
        && view.nearest(&Key::Declaration).into_iter().all(is_sample)
}

/// Package files elsewhere that name no provider say nothing of the cluster that this file goes to.
fn is_apart_from_providers(cx: &Context<'_>) -> bool {
    cx.view.configurations().next().is_none()
        && !cx.view.exists(&Key::DeclaresAny(PackageKind::Provider), "")
        && cx.view.nearest(&Key::Declaration).iter().all(|found| found.object.as_package().is_some())
}

fn check_applied(cx: &mut Context<'_>, object: &Object) {
    let is_applied = matches!(object.role, Role::Other) && object.observed_name().is_none();
    if let Some(type_ref) = object.type_ref.as_ref().filter(|_| is_applied && cx.view.declares_packages())
        && let Serving::Undeclared(id) = cx.view.serving(type_ref)
        && cx.is_new(format!("applied {id}"))
    {
        report(cx, Severity::Info, type_ref, &id, "so the cluster must get it from elsewhere");
    }
}

fn report(cx: &mut Context<'_>, severity: Severity, type_ref: &TypeRef, id: &PackageId, outcome: &str) {
    let wanted = Wanted { id, name: None, is_namespaced: catalog::is_namespaced_group(&type_ref.group) };
    let addition = (severity == Severity::Error).then(|| wanted.addition(cx.view)).flatten();
    let near_miss = near_miss(cx, type_ref, id);
    let message = format!("`{}` needs {id}, which nothing declares, {outcome}", type_ref.kind);
    let finding = cx.report(severity, type_ref.kind_node.range, message);
    if let Some((declared, why)) = near_miss {
        finding.help(why).related(span(&declared), format!("this does not serve `{}`", type_ref.group));
    }
    if let Some(addition) = addition {
        addition.offer(finding);
    }
}

/// A declaration that looks as if it served the group, and why it does not.
fn near_miss<'p>(cx: &Context<'p>, type_ref: &TypeRef, id: &PackageId) -> Option<(Declared<'p>, String)> {
    let named = |name: &str| {
        cx.view.declarations(&Key::DeclaresNamed(name.into()), |other| other.name() == Some(name)).first().copied()
    };
    if let Some(own) = named(id.name()).filter(|own| own.dependency.is_api_only()) {
        return Some((own, "an `apiOnly` dependency gives schemas, but is not installed".to_owned()));
    }
    let family = id.brings();
    let whole_cloud = family.as_ref().unwrap_or(id).name().replace("family-", "");
    let Some(namesake) = named(&whole_cloud) else {
        let family = named(family?.name())?;
        return Some((family, format!("the family package serves no service; add `{id}`")));
    };
    let is_monolith = namesake.dependency.ids.iter().all(|its| its.suggested_source().contains("/upbound/"));
    let why = if is_monolith && catalog::is_namespaced_group(&type_ref.group) {
        format!("the single {whole_cloud} package ended before there were `.m.` groups")
    } else {
        format!(
            "two unrelated packages are called {whole_cloud}: Upbound's serves `upbound.io` groups, and \
             crossplane-contrib's serves `crossplane.io` groups"
        )
    };
    Some((namesake, why))
}
