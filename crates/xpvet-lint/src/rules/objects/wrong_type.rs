use xpvet_schema::{Problem, Schema, Violation};
use xpvet_syntax::edit::{self, Edit};
use xpvet_syntax::yaml::{self, Style};

use crate::rules::prelude::*;
use crate::subject::Subject;

pub(super) static RULE: Rule = Rule {
    name: "wrong-type",
    severity: Severity::Error,
    summary: "A value of another type than its schema says",
    explanation: "\
Kubernetes never converts a value: `\"20\"` is no integer, and `15.4` is no string (`must be of type string`). It reads
YAML 1.1, so an unquoted `yes`, `no`, `on` or `off` is a boolean, and an account number with a leading zero is octal.",
    example: Example {
        place: Place::Document,
        bad: "\
apiVersion: rds.aws.upbound.io/v1beta1
kind: Instance
metadata:
  name: reports
spec:
  forProvider:
    region: eu-west-1
    engineVersion: 15.4",
        good: "\
apiVersion: rds.aws.upbound.io/v1beta1
kind: Instance
metadata:
  name: reports
spec:
  forProvider:
    region: eu-west-1
    engineVersion: \"15.4\"",
    },
    checks: &[Check::Violation(check)],
};

fn check(cx: &mut Context<'_>, subject: &Subject<'_>, violation: &Violation<'_>) {
    let Violation { node, schema, path, .. } = violation;
    let found = match violation.problem {
        Problem::WrongType(found) => found.to_string(),
        // A null in a mapping is dropped on the way; one in a list is not.
        Problem::Null if violation.parent.is_some_and(Node::is_seq) => "null".to_owned(),
        _ => return,
    };
    let (name, expected, refusal) = (subject.name(), schema.expected(), subject.refusal());
    let fix = requote(&cx.file.text, node, schema);
    let finding = cx.error(node.focus(), format!("`{path}` of {name} must be {expected}, not {found}, so {refusal}"));
    finding.related(subject.declaration(schema), "declared here");
    match fix {
        // An anchor's other uses may need the type that it has.
        Some((title, edit)) if node.is_alias => _ = finding.fix(title, edit),
        Some((title, edit)) => _ = finding.safe_fix(title, edit),
        None if node.is_unknown() && !node.is_supplied && schema.ty == Some(Type::String) => {
            _ = finding.help("YAML reads what is printed here as that; pipe it into `quote`")
        }
        None if schema.ty == Some(Type::Array) => {
            _ = finding.help("start each item with `- `, even if there is only one")
        }
        None => {}
    }
}

/// The same text with or without quotes, if that has the right type.
fn requote(text: &str, node: &Node, schema: &Schema) -> Option<(&'static str, Edit)> {
    let written = node.range.slice(text);
    match (node.style, node.as_str()) {
        (Style::Plain, None) if node.ty().is_some() && !node.is_unknown() && schema.accepts(Type::String) => {
            Some(("Quote the value", Edit::replace(node.range, edit::double_quoted(written))))
        }
        (Style::SingleQuoted | Style::DoubleQuoted, Some(inner)) => {
            let plain = Node::new(yaml::resolve_plain(inner), node.range);
            let respelt = plain.to_json().to_string();
            let keeps_meaning = respelt == inner && plain.ty().is_some_and(|ty| schema.accepts(ty));
            keeps_meaning.then(|| ("Remove the quotes", Edit::replace(node.range, inner)))
        }
        _ => None,
    }
}
