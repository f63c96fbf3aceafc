//! Compositions and Operations: their steps, resources, patches and paths.

use xpvet_model::functions::patch_and_transform::{Flow, Patch, PathUse, Side, Site};
use xpvet_model::{Fit, Kind, Lookup, Pipeline, Stage};
use xpvet_schema::Schema;

use super::{inputs, objects, scripts};
use crate::context::Context;
use crate::rule::Check;

pub(super) fn check<'a>(cx: &mut Context<'a>, pipeline: &Pipeline<'a>) {
    let is_partial = cx.view.is_partial(cx.file, pipeline.object);
    let first = cx.findings.len();
    cx.mentioned.clear();
    run!(cx, Pipeline(pipeline));
    if let Some(type_ref) = pipeline.composition.and_then(|composition| composition.type_ref.as_ref())
        && pipeline.composite.best().is_none()
    {
        cx.unchecked(
            "no XRD",
            type_ref.to_string(),
            "add the XRD to the project, run `xpvet fetch`, or pass it with `--schemas`",
        );
    }
    for stage in &pipeline.stages {
        check_stage(cx, stage);
        stage.script.iter().for_each(|script| scripts::check(cx, pipeline, stage, script));
    }
    for resource in &pipeline.resources {
        cx.file = resource.file;
        run!(cx, Resource(pipeline, resource));
        objects::check_composed(cx, resource, is_partial);
    }
    cx.file = cx.view.file;
    for script in pipeline.stages.iter().flat_map(|stage| &stage.script) {
        scripts::soften_dead_branches(&mut cx.findings[first..], script);
        scripts::drop_unescaped_fixes(&mut cx.findings[first..], script);
    }
    for (site, templates) in pipeline.template_sites() {
        run!(cx, Templates(site, templates));
        templates.written_patches().for_each(|patch| run!(cx, Patch(site, patch)));
    }
    pipeline.path_uses().iter().for_each(|path| check_path(cx, path));
    for (site, patch) in pipeline.patch_uses() {
        check_flow(cx, site, patch);
    }
}

fn check_stage(cx: &mut Context<'_>, stage: &Stage<'_>) {
    let Some(step) = stage.step else { return };
    if !stage.shows_its_resources() {
        let name = stage.function.package_name().or_else(|| step.function_ref()?.as_text()).unwrap_or("a function");
        cx.unchecked("output of a function", name, "pipe `crossplane render` into `xpvet check -`");
    }
    inputs::check(cx, stage);
}

fn check_path(cx: &mut Context<'_>, path: &PathUse<'_>) {
    let first = cx.findings.len();
    run!(cx, Path(path));
    cx.under(&path.site.lookup(cx.view, path.side), |cx, kind, schema| run!(cx, PathInto(path, kind, schema)));
    if path.side == Side::Composed {
        point_to_use(cx, first, path.site);
    }
}

fn check_flow(cx: &mut Context<'_>, site: Site<'_>, patch: &Patch) {
    let Some((from, to)) = patch.sides() else { return };
    let (sources, targets) = (site.lookup(cx.view, from), site.lookup(cx.view, to));
    cx.agree(ends(&sources), |cx, source| {
        cx.agree(ends(&targets), |cx, target| {
            let flow = Flow::trace(site, patch, source, target);
            run!(cx, Flow(&flow));
        });
    });
}

/// Each candidate for one end of a patch or, if there is none to rely on, a single unknown one.
fn ends(lookup: &Lookup) -> Vec<Option<(&Kind, &Schema)>> {
    let known: Vec<_> = lookup.usable().filter(|_| lookup.fit != Fit::Approximate).map(Some).collect();
    if known.is_empty() { vec![None] } else { known }
}

/// A patch of a set may be wrong for just one of the resources that use it.
fn point_to_use(cx: &mut Context<'_>, first: usize, site: Site<'_>) {
    let span = site.via.map(|name| cx.file.span(name.range));
    for finding in &mut cx.findings[first..] {
        finding.related(span.clone(), "the patch set is used here");
    }
}
