//! Pieces of messages that several rules share.

use std::fmt::Display;

use xpvet_schema::Schema;
use xpvet_syntax::yaml::Node;

const MAX_LISTED: usize = 12;
const MAX_QUOTED_CHARS: usize = 60;

/// "`a`, `b` and `c`", cut short if it is long.
pub(crate) fn list(names: impl IntoIterator<Item = impl Display>, conjunction: &str) -> String {
    let mut quoted: Vec<String> = names.into_iter().map(|name| format!("`{name}`")).collect();
    if quoted.len() > MAX_LISTED {
        let rest = format!("{} more", quoted.len() - (MAX_LISTED - 1));
        quoted.splice(MAX_LISTED - 1.., [rest]);
    }
    match quoted.split_last() {
        Some((last, [])) => last.clone(),
        Some((last, others)) => format!("{} {conjunction} {last}", others.join(", ")),
        None => "nothing".to_owned(),
    }
}

/// Lists an object's fields. Those that an XRD declares leave out the many that Crossplane adds beside them.
pub(crate) fn fields_of(schema: &Schema) -> String {
    let has_declared = schema.fields().any(|(_, field)| field.declared_at.is_some());
    let shown = schema.fields().filter(|(_, field)| !has_declared || field.declared_at.is_some());
    format!("the fields here are {}", list(shown.map(|(name, _)| name), "and"))
}

/// A user's value, short enough for a message.
pub(crate) fn value(node: &Node) -> String {
    let text = node.as_text().map_or_else(|| node.to_json().to_string(), str::to_owned);
    let kept: String = text.chars().take_while(|&character| character != '\n').take(MAX_QUOTED_CHARS).collect();
    if kept.len() < text.trim_end().len() { format!("`{kept}…`") } else { format!("`{kept}`") }
}
