use xpvet_model::Engine;
use xpvet_model::functions::patch_and_transform::{Patch, Site, StringOperation, Templates};
use xpvet_syntax::edit;
use xpvet_syntax::yaml::Style;

use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    name: "native-habit",
    severity: Severity::Error,
    summary: "Native-mode shorthand that function-patch-and-transform refuses",
    explanation: "\
In native mode the API server fills in defaults from the Composition's schema. A function's input is opaque to it, so
function-patch-and-transform needs them spelled out, even though its published schema shows defaults. The step fails with
`invalid Function input`.

| Native mode allows | The function needs |
|---|---|
| a resource with no `name` | a name |
| `string` or `math` with no `type` | `type: Format`, `type: Multiply` |
| a `match` pattern with no `type` | `type: literal` |
| a connection detail with no `type` or `name` | both |
| `matchCondition` with no `type` or `status` | `type: Ready`, `status: \"True\"` |
| `policy.mergeOptions` | `policy.toFieldPath` |",
    example: Example {
        place: Place::Patch,
        bad: "\
- fromFieldPath: spec.parameters.size
  toFieldPath: spec.forProvider.instanceClass
  transforms:
    - type: string
      string:
        fmt: db.t4g.%s",
        good: "\
- fromFieldPath: spec.parameters.size
  toFieldPath: spec.forProvider.instanceClass
  transforms:
    - type: string
      string:
        type: Format
        fmt: db.t4g.%s",
    },
    checks: &[Check::Templates(check_resources), Check::Patch(check_patch)],
};

fn check_resources(cx: &mut Context<'_>, site: Site<'_>, templates: &Templates) {
    for (position, template) in templates.resources.iter().enumerate().filter(|_| site.engine == Engine::Function) {
        if surely_lacks(&template.node, "name") {
            let edit = cx.editor().prepend_entries(&template.node, &format!("name: resource-{position}"));
            report(cx, &template.node, "a resource", "name").fix("Name the resource", edit);
        }
        for detail in template.connection_details.iter().map(|detail| &detail.node) {
            let types = [
                ("value", "FromValue"),
                ("fromConnectionSecretKey", "FromConnectionSecretKey"),
                ("fromFieldPath", "FromFieldPath"),
            ];
            // Only the first of two findings at one place is kept, and that must be the one that has no fix.
            let mut keys = [("type", implied(detail, types)), ("name", detail.str_at(&["fromConnectionSecretKey"]))];
            keys.sort_by_key(|(_, value)| value.is_some());
            keys.into_iter().for_each(|(key, value)| spell_out(cx, detail, "a connection detail", key, value));
        }
        let checks =
            template.readiness_checks.iter().filter(|check| check.node.str_at(&["type"]) == Some("MatchCondition"));
        for condition in checks.filter_map(|check| check.node.get("matchCondition")) {
            spell_out(cx, condition, "`matchCondition`", "type", Some("Ready"));
            spell_out(cx, condition, "`matchCondition`", "status", Some("True"));
        }
    }
}

fn check_patch(cx: &mut Context<'_>, site: Site<'_>, patch: &Patch) {
    if site.engine == Engine::Native {
        return;
    }
    for (ty, block) in patch.transforms.iter().filter_map(|transform| transform.configured()) {
        match ty {
            "string" => {
                let operations = StringOperation::ALL.into_iter().filter(|(_, _, key)| *key != "trim");
                spell_out(
                    cx,
                    block,
                    "a `string` transform",
                    "type",
                    implied(block, operations.map(|(_, name, key)| (key, name))),
                );
            }
            "math" => {
                let operations = [("multiply", "Multiply"), ("clampMin", "ClampMin"), ("clampMax", "ClampMax")];
                spell_out(cx, block, "a `math` transform", "type", implied(block, operations));
            }
            "match" => {
                for pattern in block.items_at(&["patterns"]) {
                    spell_out(
                        cx,
                        pattern,
                        "a `match` pattern",
                        "type",
                        implied(pattern, [("literal", "literal"), ("regexp", "regexp")]),
                    );
                }
            }
            _ => {}
        }
    }
    if let Some((policy, options)) =
        patch.node.get("policy").and_then(|policy| Some((policy, policy.get("mergeOptions")?)))
    {
        check_merge_options(cx, site, policy, options);
    }
}

fn check_merge_options(cx: &mut Context<'_>, site: Site<'_>, policy: &Node, options: &Node) {
    let force = if options.is_true("keepMapValues") { "" } else { "Force" };
    let append = if options.is_true("appendSlice") { "AppendArrays" } else { "" };
    let replacement = format!("toFieldPath: {force}MergeObjects{append}");
    let is_available = policy.get("toFieldPath").is_none() && !site.stage.is_before(5);
    let extent = options.head.cover(options.range);
    let is_in_braces =
        policy.style == Style::Flow && !options.is_alias && !extent.slice(&cx.file.text).contains(['#', '&']);
    let in_braces = is_in_braces.then(|| edit::Edit::replace(extent, &replacement));
    let edit = cx.editor().replace_entry(policy, options, &replacement).or(in_braces).filter(|_| is_available);
    let (severity, outcome) = match site.stage.ignores_unknown_input() {
        true => (Severity::Warning, "this version ignores it, and overwrites"),
        false => (Severity::Error, "the step fails with `cannot get Function input`"),
    };
    cx.report(severity, options.head, format!("function-patch-and-transform has no `mergeOptions`, so {outcome}"))
        .help(format!("from v0.5.0 on, write `{replacement}`"))
        .safe_fix(format!("Change to `{replacement}`"), edit);
}

/// The name that goes with the first of these keys that the mapping has.
fn implied<'a>(mapping: &Node, choices: impl IntoIterator<Item = (&'a str, &'a str)>) -> Option<&'a str> {
    choices.into_iter().find(|(key, _)| mapping.get(key).is_some()).map(|(_, name)| name)
}

fn spell_out(cx: &mut Context<'_>, mapping: &Node, what: &str, key: &str, value: Option<&str>) {
    if surely_lacks(mapping, key) {
        let entry = value.map(|value| format!("{key}: {}", edit::scalar(value)));
        let edit = entry.as_ref().and_then(|entry| cx.editor().prepend_entries(mapping, entry));
        report(cx, mapping, what, key).safe_fix(format!("Add `{}`", entry.unwrap_or_default()), edit);
    }
}

fn report<'c>(cx: &'c mut Context<'_>, mapping: &Node, what: &str, key: &str) -> &'c mut Finding {
    cx.error(mapping.head, format!("function-patch-and-transform needs `{key}` on {what}, so the step fails"))
        .help("only native mode has a default for it")
}
