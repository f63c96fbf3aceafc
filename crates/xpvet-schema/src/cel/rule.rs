use std::sync::OnceLock;

use serde::{Deserialize, Serialize};
use smol_str::SmolStr;
use xpvet_syntax::yaml::Node;

use super::expr::ParseError;
use super::parser::{self, Parsed};

/// An entry of `x-kubernetes-validations`. As in Go, what it leaves out is empty.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct CelRule {
    pub rule: Box<str>,
    pub message: Box<str>,
    pub message_expression: Box<str>,
    pub reason: SmolStr,
    pub field_path: Box<str>,
    /// Whether it runs on a create too, although it reads `oldSelf`.
    pub optional_old_self: bool,
    /// The entry, for a schema read from a project's file.
    #[serde(skip)]
    pub written: Node,
    #[serde(skip)]
    parsed: OnceLock<Result<Parsed, ParseError>>,
}

impl CelRule {
    pub(crate) fn read(node: &Node) -> Self {
        let text = |key: &str| node.get(key).and_then(Node::as_text).unwrap_or_default();
        Self {
            rule: text("rule").into(),
            message: text("message").into(),
            message_expression: text("messageExpression").into(),
            reason: text("reason").into(),
            field_path: text("fieldPath").into(),
            optional_old_self: node.is_true("optionalOldSelf"),
            written: node.clone(),
            parsed: OnceLock::new(),
        }
    }

    pub(super) fn parsed(&self) -> Result<&Parsed, &ParseError> {
        // Another tool may put anything in the place of a `${placeholder}`.
        let parse = || if self.rule.contains("${") { Err(ParseError::Unsupported) } else { parser::parse(&self.rule) };
        self.parsed.get_or_init(parse).as_ref()
    }

    /// The names in `fieldPath`, which is written like `.tags['example.org/team']`. `None` if it is malformed.
    pub fn field_names(&self) -> Option<Vec<SmolStr>> {
        let (mut names, mut rest) = (Vec::new(), &*self.field_path);
        while !rest.is_empty() {
            let name;
            (name, rest) = match rest.strip_prefix("['") {
                Some(quoted) => quoted.split_once("']")?,
                None => rest
                    .strip_prefix('.')
                    .map(|rest| rest.split_at(rest.find(['.', '[', ']']).unwrap_or(rest.len())))?,
            };
            if name.is_empty() {
                return None;
            }
            names.push(SmolStr::from(name.replace("\\'", "'").replace("\\\\", "\\")));
        }
        Some(names)
    }
}
