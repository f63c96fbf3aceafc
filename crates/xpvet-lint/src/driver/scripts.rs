//! Go templates. The resources that they print are checked with all the others.

use xpvet_model::functions::go_templating::Script;
use xpvet_model::{Engine, Pipeline, Stage};
use xpvet_schema::{Problem, validate};
use xpvet_syntax::yaml::{Entry, Node, Value};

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
        let entry = Entry { key: "status".into(), node: status.clone() };
        let node = Node { is_open: true, ..Node::new(Value::Map([entry].into()), document.body.range) };
        cx.file = document.file;
        cx.under(&pipeline.composite, |cx, kind, schema| {
            let usage = Usage::Composed(Engine::Function);
            let subject = Subject { node: &node, kind: Some(kind), usage, is_partial: true };
            for violation in validate(&node, schema) {
                if matches!(violation.problem, Problem::UnknownField(_) | Problem::WrongType(_)) {
                    run!(cx, Violation(&subject, &violation));
                }
            }
        });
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
