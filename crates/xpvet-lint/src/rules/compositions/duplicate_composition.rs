use xpvet_model::{Found, Key, Pipeline, paths};

use crate::rules::installed;
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    name: "duplicate-composition",
    severity: Severity::Warning,
    summary: "Compositions for two different kinds that have one name",
    explanation: "\
A cluster holds one Composition of each name, and its `compositeTypeRef` cannot change. So the one that comes second is
refused, and its composites find no Composition. This usually starts as a copy whose `metadata.name` was not changed.

Compositions are compared within one package or, outside packages, within one folder that is not of tests or examples. Two
for the same kind are taken for alternatives, unless they are in one file.",
    example: Example {
        place: Place::Alone("compositions.yaml"),
        bad: concat!(
            composition!("XDatabase", "pipeline:", step!()),
            "\n---\n",
            composition!(named "database-subnets", "XCache", "pipeline:", step!())
        ),
        good: concat!(
            composition!("XDatabase", "pipeline:", step!()),
            "\n---\n",
            composition!(named "cache-subnets", "XCache", "pipeline:", step!())
        ),
    },
    checks: &[Check::Pipeline(check)],
};

fn check(cx: &mut Context<'_>, pipeline: &Pipeline<'_>) {
    let (view, object) = (cx.view, pipeline.object);
    let Some(ours) = pipeline.composition.and_then(|composition| composition.type_ref.as_ref()) else { return };
    let (Some(node), Some(name)) = (object.node.at(&["metadata", "name"]), object.name()) else { return };
    let (root, folder) = (view.package_root(), paths::folder(&view.file.path));
    let is_compared = |found: &Found<'_>| {
        found.file.path == view.file.path
            || (!installed::is_sample(view, folder) && (root.is_some() || paths::folder(&found.file.path) == folder))
    };
    // Of each pair, the later one is reported.
    let namesakes = view.under(&Key::CompositionNamed(name.into()), root.unwrap_or(folder));
    for found in namesakes.take_while(|found| !std::ptr::eq(found.object, object)).filter(is_compared) {
        let Some(theirs) = found.object.as_composition().and_then(|it| it.type_ref.as_ref()) else { continue };
        let is_same_kind = theirs.is(&ours.group, &ours.kind);
        if (is_same_kind && found.file.path != view.file.path) || !installed::together(view, object, found) {
            continue;
        }
        let kind = &theirs.kind;
        cx.warning(node.range, format!("another Composition for {kind} is called `{name}`, so only one is installed"))
            .help("give each its own name")
            .related(found.object.node.at(&["metadata", "name"]).map(|it| found.file.span(it.range)), "the other");
        return;
    }
}
