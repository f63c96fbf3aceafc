//! Finds everything in one file that rules can look at, and hands it to them.

/// Calls every rule's check of one kind.
macro_rules! run {
    ($cx:expr, $kind:ident($($argument:expr),*)) => {
        $cx.each_check(|cx, check| {
            if let Check::$kind(check) = check {
                check(cx, $($argument),*);
            }
        })
    };
}

mod cel;
mod examples;
mod gaps;
mod inputs;
mod objects;
mod pipelines;
mod rendered;
mod scripts;
mod values;

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;
use xpvet_model::flow::{Tracer, Wiring};
use xpvet_model::{FilePath, Found, Object, Role, View};

pub(crate) use self::examples::check_examples;
pub(crate) use self::rendered::check_rendered;
use crate::context::Context;
use crate::rule::Check;
use crate::{Finding, Gap, Severity};

/// What the rules say of one file, before configuration and suppression.
#[derive(Debug, Default, PartialEq)]
pub struct FileReport {
    /// Most are in the file itself; some may be in a template file that it loads.
    pub findings: Vec<Finding>,
    /// One entry each time that something went unchecked.
    pub gaps: Vec<Gap>,
    /// How many of its objects are Crossplane's concern.
    pub objects: usize,
    /// The template files that its pipelines load, and that were checked with it.
    pub templates: Vec<FilePath>,
}

pub fn check_file<'a>(view: &'a View<'a>) -> FileReport {
    let mut cx = Context::new(view);
    let tracer = Tracer::new(view);
    let (mut objects, mut templates) = (0, Vec::new());
    run!(cx, File());
    for object in view.file.objects.iter().filter(|object| view.concerns_crossplane(object)) {
        objects += 1;
        let first = cx.findings.len();
        objects::check(&mut cx, object);
        if view.is_patch(view.file) {
            continue;
        }
        if let Role::Xrd(xrd) = &object.role {
            run!(cx, Xrd(object, xrd));
            cel::audit(&mut cx, object, xrd);
        }
        if let Some(pipeline) = view.pipeline(object) {
            pipelines::check(&mut cx, &pipeline);
            if pipeline.composition.is_some() {
                let wiring = Wiring::of(view, &pipeline, Found { file: view.file, object });
                run!(cx, Wiring(&tracer, &wiring));
            }
            run!(cx, Reviewed(&pipeline, first));
            let parts = pipeline.stages.iter().flat_map(|stage| &stage.script).flat_map(|it| &it.source.parts);
            templates.extend(parts.map(|part| part.file.path.clone()).filter(|path| *path != view.file.path));
        }
    }
    FileReport { findings: one_per_mistake(cx.findings), gaps: cx.gaps, objects, templates }
}

/// What the rules would say of the steps of a Composition that stood in the view's file, but does not.
pub(crate) fn check_draft(view: &View<'_>, object: &Object) -> Vec<Finding> {
    let own = view.project.view(view.file).recording();
    let mut cx = Context::new(&own);
    own.pipeline(object).iter().for_each(|pipeline| pipelines::check(&mut cx, pipeline));
    view.take_record_of(&own);
    one_per_mistake(cx.findings)
}

/// A patch set or an anchor is checked at each use, and a schema often refuses what a rule has a better word for.
fn one_per_mistake(mut findings: Vec<Finding>) -> Vec<Finding> {
    let is_generic = |finding: &Finding| {
        finding.rule.checks.iter().any(|check| matches!(check, Check::Violation(_) | Check::Unmet(_)))
    };
    let specific = findings.iter().filter(|finding| !is_generic(finding) && finding.severity > Severity::Info);
    let places = specific.flat_map(|finding| {
        finding.related.iter().filter(|_| finding.covers_related).map(|label| &label.span).chain([&finding.span])
    });
    let starts: BTreeSet<_> = places.map(|span| (span.file.clone(), span.range.start())).collect();
    let mut seen = FxHashSet::default();
    findings.retain(|finding| {
        let (file, range) = (&finding.span.file, finding.span.range);
        let mut overlapping = starts.range((file.clone(), range.start())..(file.clone(), range.end()));
        !(is_generic(finding) && overlapping.next().is_some()) && seen.insert((finding.rule.name, finding.span.clone()))
    });
    findings
}
