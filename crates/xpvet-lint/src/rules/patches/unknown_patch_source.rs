use xpvet_model::functions::patch_and_transform::{Access, Patch, PathUse, Side};
use xpvet_model::{Engine, Kind};
use xpvet_schema::{Schema, Scope};

use super::wrong_path::{WrongPath, is_reversed, segment_range};
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    name: "unknown-patch-source",
    severity: Severity::Warning,
    summary: "A patch that reads a field which cannot exist",
    explanation: "\
A patch whose source is missing is skipped, and nothing says so: the resource is created with the value from its `base`,
or none. With `policy.fromFieldPath: Required` the resource is never created. A path that takes a field of an array, or
an index of anything else, fails the patch as soon as that value exists (`not an object`, `not an array`).

A composite's fields are those of its XRD and those that Crossplane adds, such as `spec.claimRef`. A cluster-scoped
composite has no `metadata.namespace`, even when a claim made it.",
    example: Example {
        place: Place::Patch,
        bad: "- fromFieldPath: spec.parameters.storageGb\n  toFieldPath: spec.forProvider.allocatedStorage",
        good: "- fromFieldPath: spec.parameters.storageGB\n  toFieldPath: spec.forProvider.allocatedStorage",
    },
    checks: &[Check::PathInto(check)],
};

fn check(cx: &mut Context<'_>, used: &PathUse<'_>, kind: &Kind, schema: &Schema) {
    let Access::Source(patch) = used.access else { return };
    let (severity, outcome) = when_missing(used, patch);
    let Some(wrong) = WrongPath::find(used, kind, schema) else {
        let reads_namespace = used.path.path().is_some_and(|path| path.starts_with(&["metadata", "namespace"]));
        if reads_namespace && kind.is_composite() && kind.definition.scope == Scope::Cluster {
            let has_claim = kind.xrd.as_ref().is_some_and(|xrd| xrd.claim.is_some());
            let edit = cx.editor().set_string(&used.path.node, "spec.claimRef.namespace");
            let message = format!("{kind} is cluster scoped and has no namespace, so {outcome}");
            let finding = cx.report(severity, segment_range(cx, used.path, 1), message);
            if has_claim && !patch.has_default_target() {
                finding.suggest("spec.claimRef.namespace", edit);
            }
        }
        return;
    };
    let (is_reversed, reads_own_status) = (is_reversed(cx, used.site, patch), reads_own_status(cx, used));
    let editor = cx.editor();
    let finding = match wrong.is_impossible {
        true => wrong.report(cx, Severity::Error, "this patch fails once the value exists"),
        false => wrong.report(cx, severity, outcome),
    };
    if is_reversed {
        let ty = if used.side == Side::Composite { "ToCompositeFieldPath" } else { "FromCompositeFieldPath" };
        let edit = match patch.node.get("type") {
            Some(written) => editor.set_string(written, ty),
            None => editor.prepend_entries(&patch.node, &format!("type: {ty}")),
        };
        finding.fixes.clear();
        finding.related.clear();
        finding.help(format!("both paths fit the other direction: use `type: {ty}`"));
        finding.fix(format!("Set `type: {ty}`"), edit);
    } else if reads_own_status && !finding.is_typo {
        finding.fixes.clear();
        finding.help("the composed resource has this field; to read it from there, use `type: ToCompositeFieldPath`");
    }
}

fn when_missing(used: &PathUse<'_>, patch: &Patch) -> (Severity, &'static str) {
    match (patch.sides(), used.site.engine) {
        _ if !patch.is_required() => (Severity::Warning, "this patch is skipped silently"),
        (Some((_, Side::Composed)), _) => {
            (Severity::Error, "this required patch keeps the resource from being created")
        }
        (Some((Side::Composed, _)), Engine::Function) => {
            (Severity::Warning, "this patch only ever gives a warning event")
        }
        _ => (Severity::Error, "this required patch stops every reconcile"),
    }
}

/// Whether the patch reads, from the composite, what is the status of its own resource.
fn reads_own_status(cx: &Context<'_>, used: &PathUse<'_>) -> bool {
    let composed = used.site.lookup(cx.view, Side::Composed);
    used.side == Side::Composite
        && used.path.path().is_some_and(|path| path.starts_with(&["status"]))
        && composed.best().is_some_and(|(_, schema)| used.resolve(schema).known().is_some())
}
