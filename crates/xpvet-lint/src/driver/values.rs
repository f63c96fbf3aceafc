//! One value against one schema, and which of its violations count.

use xpvet_model::{Engine, Lookup, RESOURCE_NAME, paths};
use xpvet_schema::{Problem, Schema, Violation, validate};
use xpvet_syntax::yaml::{Entry, Node, Value};

use crate::context::Context;
use crate::rule::Check;
use crate::subject::{Subject, Usage};

pub(super) fn check(cx: &mut Context<'_>, subject: &Subject<'_>, schema: &Schema) {
    if is_render_output(cx, subject.node) {
        return check_provisional(cx, subject, schema);
    }
    let violations = validate(subject.node, schema);
    super::cel::check(cx, subject, schema, &violations);
    report(cx, subject, violations);
}

/// For one state of a resource, such as its first render, in which fields may be missing or still blank.
pub(super) fn check_provisional(cx: &mut Context<'_>, subject: &Subject<'_>, schema: &Schema) {
    let mut violations = validate(subject.node, schema);
    violations.retain(|violation| match violation.problem {
        Problem::MissingFields(_) => false,
        Problem::UnknownField(_) => true,
        _ => !is_awaited(violation.node),
    });
    report(cx, subject, violations);
}

fn report(cx: &mut Context<'_>, subject: &Subject<'_>, violations: Vec<Violation<'_>>) {
    for violation in violations {
        // A write drops `status` once it is decoded, so only its field names are ever judged.
        let is_judged = !violation.path.starts_with(&["status"]) && !matches!(subject.usage, Usage::Observed);
        // The input's schema has no `PatchSet` patch in a set, and `unknown-patch-set` says so once.
        let is_nested_set = violation.path.starts_with(&["patchSets"])
            && violation.parent.is_some_and(|patch| patch.str_at(&["type"]) == Some("PatchSet"));
        if !is_nested_set && (is_judged || matches!(violation.problem, Problem::UnknownField(_))) {
            run!(cx, Violation(subject, &violation));
        }
    }
}

/// What a function writes to the composite's `status`, where only field names and types can stop the write.
pub(super) fn check_status(cx: &mut Context<'_>, composite: &Lookup, status: &Node) {
    let entry = Entry { key: "status".into(), node: status.clone() };
    let node = Node { is_open: true, ..Node::new(Value::Map([entry].into()), status.range) };
    cx.under(composite, |cx, kind, schema| {
        let usage = Usage::Composed(Engine::Function);
        let subject = Subject { node: &node, kind: Some(kind), usage, is_partial: true };
        check_shape(cx, &subject, schema);
    });
}

/// Only unknown fields and wrong types count.
pub(super) fn check_shape(cx: &mut Context<'_>, subject: &Subject<'_>, schema: &Schema) {
    for violation in validate(subject.node, schema) {
        if matches!(violation.problem, Problem::UnknownField(_) | Problem::WrongType(_)) {
            run!(cx, Violation(subject, &violation));
        }
    }
}

/// `crossplane render | xpvet check -` gives resources that are about to be applied. A live one has a uid.
pub(super) fn is_render_output(cx: &Context<'_>, node: &Node) -> bool {
    *cx.file.path == *paths::STREAM
        && node.at(&["metadata", "annotations", RESOURCE_NAME]).is_some()
        && node.at(&["metadata", "uid"]).is_none()
}

/// What a rendered field holds while the value that it reads has not arrived.
pub(super) fn is_awaited(node: &Node) -> bool {
    let is_blank = |text: &str| text.is_empty() || ["<no value>", "<nil>"].iter().any(|it| text.contains(it));
    node.is_null() || node.as_text().is_some_and(is_blank)
}
