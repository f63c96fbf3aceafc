use xpvet_model::{Composed, Fit, Key, Kind, PackageKind, Source, TypeRef};
use xpvet_packages::catalog;

use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    name: "unknown-kind",
    severity: Severity::Warning,
    summary: "A kind that its API group does not have",
    explanation: "\
The API server answers `no matches for kind`, and a Composition that asks for such a resource stops reconciling.

It is an error where the whole group is known: for Crossplane's own groups, and for a provider whose pinned version is
at hand. Elsewhere it is a warning, and only for a kind within two edits of a known one.",
    example: Example {
        place: Place::Resource,
        bad: "\
- name: subnets
  base:
    apiVersion: rds.aws.upbound.io/v1beta1
    kind: SubnetGruop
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

fn check(cx: &mut Context<'_>, type_ref: &TypeRef, _: Option<&Composed<'_>>) {
    let TypeRef { group, version, kind, .. } = type_ref;
    if !cx.view.lookup(type_ref).kinds.is_empty() {
        return;
    }
    let known = cx.view.kinds_in(group, version);
    let others = known.iter().map(Kind::name);
    let closest = spelling::closest(kind, others).filter(|_| known.iter().all(|other| other.name() != kind));
    let (severity, owner) = match complete_owner(cx, type_ref) {
        Some(owner) => (Severity::Error, owner),
        None if closest.is_some_and(|closest| closest.is_typo) && !may_exist_unseen(cx, type_ref) => {
            (Severity::Warning, format!("`{}`", type_ref.api_version()))
        }
        None => return,
    };
    let editor = cx.editor();
    let message = format!("{owner} has no kind `{kind}`, so this fails with `no matches for kind`");
    let finding = cx.report(severity, type_ref.kind_node.range, message);
    if let Some(closest) = closest {
        finding.suggest(closest.name, editor.set_string(&type_ref.kind_node, closest.name));
    }
}

/// What serves the group, if every kind that it has is known.
fn complete_owner(cx: &Context<'_>, type_ref: &TypeRef) -> Option<String> {
    if catalog::is_crossplane_group(&type_ref.group) {
        return Some(format!("`{}` of {}", type_ref.group, cx.view.releases()));
    }
    let packaged = cx.view.packaged(&type_ref.group, &type_ref.version, None);
    let Source::Package(origin) = &packaged.kinds.iter().find(|kind| kind.xrd.is_none())?.source else { return None };
    let version = origin.version.as_ref().filter(|_| packaged.fit == Fit::Exact && origin.is_package)?;
    Some(format!("`{}` of {} {version}", type_ref.group, origin.name))
}

/// Short names such as `XEKS` and `XGKE` are close by chance, which matters where more XRDs may come from elsewhere.
fn may_exist_unseen(cx: &Context<'_>, type_ref: &TypeRef) -> bool {
    let is_in_broken_file =
        ["CompositeResourceDefinition", "CustomResourceDefinition"].iter().any(|kind| cx.view.may_hide(kind));
    let is_short = type_ref.kind.len() <= 4;
    is_in_broken_file || (is_short && cx.view.exists(&Key::DeclaresAny(PackageKind::Configuration), ""))
}
