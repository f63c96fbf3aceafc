//! Checks a value, of which parts may be unknown, as the API server would after applying defaults.

use rustc_hash::FxHashMap;
use serde_json::Value as Json;
use smol_str::SmolStr;
use xpvet_syntax::yaml::{Node, Type};
use xpvet_syntax::{FieldPath, Step};

use crate::{Child, ListType, Schema};

#[derive(Clone, Debug)]
pub struct Violation<'a> {
    /// The path of `node`.
    pub path: FieldPath,
    pub node: &'a Node,
    /// The collection that holds `node`.
    pub parent: Option<&'a Node>,
    /// The schema of `node`, or of its parent for an unknown field.
    pub schema: &'a Schema,
    pub problem: Problem<'a>,
}

#[derive(Clone, Debug)]
pub enum Problem<'a> {
    UnknownField(&'a str),
    /// `node` is a mapping that lacks these.
    MissingFields(Vec<&'a str>),
    WrongType(Type),
    /// A null that no default replaces. A create drops it from a mapping; server-side apply refuses it.
    Null,
    NotInEnum,
    /// Worded to follow the field's name: "must be at most 10".
    Constraint(String),
    /// An item of a `set` or `map` list that repeats an earlier one.
    Duplicate {
        first: &'a Node,
    },
}

/// Everything wrong with `node`, in document order. Values that were supplied rather than written are only
/// searched for missing fields.
pub fn validate<'a>(node: &'a Node, schema: &'a Schema) -> Vec<Violation<'a>> {
    Validator::default().run(node, schema)
}

/// The same without regard for "one mistake, one finding", and with no key taken for a placeholder.
pub(crate) fn validate_exhaustively<'a>(node: &'a Node, schema: &'a Schema) -> Vec<Violation<'a>> {
    Validator { is_exhaustive: true, ..Validator::default() }.run(node, schema)
}

#[derive(Clone, Copy)]
struct Place<'a> {
    node: &'a Node,
    parent: Option<&'a Node>,
    schema: &'a Schema,
}

#[derive(Default)]
struct Validator<'a> {
    is_exhaustive: bool,
    path: Vec<Step>,
    violations: Vec<Violation<'a>>,
}

impl<'a> Validator<'a> {
    fn run(mut self, node: &'a Node, schema: &'a Schema) -> Vec<Violation<'a>> {
        self.value(Place { node, parent: None, schema });
        self.violations
    }

    fn report(&mut self, Place { node, parent, schema }: Place<'a>, problem: Problem<'a>) {
        if !node.is_supplied || matches!(problem, Problem::MissingFields(_)) {
            self.violations.push(Violation {
                path: self.path.iter().cloned().collect(),
                node,
                parent,
                schema,
                problem,
            });
        }
    }

    fn value(&mut self, place: Place<'a>) {
        let Place { node, schema, .. } = place;
        let (before, is_typed) = (self.violations.len(), schema.ty.is_some() || schema.int_or_string);
        match node.ty() {
            None if node.is_null() && !schema.nullable && schema.default.is_none() && is_typed => {
                return self.report(place, Problem::Null);
            }
            // kubectl strips a null from a mapping, so only the strictest route leads it to the `enum`.
            None if node.is_null() && schema.nullable && self.is_exhaustive => {}
            None => return,
            Some(found) if !schema.accepts(found) => return self.report(place, Problem::WrongType(found)),
            Some(_) if node.is_map() => self.mapping(place),
            Some(_) if node.is_seq() => self.sequence(place),
            Some(_) => {}
        }
        // A mistake inside a value may well be the reason why the whole breaks a constraint.
        let is_constrained = !schema.allowed.is_empty() || schema.constraints.is_some();
        if is_constrained && (self.is_exhaustive || self.violations.len() == before) && node.is_fully_known() {
            self.constraints(place);
        }
    }

    fn constraints(&mut self, place: Place<'a>) {
        let (schema, value) = (place.schema, place.schema.with_defaults(place.node));
        let is_listed = schema.allowed.is_empty() || schema.allowed.iter().any(|allowed| allowed.0 == value);
        if !is_listed {
            self.report(place, Problem::NotInEnum);
        }
        let constraints = schema.constraints.as_ref().filter(|_| !value.is_null() && (is_listed || self.is_exhaustive));
        if let Some(complaint) = constraints.and_then(|constraints| constraints.complaint(&value)) {
            self.report(place, Problem::Constraint(complaint));
        }
    }

    fn mapping(&mut self, place: Place<'a>) {
        let Place { node, schema, .. } = place;
        let is_exhaustive = self.is_exhaustive;
        let is_placeholder = |key: &str| !is_exhaustive && is_placeholder(key);
        let is_open = node.is_open || node.entries().iter().any(|entry| is_placeholder(&entry.key));
        let is_absent = |name: &&str| match node.entry(name) {
            Some(value) if value.is_null() && !is_exhaustive => schema.property(name).is_some_and(|own| !own.nullable),
            Some(_) => false,
            None => true,
        };
        let has_default = |name: &&str| schema.properties.get(*name).is_some_and(|own| own.default.is_some());
        let is_embedded = schema.is_resource && !self.path.is_empty();
        let implied = ["apiVersion", "kind"].into_iter().filter(|name| is_embedded && !schema.needs(name));
        let absent = schema.required.iter().map(SmolStr::as_str).chain(implied).filter(is_absent);
        let missing: Vec<&str> = absent.filter(|name| !is_open && !has_default(name)).collect();
        if !missing.is_empty() {
            self.report(place, Problem::MissingFields(missing.clone()));
        }
        for entry in node.entries().iter().filter(|entry| !missing.contains(&entry.key.as_str())) {
            let child = Place { node: &entry.node, parent: Some(node), schema };
            self.path.push(Step::Field(entry.key.clone()));
            match schema.field(&entry.key) {
                Child::Known(schema) => self.value(Place { schema, ..child }),
                Child::Undeclared if !is_placeholder(&entry.key) => {
                    self.report(child, Problem::UnknownField(&entry.key))
                }
                _ => {}
            }
            self.path.pop();
        }
    }

    fn sequence(&mut self, place: Place<'a>) {
        let Child::Known(schema) = place.schema.item() else { return };
        let mut seen: FxHashMap<Json, &Node> = FxHashMap::default();
        for (index, node) in (0..).zip(place.node.items()) {
            let item = Place { node, parent: Some(place.node), schema };
            self.path.push(Step::Index(index));
            self.value(item);
            // An open list may hold items from branches that exclude each other.
            if let Some(identity) = identity(node, schema, &place.schema.list_type).filter(|_| !place.node.is_open) {
                let first = *seen.entry(identity).or_insert(node);
                if !std::ptr::eq(first, node) {
                    self.report(item, Problem::Duplicate { first });
                }
            }
            self.path.pop();
        }
    }
}

pub(crate) fn is_placeholder(key: &str) -> bool {
    key.contains("${") || key.contains("{{")
}

/// What must be unique about an item, if it is known.
fn identity(item: &Node, schema: &Schema, list: &ListType) -> Option<Json> {
    let key = |name: &SmolStr| match item.get(name) {
        Some(value) => value.is_fully_known().then(|| value.to_json()),
        None => Some(schema.property(name)?.default.as_ref().filter(|_| !item.is_open)?.0.clone()),
    };
    match list {
        ListType::Atomic => None,
        ListType::Set => item.is_fully_known().then(|| item.to_json()),
        ListType::Map(keys) => keys.iter().map(key).collect(),
    }
}
