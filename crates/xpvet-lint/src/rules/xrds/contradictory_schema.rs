use xpvet_model::{Object, Xrd};
use xpvet_syntax::edit::{self, Edit};

use super::keywords::{self, INT_OR_STRING, PRESERVE_UNKNOWN};
use super::schema_walk::{self, Part, SchemaNode};
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    name: "contradictory-schema",
    severity: Severity::Warning,
    summary: "A schema that the API server accepts, but that cannot mean what it says",
    explanation: "\
| Mistake | Effect |
|---|---|
| `required` names no property | the field is both demanded and unknown, so no value is ever accepted |
| a keyword of another type, such as `minimum` on a string | it is never enforced |
| a lower bound above the upper one | no value is accepted |
| an `enum` value of another type, such as an unquoted `on` or `1.30` for a string | it can never be chosen |",
    example: Example {
        place: Place::Property,
        bad: "backup:\n  type: object\n  required: [day]\n  properties:\n    days: {type: integer}",
        good: "backup:\n  type: object\n  required: [days]\n  properties:\n    days: {type: integer}",
    },
    checks: &[Check::Xrd(check)],
};

const BOUNDS: [(&str, &str); 4] =
    [("minimum", "maximum"), ("minLength", "maxLength"), ("minItems", "maxItems"), ("minProperties", "maxProperties")];

fn check(cx: &mut Context<'_>, object: &Object, xrd: &Xrd) {
    let is_partial = cx.view.is_partial(cx.file, object);
    for schema in schema_walk::nodes(xrd) {
        let is_object =
            schema.part == Part::Section || (schema.part == Part::Field && schema.ty() == Some(Type::Object));
        if is_object && !is_partial {
            check_required(cx, xrd, schema);
        }
        if let Some(ty) = schema.ty().filter(|_| schema.part == Part::Field && !schema.node.is_true(INT_OR_STRING)) {
            check_keywords(cx, schema, ty);
            check_bounds(cx, schema.node);
            check_enum(cx, schema, ty);
        }
    }
}

fn check_required(cx: &mut Context<'_>, xrd: &Xrd, schema: SchemaNode<'_>) {
    let node = schema.node;
    let is_open = [PRESERVE_UNKNOWN, "x-kubernetes-embedded-resource"].iter().any(|key| node.is_true(key))
        || node.get("additionalProperties").is_some_and(|additional| additional.as_bool() != Some(false));
    let properties = node.get("properties");
    if is_open || properties.map_or(!surely_lacks(node, "properties"), |properties| !properties.is_map()) {
        return;
    }
    let required = node.items_at(&["required"]);
    for (item, name) in required.iter().filter_map(|item| Some((item, item.as_str()?))) {
        // A property that stands beside `properties` is reported there.
        let is_declared = properties.is_some_and(|properties| properties.entry(name).is_some())
            || (keywords::named(name).is_none() && node.get(name).is_some());
        if is_declared || (schema.part == Part::Section && schema_walk::is_injected(xrd, schema.name, name)) {
            continue;
        }
        let declared = node.entries_at(&["properties"]).iter().map(|entry| entry.key.as_str());
        let closest =
            spelling::closest(name, declared.filter(|key| required.iter().all(|it| it.as_str() != Some(key))));
        let editor = cx.editor();
        let message =
            format!("`{}` requires `{name}` but has no such property, so every value of it is refused", schema.name);
        let finding = cx.warning(item.range, message);
        match closest {
            Some(closest) => finding.suggest(closest.name, editor.set_string(item, closest.name)),
            None => finding.help("`required` names the properties that are declared beside it"),
        };
    }
}

fn check_keywords(cx: &mut Context<'_>, SchemaNode { node, name, .. }: SchemaNode<'_>, ty: Type) {
    // An array that lacks `items` is reported for that.
    if ty == Type::Array && node.get("items").is_none() {
        return;
    }
    let idle = node.entries().iter().find_map(|entry| {
        let (keyword, found) = (keywords::named(&entry.key)?, entry.node.ty()?);
        let is_well_formed = keyword.takes.is_empty() || keyword.takes.contains(&found);
        let says_something =
            entry.node.as_bool().is_none() && (found.is_scalar() || entry.node.children().next().is_some());
        let meant_for = keyword.applies_to.last().filter(|_| !keyword.applies_to.contains(&ty))?;
        (is_well_formed && says_something).then_some((entry, meant_for))
    });
    if let Some((entry, meant_for)) = idle {
        let finding = cx.warning(
            entry.node.head,
            format!("`{}` is for {meant_for}, but `{name}` is {ty}, so it has no effect", entry.key),
        );
        if ty == Type::Array && node.str_at(&["items", "type"]) == Some(meant_for.name()) {
            finding.help("to apply it to each item, move it under `items`");
        }
    }
}

fn check_bounds(cx: &mut Context<'_>, node: &Node) {
    for (lower, upper) in BOUNDS {
        if let (Some(low), Some(high)) = (node.get(lower), node.get(upper))
            && low.as_f64().zip(high.as_f64()).is_some_and(|(low, high)| low > high)
        {
            let high = cx.file.span(high.range);
            cx.warning(low.range, format!("`{lower}` is above `{upper}`, so every value is refused"))
                .related(high, "the upper bound");
        }
    }
}

fn check_enum(cx: &mut Context<'_>, SchemaNode { node, name, .. }: SchemaNode<'_>, ty: Type) {
    let is_wrong =
        |value: &&Node| value.ty().is_some_and(|found| found != ty && !(ty == Type::Number && found.is_numeric()));
    let wrong: Vec<&Node> = node.items_at(&["enum"]).iter().filter(is_wrong).collect();
    let Some((first, found)) = wrong.first().and_then(|first| Some((first, first.ty()?))) else { return };
    let (path, text) = (cx.file.path.clone(), &cx.file.text);
    let quotable =
        wrong.iter().filter(|value| ty == Type::String && !value.is_alias && value.ty().is_some_and(Type::is_scalar));
    let edits = quotable.map(|value| Edit::replace(value.range, edit::double_quoted(value.range.slice(text))));
    let finding = cx.warning(
        first.focus(),
        format!("this `enum` value is {found}, but `{name}` is {ty}, so it can never be chosen"),
    );
    finding.fix_in(path, "Quote the values", false, edits);
    if ty == Type::Array {
        finding.help("to restrict each item, move the `enum` under `items`");
    }
}
