use xpvet_model::{Object, Xrd};
use xpvet_syntax::Range;

use super::keywords::PRESERVE_UNKNOWN;
use super::schema_walk::{self, Part, SchemaNode};
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    name: "invalid-schema-extension",
    severity: Severity::Error,
    summary: "An `x-kubernetes-` list type, map type or embedded resource that does not suit its schema",
    explanation: "\
The API server refuses the generated CRD.

| Extension | Needs |
|---|---|
| `list-type` | an array, and one of `atomic`, `set` and `map`. The items of the last two cannot be nullable |
| `list-type: set` | scalar items, or objects with `x-kubernetes-map-type: atomic` |
| `list-type: map` | object items, and `list-map-keys` that name scalar properties, each required or with a default |
| `map-type` | an object, and `atomic` or `granular` |
| `embedded-resource` | an object with `properties` or `x-kubernetes-preserve-unknown-fields` |",
    example: Example {
        place: Place::Property,
        bad: "\
users:
  type: array
  x-kubernetes-list-type: map
  x-kubernetes-list-map-keys: [name]
  items:
    type: object
    properties: {name: {type: string}}",
        good: "\
users:
  type: array
  x-kubernetes-list-type: map
  x-kubernetes-list-map-keys: [name]
  items:
    type: object
    required: [name]
    properties: {name: {type: string}}",
    },
    checks: &[Check::Xrd(check)],
};

const LIST_TYPE: &str = "x-kubernetes-list-type";
const MAP_KEYS: &str = "x-kubernetes-list-map-keys";
const MAP_TYPE: &str = "x-kubernetes-map-type";

type Fault = (Range, String);

fn check(cx: &mut Context<'_>, _: &Object, xrd: &Xrd) {
    for schema in schema_walk::nodes(xrd).filter(|schema| schema.part == Part::Field) {
        let faults = [
            choice(schema, LIST_TYPE, Type::Array, &["atomic", "set", "map"]).or_else(|| list(schema.node)),
            choice(schema, MAP_TYPE, Type::Object, &["atomic", "granular"]),
            embedded(schema),
        ];
        for (range, complaint) in faults.into_iter().flatten() {
            cx.error(range, format!("{complaint}, so the CRD is refused"));
        }
    }
}

fn choice(schema: SchemaNode<'_>, key: &str, needed: Type, allowed: &[&str]) -> Option<Fault> {
    let node = schema.node.get(key)?;
    if !allowed.contains(&node.as_str()?) {
        return Some((node.range, format!("`{key}` is not {}", wording::list(allowed, "or"))));
    }
    let found = schema.ty().filter(|&ty| ty != needed)?;
    Some((node.head, format!("`{key}` is for {needed}, not {found}")))
}

fn list(node: &Node) -> Option<Fault> {
    let keys = node.get(MAP_KEYS).filter(|keys| !keys.is_seq() || !keys.items().is_empty());
    let Some(list_type) = node.get(LIST_TYPE) else {
        return Some((
            keys.filter(|_| surely_lacks(node, LIST_TYPE))?.head,
            format!("`{MAP_KEYS}` needs `{LIST_TYPE}: map`"),
        ));
    };
    let items = node.get("items")?;
    let complaint = match (list_type.as_str()?, items.str_at(&["type"])?) {
        ("atomic" | "set", _) if keys.is_some() => format!("`{MAP_KEYS}` needs `{LIST_TYPE}: map`"),
        ("set" | "map", _) if items.is_true("nullable") => "the items of such a list cannot be nullable".to_owned(),
        ("set", "object") if items.str_at(&[MAP_TYPE]) != Some("atomic") => {
            format!("the objects in a `set` need `{MAP_TYPE}: atomic`")
        }
        ("map", "object") => match keys {
            Some(keys) => return keys.items().iter().find_map(|key| map_key(items, key)),
            None => format!("a `map` list needs `{MAP_KEYS}`"),
        },
        ("map", _) => "the items of a `map` list must be objects".to_owned(),
        _ => return None,
    };
    Some((list_type.range, complaint))
}

fn map_key(items: &Node, key: &Node) -> Option<Fault> {
    let name = key.as_str()?;
    let is_required = items.items_at(&["required"]).iter().any(|required| required.as_str() == Some(name));
    let complaint = match items.at(&["properties", name]) {
        None => "is not a property of the items",
        Some(property) if matches!(property.str_at(&["type"]), Some("object" | "array")) => "is not a scalar",
        Some(property) if property.is_true("nullable") => "is nullable",
        Some(property) if !is_required && property.get("default").is_none() => "is not required and has no default",
        Some(_) => return None,
    };
    Some((key.range, format!("the list's key `{name}` {complaint}")))
}

fn embedded(schema: SchemaNode<'_>) -> Option<Fault> {
    let flag = schema.node.get("x-kubernetes-embedded-resource").filter(|flag| flag.as_bool() == Some(true))?;
    let has_content = schema.node.is_true(PRESERVE_UNKNOWN) || !schema.node.entries_at(&["properties"]).is_empty();
    (schema.ty() != Some(Type::Object) || !has_content).then(|| {
        (flag.head, format!("an embedded resource needs `type: object`, and `properties` or `{PRESERVE_UNKNOWN}`"))
    })
}
