use xpvet_model::functions::patch_and_transform::{Flow, StringOperation, Transform};

use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    name: "transform-input",
    severity: Severity::Error,
    summary: "A transform that is given a type which it does not take",
    explanation: "\
The patch fails as soon as its source has a value, and in a pipeline that stops the whole step.

| Transform | Takes |
|---|---|
| `map`, `match` | a string. Put a `convert` to `string` in front for a boolean or a number |
| `math` | a number |
| `convert` | a scalar; with a `format`, a string |
| `string` with `Join` | an array |",
    example: Example {
        place: Place::Patch,
        bad: "\
- fromFieldPath: spec.parameters.public
  toFieldPath: spec.forProvider.tags.tier
  transforms:
    - type: map
      map: {\"true\": edge, \"false\": internal}",
        good: "\
- fromFieldPath: spec.parameters.public
  toFieldPath: spec.forProvider.tags.tier
  transforms:
    - type: convert
      convert: {toType: string}
    - type: map
      map: {\"true\": edge, \"false\": internal}",
    },
    checks: &[Check::Flow(check)],
};

fn check(cx: &mut Context<'_>, flow: &Flow<'_>) {
    for (position, (transform, input)) in flow.transforms.iter().enumerate() {
        let Some((found, (needed, hint))) = input.ty.and_then(|found| Some((found, objection(transform, found)?)))
        else {
            continue;
        };
        let Some((name, block)) = transform.configured() else { continue };
        let source = flow.source().filter(|_| position == 0).and_then(|source| source.declaration());
        cx.error(block.head, format!("this `{name}` takes {needed} but is given {found}, so the patch fails"))
            .help(hint)
            .related(source, format!("the source is {found}"));
        return;
    }
}

/// What the transform needs instead, and how to get there.
fn objection(transform: &Transform, found: Type) -> Option<(&'static str, &'static str)> {
    let to_string = if found.is_scalar() {
        "put a `convert` with `toType: string` before it"
    } else {
        "patch a single field of it"
    };
    match transform.configured()? {
        ("map" | "match", _) if found != Type::String => Some(("a string", to_string)),
        ("math", _) if !found.is_numeric() => Some(("a number", "put a `convert` with `toType: int64` before it")),
        ("convert", _) if !found.is_scalar() => {
            Some(("a scalar", "to get JSON text, use a `string` transform with `convert: ToJson`"))
        }
        ("convert", block) => {
            let has_format = block.str_at(&["format"]).is_some_and(|format| format != "none");
            let may_pass_through =
                transform.converts_to().is_none_or(|ty| ty == found || ty.is_numeric() && found.is_numeric());
            (has_format && found != Type::String && !may_pass_through).then_some(("a string", "remove `format`"))
        }
        _ => (transform.string_operation()?.0 == StringOperation::Join && found != Type::Array)
            .then_some(("an array", "patch from a list")),
    }
}
