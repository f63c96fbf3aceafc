use xpvet_model::functions::patch_and_transform::{Access, Patch, PathUse, Side, Site};
use xpvet_model::{Engine, Kind};
use xpvet_schema::Schema;

use super::wrong_path::{WrongPath, is_reversed};
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    name: "unknown-patch-target",
    severity: Severity::Error,
    summary: "A patch that writes a field which its target does not have",
    explanation: "\
In a pipeline the result is applied server-side, so the first time that the patch fires, the whole reconcile stops with
`failed to create typed patch object: field not declared in schema`. In native mode the API server prunes the field, and
the value is lost silently.

A patch with no `toFieldPath` writes to the path that it reads. A patch set is checked for each resource that uses it.
In native mode it is only an info if another of them has the field, as with a `region` that global kinds lack.",
    example: Example {
        place: Place::Patch,
        bad: "- type: ToCompositeFieldPath\n  fromFieldPath: status.atProvider.address\n  toFieldPath: status.adress",
        good: "- type: ToCompositeFieldPath\n  fromFieldPath: status.atProvider.address\n  toFieldPath: status.address",
    },
    checks: &[Check::PathInto(check)],
};

fn check(cx: &mut Context<'_>, used: &PathUse<'_>, kind: &Kind, schema: &Schema) {
    let (Access::Target(patch), Some(wrong)) = (used.access, WrongPath::find(used, kind, schema)) else { return };
    if is_reversed(cx, used.site, patch) {
        return;
    }
    if patch.has_default_target() {
        // One path stands for both ends. If the source is wrong as well, that is the finding.
        let source = patch.sides().map(|(from, _)| used.site.lookup(cx.view, from)).unwrap_or_default();
        if source.best().is_some_and(|(_, schema)| used.resolve(schema).is_wrong()) {
            return;
        }
    }
    let (severity, outcome) = match (used.site.engine, used.side) {
        (_, Side::Composite) if wrong.is_impossible => (Severity::Error, "the composite cannot be updated"),
        _ if wrong.is_impossible => (Severity::Error, "the composed resource cannot be applied"),
        (Engine::Native, Side::Composed) if suits_another_user(cx, used, patch) => {
            (Severity::Info, "for this user of the patch set the value is pruned")
        }
        (Engine::Native, _) => (Severity::Warning, "the value is pruned silently"),
        (Engine::Function, _) => (Severity::Error, "the reconcile stops with `field not declared in schema`"),
    };
    let finding = wrong.report(cx, severity, outcome);
    if patch.has_default_target() {
        finding.fixes.clear();
        finding.help("with no `toFieldPath`, a patch writes to the path that it reads");
    }
}

/// Whether the patch is in a set, and some resource that uses the set has the field.
fn suits_another_user(cx: &Context<'_>, used: &PathUse<'_>, patch: &Patch) -> bool {
    used.site.via.is_some()
        && used.site.pipeline.entries(used.site.stage).any(|(template, resource)| {
            let lookup = || Site { resource, ..used.site }.lookup(cx.view, Side::Composed);
            template.patches.iter().any(|applied| std::ptr::eq(&*applied.patch, patch))
                && lookup().best().is_some_and(|(_, schema)| !used.resolve(schema).is_wrong())
        })
}
