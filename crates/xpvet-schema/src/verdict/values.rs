//! The API server's words for a value that breaks its schema.

use serde_json::Value as Json;
use xpvet_syntax::Range;
use xpvet_syntax::yaml::{Node, Type};

use super::{Complaint, Reason, Stage, child};
use crate::Schema;
use crate::constraints::{Breach, Broken};
use crate::go::text;

pub(super) fn wrong_type(field: &str, node: &Node, schema: &Schema, found: Option<Type>) -> Vec<Complaint> {
    let expected = schema.ty.filter(|_| !schema.int_or_string).map_or("integer,string", Type::name);
    // Where a format is declared, the API server compares formats instead of types.
    let (expected, name) = match (schema.format.as_deref(), found) {
        (_, None) => (expected, "null"),
        (None, Some(found)) | (_, Some(found @ (Type::String | Type::Array))) => (expected, found.name()),
        (Some(format), Some(found)) if !has_effect(format, schema) => (expected, found.name()),
        (Some(format), Some(Type::Integer)) => (format, "int64"),
        (Some(format), Some(Type::Number)) => (format, "float64"),
        (Some(format), Some(_)) => (format, ""),
    };
    let mut complaints = vec![not_of_type(field, node.focus(), expected, name)];
    if !schema.allowed.is_empty() {
        complaints.push(unsupported(field, node.focus(), node.to_json(), schema.allowed.iter().map(|item| &item.0)));
    }
    complaints
}

fn has_effect(format: &str, schema: &Schema) -> bool {
    schema.accepts(Type::String) && crate::formats::named(format).is_some()
}

fn not_of_type(field: &str, range: Range, expected: &str, found: &str) -> Complaint {
    let detail = format!("{field} in body must be of type {expected}: {}", text::quote(found));
    Complaint::invalid(Stage::Schema, field, range, found, detail)
}

pub(super) fn unsupported<'j>(
    field: &str,
    range: Range,
    value: Json,
    allowed: impl IntoIterator<Item = &'j Json>,
) -> Complaint {
    let quote = |allowed: &Json| text::quote(&allowed.as_str().map_or_else(|| allowed.to_string(), str::to_owned));
    let detail = format!("supported values: {}", allowed.into_iter().map(quote).collect::<Vec<_>>().join(", "));
    Complaint::invalid(Stage::Schema, field, range, value, detail).because(Reason::NotSupported)
}

pub(super) fn broken_constraints(field: &str, node: &Node, schema: &Schema) -> Vec<Complaint> {
    let Some(constraints) = &schema.constraints else { return Vec::new() };
    let mut breaches = constraints.breaches(&schema.with_defaults(node));
    // A string's pattern is tried only if its length is right.
    if breaches.iter().any(|breach| matches!(breach.broken, Broken::MaxLength(_) | Broken::MinLength(_))) {
        breaches.retain(|breach| !matches!(breach.broken, Broken::Pattern(_)) || !breach.path.segments.is_empty());
    }
    breaches.into_iter().map(|breach| restate(field, node, breach)).collect()
}

fn restate(field: &str, node: &Node, Breach { path, value, broken }: Breach) -> Complaint {
    let range = path.steps().try_fold(node, |node, step| node.child(step)).unwrap_or(node).focus();
    let field = &match super::dotted(&path) {
        inner if inner.is_empty() || inner.starts_with('[') => format!("{field}{inner}"),
        inner => child(field, &inner),
    };
    let size = value.as_array().map(Vec::len).or(value.as_object().map(|fields| fields.len())).unwrap_or_default();
    let should = |shown: Json, demand: String| {
        Complaint::invalid(Stage::Schema, field, range, shown, format!("{field} in body should {demand}"))
    };
    let bound = |relation: &str, limit: f64| {
        let limit = if value.is_f64() { text::float(limit) } else { limit.to_string() };
        should(value.clone(), format!("be {relation} {limit}"))
    };
    let junctor = |demand: &str| {
        Complaint::invalid(Stage::Schema, "", range, "", format!("{} must {demand}", text::quote(field)))
    };
    match broken {
        Broken::Minimum(limit) => bound("greater than or equal to", limit),
        Broken::Maximum(limit) => bound("less than or equal to", limit),
        Broken::ExclusiveMinimum(limit) => bound("greater than", limit),
        Broken::ExclusiveMaximum(limit) => bound("less than", limit),
        Broken::MultipleOf(factor) => bound("a multiple of", factor),
        Broken::MinLength(limit) => should(value, format!("be at least {limit} chars long")),
        Broken::MaxLength(limit) => Complaint::too_long(Stage::Schema, field, range, limit),
        Broken::MinItems(limit) => should(size.into(), format!("have at least {limit} items")),
        Broken::MinProperties(limit) => should(size.into(), format!("have at least {limit} properties")),
        Broken::MaxItems(limit) | Broken::MaxProperties(limit) => {
            let detail = format!("must have at most {limit} {}", if limit == 1 { "item" } else { "items" });
            Complaint::invalid(Stage::Schema, field, range, size, detail).because(Reason::TooMany)
        }
        Broken::Pattern(pattern) => should(value, format!("match '{pattern}'")),
        Broken::Format(format) => not_of_type(field, range, &format, value.as_str().unwrap_or_default()),
        Broken::Required(name) => Complaint::required(Stage::Schema, &child(field, &name), range),
        Broken::Enum(allowed) => unsupported(field, range, value, &allowed),
        Broken::AnyOf => junctor("validate at least one schema (anyOf)"),
        Broken::OneOf { matched: 0 } => junctor("validate one and only one schema (oneOf). Found none valid"),
        Broken::OneOf { matched } => {
            junctor(&format!("validate one and only one schema (oneOf). Found {matched} valid alternatives"))
        }
        Broken::Not => junctor("not validate the schema (not)"),
    }
}
