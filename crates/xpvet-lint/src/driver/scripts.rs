//! Go templates. The resources that they print are checked with all the others.

use xpvet_model::functions::go_templating::{Purpose, Script};
use xpvet_model::{Engine, Pipeline, Stage, TypeRef};

use super::objects;
use crate::Finding;
use crate::context::Context;
use crate::rule::Check;
use crate::subject::{Subject, Usage};

pub(super) fn check<'a>(cx: &mut Context<'a>, pipeline: &Pipeline<'a>, stage: &Stage<'a>, script: &Script<'a>) {
    run!(cx, ScriptText(stage, script));
    if !script.tree.errors.is_empty() {
        return;
    }
    run!(cx, Script(pipeline, stage, script));
    for (document, status) in script.status_writes() {
        cx.file = document.file;
        objects::check_status(cx, &pipeline.composite, status);
    }
    // A field that two branches set is unknown in the resource that stands for both.
    for document in script.documents.iter().filter(|document| document.purpose == Purpose::Resource) {
        cx.file = document.file;
        let is_partial = document.resource.is_some_and(|position| pipeline.resources[position].may_be_completed);
        for (node, type_ref) in document.variants.iter().filter_map(|node| Some((node, TypeRef::read(node)?))) {
            cx.under(&cx.view.lookup(&type_ref), |cx, kind, schema| {
                let usage = Usage::Composed(Engine::Function);
                objects::check_values(cx, &Subject { node, kind: Some(kind), usage, is_partial }, schema);
            });
        }
    }
    cx.file = cx.view.file;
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
