use xpvet_model::{Object, Xrd};
use xpvet_schema::go_regex::{self, RegexError};
use xpvet_syntax::Range;

use super::keywords::{self, FORBIDDEN, INT_OR_STRING, PRESERVE_UNKNOWN};
use super::schema_walk::{self, Part, SchemaNode};
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    name: "invalid-schema",
    severity: Severity::Error,
    summary: "A schema that is not structural, or uses what a CRD may not",
    explanation: "\
The API server refuses the generated CRD. Crossplane 1 then refuses the XRD; on Crossplane 2 it never becomes Established.

- Every property, `items` and `additionalProperties` needs a `type`, unless it has `x-kubernetes-int-or-string` or
  `x-kubernetes-preserve-unknown-fields`. An array needs `items`, as one schema.
- `$ref`, `$schema`, `id`, `definitions`, `dependencies`, `patternProperties`, `additionalItems` and `uniqueItems: true` are
  forbidden, and so is `properties` beside an `additionalProperties` other than `true`.
- `allOf`, `anyOf`, `oneOf` and `not` may only constrain values: no `type`, `default`, `description`, `title`, `nullable`,
  `additionalProperties` or `x-kubernetes-*` inside them.
- A `pattern` must compile in Go, which has no lookaround and no backreferences.

Crossplane supplies the root, `spec` and `status` itself, so a `type` that is missing there does no harm.",
    example: Example {
        place: Place::Property,
        bad: "retentionDays:\n  description: How long backups are kept.",
        good: "retentionDays:\n  type: integer\n  description: How long backups are kept.",
    },
    checks: &[Check::Xrd(check)],
};

fn check(cx: &mut Context<'_>, object: &Object, xrd: &Xrd) {
    let is_partial = cx.view.is_partial(cx.file, object);
    for schema in schema_walk::nodes(xrd) {
        let is_spec = schema.part == Part::Section && schema.name == "spec";
        if let Some(flag) = schema.node.get(PRESERVE_UNKNOWN).filter(|flag| is_spec && flag.as_bool() == Some(false)) {
            refuse(cx, flag.head, &format!("`{PRESERVE_UNKNOWN}` cannot be false")).help("leave it out");
        }
        if !matches!(schema.part, Part::Field | Part::Branch) {
            continue;
        }
        if let [first, second] = schema.node.items_at(&["anyOf"])
            && [first, second].map(|branch| branch.str_at(&["type"])) == [Some("string"), Some("integer")]
            && [first, second].iter().all(|branch| branch.entries().len() == 1)
        {
            refuse(cx, first.head, "an `anyOf` may name types only as `integer` and then `string`")
                .help("swap the two");
        }
        check_forbidden(cx, schema.node);
        check_pattern(cx, schema.node);
        if schema.part == Part::Branch {
            check_branch(cx, schema);
        } else {
            check_type(cx, schema.node);
            if !is_partial {
                check_complete(cx, schema);
            }
        }
    }
}

fn refuse<'c>(cx: &'c mut Context<'_>, range: Range, complaint: &str) -> &'c mut Finding {
    cx.error(range, format!("{complaint}, so the CRD is refused"))
}

fn check_complete(cx: &mut Context<'_>, schema: SchemaNode<'_>) {
    let SchemaNode { node, name, .. } = schema;
    let is_exempt = node.is_true(INT_OR_STRING) || node.is_true(PRESERVE_UNKNOWN) || node.get("$ref").is_some();
    if (node.is_null() || surely_lacks(node, "type")) && !is_exempt {
        let implied = implied_type(node);
        let entry = implied.filter(|_| node.entry("type").is_none()).map(|ty| format!("type: {}", ty.name()));
        let edit = entry.as_ref().and_then(|entry| cx.editor().prepend_entries(node, entry));
        refuse(cx, node.head, &format!("`{name}` has no `type`"))
            .help(format!("add one, or `{PRESERVE_UNKNOWN}: true` to take any value"))
            .fix(format!("Add `{}`", entry.unwrap_or_default()), edit);
    } else if schema.ty() == Some(Type::Array) && surely_lacks(node, "items") {
        refuse(cx, node.head, &format!("the array `{name}` has no `items`"))
            .help("say what it holds, as in `items: {type: string}`");
    }
}

fn implied_type(node: &Node) -> Option<Type> {
    let by_keyword = node.entries().iter().find_map(|entry| keywords::named(&entry.key)?.applies_to.first().copied());
    by_keyword.or_else(|| node.get("default").or_else(|| node.items_at(&["enum"]).first())?.ty())
}

