use xpvet_model::{Composed, Key, Serving, TypeRef};
use xpvet_packages::catalog;

use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    name: "unknown-group",
    severity: Severity::Warning,
    summary: "An API group that is a typo of a known provider's",
    explanation: "\
Nothing serves the group, so the API server answers `no matches for kind`.

A group that xpvet does not know is not wrong for that. It is reported only if it is within two edits of a provider's
group, nothing in the project defines it, and no declared package is named after it.",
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
    checks: &[Check::TypeRef(check)],
};

/// Shorter labels, such as `app` and `nop`, are close by chance.
const TELLING_LENGTH: usize = 5;

fn check(cx: &mut Context<'_>, type_ref: &TypeRef, _: Option<&Composed<'_>>) {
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
