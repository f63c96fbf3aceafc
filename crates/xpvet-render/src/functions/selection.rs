//! The selectors that function-environment-configs and function-extra-resources have in common.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use super::need;
use crate::crossplane::cluster::Selector;
use crate::failure::{Failure, Result, bad_input, fatal};
use crate::path;
use crate::value::Value;

pub(super) fn is_reference(source: &Value) -> bool {
    matches!(source.text(&["type"]), "" | "Reference")
}

/// What an entry asks for, if anything: a selector that is left with no labels is skipped.
pub(super) fn request(
    source: &Value,
    of: Selector,
    composite: &Value,
    environment: &Value,
) -> Result<Option<Selector>> {
    if is_reference(source) {
        return Ok(Some(Selector { name: Some(need(source, "ref")?.text(&["name"]).to_owned()), ..of }));
    }
    if source.text(&["type"]) != "Selector" {
        return Ok(None);
    }
    let mut labels = BTreeMap::new();
    for matcher in need(source, "selector")?.items_at(&["matchLabels"]) {
        let value = match matcher.text(&["type"]) {
            "Value" => Some(need(matcher, "value")?.text(&[])),
            "" | "FromCompositeFieldPath" => read(matcher, composite)?,
            "FromEnvironmentFieldPath" => read(matcher, environment)?,
            _ => None,
        };
        labels.extend(value.map(|value| (matcher.text(&["key"]).to_owned(), value.to_owned())));
    }
    Ok((!labels.is_empty()).then_some(Selector { labels, ..of }))
}

fn read<'v>(matcher: &Value, from: &'v Value) -> Result<Option<&'v str>> {
    let written = need(matcher, "valueFromFieldPath")?;
    let found = path::parse(written.text(&[])).and_then(|steps| {
        path::get(from, &steps)?.as_str().ok_or_else(|| fatal(format!("{}: not a string", written.text(&[]))))
    });
    match found {
        Err(_) if matcher.text(&["fromFieldPathPolicy"]) == "Optional" => Ok(None),
        found => found.map(Some).map_err(|failure| failure.within("cannot get a label's value").at(written.span())),
    }
}

pub(super) fn not_found(source: &Value, what: &str) -> Failure {
    let message =
        format!("it needs the {what} `{}`; give it with `--required-resources`", source.text(&["ref", "name"]));
    bad_input(message).at(source.span_at(&["ref", "name"]))
}

/// Applies `minMatch`, `sortByFieldPath` and `maxMatch`.
pub(super) fn narrow(selector: &Value, found: &[Value]) -> Result<Vec<Value>> {
    let bound = |key: &str| selector.at(&[key]).and_then(Value::as_f64).map(|count| count as usize);
    if let Some(least) = bound("minMatch").filter(|least| found.len() < *least) {
        let message =
            format!("it needs at least {least} matches among `--required-resources`, and has {}", found.len());
        return Err(bad_input(message).at(selector.span_at(&["minMatch"])));
    }
    let written = Some(selector.text(&["sortByFieldPath"])).filter(|it| !it.is_empty()).unwrap_or("metadata.name");
    let steps = path::parse(written)?;
    let mut keyed = found.iter().map(|object| Ok((path::find(object, &steps)?, object))).collect::<Result<Vec<_>>>()?;
    let keys = || keyed.iter().filter_map(|(key, _)| *key).filter(|key| !key.is_null());
    if keyed.len() > 1 && !keys().all(|key| key.as_str().is_some()) && !keys().all(|key| key.as_f64().is_some()) {
        let message = format!("cannot sort by `{written}`, which is not always a string, nor always a number");
        return Err(fatal(message).at(selector.span_at(&["sortByFieldPath"])));
    }
    keyed.sort_by(|(left, _), (right, _)| compare(*left, *right));
    Ok(keyed.into_iter().map(|(_, object)| object.clone()).take(bound("maxMatch").unwrap_or(usize::MAX)).collect())
}

/// A missing key counts as zero, or as an empty string.
fn compare(left: Option<&Value>, right: Option<&Value>) -> Ordering {
    let [left_number, right_number] = [left, right].map(|key| key.and_then(Value::as_f64).unwrap_or_default());
    let [left_text, right_text] = [left, right].map(|key| key.and_then(Value::as_str).unwrap_or_default());
    left_number.total_cmp(&right_number).then(left_text.cmp(right_text))
}
