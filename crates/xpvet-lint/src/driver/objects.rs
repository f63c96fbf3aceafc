//! Objects and composed resources, against their kinds.

use xpvet_model::{Composed, Engine, Layout, Lookup, Mode, Object, Role, Source, TypeRef};
use xpvet_packages::Major;

use super::{gaps, values};
use crate::Severity;
use crate::context::Context;
use crate::rule::Check;
use crate::subject::{Subject, Usage};

pub(super) fn check(cx: &mut Context<'_>, object: &Object) {
    run!(cx, Object(object));
    gaps::note_unfetched(cx, object);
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
        _ if values::is_render_output(cx, &object.node) => Usage::Composed(Engine::Function),
        _ if object.observed_name().is_some() => Usage::Observed,
        _ => Usage::Applied,
    }
}

fn check_instance(cx: &mut Context<'_>, subject: &Subject<'_>, type_ref: &TypeRef, lookup: &Lookup) {
    gaps::note_missing_schema(cx, type_ref, lookup);
    cx.under(lookup, |cx, kind, schema| {
        let subject = Subject { kind: Some(kind), ..*subject };
        run!(cx, Instance(&subject, kind));
        values::check(cx, &subject, schema);
    });
}
