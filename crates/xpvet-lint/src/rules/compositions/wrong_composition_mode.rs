use xpvet_model::{Mode, Pipeline, XrdScope};

use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    name: "wrong-composition-mode",
    severity: Severity::Error,
    summary: "A `mode` that does not suit the Composition's content, or the release",
    explanation: "\
| | Crossplane 1 | Crossplane 2 |
|---|---|---|
| default `mode` | `Resources`, so a `pipeline` alone is refused | `Pipeline` |
| `mode: Resources` | needs at least one resource, and ignores `pipeline` | refused |
| `mode: Pipeline` | needs at least one step, and ignores `resources` and `patchSets` | needs a step, and has neither field |

In a pipeline, `resources` and `patchSets` belong in the `input` of a function-patch-and-transform step. Under
`--crossplane-version 2`, the unsafe fix [converts](../upgrades.md) a native Composition.",
    example: Example {
        place: Place::Document,
        bad: composition!("XDatabase", "mode: Resources", "pipeline:", step!()),
        good: composition!("XDatabase", "mode: Pipeline", "pipeline:", step!()),
    },
    checks: &[Check::Pipeline(check)],
};

fn check(cx: &mut Context<'_>, pipeline: &Pipeline<'_>) {
    let Some(composition) = pipeline.composition.filter(|composition| composition.spec.is_map()) else { return };
    let spec = &composition.spec;
    // Any other `mode` is reported as an invalid value.
    let is_known = spec.get("mode").is_none_or(|mode| matches!(mode.as_str(), Some("Resources" | "Pipeline")));
    if !is_known || cx.view.is_partial(cx.file, pipeline.object) {
        return;
    }
    match composition.mode {
        Mode::Native => check_native(cx, pipeline, spec),
        Mode::Pipeline => check_pipeline(cx, spec),
    }
}

fn filled<'n>(spec: &'n Node, key: &str) -> Option<&'n Node> {
    spec.get(key).filter(|list| !list.is_seq() || !list.items().is_empty())
}

fn check_native(cx: &mut Context<'_>, pipeline: &Pipeline<'_>, spec: &Node) {
    let (mode, steps) = (spec.get("mode"), filled(spec, "pipeline"));
    let composites = &pipeline.composite.kinds;
    let is_modern = !composites.is_empty()
        && composites.iter().all(|kind| kind.xrd.as_ref().is_some_and(|xrd| xrd.scope != XrdScope::Legacy));
    let place = mode.map_or_else(|| spec.get("resources").unwrap_or(spec).head, |mode| mode.range);
    if let Some(mode) = mode.filter(|_| steps.is_some() && filled(spec, "resources").is_none()) {
        let edit = cx.editor().set_string(mode, "Pipeline");
        cx.error(place, "`Resources` mode ignores `pipeline` and needs `resources`, so this Composition is refused")
            .fix("Change to `Pipeline`", edit);
    } else if cx.view.releases().is_v2() || is_modern {
        let reason = if is_modern { "its XRD needs Crossplane 2, which" } else { "Crossplane 2" };
        cx.error(place, format!("{reason} has no native mode, so this Composition is refused"))
            .help("move `resources` into a function-patch-and-transform step; `crossplane beta convert pipeline-composition` of the 1.20 CLI does that");
    } else if let Some(steps) = steps {
        cx.warning(steps.head, "this Composition is in `Resources` mode, so its `pipeline` never runs")
            .help("set `mode: Pipeline`, and move `resources` into a step");
    } else {
        require(cx, spec, "resources", "resource");
    }
}

fn check_pipeline(cx: &mut Context<'_>, spec: &Node) {
    let Some(steps) = filled(spec, "pipeline") else {
        match spec.get("mode").filter(|_| filled(spec, "resources").is_some()) {
            Some(mode) => {
                cx.error(
                    mode.range,
                    "`Pipeline` mode ignores `resources` and needs a `pipeline`, so this Composition is refused",
                )
                .help("move `resources` into the `input` of a function-patch-and-transform step");
            }
            None => require(cx, spec, "pipeline", "step"),
        }
        return;
    };
    let releases = cx.view.releases();
    if releases.is_v1() && surely_lacks(spec, "mode") {
        let edit = cx.editor().prepend_entries(spec, "mode: Pipeline").filter(|_| spec.entry("mode").is_none());
        cx.error(steps.head, format!("on {releases} `mode` defaults to `Resources`, so this Composition is refused"))
            .safe_fix("Add `mode: Pipeline`", edit);
    }
    for (key, node) in ["resources", "patchSets"].into_iter().filter_map(|key| Some((key, filled(spec, key)?))) {
        let (severity, outcome) = match releases.is_v2() && cx.view.package_root().is_none() {
            true => (Severity::Error, "Crossplane 2 refuses it here"),
            false => (Severity::Warning, "it is ignored"),
        };
        cx.report(severity, node.head, format!("a pipeline does not see the Composition's own `{key}`, so {outcome}"))
            .help("move it into the `input` of the function-patch-and-transform step");
    }
}

fn require(cx: &mut Context<'_>, spec: &Node, key: &str, item: &str) {
    if filled(spec, key).is_none()
        && (spec.entry(key).is_some() || (surely_lacks(spec, key) && surely_lacks(spec, "resources")))
    {
        cx.error(spec.entry(key).unwrap_or(spec).head, format!("this Composition has no {item}, so it is refused"));
    }
}
