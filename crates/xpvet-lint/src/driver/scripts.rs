//! Go templates. The resources that they print are checked with all the others.

use std::collections::BTreeSet;

use xpvet_model::functions::go_templating::{Purpose, Script, Test};
use xpvet_model::{Engine, FilePath, Pipeline, Stage, TypeRef};
use xpvet_syntax::Range;

use super::values;
use crate::context::Context;
use crate::rule::Check;
use crate::subject::{Subject, Usage};
use crate::{Finding, Severity};

pub(super) fn check<'a>(cx: &mut Context<'a>, pipeline: &Pipeline<'a>, stage: &Stage<'a>, script: &Script<'a>) {
    run!(cx, ScriptText(stage, script));
    if !script.tree.errors.is_empty() {
        return;
    }
    run!(cx, Script(pipeline, stage, script));
    for (document, status) in script.status_writes() {
        cx.file = document.file;
        values::check_status(cx, &pipeline.composite, status);
    }
    // A field that two branches set is unknown in the resource that stands for both.
    for document in script.documents.iter().filter(|document| document.purpose == Purpose::Resource) {
        cx.file = document.file;
        let is_partial = document.resource.is_some_and(|position| pipeline.resources[position].may_be_completed);
        for (node, type_ref) in document.variants.iter().filter_map(|node| Some((node, TypeRef::read(node)?))) {
            cx.under(&cx.view.lookup(&type_ref), |cx, kind, schema| {
                let usage = Usage::Composed(Engine::Function);
                values::check_provisional(cx, &Subject { node, kind: Some(kind), usage, is_partial }, schema);
            });
        }
    }
    cx.file = cx.view.file;
}

/// A branch whose condition reads a field that cannot exist never runs. That is the mistake, and what is wrong inside
/// the branch does no harm until it is mended.
pub(super) fn soften_dead_branches(findings: &mut [Finding], script: &Script<'_>) {
    let is_missing = |it: &&Finding| it.rule.name == "unknown-template-field" && it.severity == Severity::Warning;
    let missing: BTreeSet<(FilePath, usize)> =
        findings.iter().filter(is_missing).map(|it| (it.span.file.clone(), it.span.range.start())).collect();
    if missing.is_empty() {
        return;
    }
    for Test { body, span, .. } in script.tests() {
        if missing
            .range((span.file.clone(), span.range.start())..(span.file.clone(), span.range.end()))
            .next()
            .is_some()
        {
            let dead = Range::new(span.range.end(), script.source.span(body).range.end());
            // Go refuses a template with such a mistake before it runs any of it.
            let is_inside = |it: &&mut Finding| {
                it.span.file == span.file
                    && dead.contains(it.span.range)
                    && !it.rule.name.starts_with("invalid-template")
            };
            findings.iter_mut().filter(is_inside).for_each(|finding| finding.severity = Severity::Info);
        }
    }
}

/// In a template that is itself a quoted string, an edit with quotes or line breaks would end that string.
pub(super) fn drop_unescaped_fixes(findings: &mut [Finding], script: &Script<'_>) {
    let is_plain = |text: &str| text.chars().all(|it| it.is_alphanumeric() || "_-./$| ".contains(it));
    for part in script.source.parts.iter().filter(|part| part.needs_escapes) {
        let is_inside = |it: &&mut Finding| it.span.file == part.file.path && part.written.contains(it.span.range);
        for finding in findings.iter_mut().filter(is_inside) {
            finding.fixes.retain(|fix| fix.edits.iter().all(|it| it.file != part.file.path || is_plain(&it.edit.text)));
        }
    }
}
