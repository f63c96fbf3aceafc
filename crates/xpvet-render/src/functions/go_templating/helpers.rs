//! The functions that function-go-templating adds, except for `include`, which is part of the evaluation.

use std::rc::Rc;

use xpvet_syntax::yaml::{self, Hazard, Node, Style, Value as Yaml};

use super::NAME_ANNOTATION;
use super::call::{Call, Function};
use crate::failure::{Result, fatal};
use crate::functions::EXTRA_RESOURCES;
use crate::go::time::Time;
use crate::go::yaml::Dialect;
use crate::go::{self, Any, Element, Integer, Record, codec};
use crate::value::Value;

pub(super) fn find(name: &str) -> Option<Function> {
    Some(match name {
        "toYaml" => |call| go::yaml::write(&call.deep(0)?, Dialect::Template).map(Any::from),
        "fromYaml" => from_yaml,
        "randomChoice" => |call| {
            let choices = call.strs(0)?;
            call.random.choice(choices).map(Any::from).ok_or_else(|| fatal("there is nothing to choose from"))
        },
        "setResourceNameAnnotation" => |call| Ok(format!("{NAME_ANNOTATION}: {}", call.str(0)?).into()),
        "getResourceCondition" => condition,
        "getCompositeResource" => |call| map_at(call, &["observed", "composite", "resource"]),
        "getComposedResource" => |call| map_at(call, &["observed", "resources", call.str(1)?, "resource"]),
        "getComposedConnectionDetails" => {
            |call| map_at(call, &["observed", "resources", call.str(1)?, "connectionDetails"])
        }
        "getExtraResources" => |call| match list_at(call, &["requiredResources", call.str(1)?, "items"])? {
            Any::List(None, _) => list_at(call, &["extraResources", call.str(1)?, "items"]),
            found => Ok(found),
        },
        "getExtraResourcesFromContext" => |call| list_at(call, &["context", EXTRA_RESOURCES, call.str(1)?, "items"]),
        "getCredentialData" => credential_data,
        _ => return None,
    })
}

/// Each of these helpers hands out a copy, made through JSON.
fn copy_at(call: &Call<'_>, holder: usize, keys: &[&str]) -> Result<Value> {
    let found = keys.iter().fold(call.map(holder)?, |holder, key| holder.get(key).unwrap_or_default());
    call.budget.spend_on_all(&found)?;
    Ok(found.to_value().with_integers())
}

fn map_at(call: &Call<'_>, keys: &[&str]) -> Result<Any> {
    let found = copy_at(call, 0, keys)?;
    Ok(if found.as_map().is_some() { (&found).into() } else { Any::Map(None, Element::Any) })
}

fn list_at(call: &Call<'_>, keys: &[&str]) -> Result<Any> {
    let found = Any::from(&copy_at(call, 0, keys)?);
    Ok(if matches!(found, Any::List(..)) { found } else { Any::List(None, Element::Any) })
}

fn credential_data(call: &mut Call<'_>) -> Result<Any> {
    let data = copy_at(call, 0, &["credentials", call.str(1)?, "credentialData", "data"])?;
    let bytes = |text: &Value| {
        let bytes = codec::from_base64(text.text(&[])).bytes.into_iter();
        Any::list(Element::Byte, bytes.map(|byte| Any::Int(byte.into(), Integer::Uint8)))
    };
    let decoded = data.fields().map(|(key, text)| (key.clone(), bytes(text))).collect();
    Ok(if data.is_null() { Any::Map(None, Element::Bytes) } else { Any::map(Element::Bytes, decoded) })
}

fn condition(call: &mut Call<'_>) -> Result<Any> {
    let ty = call.str(0)?;
    let wrapped = copy_at(call, 1, &["resource", "status"])?;
    let status = if wrapped.is_null() { copy_at(call, 1, &["status"])? } else { wrapped };
    let unknown = Value::object([("status", "Unknown".into())]);
    let found = status.items_at(&["conditions"]).iter().find(|it| it.text(&["type"]) == ty).unwrap_or(&unknown);
    let [status, reason, message, time] =
        ["status", "reason", "message", "lastTransitionTime"].map(|key| found.text(&[key]));
    let generation = found.at(&["observedGeneration"]).filter(|it| it.as_f64().is_some_and(|it| it != 0.0));
    let mut json = Value::object([
        ("type", ty.into()),
        ("status", status.into()),
        ("reason", reason.into()),
        ("message", Value::unless_empty(message)),
        ("observedGeneration", generation.cloned().unwrap_or_default()),
    ]);
    json.put(&["lastTransitionTime"], Value::unless_empty(time));
    let moment = Time::from_yaml(time).unwrap_or_default();
    let stamp = Record {
        type_name: "v1.Time",
        fields: vec![("Time", Any::Time(moment))],
        text: Some(moment.to_string()),
        json: (&Value::unless_empty(time)).into(),
    };
    let fields = vec![
        ("Type", Any::Named(ty.into(), "v2.ConditionType")),
        ("Status", Any::Named(status.into(), "v1.ConditionStatus")),
        ("LastTransitionTime", Any::Record(Rc::new(stamp))),
        ("Reason", Any::Named(reason.into(), "v2.ConditionReason")),
        ("Message", message.into()),
        ("ObservedGeneration", generation.map_or(0.into(), Any::from)),
    ];
    Ok(Any::Record(Rc::new(Record { type_name: "v2.Condition", fields, text: None, json: (&json).into() })))
}

fn from_yaml(call: &mut Call<'_>) -> Result<Any> {
    let text = call.str(0)?;
    let Some(document) = yaml::parse(text).into_iter().next() else { return Ok(Any::Nil) };
    let root = document.root.map_err(|error| fatal(format!("invalid YAML: {}", error.message)))?;
    if let Some(Hazard::DuplicateKey { key, .. }) =
        document.hazards.iter().find(|it| matches!(it, Hazard::DuplicateKey { .. }))
    {
        return Err(fatal(format!("invalid YAML: the key `{key}` is written twice")));
    }
    let value = as_newer_yaml(&root, text);
    call.budget.spend_on_all(&value).map(|()| value)
}

/// Unlike Kubernetes, the library behind `fromYaml` keeps `yes` a string and `1.0` a float, and knows dates.
fn as_newer_yaml(node: &Node, text: &str) -> Any {
    let is_old_boolean = |word: &str| word.len() <= 3 && matches!(yaml::resolve_plain(word), Yaml::Bool(_));
    let written = if node.style == Style::Plain { node.range.slice(text) } else { "" };
    match &node.value {
        Yaml::Seq(items) => Any::list(Element::Any, items.iter().map(|item| as_newer_yaml(item, text))),
        Yaml::Map(entries) => {
            let key = |entry: &yaml::Entry| {
                Some(entry.node.head.slice(text))
                    .filter(|word| is_old_boolean(word))
                    .map_or(entry.key.clone(), Into::into)
            };
            Any::map(Element::Any, entries.iter().map(|entry| (key(entry), as_newer_yaml(&entry.node, text))).collect())
        }
        Yaml::Bool(_) if is_old_boolean(written) => written.into(),
        Yaml::Int(value) if super::sprig::numbers::parse_integer(&written.replace('_', "")).is_none() => {
            Any::Float(*value as f64)
        }
        Yaml::Int(value) => Any::int(*value),
        _ => Time::from_yaml(written).map_or_else(|| (&Value::read_with(node, &|_| None)).into(), Any::Time),
    }
}
