//! Reads an `openAPIV3Schema`. A part that is malformed becomes a schema that takes anything: the mistake is
//! reported once, where it is, and not again at each use.

use std::sync::Arc;

use smol_str::SmolStr;
use xpvet_syntax::yaml::{Node, Type, Value};

use crate::cel::CelRule;
use crate::{Additional, Constraints, ListType, Literal, Schema};

impl Schema {
    pub fn read(node: &Node) -> Self {
        let mut schema = Self { declared_at: Some(node.head), preserves_unknown: !node.is_map(), ..Self::default() };
        for entry in node.entries().iter().filter(|entry| !entry.node.is_null()) {
            let value = &entry.node;
            let is_set = value.as_bool() == Some(true);
            match entry.key.as_str() {
                "type" => schema.ty = value.as_str().and_then(Type::from_name),
                "description" => schema.description = value.as_text().map(Box::from),
                "properties" => {
                    let properties = value.entries().iter();
                    schema.properties =
                        properties.map(|entry| (entry.key.clone(), Self::read(&entry.node).into())).collect();
                    schema.preserves_unknown |= !value.is_map();
                }
                "required" => schema.required = names(value.items()),
                "additionalProperties" => schema.additional = additional(value),
                "items" => schema.items = Some(Self::read(value).into()),
                "x-kubernetes-list-type" => schema.list_type = list_type(node, value),
                "default" => schema.default = Some(Literal(value.to_json())),
                "enum" => schema.allowed = value.items().iter().map(|item| Literal(item.to_json())).collect(),
                "format" => schema.format = value.as_str().map(SmolStr::from),
                "x-kubernetes-validations" => schema.rules = value.items().iter().map(CelRule::read).collect(),
                "nullable" => schema.nullable = is_set,
                "x-kubernetes-preserve-unknown-fields" => schema.preserves_unknown |= is_set,
                "x-kubernetes-int-or-string" => schema.int_or_string = is_set,
                "x-kubernetes-embedded-resource" => schema.is_resource = is_set,
                _ => {}
            }
        }
        let is_untyped = schema.ty.is_none() && !schema.int_or_string;
        schema.preserves_unknown |= is_untyped && schema.properties.is_empty();
        schema.is_malformed = (is_untyped && !node.is_true("x-kubernetes-preserve-unknown-fields"))
            || node.get("properties").is_some_and(|properties| !properties.is_map());
        // The junctors of an int-or-string only repeat its two types.
        schema.constraints = Constraints::read(node, !schema.int_or_string).map(Arc::new);
        schema
    }

    /// Reads the schema of a whole kind.
    pub fn read_root(node: &Node) -> Self {
        Self { is_resource: true, ty: Some(Type::Object), ..Self::read(node) }
    }
}

fn names(items: &[Node]) -> Vec<SmolStr> {
    items.iter().filter_map(Node::as_str).map(SmolStr::from).collect()
}

fn additional(value: &Node) -> Additional {
    match value.value {
        Value::Bool(false) => Additional::None,
        Value::Map(_) => Additional::Each(Schema::read(value).into()),
        _ => Additional::Any,
    }
}

fn list_type(schema: &Node, value: &Node) -> ListType {
    let keys = names(schema.items_at(&["x-kubernetes-list-map-keys"]));
    match value.as_str() {
        Some("set") => ListType::Set,
        Some("map") if !keys.is_empty() => ListType::Map(keys),
        _ => ListType::Atomic,
    }
}
