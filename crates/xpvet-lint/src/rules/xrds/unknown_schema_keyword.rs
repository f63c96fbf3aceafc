use xpvet_model::{Object, Xrd};

use super::keywords::{self, DOCUMENTATION, FORBIDDEN};
use super::schema_walk::{self, Part, SchemaNode};
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    name: "unknown-schema-keyword",
    severity: Severity::Warning,
    summary: "A key in an XRD's schema that is no keyword, and is dropped silently",
    explanation: "\
Crossplane decodes the schema leniently. A misspelt `required` or `enum` simply stops being enforced, and a property that
stands beside `properties` instead of inside it does not exist. Neither gives any error.

A key whose loss changes nothing, such as `examples` or a misspelt `description`, is an info. An `x-` key of another tool is
left alone, and so is a key at the root that holds YAML anchors.",
    example: Example {
        place: Place::Property,
        bad: "replicas:\n  type: integer\n  maximun: 5",
        good: "replicas:\n  type: integer\n  maximum: 5",
    },
    checks: &[Check::Xrd(check)],
};

/// Keywords of other dialects that constrain values, and what a CRD has instead.
const FOREIGN: [(&str, &str); 7] = [
    ("const", "use an `enum` with one value"),
    ("if", "use a CEL rule in `x-kubernetes-validations`"),
    ("contains", "use a CEL rule in `x-kubernetes-validations`"),
    ("propertyNames", "use a CEL rule in `x-kubernetes-validations`"),
    ("dependentRequired", "use a CEL rule in `x-kubernetes-validations`"),
    ("min", "use `minimum`, `minLength` or `minItems`"),
    ("max", "use `maximum`, `maxLength` or `maxItems`"),
];

fn check(cx: &mut Context<'_>, _: &Object, xrd: &Xrd) {
    for schema in schema_walk::nodes(xrd).filter(|schema| schema.part != Part::Dropped) {
        for entry in schema.node.entries() {
            if keywords::named(&entry.key).is_none() && !FORBIDDEN.contains(&entry.key.as_str()) {
                report(cx, schema, &entry.key, &entry.node);
            }
        }
    }
}

fn report(cx: &mut Context<'_>, schema: SchemaNode<'_>, key: &str, value: &Node) {
    let editor = cx.editor();
    let dropped = format!("`{key}` is not a schema keyword, so Crossplane drops it silently");
    // `notes: text` is close to `not` by chance, while `require: true` is two mistakes in one.
    let fitting = keywords::ALL.iter().filter(|keyword| {
        keyword.takes.is_empty()
            || keyword.name == "required"
            || value.ty().is_none_or(|ty| keyword.takes.contains(&ty))
    });
    let unset = fitting.map(|keyword| keyword.name).filter(|name| schema.node.entry(name).is_none());
    let meant = spelling::typo_of(key, unset);
    let is_schema = value.str_at(&["type"]).and_then(Type::from_name).is_some() || value.get("properties").is_some();
    if let Some((_, instead)) = FOREIGN.iter().find(|(name, _)| *name == key) {
        cx.warning(value.head, dropped).help(*instead);
    } else if let Some(meant) = meant.filter(|meant| !is_schema || matches!(*meant, "items" | "additionalProperties")) {
        let edit = editor.rename_key(value, meant);
        if schema.ignores_case && key.eq_ignore_ascii_case(meant) {
            cx.info(value.head, format!("`{key}` works only because Crossplane ignores its case here"))
                .suggest(meant, edit);
        } else if schema.part == Part::Field
            && (meant == "type" || (meant == "items" && schema.ty() == Some(Type::Array)))
        {
            cx.error(value.head, format!("{dropped}, and the CRD is refused for lack of `{meant}`"))
                .suggest(meant, edit);
        } else {
            let is_harmless = DOCUMENTATION.contains(&meant) || meant == "type";
            cx.report(if is_harmless { Severity::Info } else { Severity::Warning }, value.head, dropped)
                .suggest(meant, edit);
        }
    } else if is_schema && !key.starts_with("x-") && !matches!(key, "then" | "else") {
        cx.warning(value.head, format!("`{key}` is not inside `properties`, so Crossplane drops the field silently"))
            .help("check its indentation");
    } else if !key.starts_with("x-") || key.starts_with("x-kubernetes") {
        let is_shelf = schema.part == Part::Root && value.head.cover(value.range).slice(&cx.file.text).contains(" &");
        if !is_shelf {
            cx.info(value.head, dropped);
        }
    }
}
