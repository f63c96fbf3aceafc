use xpvet_model::{Mode, Pipeline};

use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    name: "unpaired-resource",
    severity: Severity::Error,
    summary: "A change after which the live resources of unnamed templates cannot be found",
    explanation: "\
Native mode pairs unnamed templates with live resources by position.

| Change | What existing composites do |
|---|---|
| another kind takes a position | fail with `cannot change the kind of a composed resource` |
| the Composition becomes a pipeline | fail with `encountered composed resource without required … annotation` |
| the last templates are removed | let go of their resources, which live on unmanaged (a warning) |

First name the templates, in the same order and still in native mode, and let every composite reconcile. Crossplane then
writes each name on its live resource.",
    example: Example {
        place: Place::Changed(composition!("resources:", "  - base: {apiVersion: example.org/v1, kind: Topic}")),
        bad: composition!(
            "resources:",
            "  - base: {apiVersion: example.org/v1, kind: Alarm}",
            "  - base: {apiVersion: example.org/v1, kind: Topic}"
        ),
        good: composition!(
            "resources:",
            "  - base: {apiVersion: example.org/v1, kind: Topic}",
            "  - base: {apiVersion: example.org/v1, kind: Alarm}"
        ),
    },
    checks: &[Check::Pipeline(|cx, new| super::compare_pipelines(cx, new, |cx, old| check(cx, old, new)))],
};

const HELP: &str = "first only name the resources, in native mode, and let every composite reconcile";

fn check(cx: &mut Context<'_>, old: &Pipeline<'_>, new: &Pipeline<'_>) {
    let Some((was, now)) = old.composition.zip(new.composition) else { return };
    let templates = was.spec.items_at(&["resources"]);
    if was.mode != Mode::Native || templates.is_empty() || templates.iter().any(|it| it.get("name").is_some()) {
        return;
    }
    if now.mode == Mode::Pipeline {
        let message =
            "the resources had no names, so a pipeline cannot find the live ones, and existing composites fail";
        cx.error(now.spec.get("pipeline").unwrap_or(&now.spec).head, message).help(HELP);
        return;
    }
    let Some(list) = now.spec.get("resources").filter(|list| list.is_seq()) else { return };
    let shifted = templates.iter().zip(list.items()).find_map(|(was, now)| {
        let (was, now) = (was.str_at(&["base", "kind"])?, now.at(&["base", "kind"])?);
        (now.as_str()? != was).then_some((was, now))
    });
    if let Some((was, now)) = shifted {
        let message =
            format!("unnamed resources are paired by position, and this was `{was}`, so existing composites fail");
        cx.error(now.range, message).help(HELP);
    } else if list.items().len() < templates.len() {
        cx.warning(list.head, "unnamed resources are paired by position, so the last live ones are left unmanaged")
            .help(HELP);
    }
}
