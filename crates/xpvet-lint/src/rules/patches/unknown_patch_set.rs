use std::collections::BTreeMap;

use xpvet_model::functions::patch_and_transform::{Site, Templates};

use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    name: "unknown-patch-set",
    severity: Severity::Error,
    summary: "A `patchSetName` that does not lead to one patch set",
    explanation: "\
Crossplane 1 refuses the Composition, and function-patch-and-transform fails with `cannot resolve PatchSets`.

A step sees only the `patchSets` of its own input. A set cannot use another set. Of two sets with one name the last wins,
which is a warning.",
    example: Example {
        place: Place::Patch,
        bad: "- type: PatchSet\n  patchSetName: placment",
        good: "- type: PatchSet\n  patchSetName: placement",
    },
    checks: &[Check::Templates(check)],
};

fn check(cx: &mut Context<'_>, site: Site<'_>, templates: &Templates) {
    let mut sets: BTreeMap<&str, &Node> = BTreeMap::new();
    for (name, node) in templates.patch_sets.iter().filter_map(|set| Some((set.name()?, set.node.get("name")?))) {
        if let Some(lost) = sets.insert(name, node) {
            let winner = cx.file.span(node.range);
            cx.warning(lost.range, format!("a later patch set is also called `{name}`, so this one is never used"))
                .related(winner, "this one wins");
        }
    }
    for nested in templates.patch_sets.iter().flat_map(|set| &set.patches).filter_map(|patch| patch.set_name()) {
        cx.error(nested.range, "a patch set cannot use another, so nothing is composed");
    }
    // Sets that stand outside the step's input are reported there.
    let misplaced = site
        .pipeline
        .composition
        .filter(|_| site.stage.step.is_some())
        .map_or(&[][..], |composition| composition.spec.items_at(&["patchSets"]));
    if templates.patch_sets.iter().any(|set| set.name().is_none()) {
        return;
    }
    for node in templates.resources.iter().flat_map(|template| &template.written).filter_map(|patch| patch.set_name()) {
        let Some(name) = node.as_str().filter(|name| !sets.contains_key(name)) else { continue };
        if misplaced.iter().any(|set| set.str_at(&["name"]) == Some(name)) {
            continue;
        }
        let editor = cx.editor();
        let finding = cx.error(node.range, format!("no patch set is called `{name}`, so nothing is composed"));
        match spelling::closest(name, sets.keys().copied()) {
            Some(closest) => finding.suggest(closest.name, editor.set_string(node, closest.name)),
            None => finding.help(format!("`patchSets` here declares {}", wording::list(sets.keys(), "and"))),
        };
    }
}
