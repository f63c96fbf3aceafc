use xpvet_model::{Object, Xrd};
use xpvet_syntax::edit::{self, Edit};

use super::keywords;
use super::schema_walk::{self, SchemaNode};
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    name: "malformed-schema",
    severity: Severity::Error,
    summary: "A schema keyword or property whose value has the wrong JSON type",
    explanation: "\
The XRD holds its schema as opaque data, so nothing checks it until Crossplane decodes it, which fails with `cannot parse
validation schema`. No CRD is generated.

The usual causes are `required: true` on a property, where the parent needs a list of names; a keyword indented into
`properties`, where it is taken for a property; and forms from newer JSON Schema drafts, such as a list of types or a
number in `exclusiveMinimum`.",
    example: Example {
        place: Place::Property,
        bad: "backup:\n  type: object\n  properties:\n    days:\n      type: integer\n      required: true",
        good: "backup:\n  type: object\n  required: [days]\n  properties:\n    days:\n      type: integer",
    },
    checks: &[Check::Xrd(check)],
};

const OUTCOME: &str = "so Crossplane cannot parse the schema";

fn check(cx: &mut Context<'_>, _: &Object, xrd: &Xrd) {
    for schema in schema_walk::nodes(xrd) {
        check_is_mapping(cx, schema);
        for entry in schema.node.entries() {
            check_keyword(cx, &entry.key, &entry.node);
        }
        schema.node.items_at(&["x-kubernetes-validations"]).iter().for_each(|rule| check_rule(cx, rule));
        for name in
            schema.node.items_at(&["required"]).iter().filter(|name| name.ty().is_some_and(|ty| ty != Type::String))
        {
            let edit = quoted(cx, name);
            cx.error(name.focus(), format!("`required` must list strings, {OUTCOME}")).fix("Quote the name", edit);
        }
    }
}

fn check_rule(cx: &mut Context<'_>, rule: &Node) {
    if let Some(found) = rule.ty().filter(|&ty| ty != Type::Object) {
        cx.error(rule.focus(), format!("an entry of `x-kubernetes-validations` is {found}, not a mapping, {OUTCOME}"))
            .help("write it as `- rule: ...`");
    }
    for key in ["rule", "message", "messageExpression", "reason", "fieldPath"] {
        if let Some(value) = rule.get(key).filter(|value| value.ty().is_some_and(|ty| ty != Type::String)) {
            let edit = quoted(cx, value);
            cx.error(value.focus(), format!("`{key}` must be a string, {OUTCOME}")).fix("Quote the value", edit);
        }
    }
}

fn check_is_mapping(cx: &mut Context<'_>, SchemaNode { node, name, .. }: SchemaNode<'_>) {
    let Some(found) = node.ty().filter(|&ty| ty != Type::Object) else { return };
    let finding = cx.error(node.head, format!("the schema of `{name}` is {found}, not a mapping, {OUTCOME}"));
    match node.as_str().and_then(Type::from_name) {
        _ if keywords::named(name).is_some() => {
            finding.help(format!("if `{name}` is meant as a keyword, it belongs beside `properties`, not inside it"))
        }
        Some(ty) => finding.fix("Write it as a schema", Edit::replace(node.range, format!("{{type: {}}}", ty.name()))),
        None => finding.help("a property is declared with at least a `type`"),
    };
}

fn check_keyword(cx: &mut Context<'_>, key: &str, value: &Node) {
    let (Some(keyword), Some(found)) = (keywords::named(key), value.ty()) else { return };
    let Some(expected) = keyword.takes.last().filter(|_| !keyword.takes.contains(&found)) else { return };
    let edit = quoted(cx, value).filter(|_| *expected == Type::String);
    let finding = cx.error(value.focus(), format!("`{key}` must be {expected}, not {found}, {OUTCOME}"));
    match (key, found) {
        ("required", Type::Boolean) => {
            finding.help("list the property's name in the `required` of the object that holds it")
        }
        ("type", Type::Array) => {
            finding.help("a field has one type; use `nullable: true`, or `x-kubernetes-int-or-string: true`")
        }
        ("exclusiveMinimum" | "exclusiveMaximum", _) => {
            finding.help("put the bound in `minimum` or `maximum`, and `true` here")
        }
        (_, Type::Object) => finding.help(format!("if `{key}` is meant as a property, it belongs under `properties`")),
        _ => finding.fix("Quote the value", edit),
    };
}

fn quoted(cx: &Context<'_>, node: &Node) -> Option<Edit> {
    node.ty()?.is_scalar().then(|| Edit::replace(node.range, edit::double_quoted(node.range.slice(&cx.file.text))))
}
