//! CEL's functions and Kubernetes' additions. Each gives `None` for a call that fails, or that it cannot answer exactly.

mod conversions;
mod lists;
mod named_formats;
mod network;
mod quantity;
mod semver;
mod strings;
mod time;

use std::cmp::Ordering;

pub(super) use lists::sorted;
pub(super) use quantity::Quantity;
pub(super) use semver::Version;
pub(super) use strings::Regexes;

use super::value::Value;

/// A method's receiver is its first argument.
pub(super) fn call<'s>(name: &str, arguments: &[Value<'s>], regexes: &mut Regexes) -> Option<Value<'s>> {
    let libraries = [
        general,
        conversions::call,
        strings::call,
        lists::call,
        time::call,
        network::call,
        quantity::call,
        semver::call,
        named_formats::call,
    ];
    libraries.into_iter().find_map(|library| library(name, arguments)).or_else(|| regexes.call(name, arguments))
}

fn general<'s>(name: &str, arguments: &[Value<'s>]) -> Option<Value<'s>> {
    use Value::*;
    Some(match (name, arguments) {
        ("size", [String(text)]) => Value::count(text.chars().count()),
        ("size", [Bytes(bytes)]) => Value::count(bytes.len()),
        ("size", [List(items, _)]) => Value::count(items.len()),
        ("size", [Map(entries)]) => Value::count(entries.len()),
        ("optional.none", []) => Optional(None),
        ("optional.of", [value]) => Value::optional(Some(value.clone())),
        ("optional.ofNonZeroValue", [value]) => Value::optional((!is_zero(value)?).then(|| value.clone())),
        ("hasValue", [Optional(value)]) => Bool(value.is_some()),
        ("value", [Optional(Some(value))]) => (**value).clone(),
        ("compareTo", [left, right]) => Int(left.compare(right).ok()? as i64),
        ("isLessThan", [left, right]) => Bool(left.compare(right).ok()? == Ordering::Less),
        ("isGreaterThan", [left, right]) => Bool(left.compare(right).ok()? == Ordering::Greater),
        _ => return None,
    })
}

fn is_zero(value: &Value<'_>) -> Option<bool> {
    Some(match value {
        Value::Null => true,
        Value::Bool(value) => !value,
        Value::Int(_) | Value::Uint(_) | Value::Double(_) => value.equals(&Value::Int(0)).ok()?,
        Value::String(text) => text.is_empty(),
        _ => return None,
    })
}
