use xpvet_model::{Composed, Engine, Pipeline};

use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    name: "discarded-name",
    severity: Severity::Warning,
    summary: "A `metadata.name` in a native `base`, which Crossplane discards",
    explanation: "\
In native mode Crossplane overwrites the name in a `base` with one that it generates, so whatever refers to the resource by
that name does not find it. Only a patch to `metadata.name` sets the name. function-patch-and-transform does keep it.

To name the external resource, use the annotation `crossplane.io/external-name`.",
    example: Example {
        place: Place::NativeResource,
        bad: "\
- name: subnets
  base:
    apiVersion: rds.aws.upbound.io/v1beta1
    kind: SubnetGroup
    metadata:
      name: reports",
        good: "\
- name: subnets
  base:
    apiVersion: rds.aws.upbound.io/v1beta1
    kind: SubnetGroup
  patches:
    - fromFieldPath: metadata.name
      toFieldPath: metadata.name",
    },
    checks: &[Check::Resource(check)],
};

fn check(cx: &mut Context<'_>, pipeline: &Pipeline<'_>, resource: &Composed<'_>) {
    let Some(metadata) =
        resource.body.get("metadata").filter(|metadata| resource.engine == Engine::Native && !metadata.is_open)
    else {
        return;
    };
    let Some(name) = metadata.get("name").filter(|name| name.as_str().is_some_and(|name| !name.is_empty())) else {
        return;
    };
    if !cx.view.is_partial(cx.file, pipeline.object) {
        cx.warning(
            name.range,
            format!("native mode discards the name {}, so the resource gets a generated one", wording::value(name)),
        )
        .help("set `metadata.name` with a patch, or remove it");
    }
}
