use smol_str::SmolStr;
use xpvet_syntax::yaml::Node;
use xpvet_syntax::{FieldPath, Range};

use super::eval::Evaluator;
use super::parameter::Parameter;
use super::value::{Stop, Value};
use super::{CelRule, data, parser};
use crate::Schema;

const MAX_MESSAGE_BYTES: usize = 5 << 10;

/// A rule that is not known to hold.
#[derive(Clone, Debug)]
pub struct Unmet<'a> {
    /// The path of `node`.
    pub path: FieldPath,
    /// The rule's `self`.
    pub node: &'a Node,
    pub schema: &'a Schema,
    pub rule: &'a CelRule,
    pub ruling: Ruling,
    /// For one of upjet's rules: the field of `forProvider` that is needed, and that nothing sets.
    pub missing_parameter: Option<&'a str>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ruling {
    /// It is false whatever the unknown values are. With the API server's message.
    False(String),
    /// It reads a field or a key that is absent.
    NoSuchKey(SmolStr),
    Undecided,
}

impl Unmet<'_> {
    /// The value that the rule's `fieldPath` names, or the nearest key above it.
    pub fn focus(&self) -> Range {
        let names = self.rule.field_names().unwrap_or_default();
        let descend = |node, name: &SmolStr| Node::get(node, name).ok_or(node);
        names.iter().try_fold(self.node, descend).map_or_else(|holder| holder.head, Node::focus)
    }
}

/// Runs the rules of a schema as the API server does on a create, so a transition rule is skipped.
pub fn enforce<'a>(object: &'a Node, schema: &'a Schema) -> Vec<Unmet<'a>> {
    let (mut evaluator, mut unmet) = (Evaluator::new(), Vec::new());
    schema.walk(object, &mut Vec::new(), &mut |path, node, schema| {
        for rule in schema.rules.iter().filter(|_| !node.is_null()) {
            if let Some((ruling, missing_parameter)) = judge(&mut evaluator, rule, node, schema) {
                unmet.push(Unmet {
                    path: path.iter().cloned().collect(),
                    node,
                    schema,
                    rule,
                    ruling,
                    missing_parameter,
                });
            }
        }
    });
    unmet
}

fn judge<'a>(
    evaluator: &mut Evaluator<'a>,
    rule: &'a CelRule,
    node: &Node,
    schema: &'a Schema,
) -> Option<(Ruling, Option<&'a str>)> {
    let Ok(parsed) = rule.parsed() else { return Some((Ruling::Undecided, None)) };
    let parameter = Parameter::recognise(&parsed.expr, schema);
    if (parsed.old_self.is_some() && !rule.optional_old_self)
        || parameter.as_ref().is_some_and(|it| it.may_be_set(node))
    {
        return None;
    }
    let Ok(this) = data::value(node, schema) else { return Some((Ruling::Undecided, None)) };
    let ruling = match evaluator.run(&parsed.expr, &this).and_then(Value::truth) {
        Ok(true) => return None,
        Ok(false) => Ruling::False(message(evaluator, rule, &this)),
        Err(Stop::NoSuchKey(key)) => Ruling::NoSuchKey(key),
        Err(Stop::Undecided) => Ruling::Undecided,
    };
    let missing = parameter.filter(|it| evaluator.run(it.exemption, &this).and_then(Value::truth) == Ok(false));
    Some((ruling, missing.map(|parameter| parameter.name)))
}

fn message<'a>(evaluator: &mut Evaluator<'a>, rule: &CelRule, this: &Value<'a>) -> String {
    let is_fit = |text: &str| !text.is_empty() && text.len() <= MAX_MESSAGE_BYTES && !text.contains('\n');
    match parser::parse(&rule.message_expression).map(|parsed| evaluator.run(&parsed.expr, this)) {
        Ok(Ok(Value::String(text))) if is_fit(text.trim()) => text.trim().to_owned(),
        _ if rule.message.is_empty() => format!("failed rule: {}", rule.rule.trim()),
        _ => rule.message.trim().to_owned(),
    }
}