fn check_type(cx: &mut Context<'_>, node: &Node) {
    if let Some((ty, written)) = node.get("type").and_then(|ty| Some((ty, ty.as_str()?)))
        && Type::from_name(written).is_none()
        && !(written.is_empty() && (node.is_true(PRESERVE_UNKNOWN) || node.is_true(INT_OR_STRING)))
    {
        let names = Type::ALL.map(Type::name);
        let meant = match written {
            "int" | "int32" | "int64" | "long" => Some("integer"),
            "float" | "float64" | "double" => Some("number"),
            "map" | "dict" => Some("object"),
            "list" => Some("array"),
            _ => spelling::closest(written, names).map(|closest| closest.name),
        };
        let editor = cx.editor();
        let finding = refuse(cx, ty.range, &format!("`{written}` is not a type"));
        match meant {
            Some(meant) => finding.suggest(meant, editor.set_string(ty, meant)),
            None => finding.help(format!("use {}", wording::list(names, "or"))),
        };
    }
    if let Some(items) = node.get("items").filter(|items| items.ty().is_some_and(|ty| ty != Type::Object)) {
        refuse(cx, items.head, "`items` is not one schema")
            .help("write it as a mapping, as in `items: {type: string}`");
    }
}

fn check_forbidden(cx: &mut Context<'_>, node: &Node) {
    for entry in node.entries().iter().filter(|entry| !entry.node.is_null() && !entry.node.is_unknown()) {
        let (key, value) = (entry.key.as_str(), &entry.node);
        let is_empty = value.is_map() && value.entries().is_empty();
        let (complaint, help) = match (key, value.as_bool()) {
            ("$ref", _) => {
                ("a CRD cannot have `$ref`".to_owned(), "write the schema in place, or repeat it with a YAML anchor")
            }
            _ if FORBIDDEN.contains(&key) && !is_empty => {
                (format!("a CRD cannot have `{key}`"), "if it is meant as a property, it belongs under `properties`")
            }
            ("uniqueItems", Some(true)) => {
                ("a CRD cannot have `uniqueItems: true`".to_owned(), "use `x-kubernetes-list-type: set`")
            }
            (PRESERVE_UNKNOWN, Some(false)) => (format!("`{key}` cannot be false"), "leave it out"),
            (PRESERVE_UNKNOWN, Some(true)) if node.is_true(INT_OR_STRING) => {
                (format!("`{key}` cannot stand beside `{INT_OR_STRING}`"), "keep one of them")
            }
            ("additionalProperties", None | Some(false))
                if (value.is_map() || value.as_bool().is_some()) && !node.entries_at(&["properties"]).is_empty() =>
            {
                (
                    format!("`{key}` cannot stand beside `properties`"),
                    "an object has named fields or is a map; unknown fields are refused anyway",
                )
            }
            _ => continue,
        };
        let edit = cx.editor().remove_entry(node, value).filter(|_| value.as_bool() == Some(false));
        refuse(cx, value.head, &complaint).help(help).safe_fix(format!("Remove `{key}`"), edit);
    }
}

fn check_pattern(cx: &mut Context<'_>, node: &Node) {
    if let Some(pattern) = node.get("pattern")
        && let Some(Err(RegexError::Invalid(reason))) = pattern.as_str().map(go_regex::translate)
    {
        refuse(cx, pattern.focus(), &format!("Go cannot compile this pattern ({reason})"))
            .help("what RE2 cannot say can be a CEL rule in `x-kubernetes-validations`");
    }
}

fn check_branch(cx: &mut Context<'_>, SchemaNode { node, name, .. }: SchemaNode<'_>) {
    let is_int_or_string =
        name == "anyOf" && node.entries().len() == 1 && matches!(node.str_at(&["type"]), Some("integer" | "string"));
    let is_structural = |key: &str, value: &Node| match key {
        "type" => !is_int_or_string,
        "default" => true,
        "description" | "title" => value.as_str() != Some(""),
        "nullable" | "additionalProperties" => value.as_bool() != Some(false),
        _ => key.starts_with("x-kubernetes-") && keywords::named(key).is_some() && value.as_bool() != Some(false),
    };
    if let Some(entry) =
        node.entries().iter().find(|entry| !entry.node.is_null() && is_structural(&entry.key, &entry.node))
    {
        refuse(cx, entry.node.head, &format!("`{}` cannot stand inside `allOf`, `anyOf`, `oneOf` or `not`", entry.key))
            .help("declare the field outside, and keep only constraints such as `required` in the branches");
    }
}
