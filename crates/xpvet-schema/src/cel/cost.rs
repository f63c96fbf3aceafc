//! The API server's estimate of the work that a rule may take. Where that is not mirrored exactly, this one is lower.

use xpvet_syntax::yaml::Type;

use super::expr::Fold;
use super::types::Ty;
use crate::{Additional, Schema};

pub(super) const RULE_BUDGET: u64 = 10_000_000;
pub(super) const SCHEMA_BUDGET: u64 = 100_000_000;
/// Whatever a schema does not limit is taken to fill a request.
const REQUEST_BYTES: u64 = 3 << 20;
/// The size of a result that the API server cannot estimate.
pub(super) const UNBOUNDED: u64 = u64::MAX;

/// What is known of an expression before it runs.
#[derive(Clone)]
pub(super) struct Term<'s> {
    pub(super) ty: Ty<'s>,
    pub(super) cost: u64,
    /// The most items or bytes that its value may have.
    pub(super) size: u64,
    /// The node that it reads, if it is a path from `self`.
    pub(super) schema: Option<&'s Schema>,
}

impl<'s> Term<'s> {
    pub(super) fn new(ty: Ty<'s>, cost: u64, size: u64) -> Self {
        Self { ty, cost, size, schema: None }
    }

    pub(super) fn of(schema: &'s Schema) -> Option<Self> {
        Some(Self { ty: Ty::of(schema)?, cost: 0, size: max_size(schema), schema: Some(schema) })
    }

    /// An item of a list or a value of a map.
    pub(super) fn member(&self, ty: &Ty<'s>) -> Self {
        self.schema.and_then(member_schema).and_then(Self::of).unwrap_or_else(|| Self::new(ty.clone(), 0, 0))
    }

    pub(super) fn costing(self, cost: u64) -> Self {
        Self { cost, ..self }
    }
}

pub(super) fn sum(costs: impl IntoIterator<Item = u64>) -> u64 {
    costs.into_iter().fold(0, u64::saturating_add)
}

pub(super) fn member_schema(schema: &Schema) -> Option<&Schema> {
    if let Additional::Each(value) = &schema.additional { Some(value) } else { schema.items.as_deref() }
}

/// The keyword that would limit the node's size, if it lacks it.
pub(super) fn missing_limit(schema: &Schema) -> Option<&'static str> {
    let keyword = match (schema.ty, &schema.additional) {
        (Some(Type::Array), _) => "maxItems",
        (Some(Type::Object), Additional::Any | Additional::Each(_)) => "maxProperties",
        (Some(Type::String), _) if schema.allowed.is_empty() => "maxLength",
        _ => return None,
    };
    schema.limit(keyword).is_none().then_some(keyword)
}

fn max_size(schema: &Schema) -> u64 {
    let filling =
        |overhead: u64| member_schema(schema).map_or(0, |it| (REQUEST_BYTES - 2) / (min_bytes(it) + overhead));
    let length = |bytes_each: u64| schema.limit("maxLength").map(|limit| limit.saturating_mul(bytes_each));
    match Ty::of(schema) {
        Some(Ty::List(_)) => schema.limit("maxItems").unwrap_or_else(|| filling(1)),
        Some(Ty::Map(_)) => schema.limit("maxProperties").unwrap_or_else(|| filling(6)),
        Some(Ty::Plain("bytes")) => length(1).unwrap_or(REQUEST_BYTES - 2),
        Some(ty) if ty.is("string") || schema.int_or_string => {
            let longest = schema.allowed_strings().map(|text| text.len() as u64).max();
            length(4).or(longest).unwrap_or(REQUEST_BYTES - 2)
        }
        _ => 0,
    }
}

/// The length of the shortest JSON that suits a node.
fn min_bytes(schema: &Schema) -> u64 {
    match Ty::of(schema) {
        Some(Ty::Dyn | Ty::Plain("int" | "double")) => 1,
        Some(Ty::Plain("duration")) => 3,
        Some(Ty::Plain("bool")) => 4,
        Some(Ty::Plain("timestamp")) if schema.format.as_deref() == Some("date") => 12,
        Some(Ty::Plain("timestamp")) => 21,
        Some(Ty::Object(_)) => {
            let needed = schema.properties.iter().filter(|(name, field)| schema.needs(name) && Ty::of(field).is_some());
            2 + sum(needed.map(|(name, field)| name.len() as u64 + min_bytes(field) + 4))
        }
        _ => 2,
    }
}

