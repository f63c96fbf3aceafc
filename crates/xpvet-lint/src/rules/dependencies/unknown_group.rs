use xpvet_model::{Composed, Key, Role, Serving, TypeRef};
use xpvet_packages::catalog;

use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    name: "unknown-group",
    severity: Severity::Warning,
    summary: "An API group that is a typo of a provider's, of Crossplane's or of the project's own",
    explanation: "\
Nothing serves the group, so the API server answers `no matches for kind`.

A group that xpvet does not know is not wrong for that. It is reported only if it is within two edits of a provider's
group, nothing in the project defines it, and no declared package is named after it. A near miss of one of
Crossplane's groups, or of an XRD's, is reported if that group has the very kind.",
    example: Example {
        place: Place::Resource,
        bad: "\
- name: subnets
  base:
    apiVersion: rds.aws.upbond.io/v1beta1
    kind: SubnetGroup
    spec:
      forProvider: {region: eu-west-1}",
        good: "\
- name: subnets
  base:
    apiVersion: rds.aws.upbound.io/v1beta1
    kind: SubnetGroup
    spec:
      forProvider: {region: eu-west-1}",
    },
    checks: &[Check::TypeRef(check), Check::File(check_objects)],
};

/// Shorter labels, such as `app` and `nop`, are close by chance.
const TELLING_LENGTH: usize = 5;

/// A wrong group also hides an object from every other rule, so all of a file's objects are looked at here.
fn check_objects(cx: &mut Context<'_>) {
    let file = cx.file;
    let others = file.objects.iter().filter(|object| matches!(object.role, Role::Other));
    others.filter_map(|object| object.type_ref.as_ref()).for_each(|type_ref| check_own(cx, type_ref));
}

fn check_own(cx: &mut Context<'_>, type_ref: &TypeRef) {
    let TypeRef { group, version, kind, .. } = type_ref;
    let Some(meant) = meant_crossplane_group(group, kind).or_else(|| meant_project_group(cx, type_ref)) else { return };
    if cx.view.lookup(type_ref).kinds.is_empty()
        && matches!(cx.view.serving(type_ref), Serving::Unknown | Serving::BuiltIn)
    {
        let edit = cx.editor().set_string(&type_ref.api_version_node, &format!("{meant}/{version}"));
        let message = format!("the group `{group}` has no `{kind}`, so this fails with `no matches for kind`");
        cx.warning(type_ref.api_version_node.range, message).suggest(meant, edit);
    }
}

fn meant_crossplane_group(group: &str, kind: &str) -> Option<&'static str> {
    let meant = match kind {
        "Composition" | "CompositeResourceDefinition" | "EnvironmentConfig" => "apiextensions.crossplane.io",
        "Provider" | "Function" | "Configuration" | "DeploymentRuntimeConfig" | "ImageConfig" => "pkg.crossplane.io",
        _ => return None,
    };
    let is_mixed_up = group == "apiextensions.k8s.io" && kind.starts_with("Compos");
    let is_typo = catalog::providers_of(group).is_empty() && spelling::typo_of(group, [meant]).is_some();
    (is_mixed_up || is_typo).then_some(meant)
}

fn meant_project_group<'p>(cx: &Context<'p>, TypeRef { group, kind, .. }: &TypeRef) -> Option<&'p str> {
    if cx.view.is_crossplane_api(group, kind) {
        return None;
    }
    let namesakes = cx.view.all(&Key::XrdOfKind(kind.clone()));
    let groups = namesakes.filter_map(|found| Some(found.object.as_xrd()?.composite.as_ref()?.group.as_str()));
    let meant = spelling::typo_of(group, groups)?;
    // Groups such as `eks.example.org` and `aks.example.org` may well have the same kinds.
    let (ours, its) = (group.split('.').next()?, meant.split('.').next()?);
    let is_telling = ours == its || its.len() >= TELLING_LENGTH;
    (is_telling && !cx.view.may_hide("CompositeResourceDefinition")).then_some(meant)
}

fn check(cx: &mut Context<'_>, type_ref: &TypeRef, composed: Option<&Composed<'_>>) {
    if composed.is_some() {
        check_own(cx, type_ref);
    }
    let TypeRef { group, version, kind, .. } = type_ref;
    if !catalog::providers_of(group).is_empty() || !matches!(cx.view.serving(type_ref), Serving::Unknown) {
        return;
    }
    // Any provider may have gained a namespaced twin since the catalog was made.
    let Some(meant) = catalog::groups_like(group).filter(|meant| *meant != group.replacen(".m.", ".", 1)) else {
        return;
    };
    if !cx.view.kinds_in(group, version).is_empty() || !is_evident(cx, type_ref, &meant) {
        return;
    }
    let edit = cx.editor().set_string(&type_ref.api_version_node, &format!("{meant}/{version}"));
    let message = format!("nothing serves the group `{group}`, so `{kind}` fails with `no matches for kind`");
    cx.warning(type_ref.api_version_node.range, message).suggest(&meant, edit);
}

fn is_evident(cx: &Context<'_>, type_ref: &TypeRef, meant: &str) -> bool {
    let Some((written, right)) = type_ref.group.split('.').zip(meant.split('.')).find(|(ours, its)| ours != its) else {
        return false;
    };
    let providers = catalog::providers_of(meant);
    let named_after = |name: &str| Key::DeclaresNamed(name.replacen(right, written, 1).into());
    if providers.iter().any(|id| id.name().contains(right) && cx.view.exists(&named_after(id.name()), "")) {
        return false;
    }
    let kinds = cx.view.kinds_in(meant, &type_ref.version);
    let is_declared = || providers.iter().any(|id| !cx.view.declarations_of(id).is_empty());
    kinds.iter().any(|kind| kind.name() == type_ref.kind)
        || right.len() >= TELLING_LENGTH
        || (kinds.is_empty() && is_declared())
}
