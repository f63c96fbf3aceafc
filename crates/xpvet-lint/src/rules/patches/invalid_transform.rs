use xpvet_model::Engine;
use xpvet_model::functions::patch_and_transform::{Patch, Site, StringOperation, Transform};
use xpvet_schema::go_regex::{self, RegexError};

use super::keywords::{choose, require};
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    name: "invalid-transform",
    severity: Severity::Error,
    summary: "A transform that is incomplete or cannot run",
    explanation: "\
A transform has a `type` and a block of the same name. Crossplane 1 refuses an incomplete one; in a pipeline the step
fails with `invalid Function input`, or when the patch first fires.

Regular expressions are Go's, which have no lookaround and no backreferences. `convert` reaches `object` and `array` only
with `format: json`, and `format: quantity` only gives `float64`.",
    example: Example {
        place: Place::Patch,
        bad: "\
- fromFieldPath: spec.parameters.storageGB
  toFieldPath: spec.forProvider.allocatedStorage
  transforms:
    - type: math
      math:
        type: ClampMax
        clampMin: 100",
        good: "\
- fromFieldPath: spec.parameters.storageGB
  toFieldPath: spec.forProvider.allocatedStorage
  transforms:
    - type: math
      math:
        type: ClampMax
        clampMax: 100",
    },
    checks: &[Check::Patch(check)],
};

const STRING_CONVERSIONS: [&str; 9] =
    ["ToUpper", "ToLower", "ToBase64", "FromBase64", "ToJson", "ToSha1", "ToSha256", "ToSha512", "ToAdler32"];
const MATH: [(&str, &str); 3] = [("Multiply", "multiply"), ("ClampMin", "clampMin"), ("ClampMax", "clampMax")];

fn check(cx: &mut Context<'_>, site: Site<'_>, patch: &Patch) {
    for transform in patch.transforms.iter().filter(|_| patch.sides().is_some()) {
        require(cx, &transform.node, "type", "a transform");
        let Some(ty) = choose(cx, &transform.node, "type", &Transform::TYPES) else { continue };
        let Some(block) =
            require(cx, &transform.node, ty, &format!("a `{ty}` transform")).filter(|block| block.is_map())
        else {
            continue;
        };
        // A function has no default for `type`, and that is another rule's finding.
        let subtype = |cx: &mut Context<'_>, names: &[&'static str]| match block.get("type") {
            Some(_) => choose(cx, block, "type", names),
            None => (site.engine == Engine::Native).then_some(names[0]),
        };
        match ty {
            "map" if block.entries().is_empty() => _ = cx.error(block.head, "this `map` is empty, so the patch fails"),
            "match" => check_match(cx, block),
            "convert" => check_convert(cx, transform, block),
            "math" => {
                let chosen = subtype(cx, &MATH.map(|(name, _)| name));
                if let Some((name, key)) = MATH.into_iter().find(|(name, _)| Some(*name) == chosen) {
                    require(cx, block, key, &format!("`{name}`"));
                }
            }
            "string" => {
                let chosen = subtype(cx, &StringOperation::ALL.map(|(_, name, _)| name));
                for (_, name, key) in StringOperation::ALL.into_iter().filter(|(_, name, _)| Some(*name) == chosen) {
                    require(cx, block, key, &format!("`{name}`"));
                    check_string(cx, site.engine, transform, block);
                }
            }
            _ => {}
        }
    }
}

fn check_string(cx: &mut Context<'_>, engine: Engine, transform: &Transform, block: &Node) {
    match transform.string_operation() {
        Some((StringOperation::Convert, _)) => _ = choose(cx, block, "convert", &STRING_CONVERSIONS),
        Some((StringOperation::Join, join)) if engine == Engine::Function => check_separator(cx, join),
        Some((StringOperation::Replace, replace)) => {
            if let Some(empty) = require(cx, replace, "search", "`replace`").filter(|it| it.as_str() == Some("")) {
                cx.error(empty.focus(), "`search` cannot be empty, so the step fails");
            }
        }
        Some((StringOperation::Regexp, regexp)) => {
            let Some(pattern) = require(cx, regexp, "match", "`regexp`").filter(|pattern| check_regex(cx, pattern))
            else {
                return;
            };
            let Some((node, group)) =
                regexp.get("group").and_then(|node| Some((node, usize::try_from(node.as_i64()?).ok()?)))
            else {
                return;
            };
            let groups = pattern
                .as_str()
                .and_then(|pattern| go_regex::compile(pattern).ok())
                .map(|regex| regex.captures_len() - 1);
            if let Some(groups) = groups.filter(|&groups| group > groups) {
                cx.error(
                    node.range,
                    format!("there is no group {group}, as the expression has {groups}, so the patch fails"),
                );
            }
        }
        _ => {}
    }
}

/// The function puts the separator after every item, and then takes off one byte.
fn check_separator(cx: &mut Context<'_>, join: &Node) {
    if let Some(node) = join.get("separator").filter(|node| node.as_str().is_some_and(|text| text.len() > 1)) {
        cx.warning(node.range, "the function trims just one byte, so the result ends in the rest of this separator")
            .help("join with one character, and then `Replace` that with what you want");
    }
}

fn check_match(cx: &mut Context<'_>, block: &Node) {
    for pattern in require(cx, block, "patterns", "`match`").map_or(&[][..], Node::items) {
        if let Some(ty) = choose(cx, pattern, "type", &["literal", "regexp"]) {
            let given = require(cx, pattern, ty, &format!("a `{ty}` pattern"));
            if let Some(regexp) = given.filter(|_| ty == "regexp") {
                check_regex(cx, regexp);
            }
        }
    }
    if let (Some("Input"), Some(value)) =
        (choose(cx, block, "fallbackTo", &["Value", "Input"]), block.get("fallbackValue"))
    {
        cx.error(
            value.head,
            "`fallbackValue` contradicts `fallbackTo: Input`, so the patch fails when no pattern matches",
        );
    }
}

fn check_convert(cx: &mut Context<'_>, transform: &Transform, block: &Node) {
    require(cx, block, "toType", "`convert`");
    choose(cx, block, "toType", &Transform::CONVERSIONS.map(|(name, _)| name));
    let format = if block.get("format").is_some() {
        choose(cx, block, "format", &["none", "quantity", "json"])
    } else {
        Some("none")
    };
    let (Some(ty), Some(format), Some(to_type)) = (transform.converts_to(), format, block.get("toType")) else {
        return;
    };
    let needed = match (ty, format) {
        (Type::Object | Type::Array, "json") | (Type::Number, "quantity") => return,
        (Type::Object | Type::Array, _) => "`format: json`",
        // A value that has the type already passes through, whatever the format.
        (Type::String, _) | (_, "none") => return,
        _ => "no `format`",
    };
    cx.error(to_type.range, format!("converting to {ty} takes {needed}, so the patch fails"));
}

/// Whether the expression is not known to be invalid.
fn check_regex(cx: &mut Context<'_>, pattern: &Node) -> bool {
    let Some(Err(RegexError::Invalid(reason))) = pattern.as_str().map(go_regex::translate) else { return true };
    cx.error(pattern.focus(), format!("Go cannot compile this expression ({reason}), so the patch fails"));
    false
}
