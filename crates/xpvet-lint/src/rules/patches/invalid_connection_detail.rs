use xpvet_model::Kind;
use xpvet_model::functions::patch_and_transform::{Access, PathUse, Site, Templates};
use xpvet_packages::catalog;
use xpvet_schema::Schema;

use super::keywords::choose;
use super::wrong_path::WrongPath;
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    name: "invalid-connection-detail",
    severity: Severity::Warning,
    summary: "A connection detail that can never get a value",
    explanation: "\
A detail whose source is missing is left out of the Secret silently. `FromFieldPath` reads the observed resource.
`FromConnectionSecretKey` reads the resource's own Secret, which exists only if the resource has
`spec.writeConnectionSecretToRef`.

A detail that lacks the key that its `type` needs fails the reconcile.",
    example: Example {
        place: Place::Resource,
        bad: "\
- name: replica
  base:
    apiVersion: rds.aws.upbound.io/v1beta1
    kind: Instance
    spec:
      forProvider: {region: eu-west-1}
  connectionDetails:
    - {name: host, type: FromFieldPath, fromFieldPath: status.address}",
        good: "\
- name: replica
  base:
    apiVersion: rds.aws.upbound.io/v1beta1
    kind: Instance
    spec:
      forProvider: {region: eu-west-1}
  connectionDetails:
    - {name: host, type: FromFieldPath, fromFieldPath: status.atProvider.address}",
    },
    checks: &[Check::Templates(check_entries), Check::PathInto(check_path)],
};

const TYPES: [(&str, &str); 3] = [
    ("FromValue", "value"),
    ("FromConnectionSecretKey", "fromConnectionSecretKey"),
    ("FromFieldPath", "fromFieldPath"),
];

fn check_entries(cx: &mut Context<'_>, site: Site<'_>, _: &Templates) {
    for (template, resource) in site.pipeline.entries(site.stage) {
        let details = || template.connection_details.iter().map(|detail| &detail.node);
        for node in details() {
            let chosen = choose(cx, node, "type", &TYPES.map(|(name, _)| name));
            for (name, key) in TYPES.into_iter().filter(|(name, key)| Some(*name) == chosen && surely_lacks(node, key))
            {
                cx.error(node.head, format!("a `{name}` detail needs `{key}`, so the reconcile fails"));
            }
        }
        let Some(resource) = resource.filter(|resource| !resource.may_be_completed) else { continue };
        let is_managed =
            resource.type_ref.as_ref().is_some_and(|type_ref| !catalog::providers_of(&type_ref.group).is_empty());
        let has_no_secret = resource.body.get("spec").is_some_and(|spec| {
            ["writeConnectionSecretToRef", "publishConnectionDetailsTo"].iter().all(|key| surely_lacks(spec, key))
        });
        let reads_secret = |node: &&Node| node.str_at(&["type"]).is_none_or(|ty| ty == "FromConnectionSecretKey");
        if let Some(key) = details().filter(reads_secret).find_map(|node| node.get("fromConnectionSecretKey"))
            && is_managed
            && has_no_secret
            && !cx.view.is_partial(cx.file, site.pipeline.object)
        {
            cx.warning(key.head, "this resource writes no connection Secret, so its keys are left out silently")
                .help("give the resource a `spec.writeConnectionSecretToRef`");
        }
    }
}

fn check_path(cx: &mut Context<'_>, used: &PathUse<'_>, kind: &Kind, schema: &Schema) {
    if let (Access::ConnectionDetail(_), Some(wrong)) = (used.access, WrongPath::find(used, kind, schema)) {
        wrong.report(cx, Severity::Warning, "this detail is left out silently");
    }
}
