use xpvet_model::{Composed, Declared, Serving, TypeRef};
use xpvet_packages::catalog;

use super::declaration::{is_before_major, publisher, span};
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    name: "provider-too-old",
    severity: Severity::Error,
    summary: "A namespaced (`.m.`) kind from a provider that is pinned to a version without them",
    explanation: "\
The `.m.` groups came with v2.0.0 of the AWS, Azure and GCP families, and with v1.0.0 of provider-kubernetes and
provider-helm. With an older version the composite fails with `no matches for kind`.

Forks number their versions as they like, so only builds of `upbound` and `crossplane-contrib` are judged.",
    example: Example {
        place: Place::Resource,
        bad: "\
- name: subnets
  base:
    apiVersion: rds.aws.m.upbound.io/v1beta1
    kind: SubnetGroup
    metadata: {namespace: reports}",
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

fn check(cx: &mut Context<'_>, type_ref: &TypeRef, composed: Option<&Composed<'_>>) {
    if composed.is_none() || !catalog::is_namespaced_group(&type_ref.group) {
        return;
    }
    let Serving::Declared(id, declared) = cx.view.serving(type_ref) else { return };
    let Some(since) = id.first_namespaced_version().filter(|_| cx.is_new(id.name())) else { return };
    let is_too_old = |Declared { dependency, .. }: &Declared<'_>| {
        let publisher = dependency.literal().and_then(publisher).unwrap_or_default();
        matches!(publisher.rsplit('/').next(), Some("upbound" | "crossplane-contrib"))
            && dependency.ids.contains(&id)
            && is_before_major(&dependency.pin, since.major)
    };
    if cx.view.is_provided(&id)
        || !declared.iter().all(|one| is_too_old(one) && !cx.view.is_partial(one.file, one.object))
    {
        return;
    }
    let Some(first) = declared.first() else { return };
    let (pin, group) = (&first.dependency.pin, &type_ref.group);
    let message = format!("{id} {pin} does not serve `{group}`, so the composite fails with `no matches for kind`");
    cx.error(type_ref.api_version_node.range, message)
        .help(format!("the `.m.` groups came with {since}"))
        .related(span(first), "pinned here");
}
