//! Positions count code points.

use regex::Regex;
use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use crate::cel::value::Value::{self, Bool, Double, Int, List, Uint};
use crate::{go, go_regex};

pub(super) fn call<'s>(name: &str, arguments: &[Value<'s>]) -> Option<Value<'s>> {
    use Value::String as Text;
    let (Text(text), rest) = arguments.split_first()? else { return None };
    let offset = |index: i64| text.char_indices().map(|(at, _)| at).chain([text.len()]).nth(index.try_into().ok()?);
    let index = |offset: Option<usize>| offset.map_or(Int(-1), |offset| Value::count(text[..offset].chars().count()));
    Some(match (name, rest) {
        ("contains", [Text(part)]) => Bool(text.contains(part.as_str())),
        ("startsWith", [Text(part)]) => Bool(text.starts_with(part.as_str())),
        ("endsWith", [Text(part)]) => Bool(text.ends_with(part.as_str())),
        ("lowerAscii", []) => Value::text(text.to_ascii_lowercase()),
        ("upperAscii", []) => Value::text(text.to_ascii_uppercase()),
        ("trim", []) => Value::text(text.trim()),
        ("strings.quote", []) if text.is_ascii() && !text.contains(char::is_control) => {
            Value::text(go::text::quote(text))
        }
        ("charAt", [Int(at)]) => Text(text[offset(*at)?..].chars().take(1).collect()),
        ("substring", [Int(start)]) => Value::text(&text[offset(*start)?..]),
        ("substring", [Int(start), Int(end)]) => Value::text(text.get(offset(*start)?..offset(*end)?)?),
        ("indexOf", [Text(part)]) => index(text.find(part.as_str())),
        ("lastIndexOf", [Text(part)]) => index(text.rfind(part.as_str())),
        ("indexOf", [Text(part), Int(start)]) => {
            let start = offset(*start).filter(|&start| start < text.len())?;
            index(text[start..].find(part.as_str()).map(|at| start + at))
        }
        ("lastIndexOf", [Text(part), Int(last)]) => {
            let last = offset(*last).filter(|&last| last < text.len())?;
            index(text[..text.floor_char_boundary(last + part.len())].rfind(part.as_str()))
        }
        ("replace", [Text(old), Text(new), limit @ ..]) => {
            Value::text(text.replacen(old.as_str(), new, at_most(limit)?))
        }
        ("split", [Text(separator)]) if separator.is_empty() => {
            Value::list(text.chars().map(|character| Value::text(character.to_string())))
        }
        ("split", [Text(separator), limit @ ..]) if !separator.is_empty() => {
            Value::list(text.splitn(at_most(limit)?, separator.as_str()).map(Value::text))
        }
        ("format", [List(values, _)]) => Value::text(format(text, values)?),
        _ => return None,
    })
}

/// An optional last argument that limits a count. A negative one does not.
fn at_most(limit: &[Value<'_>]) -> Option<usize> {
    match limit {
        [] => Some(usize::MAX),
        [Int(limit)] => Some((*limit).try_into().unwrap_or(usize::MAX)),
        _ => None,
    }
}

/// Only `%s` and `%d` of scalars: the other verbs depend on a locale, and have changed between releases.
fn format(template: &str, values: &[Value<'_>]) -> Option<String> {
    let (mut result, mut rest, mut values) = (String::new(), template, values.iter());
    while let Some((before, after)) = rest.split_once('%') {
        let verb;
        (verb, rest) = after.split_at_checked(1)?;
        result += before;
        result += &match (verb, (verb != "%").then(|| values.next()).flatten()) {
            ("%", _) => verb.to_owned(),
            ("s", Some(Value::String(text))) => text.to_string(),
            ("s", Some(Bool(value))) => value.to_string(),
            ("s", Some(Double(number))) if number.is_finite() => go::text::float(*number),
            ("s" | "d", Some(Int(number))) => number.to_string(),
            ("s" | "d", Some(Uint(number))) => number.to_string(),
            _ => return None,
        };
    }
    Some(result + rest)
}

/// The patterns met so far, since a rule in a list runs once for each item.
#[derive(Default)]
pub(in crate::cel) struct Regexes(FxHashMap<SmolStr, Option<Regex>>);

impl Regexes {
    pub(super) fn call<'s>(&mut self, name: &str, arguments: &[Value<'s>]) -> Option<Value<'s>> {
        let [Value::String(text), Value::String(pattern), rest @ ..] = arguments else { return None };
        let regex = self.0.entry(pattern.clone()).or_insert_with(|| go_regex::compile(pattern).ok()).as_ref()?;
        Some(match (name, rest) {
            ("matches", []) => Bool(regex.is_match(text)),
            ("find", []) => Value::text(regex.find(text).map_or("", |found| found.as_str())),
            ("findAll", limit) => {
                Value::list(regex.find_iter(text).take(at_most(limit)?).map(|it| Value::text(it.as_str())))
            }
            _ => return None,
        })
    }
}
