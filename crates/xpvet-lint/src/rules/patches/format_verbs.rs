use xpvet_model::functions::patch_and_transform::{Carried, Flow, StringOperation};
use xpvet_syntax::go_format::{Format, Verb};

use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    name: "format-verbs",
    severity: Severity::Warning,
    summary: "A `fmt` whose verbs do not suit its values",
    explanation: "\
Go's formatting never fails: it writes the complaint into the result, which then names a cloud resource. Too many verbs
give `%!s(MISSING)`, too few give `%!(EXTRA …)`, and `%s` on a number gives `%!s(int64=3)`. Write `%%` for a percent sign,
and `%[1]s` to use a value twice.

A function gets every number as a float, so `%d`, which is right in native mode, gives `%!d(float64=3)` there. Use `%.0f`,
or `convert` to `int64` first.",
    example: Example {
        place: Place::Patch,
        bad: "\
- fromFieldPath: spec.parameters.storageGB
  toFieldPath: spec.forProvider.tags.storage
  transforms:
    - type: string
      string: {type: Format, fmt: \"%dGi\"}",
        good: "\
- fromFieldPath: spec.parameters.storageGB
  toFieldPath: spec.forProvider.tags.storage
  transforms:
    - type: string
      string: {type: Format, fmt: \"%.0fGi\"}",
    },
    checks: &[Check::Flow(check)],
};

fn check(cx: &mut Context<'_>, flow: &Flow<'_>) {
    let node = &flow.patch.node;
    let is_complete = flow.patch.is_combine() && node.items_at(&["combine", "variables"]).len() == flow.sources.len();
    if let Some(format) = node.at(&["combine", "string", "fmt"]).filter(|_| is_complete && !flow.sources.is_empty()) {
        let values: Vec<Carried<'_>> =
            flow.sources.iter().map(|source| Carried::read(*source, flow.site.engine)).collect();
        check_format(cx, format, &values);
    }
    for (transform, input) in &flow.transforms {
        if let Some((StringOperation::Format, format)) = transform.string_operation() {
            check_format(cx, format, std::slice::from_ref(input));
        }
    }
}

fn check_format(cx: &mut Context<'_>, node: &Node, values: &[Carried<'_>]) {
    let Some(format) = node.as_str().map(Format::parse) else { return };
    for verb in &format.verbs {
        let written = verb.range.slice(node.as_str().unwrap_or_default());
        let place = cx.file.locate(node, verb.range);
        let Some(value) = values.get(verb.argument).filter(|_| verb.is_known()) else {
            let finding = match verb.is_known() {
                true => cx.warning(
                    place,
                    format!("no value is left for `{written}`, so the result holds `%!{}(MISSING)`", verb.letter),
                ),
                false => cx.warning(
                    place,
                    format!("`{}` is not a formatting verb, so the result holds `%!`", written.trim_end()),
                ),
            };
            finding.help("write `%%` for a percent sign, or `%[1]s` to use the first value again");
            return;
        };
        if let Some((go_type, right)) = mismatch(verb, value) {
            let modifiers = written.strip_suffix(verb.letter).unwrap_or_default();
            // A float's precision would cut a string short, and print the integer 0 as nothing.
            let (flags, index) = modifiers.split_at(modifiers.find('[').unwrap_or(modifiers.len()));
            let flags = if right == "f" { flags } else { flags.split('.').next().unwrap_or_default() };
            let (precision, letter) = right.split_at(right.len() - 1);
            let right = format!("{flags}{precision}{index}{letter}");
            let edit = cx.editor().replace_within(node, verb.range, &right);
            let message =
                format!("`{written}` is given a Go {go_type}, so the result holds `%!{}({go_type}=…)`", verb.letter);
            cx.warning(place, message).suggest(&right, edit);
        }
    }
    if !format.has_indexes && format.verbs.len() < values.len() {
        let message = format!(
            "this format uses {} of its {} values, so the result ends in `%!(EXTRA …)`",
            format.verbs.len(),
            values.len()
        );
        let finding = cx.warning(node.focus(), message);
        if format.verbs.is_empty() {
            finding.help("to drop the value on purpose, write `%.0s`");
        }
    }
}

/// The value's Go type and a verb that suits it, if this verb does not.
fn mismatch(verb: &Verb, value: &Carried<'_>) -> Option<(&'static str, &'static str)> {
    let (go_type, suitable, right) = match value.ty? {
        Type::String => ("string", "sqxX", "s"),
        Type::Boolean => ("bool", "t", "t"),
        Type::Integer if value.is_float => ("float64", "beEfFgGxX", if verb.has_precision { "f" } else { ".0f" }),
        Type::Number if value.is_float => ("float64", "beEfFgGxX", "v"),
        // Outside a function, JSON gives a whole number as an integer and any other as a float.
        Type::Number => ("float64", "bcdoOqxXUeEfFgG", "v"),
        Type::Integer => ("int64", "bcdoOqxXU", "d"),
        Type::Array | Type::Object => return None,
    };
    (!suitable.contains(verb.letter) && !"vT".contains(verb.letter)).then_some((go_type, right))
}
