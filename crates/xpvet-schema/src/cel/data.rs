//! An object as a rule sees it: typed by its schema, with defaults, and with holes where it is not known yet.

use base64::Engine;
use serde_json::Value as Json;
use smol_str::SmolStr;
use xpvet_syntax::Range;
use xpvet_syntax::yaml::{self, Entry, Node, Type};

use super::parser::is_reserved;
use super::value::{Order, Outcome, Stop, Value, decided, junction};
use crate::go::time;
use crate::validate::is_placeholder;
use crate::{Additional, ListType, Schema};

const ESCAPES: [(&str, &str); 4] = [("__", "__underscores__"), (".", "__dot__"), ("-", "__dash__"), ("/", "__slash__")];

/// A property's name as a rule spells it.
pub(super) fn escape(name: &str) -> String {
    if is_reserved(name) {
        return format!("__{name}__");
    }
    ESCAPES.iter().fold(name.to_owned(), |name, (plain, escaped)| name.replace(plain, escaped))
}

pub(super) fn unescape(name: &str) -> SmolStr {
    match name.strip_prefix("__").and_then(|name| name.strip_suffix("__")) {
        Some(word) if is_reserved(word) => word.into(),
        _ if !name.contains("__") => name.into(),
        _ => ESCAPES.iter().rev().fold(name.to_owned(), |name, (plain, escaped)| name.replace(escaped, plain)).into(),
    }
}

pub(super) fn value<'s>(node: &Node, schema: &'s Schema) -> Outcome<Value<'s>> {
    use yaml::Value as Yaml;
    if node.is_null() && !schema.nullable {
        return value(&from_json(&decided(schema.default.as_ref().filter(|default| !default.0.is_null()))?.0), schema);
    }
    if node.ty().is_some_and(|ty| !schema.accepts(ty)) {
        return Err(Stop::Undecided);
    }
    // Such a member may or may not be there, so the size of what holds it is not known.
    let is_settled = || !node.is_open && node.children().all(|child| !child.is_supplied && !child.is_conditional);
    let member = |node: &Node, schema: &'s Schema| value(node, schema).unwrap_or(Value::Unknown);
    Ok(match (&node.value, &schema.items, &schema.additional) {
        (Yaml::Null, ..) => Value::Null,
        (Yaml::Bool(value), ..) => Value::Bool(*value),
        (Yaml::Int(number), ..) if schema.ty == Some(Type::Number) => Value::Double(*number as f64),
        (Yaml::Int(number), ..) => Value::Int(*number),
        (Yaml::Float(number), ..) => Value::Double(*number),
        (Yaml::Str(text), ..) => decided(formatted(text, schema))?,
        (Yaml::Seq(items), Some(item), _) if is_settled() => {
            let order = if schema.list_type == ListType::Atomic { Order::Counts } else { Order::Ignored };
            Value::List(items.iter().map(|node| member(node, item)).collect(), order)
        }
        (Yaml::Map(entries), _, Additional::Each(each)) if is_settled() && !has_placeholder_key(node) => {
            let kept = entries.iter().filter(|entry| !entry.node.is_null() || each.nullable || each.default.is_some());
            Value::Map(kept.map(|entry| [Value::String(entry.key.clone()), member(&entry.node, each)]).collect())
        }
        (Yaml::Map(_), _, Additional::None | Additional::Any) => Value::Object(node.clone(), schema),
        _ => return Err(Stop::Undecided),
    })
}

fn formatted<'s>(text: &SmolStr, schema: &Schema) -> Option<Value<'s>> {
    Some(match schema.format.as_deref().filter(|_| !schema.int_or_string) {
        Some("duration") => Value::Duration(time::duration(text)?),
        Some("date") => Value::Timestamp(i128::from(time::date(text)?) * i128::from(time::DAY)),
        Some("date-time") => Value::Timestamp(time::instant(text)?),
        Some("byte") => Value::Bytes(base64::prelude::BASE64_URL_SAFE.decode(text.as_bytes()).ok()?.into()),
        _ => Value::String(text.clone()),
    })
}

fn has_placeholder_key(mapping: &Node) -> bool {
    mapping.entries().iter().any(|entry| is_placeholder(&entry.key))
}

/// What a field holds after defaulting, or `None` if it is surely absent. Only a known field is surely present.
pub(super) fn field<'s>(object: &Node, schema: &'s Schema, name: &str) -> Outcome<Option<(Node, &'s Schema)>> {
    let property = decided(schema.property(name))?;
    // The server fills these in or drops them.
    let is_servers = |node: Option<&Node>| match name {
        "metadata" => schema.is_resource && node.is_none_or(|metadata| metadata.get("name").is_none()),
        "status" => schema.is_resource && node.is_some(),
        _ => false,
    };
    match object.entry(name) {
        entry if is_servers(entry) => Err(Stop::Undecided),
        // What an open mapping holds may be conditional, or be overwritten.
        _ if object.is_open => Err(Stop::Undecided),
        Some(node) if node.is_unknown() || node.is_supplied || node.is_conditional => Err(Stop::Undecided),
        Some(node) if !node.is_null() => Ok(Some((node.clone(), property))),
        // kubectl strips the null, which lets a default in. Other clients do not.
        Some(_) if property.nullable && property.default.is_some() => Err(Stop::Undecided),
        None if has_placeholder_key(object) => Err(Stop::Undecided),
        _ => Ok(property.default.as_ref().map(|default| (from_json(&default.0), property))),
    }
}

pub(super) fn field_value<'s>(object: &Node, schema: &'s Schema, name: &str) -> Outcome<Option<Value<'s>>> {
    field(object, schema, name)?.map(|(node, schema)| value(&node, schema)).transpose()
}

pub(super) fn have_equal_fields(left: &Node, right: &Node, schema: &Schema) -> Outcome<bool> {
    let has_more =
        |node: &Node| node.entries().iter().any(|it| it.node.is_null() || schema.property(&it.key).is_none());
    if has_more(left) || has_more(right) {
        return Err(Stop::Undecided);
    }
    let is_equal = |name: &str| match (field_value(left, schema, name)?, field_value(right, schema, name)?) {
        (Some(left), Some(right)) => left.equals(&right),
        (left, right) => Ok(left.is_none() && right.is_none()),
    };
    junction(false, schema.field_names().map(is_equal))
}

fn from_json(json: &Json) -> Node {
    use yaml::Value as Yaml;
    let value = match json {
        Json::Null => Yaml::Null,
        Json::Bool(value) => Yaml::Bool(*value),
        Json::Number(number) => number.as_i64().map_or(Yaml::Float(number.as_f64().unwrap_or_default()), Yaml::Int),
        Json::String(text) => Yaml::Str(text.into()),
        Json::Array(items) => Yaml::Seq(items.iter().map(from_json).collect()),
        Json::Object(fields) => {
            Yaml::Map(fields.iter().map(|(key, json)| Entry { key: key.into(), node: from_json(json) }).collect())
        }
    };
    Node::new(value, Range::default())
}
