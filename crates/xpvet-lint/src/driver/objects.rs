//! Objects and composed resources, against their kinds.

use xpvet_model::{
    Composed, Declared, Engine, Fit, Found, Layout, Lookup, Mode, Object, PackageKind, Role, Source, TypeRef, paths,
};
use xpvet_packages::{Major, catalog};
use xpvet_schema::{Problem, Schema, Violation, validate};
use xpvet_syntax::yaml::{Entry, Node, Value};

use crate::Severity;
use crate::context::Context;
use crate::rule::Check;
use crate::subject::{Subject, Usage};

pub(super) fn check(cx: &mut Context<'_>, object: &Object) {
    run!(cx, Object(object));
    note_unfetched(cx, object);
    let Some(type_ref) = &object.type_ref else { return };
    if object.as_package().is_some_and(|package| !matches!(package.layout, Layout::Meta(_))) {
        return;
    }
    let usage = usage(cx, object);
    let is_partial = cx.view.is_partial(cx.file, object) && !matches!(usage, Usage::Composed(_));
    let subject = Subject { node: &object.node, kind: None, usage, is_partial };
    let first = cx.findings.len();
    run!(cx, TypeRef(type_ref, None));
    if matches!(usage, Usage::Observed) {
        cx.findings[first..].iter_mut().for_each(|finding| finding.severity = finding.severity.min(Severity::Warning));
    }
    let lookup = cx.view.lookup(type_ref);
    // Crossplane 2 stops at `resources`, and so would hide every mistake inside them.
    let is_native = object.as_composition().is_some_and(|composition| composition.mode == Mode::Native);
    if is_native && !cx.view.releases().is_v2() {
        let kinds = lookup.kinds.iter().filter(|kind| matches!(kind.source, Source::Crossplane(Major::V1)));
        return check_instance(cx, &subject, type_ref, &Lookup { kinds: kinds.cloned().collect(), fit: lookup.fit });
    }
    check_instance(cx, &subject, type_ref, &lookup);
}

pub(super) fn check_composed(cx: &mut Context<'_>, resource: &Composed<'_>, is_partial: bool) {
    let Some(type_ref) = &resource.type_ref else { return };
    run!(cx, TypeRef(type_ref, Some(resource)));
    let is_partial = is_partial || resource.may_be_completed;
    let subject = Subject { node: &resource.body, kind: None, usage: Usage::Composed(resource.engine), is_partial };
    check_instance(cx, &subject, type_ref, &cx.view.lookup(type_ref));
}

fn usage(cx: &Context<'_>, object: &Object) -> Usage<'static> {
    match object.role {
        Role::Package(_) => Usage::Packaged,
        Role::Xrd(_) | Role::Composition(_) | Role::Operation(_) if cx.view.package_root().is_some() => Usage::Packaged,
        _ if is_render_output(cx, &object.node) => Usage::Composed(Engine::Function),
        _ if object.observed_name().is_some() => Usage::Observed,
        _ => Usage::Applied,
    }
}

/// `crossplane render | xpvet check -` gives resources that are about to be applied. A live one has a uid.
fn is_render_output(cx: &Context<'_>, node: &Node) -> bool {
    *cx.file.path == *paths::STREAM
        && node.at(&["metadata", "annotations", "crossplane.io/composition-resource-name"]).is_some()
        && node.at(&["metadata", "uid"]).is_none()
}

/// What a rendered field holds while the value that it reads has not arrived.
pub(super) fn is_awaited(node: &Node) -> bool {
    let is_blank = |text: &str| text.is_empty() || ["<no value>", "<nil>"].iter().any(|it| text.contains(it));
    node.is_null() || node.as_text().is_some_and(is_blank)
}

/// The kinds of a provider that the catalog lacks are not even recognised until it is fetched.
fn note_unfetched(cx: &mut Context<'_>, object: &Object) {
    for Declared { dependency, .. } in (Found { file: cx.file, object }).declared() {
        let is_at_hand = |name: &&str| cx.view.project.schemas.packages().any(|origin| origin.name == *name);
        let is_unknown = dependency.kind == PackageKind::Provider && dependency.ids.is_empty();
        if let Some(name) = dependency.name().filter(|name| is_unknown && !is_at_hand(name)) {
            cx.unchecked("kinds of a provider that is not at hand", name, "run `xpvet fetch`");
        }
    }
}

fn check_instance(cx: &mut Context<'_>, subject: &Subject<'_>, type_ref: &TypeRef, lookup: &Lookup) {
    note_gap(cx, type_ref, lookup);
    cx.under(lookup, |cx, kind, schema| {
        let subject = Subject { kind: Some(kind), ..*subject };
        run!(cx, Instance(&subject, kind));
        check_schema(cx, &subject, schema);
    });
}

fn note_gap(cx: &mut Context<'_>, type_ref: &TypeRef, lookup: &Lookup) {
    let group = if type_ref.group.is_empty() { type_ref.api_version() } else { &type_ref.group };
    // A version that is not served is a finding, and no schema would close that gap.
    let is_unserved = lookup.fit == Fit::Exact
        && lookup.kinds.iter().any(|kind| !matches!(kind.source, Source::Kubernetes))
        && !lookup.kinds.iter().any(|kind| kind.is_served());
    if lookup.best().is_none() && !is_unserved {
        let is_providers = !catalog::providers_of(group).is_empty();
        let remedy = if is_providers {
            "run `xpvet fetch`, or pass the provider's CRDs with `--schemas`"
        } else {
            "run `xpvet fetch` if a dependency defines it, or pass the CRD or XRD with `--schemas`"
        };
        cx.unchecked("no schema", group, remedy);
    } else if lookup.fit == Fit::Approximate {
        cx.unchecked("no schema of the pinned version", group, "run `xpvet fetch`, or pass its CRDs with `--schemas`");
    }
}

pub(super) fn check_schema(cx: &mut Context<'_>, subject: &Subject<'_>, schema: &Schema) {
    if is_render_output(cx, subject.node) {
        return check_values(cx, subject, schema);
    }
    let violations = validate(subject.node, schema);
    super::cel::check(cx, subject, schema, &violations);
    report(cx, subject, violations);
}

/// For one state of a resource, such as its first render, in which fields may be missing or still blank.
pub(super) fn check_values(cx: &mut Context<'_>, subject: &Subject<'_>, schema: &Schema) {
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
        for violation in validate(&node, schema) {
            if matches!(violation.problem, Problem::UnknownField(_) | Problem::WrongType(_)) {
                run!(cx, Violation(&subject, &violation));
            }
        }
    });
}
