//! The functions of `text/template` itself. `and` and `or` are part of the evaluation, and Sprig replaces `slice`.

use std::fmt::Write;

use super::call::{Call, Function};
use crate::failure::{Failure, Result, fatal};
use crate::go::{Any, Integer, fmt};

pub(super) fn find(name: &str) -> Option<Function> {
    Some(match name {
        "not" => |call| Ok((!is_true(&call.any(0))).into()),
        "eq" => equals_any,
        "ne" => |call| Ok((!is_equal(&call.any(0), &call.any(1))?).into()),
        "lt" => |call| Ok(is_less(call, false)?.into()),
        "le" => |call| Ok(is_less(call, true)?.into()),
        "gt" => |call| Ok((!is_less(call, true)?).into()),
        "ge" => |call| Ok((!is_less(call, false)?).into()),
        "len" => |call| length(&call.any(0)).map(Any::int).ok_or_else(|| cannot("measure", &call.any(0))),
        "index" => index,
        "call" => |call| Err(cannot("call", &call.any(0))),
        "print" => |call| print(call.deep_rest(0)?).map(Any::from),
        "printf" => |call| fmt::sprintf(call.str(0)?, &call.deep_rest(1)?).map(Any::from),
        "println" => |call| {
            let words: Result<Vec<String>> = call.deep_rest(0)?.iter().map(fmt::show).collect();
            Ok((words?.join(" ") + "\n").into())
        },
        "html" => |call| escaped(call, html),
        "js" => |call| escaped(call, javascript),
        "urlquery" => |call| escaped(call, query),
        _ => return None,
    })
}

pub(super) fn is_true(value: &Any) -> bool {
    match value {
        Any::Nil => false,
        Any::Bool(value) => *value,
        Any::Int(value, _) => *value != 0,
        Any::Float(value) => *value != 0.0,
        _ => length(value) != Some(0),
    }
}

fn length(value: &Any) -> Option<usize> {
    match value {
        Any::Str(text) | Any::Named(text, _) => Some(text.len()),
        Any::List(..) => Some(value.items().len()),
        Any::Map(map, _) => Some(map.as_ref().map_or(0, |map| map.0.borrow().len())),
        _ => None,
    }
}

fn cannot(verb: &str, value: &Any) -> Failure {
    match value {
        Any::Nil => fatal(format!("cannot {verb} a value that is missing or null")),
        _ => fatal(format!("cannot {verb} a {}", value.type_name())),
    }
}

fn incomparable(left: &Any, right: &Any) -> Failure {
    fatal(format!("cannot compare {} with {}", left.type_name(), right.type_name()))
}

fn equals_any(call: &mut Call<'_>) -> Result<Any> {
    if call.len() < 2 {
        return Err(fatal("there is nothing to compare with"));
    }
    let mut outcomes = call.rest(1).map(|other| is_equal(&call.any(0), &other));
    outcomes.find(|outcome| *outcome != Ok(false)).unwrap_or(Ok(false)).map(Any::from)
}

fn is_equal(left: &Any, right: &Any) -> Result<bool> {
    let is_nil = |value: &Any| matches!(value, Any::Nil | Any::List(None, _) | Any::Map(None, _));
    Ok(match (left, right) {
        (Any::Bool(left), Any::Bool(right)) => left == right,
        (Any::Int(left, _), Any::Int(right, _)) => left == right,
        (Any::Float(left), Any::Float(right)) => left == right,
        (Any::Str(left) | Any::Named(left, _), Any::Str(right) | Any::Named(right, _)) => left == right,
        (Any::Time(left), Any::Time(right)) => left == right,
        (Any::Nil, other) | (other, Any::Nil) => is_nil(other),
        _ if left.kind() == right.kind() && (is_nil(left) || is_nil(right)) => is_nil(left) == is_nil(right),
        _ => return Err(incomparable(left, right)),
    })
}

fn is_less(call: &Call<'_>, or_equal: bool) -> Result<bool> {
    let order = match (&call.any(0), &call.any(1)) {
        (Any::Int(left, _), Any::Int(right, _)) => left.partial_cmp(right),
        (Any::Float(left), Any::Float(right)) => left.partial_cmp(right),
        (Any::Str(left) | Any::Named(left, _), Any::Str(right) | Any::Named(right, _)) => left.partial_cmp(right),
        (left, right) => return Err(incomparable(left, right)),
    };
    Ok(order.is_some_and(|order| order.is_lt() || (or_equal && order.is_eq())))
}

fn index(call: &mut Call<'_>) -> Result<Any> {
    let step = |holder: Any, key: Any| {
        let out_of_range = |at: &i64| fatal(format!("the index {at} is out of range"));
        match (&holder, &key) {
            (Any::Map(_, element), Any::Str(key)) => Ok(holder.get(key).unwrap_or_else(|| element.zero())),
            (Any::List(..), Any::Int(at, _)) => {
                holder.items().get(*at as usize).cloned().ok_or_else(|| out_of_range(at))
            }
            (Any::Str(text), Any::Int(at, _)) => {
                let byte = text.as_bytes().get(*at as usize).ok_or_else(|| out_of_range(at))?;
                Ok(Any::Int((*byte).into(), Integer::Uint8))
            }
            (Any::Map(..) | Any::List(..) | Any::Str(_), _) => {
                Err(cannot(&format!("index a {} with", holder.kind()), &key))
            }
            _ => Err(cannot("index", &holder)),
        }
    };
    match call.any(0) {
        Any::Nil => Err(cannot("index", &Any::Nil)),
        holder => call.rest(1).try_fold(holder, step),
    }
}

/// A space goes between two values of which neither is a string.
fn print(values: Vec<Any>) -> Result<String> {
    let (mut out, mut follows_string) = (String::new(), true);
    for value in values {
        let is_string = value.kind() == "string";
        out.push_str(if is_string || follows_string { "" } else { " " });
        out.push_str(&fmt::show(&value)?);
        follows_string = is_string;
    }
    Ok(out)
}

fn escaped(call: &Call<'_>, escape: fn(&mut String, char)) -> Result<Any> {
    let values = call.deep_rest(0)?.into_iter().map(|it| if matches!(it, Any::Nil) { "<no value>".into() } else { it });
    let mut out = String::new();
    print(values.collect())?.chars().for_each(|character| escape(&mut out, character));
    Ok(out.into())
}

fn html(out: &mut String, character: char) {
    match character {
        '\0' => out.push(char::REPLACEMENT_CHARACTER),
        '"' | '\'' => _ = write!(out, "&#{};", u32::from(character)),
        '&' => out.push_str("&amp;"),
        '<' => out.push_str("&lt;"),
        '>' => out.push_str("&gt;"),
        _ => out.push(character),
    }
}

fn javascript(out: &mut String, character: char) {
    match character {
        '\\' | '\'' | '"' => out.extend(['\\', character]),
        _ if "<>&=".contains(character) || (character != '\x7f' && !fmt::is_printable(character)) => {
            _ = write!(out, "\\u{:04X}", u32::from(character));
        }
        _ => out.push(character),
    }
}

fn query(out: &mut String, character: char) {
    match character {
        ' ' => out.push('+'),
        _ if character.is_ascii_alphanumeric() || "-_.~".contains(character) => out.push(character),
        _ => character.to_string().bytes().for_each(|byte| _ = write!(out, "%{byte:02X}")),
    }
}
