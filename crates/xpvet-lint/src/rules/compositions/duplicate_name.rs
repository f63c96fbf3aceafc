use rustc_hash::FxHashMap;
use xpvet_model::functions::patch_and_transform::{Site, Templates};
use xpvet_model::{Engine, Pipeline};

use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    name: "duplicate-name",
    severity: Severity::Warning,
    summary: "Two steps, credentials, requirements or resources with one name",
    explanation: "\
Crossplane refuses a Composition in which two steps, two credentials or requirements of a step, or two native resources
share a name.

function-patch-and-transform does not: the later resource replaces the earlier one, which is then never created. That is a
warning.",
    example: Example {
        place: Place::Resource,
        bad: "\
- name: instance
  base:
    apiVersion: rds.aws.upbound.io/v1beta1
    kind: SubnetGroup",
        good: "\
- name: subnets
  base:
    apiVersion: rds.aws.upbound.io/v1beta1
    kind: SubnetGroup",
    },
    checks: &[Check::Pipeline(check_steps), Check::Templates(check_resources)],
};

fn check_steps(cx: &mut Context<'_>, pipeline: &Pipeline<'_>) {
    let steps = || pipeline.stages.iter().filter_map(|stage| Some(&stage.step?.node));
    refuse(cx, steps(), "step", "steps");
    for step in steps() {
        refuse(cx, step.items_at(&["credentials"]), "name", "credentials");
        for list in ["requiredResources", "requiredSchemas"] {
            refuse(cx, step.items_at(&["requirements", list]), "requirementName", "requirements");
        }
    }
}

fn check_resources(cx: &mut Context<'_>, site: Site<'_>, templates: &Templates) {
    let entries = templates.resources.iter().map(|template| &template.node);
    if site.engine == Engine::Native {
        return refuse(cx, entries, "name", "resources");
    }
    // An entry with no base adds to the earlier one.
    for (_, earlier, later) in repeats(entries.filter(|entry| entry.get("base").is_some()), "name") {
        let earlier = cx.file.span(earlier.range);
        cx.warning(
            later.range,
            format!("two resources are called {}, so the earlier one is never created", wording::value(later)),
        )
        .related(earlier, "this one is replaced");
    }
}

fn refuse<'n>(cx: &mut Context<'_>, items: impl IntoIterator<Item = &'n Node>, key: &str, what: &str) {
    for (item, earlier, later) in repeats(items, key) {
        // It starts where the schema's own complaint about the item would, and so replaces that.
        let range = if item.head == later.head { later.head.cover(later.range) } else { item.head };
        let earlier = cx.file.span(earlier.range);
        cx.error(range, format!("two {what} are called {}, so Crossplane refuses this object", wording::value(later)))
            .related(earlier, "the other");
    }
}

/// Each item that repeats a name, with the earlier name and its own.
fn repeats<'n>(items: impl IntoIterator<Item = &'n Node>, key: &str) -> Vec<(&'n Node, &'n Node, &'n Node)> {
    let mut seen = FxHashMap::default();
    let repeat = |item: &'n Node| {
        let name = item.get(key)?;
        Some((item, seen.insert(name.as_str().filter(|name| !name.is_empty())?, name)?, name))
    };
    items.into_iter().filter_map(repeat).collect()
}
