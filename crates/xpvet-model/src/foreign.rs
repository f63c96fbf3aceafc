//! Recognises files that another tool turns into YAML, or reads by rules of its own.

use std::fmt;

use xpvet_syntax::Range;

use crate::functions::go_templating::NAME_ANNOTATION;
use crate::{Object, Role, paths};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tool {
    Helm,
    Ytt,
    /// Something else with `{{`, `{%` or `%{` directives.
    Other,
    /// Chainsaw or KUTTL, whose files hold expressions and partial objects.
    TestRunner,
}

impl fmt::Display for Tool {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Helm => "Helm",
            Self::Ytt => "ytt",
            Self::Other => "text",
            Self::TestRunner => "Chainsaw or KUTTL",
        })
    }
}

pub(crate) fn by_name_or_marker(path: &str, text: &str, in_chart: bool) -> Option<Tool> {
    let has_line = |marker: &str, test: fn(&str) -> bool| text.contains(marker) && structural_lines(text).any(test);
    if in_chart {
        Some(Tool::Helm)
    } else if has_line("#@", |line| line.starts_with("#@") || is_unquoted(line, " #@ ")) {
        Some(Tool::Ytt)
    } else if paths::name_parts(path).any(|part| matches!(part, "assert" | "errors"))
        || has_line("($", |line| is_unquoted(line, " ($"))
    {
        Some(Tool::TestRunner)
    } else if !paths::is_manifest(path) || has_line("%{", |line| line.starts_with("%{")) {
        Some(Tool::Other)
    } else {
        None
    }
}

/// A directive outside any scalar always breaks the YAML, so only broken documents need this search.
pub(crate) fn by_actions(text: &str, document: Range) -> Option<Tool> {
    let is_directive = |line: &str| {
        let is_bare_variable = line.starts_with("${") && !line.contains(':');
        let ends_quotes_early = line
            .split_once("\"{{")
            .is_some_and(|(_, rest)| rest.split("}}").next().is_some_and(|action| action.contains(" \"")));
        is_unquoted(line, "{{") || line.starts_with("{%") || is_bare_variable || ends_quotes_early
    };
    structural_lines(document.slice(text)).any(is_directive).then_some(Tool::Other)
}

/// A package called `<NAME>` is a scaffold, from which a script makes the real package files.
pub(crate) fn by_package_name(objects: &[Object]) -> Option<Tool> {
    let mut names = objects.iter().filter(|object| object.as_package().is_some()).filter_map(Object::name);
    names.any(|name| name.starts_with('<') && name.ends_with('>')).then_some(Tool::Other)
}

/// A template that has no action outside quotes is valid YAML too. The function takes this annotation off again.
pub(crate) fn by_resource_name(objects: &[Object]) -> Option<Tool> {
    let is_printed = |object: &Object| {
        object.node.at(&["metadata", "annotations", NAME_ANNOTATION]).is_some() && object.observed_name().is_none()
    };
    let is_plain = |object: &Object| matches!(object.role, Role::Other);
    (objects.iter().any(is_printed) && objects.iter().all(is_plain)).then_some(Tool::Other)
}

fn is_unquoted(line: &str, marker: &str) -> bool {
    line.split_once(marker).is_some_and(|(before, _)| !before.contains(['"', '\'', '#']))
}

/// The trimmed lines that are not inside a block scalar.
fn structural_lines(text: &str) -> impl Iterator<Item = &str> {
    let mut block_parent: Option<usize> = None;
    text.lines().filter_map(move |line| {
        let content = line.trim();
        let indent = line.len() - line.trim_start().len();
        if content.is_empty() || block_parent.is_some_and(|parent| indent > parent) {
            return None;
        }
        let header = content.split(" #").next().unwrap_or_default().trim_end();
        let header = header.trim_end_matches(|last: char| matches!(last, '+' | '-' | '1'..='9'));
        block_parent = (header.ends_with(" |") || header.ends_with(" >")).then_some(indent);
        Some(content)
    })
}
