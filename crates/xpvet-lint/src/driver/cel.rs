//! CEL rules: those that an XRD writes, and those that an object or a composed resource must meet.

use xpvet_model::{Object, Xrd};
use xpvet_schema::cel::{self, FaultKind, Unmet};
use xpvet_schema::{Problem, Schema, Violation};
use xpvet_syntax::spelling;
use xpvet_syntax::yaml::Node;

use crate::context::Context;
use crate::rule::Check;
use crate::subject::{Subject, Usage};

pub(super) fn audit(cx: &mut Context<'_>, object: &Object, xrd: &Xrd) {
    if !cx.file.text.contains("x-kubernetes-validations") {
        return;
    }
    // A claim has other injected fields than its composite, and the rules must suit both.
    let versions = xrd.definitions().flat_map(|definition| &definition.versions);
    for schema in versions.filter_map(|version| version.schema.get()) {
        for fault in cel::audit(schema) {
            let is_at_root = schema.rules.iter().any(|rule| rule.written.range.contains(fault.node.range));
            let is_dropped = is_at_root && cx.view.releases().all_before(2, 2);
            // An overlay may well add the field or the limit.
            let is_open = fault.flaw.kind != FaultKind::Invalid && cx.view.is_partial(cx.file, object);
            if !is_dropped && !is_open {
                run!(cx, Fault(&fault));
            }
        }
    }
}

pub(super) fn check(cx: &mut Context<'_>, subject: &Subject<'_>, schema: &Schema, violations: &[Violation<'_>]) {
    // Neither a function's input nor what a template writes to the composite's `status` is created as it stands.
    let is_created = !matches!(subject.usage, Usage::Observed | Usage::Input(_)) && subject.node.get("kind").is_some();
    if subject.is_partial || !is_created {
        return;
    }
    let mut rules = cel::enforce(subject.node, schema);
    rules.retain(|unmet| runs(cx, subject, unmet) && !violations.iter().any(|violation| explains(violation, unmet)));
    if !rules.is_empty() {
        run!(cx, Unmet(subject, &rules));
    }
}

/// Whether the rule runs on what is written here.
fn runs(cx: &Context<'_>, subject: &Subject<'_>, unmet: &Unmet<'_>) -> bool {
    if !unmet.path.segments.is_empty() {
        return !unmet.path.starts_with(&["status"]);
    }
    let is_dropped = subject.kind.is_some_and(|kind| kind.xrd.is_some()) && cx.view.releases().all_before(2, 2);
    let may_be_renamed = matches!(subject.usage, Usage::Composed(_)) && unmet.rule.rule.contains("metadata");
    !is_dropped && !may_be_renamed
}

/// Whether a mistake that is reported anyway may be why the rule does not hold.
fn explains(violation: &Violation<'_>, unmet: &Unmet<'_>) -> bool {
    let (inner, outer) = (&violation.path, &unmet.path);
    let is_inside =
        inner.segments.len() >= outer.segments.len() && outer.steps().zip(inner.steps()).all(|(a, b)| a == b);
    match (&violation.problem, unmet.missing_parameter) {
        (Problem::Null, _) => false,
        (_, None) => is_inside,
        (Problem::UnknownField(name), Some(missing)) => {
            *name == missing
                || spelling::closest(name, [missing, "forProvider"]).is_some()
                || holds(violation.node, missing)
        }
        // `forProvider` itself is missing, or is no mapping.
        (_, Some(_)) => is_inside && !unmet.node.get("forProvider").is_some_and(Node::is_map),
    }
}

fn holds(node: &Node, key: &str) -> bool {
    node.entry(key).is_some() || node.children().any(|child| holds(child, key))
}
