//! Everything that the API server would say against one object, in its own words.

mod complaint;
mod metadata;
mod values;

use serde_json::Value as Json;
use xpvet_syntax::yaml::{Entry, Node, Type, Value};
use xpvet_syntax::{FieldPath, Step};

pub use complaint::{Complaint, Reason, Stage};

use crate::cel::{self, Ruling, Unmet};
use crate::validate::validate_exhaustively;
use crate::{Child, ListType, Problem, Schema, Violation};

#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Verdict {
    /// By stage, then in the order of the file.
    pub complaints: Vec<Complaint>,
    /// How often a CEL rule could not be decided.
    pub undecided_rules: usize,
}

/// Judges an object as it is written, after applying defaults. A `${placeholder}` is ordinary text here.
///
/// The API server stops at the first stage that fails, and drops `status`. This does neither.
pub fn verdict(object: &Node, schema: &Schema) -> Verdict {
    let object = literally(object);
    let mut complaints = Vec::new();
    for violation in validate_exhaustively(&object, schema) {
        let stage = is_metadata(schema, &violation).then_some(Stage::Metadata);
        let found = restate(&violation, schema).into_iter();
        complaints.extend(found.map(|complaint| Complaint { stage: stage.unwrap_or(complaint.stage), ..complaint }));
    }
    metadata::check(&object, schema, &mut complaints);
    let mut undecided_rules = 0;
    for unmet in cel::enforce(&object, schema) {
        match restate_rule(&unmet, schema) {
            Some(complaint) => complaints.push(complaint),
            None => undecided_rules += 1,
        }
    }
    complaints.sort_by_key(|complaint| (complaint.stage, complaint.range.start()));
    complaints.dedup();
    Verdict { complaints, undecided_rules }
}

fn literally(node: &Node) -> Node {
    let entry = |entry: &Entry| Entry { key: entry.key.clone(), node: literally(&entry.node) };
    let value = match &node.value {
        _ if node.is_fully_known() => return node.clone(),
        Value::Placeholder(text) => Value::Str(text.clone()),
        Value::Seq(items) => Value::Seq(items.iter().map(literally).collect()),
        Value::Map(entries) => Value::Map(entries.iter().map(entry).collect()),
        other => other.clone(),
    };
    Node { value, ..node.clone() }
}

fn is_metadata(root: &Schema, violation: &Violation<'_>) -> bool {
    let path = &violation.path;
    let is_resource = |depth: usize| root.resolve(&path.prefix(depth), false).known().is_some_and(|at| at.is_resource);
    // Whether `metadata` itself is a mapping is the schema's business.
    let mut holders = path.steps().take(path.segments.len().saturating_sub(1)).enumerate();
    holders.any(|(depth, step)| step.field() == Some("metadata") && is_resource(depth))
}

fn restate(violation: &Violation<'_>, root: &Schema) -> Vec<Complaint> {
    let Violation { node, schema, path, problem, .. } = violation;
    let (field, range) = (dotted(path), node.focus());
    match problem {
        Problem::UnknownField(_) => {
            let name = field.rsplit('.').next().unwrap_or_default();
            vec![Complaint::invalid(Stage::UnknownField, &field, node.head, name, format!("unknown field: \"{name}\""))]
        }
        Problem::MissingFields(names) => {
            let stage = |name: &str| {
                if schema.required.iter().any(|required| required == name) { Stage::Schema } else { Stage::Metadata }
            };
            names.iter().map(|name| Complaint::required(stage(name), &child(&field, name), node.head)).collect()
        }
        Problem::WrongType(found) => values::wrong_type(&field, node, schema, Some(*found)),
        Problem::Null => values::wrong_type(&field, node, schema, None),
        Problem::NotInEnum => {
            vec![values::unsupported(&field, range, node.to_json(), schema.allowed.iter().map(|allowed| &allowed.0))]
        }
        Problem::Constraint(_) => values::broken_constraints(&field, node, schema),
        Problem::Duplicate { .. } => {
            let mut item = schema.with_defaults(node);
            let list = root.resolve(&path.prefix(path.segments.len() - 1), false).known();
            if let (Some(ListType::Map(keys)), Json::Object(fields)) = (list.map(|list| &list.list_type), &mut item) {
                fields.retain(|name, _| keys.iter().any(|key| key == name));
            }
            let complaint = Complaint::invalid(Stage::ListType, &keyed(root, path), range, item, String::new());
            vec![complaint.because(Reason::Duplicate)]
        }
    }
}

fn restate_rule(unmet: &Unmet<'_>, root: &Schema) -> Option<Complaint> {
    let (rule, ty) = (unmet.rule, unmet.schema.ty.map_or("", Type::name));
    let complain =
        |path: &FieldPath, detail| Complaint::invalid(Stage::Rule, &keyed(root, path), unmet.focus(), ty, detail);
    match &unmet.ruling {
        Ruling::False(message) => {
            let below = rule.field_names().into_iter().flatten().map(Step::Field);
            let complaint = complain(&unmet.path.steps().cloned().chain(below).collect(), message.clone());
            let is_scalar = unmet.schema.ty.is_none_or(Type::is_scalar);
            let shown = if is_scalar { unmet.node.to_json() } else { serde_json::json!({}) };
            let complaint = Complaint { newer_value: Some(shown), ..complaint };
            Some(match rule.reason.as_str() {
                "FieldValueRequired" => complaint.because(Reason::Required),
                "FieldValueForbidden" => complaint.because(Reason::Forbidden),
                "FieldValueDuplicate" => Complaint { detail: String::new(), ..complaint.because(Reason::Duplicate) },
                _ => complaint,
            })
        }
        Ruling::NoSuchKey(key) => {
            let name = if rule.message.is_empty() { &rule.rule } else { &rule.message };
            Some(complain(&unmet.path, format!("no such key: {key} evaluating rule: {}", name.trim())))
        }
        Ruling::Undecided => None,
    }
}

/// A path as schema validation writes it: `spec.tags.team`.
fn dotted(path: &FieldPath) -> String {
    path.steps().fold(String::new(), |text, step| match step {
        Step::Field(name) => child(&text, name),
        Step::Index(index) => format!("{text}[{index}]"),
    })
}

/// A path as the other stages write it: `spec.tags[team]`.
fn keyed(root: &Schema, path: &FieldPath) -> String {
    let (mut text, mut schema) = (String::new(), Some(root));
    for step in path.steps() {
        text = match step {
            Step::Field(name) if schema.is_none_or(|schema| schema.property(name).is_some()) => child(&text, name),
            Step::Field(key) => format!("{text}[{key}]"),
            Step::Index(index) => format!("{text}[{index}]"),
        };
        schema =
            schema.and_then(|schema| if let Child::Known(inner) = schema.child(step) { Some(inner) } else { None });
    }
    text
}

fn child(parent: &str, name: &str) -> String {
    if parent.is_empty() { name.to_owned() } else { format!("{parent}.{name}") }
}
