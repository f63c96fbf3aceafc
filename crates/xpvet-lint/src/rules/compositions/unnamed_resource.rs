use xpvet_model::Engine;
use xpvet_model::functions::patch_and_transform::{Site, Templates};

use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    name: "unnamed-resource",
    severity: Severity::Error,
    summary: "A native Composition that names some of its resources, but not all",
    explanation: "\
Native mode pairs templates with live resources by name or, if none has one, by position. Crossplane refuses a mix
(`cannot mix named and anonymous resources`). With names, resources can also be reordered safely.",
    example: Example {
        place: Place::NativeResource,
        bad: "\
- name: primary
  base: {apiVersion: rds.aws.upbound.io/v1beta1, kind: SubnetGroup}
- base: {apiVersion: rds.aws.upbound.io/v1beta1, kind: SubnetGroup}",
        good: "\
- name: primary
  base: {apiVersion: rds.aws.upbound.io/v1beta1, kind: SubnetGroup}
- name: standby
  base: {apiVersion: rds.aws.upbound.io/v1beta1, kind: SubnetGroup}",
    },
    checks: &[Check::Templates(check)],
};

fn check(cx: &mut Context<'_>, site: Site<'_>, templates: &Templates) {
    let named = templates.resources.iter().find_map(|template| template.name());
    let Some(named) = named.filter(|_| site.engine == Engine::Native) else { return };
    let mut unnamed = templates.resources.iter().filter(|template| surely_lacks(&template.node, "name"));
    let Some(first) = unnamed.next().filter(|_| !cx.view.is_partial(cx.file, site.pipeline.object)) else { return };
    let file = cx.file;
    let finding =
        cx.error(first.node.head, "this resource has no `name` while others do, so the Composition is refused");
    finding.help("name every resource").related(file.span(named.range), "this one is named");
    for other in unnamed {
        finding.related(file.span(other.node.head), "this has no name either");
    }
}
