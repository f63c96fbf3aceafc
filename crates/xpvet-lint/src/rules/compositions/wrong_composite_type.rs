use xpvet_model::{Fit, Key, Kind, Pipeline, TypeRef, View};

use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    name: "wrong-composite-type",
    severity: Severity::Error,
    summary: "A `compositeTypeRef` that no composite has",
    explanation: "\
A Composition is used only for composites whose `apiVersion` and `kind` equal its `compositeTypeRef`, and nothing checks
that there are any. They fail with `no compatible Compositions found` or `referenced composition is not compatible`.

The kind is that of the XRD's `names`, never of its `claimNames`. The version is the one that is `referenceable`, whichever
version users write. A kind or group that is a typo of a known one is a warning.",
    example: Example {
        place: Place::Document,
        bad: composition!("Database", "mode: Pipeline", "pipeline:", step!()),
        good: composition!("XDatabase", "mode: Pipeline", "pipeline:", step!()),
    },
    checks: &[Check::Pipeline(check)],
};

const OUTCOME: &str = "so this Composition is never used";

fn check(cx: &mut Context<'_>, pipeline: &Pipeline<'_>) {
    let Some(type_ref) = pipeline.composition.and_then(|composition| composition.type_ref.as_ref()) else { return };
    let lookup = cx.view.lookup(type_ref);
    if cx.view.is_partial(cx.file, pipeline.object) || lookup.fit == Fit::Approximate {
        return;
    }
    if lookup.kinds.is_empty() && !cx.view.may_hide("CompositeResourceDefinition") {
        check_spelling(cx, type_ref);
    }
    cx.agree(&lookup.kinds, |cx, kind| {
        check_claim(cx, type_ref, kind);
        check_version(cx, type_ref, kind);
    });
}

fn check_claim(cx: &mut Context<'_>, type_ref: &TypeRef, kind: &Kind) {
    let Some(composite) = kind.xrd.as_ref().and_then(|xrd| xrd.composite.as_ref()).filter(|_| kind.is_claim()) else {
        return;
    };
    let edit = cx.editor().set_string(&type_ref.kind_node, &composite.kind);
    cx.error(
        type_ref.kind_node.range,
        format!("`{}` is the claim's kind, not the composite's, {OUTCOME}", type_ref.kind),
    )
    .help(format!("a Composition names the kind in the XRD's `names`: `{}`", composite.kind))
    .related(kind.definition_span(), "the claim's kind")
    .change_to(&composite.kind, edit);
}

fn check_version(cx: &mut Context<'_>, type_ref: &TypeRef, kind: &Kind) {
    let Some(node) = kind.xrd.as_ref().and_then(|xrd| xrd.referenceable()?.get("name")) else { return };
    let (written, Some(meant)) = (&type_ref.version, node.as_str().filter(|name| *name != type_ref.version)) else {
        return;
    };
    let exists = kind.definition.versions.iter().any(|version| version.name == *written);
    if exists && is_staged(cx.view, type_ref, meant) {
        return;
    }
    let complaint = match exists {
        true => format!("`{written}` is not the referenceable version of {kind}"),
        false if written.is_empty() => format!("`{}` is a group with no version", type_ref.group),
        false => format!("{kind} has no version `{written}`"),
    };
    let edit = cx.editor().set_string(&type_ref.api_version_node, &format!("{}/{meant}", type_ref.group));
    cx.error(type_ref.api_version_node.range, format!("{complaint}, {OUTCOME}"))
        .help(format!("Crossplane reads every composite at the referenceable version, `{meant}`"))
        .related(kind.span(node.range), "the referenceable version")
        .change_to(meant, edit);
}

/// Whether a move between two versions is laid out: the current one has a Composition, and a copy of the XRD makes the switch.
fn is_staged(view: &View<'_>, TypeRef { group, version, kind, .. }: &TypeRef, current: &str) -> bool {
    let compositions = view.nearest_where(&Key::Composes(group.clone(), kind.clone()), |found| {
        found.object.as_composition().and_then(|it| it.type_ref.as_ref()).is_some_and(|ty| ty.version == current)
    });
    let mut copies = view.all(&Key::Defines(group.clone(), kind.clone()));
    !compositions.is_empty()
        && copies
            .any(|found| found.object.as_xrd().and_then(|xrd| xrd.referenceable()?.str_at(&["name"])) == Some(version))
}

fn check_spelling(cx: &mut Context<'_>, type_ref: &TypeRef) {
    let TypeRef { group, version, kind, .. } = type_ref;
    let editor = cx.editor();
    let known = cx.view.kinds_in(group, version);
    // Short names such as `XEKS` and `XGKE` are close by chance; a typo leaves the real kind without its Composition.
    let is_uncomposed = |name: &str| !cx.view.exists(&Key::Composes(group.clone(), name.into()), "");
    let composites = known.iter().filter(|known| known.is_composite()).map(Kind::name);
    if let Some(meant) = spelling::typo_of(kind, composites.filter(|name| kind.len() > 4 || is_uncomposed(name))) {
        let defined = known.iter().find(|known| known.name() == meant).and_then(Kind::definition_span);
        cx.warning(type_ref.kind_node.range, format!("no XRD defines `{kind}`, {OUTCOME}"))
            .suggest(meant, editor.set_string(&type_ref.kind_node, meant))
            .related(defined, "defined here");
        return;
    }
    let namesakes = cx.view.nearest(&Key::XrdOfKind(kind.clone()));
    let groups = namesakes.iter().filter_map(|found| Some(found.object.as_xrd()?.composite.as_ref()?.group.as_str()));
    if let Some(meant) = spelling::typo_of(group, groups).filter(|_| known.is_empty()) {
        cx.warning(type_ref.api_version_node.range, format!("no XRD has the group `{group}`, {OUTCOME}"))
            .suggest(meant, editor.set_string(&type_ref.api_version_node, &format!("{meant}/{version}")));
    }
}