/// How often a node fits into a request.
pub(super) fn max_occurrences(schema: &Schema) -> u64 {
    REQUEST_BYTES / (min_bytes(schema) + 1)
}

/// The cost of one turn of a loop, beside its filter and its body.
pub(super) fn of_turn(fold: Fold, variables: usize) -> u64 {
    match fold {
        Fold::All => 3,
        Fold::Exists => 4,
        Fold::ExistsOne => 2,
        Fold::Filter => 13,
        Fold::ToList if variables == 1 => 12,
        _ => 0,
    }
}

/// The cost of a function or an operator beside that of its arguments, and the size of its result.
pub(super) fn of_call(name: &str, arguments: &[Term<'_>], result: &Ty<'_>) -> (u64, u64) {
    let scan = |size: u64| size.div_ceil(10);
    let search =
        |text: &Term<'_>, pattern: &Term<'_>| scan(sum([text.size, 1])).saturating_mul(pattern.size.div_ceil(4));
    let item_size = |list: &Term<'_>| list.member(&Ty::Dyn).size;
    match (name, arguments) {
        ("==" | "!=", [left, right]) => (scan(left.size.min(right.size)), 1),
        ("<" | "<=" | ">" | ">=", [left, right]) if left.ty.is("string") => (scan(left.size.min(right.size)), 1),
        ("+", [left, right]) if result.is("string") => {
            (scan(sum([left.size, right.size])), sum([left.size, right.size]))
        }
        ("+", [left, right]) if matches!(result, Ty::List(_)) => (1, sum([left.size, right.size])),
        ("in", [_, Term { ty: Ty::List(_), size, .. }]) => (*size, 1),
        (".startsWith" | ".endsWith", [_, part]) => (scan(part.size), 1),
        (".contains", [text, part]) => (scan(text.size).saturating_mul(scan(part.size)), 1),
        (".matches", [text, pattern]) => (search(text, pattern), 1),
        (".find" | ".findAll", [text, pattern, ..]) => (search(text, pattern), text.size),
        (".lowerAscii" | ".upperAscii" | ".trim" | ".substring" | "url", [text, ..]) => (scan(text.size), text.size),
        (".replace", [text, ..]) => (text.size.div_ceil(5), 0),
        (".split", [text, rest @ ..]) => (text.size.div_ceil(5), if rest.len() == 1 { text.size } else { 0 }),
        (".join", [list, ..]) => {
            let size = list.size.saturating_mul(item_size(list));
            (scan(size), size)
        }
        (".isSorted" | ".sum" | ".min" | ".max" | ".indexOf" | ".lastIndexOf", [whole, ..]) => match &whole.ty {
            Ty::List(item) if item.is("string") => (whole.size.saturating_mul(1 + scan(item_size(whole))), 0),
            Ty::List(_) => (whole.size, 0),
            _ => (scan(whole.size), 1),
        },
        ("sets.contains" | "sets.intersects" | "sets.equivalent", [left, right]) => {
            (left.size.saturating_mul(right.size), 1)
        }
        ("ip" | "cidr" | "isIP" | "isCIDR" | "quantity" | "isQuantity" | "semver" | "isSemver", [text, ..]) => {
            (scan(text.size), 0)
        }
        (".validate", [_, text]) => (scan(text.size).saturating_mul(32), 0),
        (".format", [template, _]) => (scan(template.size), UNBOUNDED),
        ("string", [bytes]) if matches!(bytes.ty, Ty::Dyn | Ty::Plain("bytes")) => (scan(bytes.size), bytes.size),
        ("string" | ".orValue" | ".value" | ".charAt", _)
            if result.is("string") || matches!(result, Ty::List(_) | Ty::Map(_)) =>
        {
            (1, UNBOUNDED)
        }
        (".containsIP" | ".containsCIDR", [_, text]) if text.ty.is("string") => (scan(text.size), 1),
        ("bytes" | "strings.quote", _) => (0, 0),
        _ => (1, u64::from(result.is("int") || result.is("bool"))),
    }
}
