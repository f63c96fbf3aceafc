use xpvet_model::Engine;
use xpvet_model::functions::patch_and_transform::{Patch, PatchType, Site};

use super::keywords::{choose, require};
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    name: "invalid-patch",
    severity: Severity::Error,
    summary: "A patch that lacks what its type needs, or has what it ignores",
    explanation: "\
Crossplane 1 refuses such a Composition. Nothing looks inside a function's input until it runs, and then the step fails
with `invalid Function input`.

| Type | Needs |
|---|---|
| `…FieldPath` (the default is `FromCompositeFieldPath`) | `fromFieldPath` |
| `Combine…` | `toFieldPath`, and `combine` with `variables`, `strategy: string` and `string.fmt` |
| `PatchSet` | `patchSetName`. Its `transforms` and `policy` do nothing |",
    example: Example {
        place: Place::Patch,
        bad: "- patchSetName: placement",
        good: "- type: PatchSet\n  patchSetName: placement",
    },
    checks: &[Check::Patch(check)],
};

const MERGE_POLICIES: [&str; 7] = [
    "Replace",
    "MergeObjects",
    "MergeObjectsAppendArrays",
    "ForceMergeObjects",
    "ForceMergeObjectsAppendArrays",
    "MergeObject",
    "AppendArray",
];

fn check(cx: &mut Context<'_>, site: Site<'_>, patch: &Patch) {
    let node = &patch.node;
    match patch.ty {
        None => check_type(cx, node),
        Some(PatchType::Field(..)) => check_field(cx, node),
        Some(PatchType::Combine(..)) => check_combine(cx, node),
        Some(PatchType::PatchSet) => {
            require(cx, node, "patchSetName", "a `PatchSet` patch");
            for (key, ignored) in ["transforms", "policy"].into_iter().filter_map(|key| Some((key, node.get(key)?))) {
                cx.warning(ignored.head, format!("`{key}` does nothing on a `PatchSet` patch"))
                    .help("put it on the set's own patches");
            }
        }
    }
    if let Some(policy) = node.get("policy") {
        choose(cx, policy, "fromFieldPath", &["Optional", "Required"]);
        if site.engine == Engine::Function {
            choose(cx, policy, "toFieldPath", &MERGE_POLICIES);
        }
    }
}

fn check_type(cx: &mut Context<'_>, node: &Node) {
    if let (Some(name), Some(ty)) = (choose(cx, node, "type", &PatchType::NAMES), node.get("type")) {
        cx.error(ty.range, format!("`{name}` is not allowed in `environment.patches`, so the step fails"));
    }
}

fn check_field(cx: &mut Context<'_>, node: &Node) {
    let meant = [("patchSetName", "PatchSet"), ("combine", "CombineFromComposite")]
        .into_iter()
        .find_map(|(key, ty)| Some((key, node.get(key)?, ty)));
    match meant {
        Some((key, given, _)) if node.get("fromFieldPath").is_some() => {
            cx.warning(given.head, format!("`{key}` is ignored, because this patch copies `fromFieldPath`"))
                .help("set a `type` that uses it");
        }
        Some((key, given, ty)) => {
            let ty = if node.str_at(&["type"]) == Some("ToCompositeFieldPath") && key == "combine" {
                "CombineToComposite"
            } else {
                ty
            };
            let edit = match node.get("type") {
                Some(written) => cx.editor().set_string(written, ty),
                None => cx.editor().prepend_entries(node, &format!("type: {ty}")),
            };
            cx.error(
                given.head,
                format!("`{key}` needs another patch type; as it is, the patch fails for lack of `fromFieldPath`"),
            )
            .fix(format!("Set `type: {ty}`"), edit);
        }
        None => _ = require(cx, node, "fromFieldPath", "this patch"),
    }
}

fn check_combine(cx: &mut Context<'_>, node: &Node) {
    require(cx, node, "toFieldPath", "a combine patch");
    let Some(combine) = require(cx, node, "combine", "a combine patch") else { return };
    if let Some(variables) = require(cx, combine, "variables", "`combine`") {
        if variables.is_seq() && variables.items().is_empty() {
            cx.error(variables.head, "`combine` needs at least one variable, so the patch fails");
        }
        for variable in variables.items() {
            require(cx, variable, "fromFieldPath", "a variable");
        }
    }
    require(cx, combine, "strategy", "`combine`");
    choose(cx, combine, "strategy", &["string"]);
    if let Some(string) = require(cx, combine, "string", "`combine`") {
        require(cx, string, "fmt", "`combine.string`");
    }
}
