//! A file as a list of documents, split the way Kubernetes splits it: by line, before parsing.

use memchr::memmem;
use serde::de::IgnoredAny;
use smol_str::SmolStr;

use super::{Node, build};
use crate::Range;

#[derive(Debug)]
pub struct Document {
    pub range: Range,
    /// Null for a document with no content.
    pub root: Result<Node, SyntaxError>,
    pub hazards: Vec<Hazard>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SyntaxError {
    pub range: Range,
    pub message: String,
}

/// Text that Kubernetes accepts without a word, but does not read as it is written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Hazard {
    /// A later entry with the same key replaces this one.
    DuplicateKey { key: SmolStr, lost: Range, kept: Range },
    /// A `<<` after the entry replaces it, against the YAML specification.
    MergeOverrides { key: SmolStr, lost: Range, merge: Range },
    /// An unquoted key such as `on` or `1.10`, and the key that it turns into.
    RetypedKey { key: SmolStr, range: Range },
    /// Content between a `...` line and the next `---`.
    AfterDocumentEnd { range: Range },
}

/// Every document that has content or an error. One broken document does not affect the others.
pub fn parse(text: &str) -> Vec<Document> {
    let has_content = |document: &Document| !document.root.as_ref().is_ok_and(Node::is_null);
    split(text).into_iter().map(|range| parse_document(text, range)).filter(has_content).collect()
}

/// The range of each document. A malformed separator starts the document that it spoils.
pub fn split(text: &str) -> Vec<Range> {
    let first = text.len() - text.trim_start_matches('\u{feff}').len();
    if let Some(objects) = split_json(text, first) {
        return objects;
    }
    let mut ranges = Vec::new();
    let mut start = first;
    let separators = memmem::find_iter(text.as_bytes(), "\n---").map(|at| at + 1);
    for at in text[first..].starts_with("---").then_some(first).into_iter().chain(separators) {
        let line = first_line(&text[at..]);
        ranges.push(Range::new(start, at));
        start = if is_blank_or_comment(&line[3..]) { at + line.len() } else { at };
    }
    ranges.push(Range::new(start, text.len()));
    ranges
}

/// JSON objects may follow one another with no separator.
fn split_json(text: &str, first: usize) -> Option<Vec<Range>> {
    if !text[first..].trim_start().starts_with('{') {
        return None;
    }
    let mut objects = serde_json::Deserializer::from_str(&text[first..]).into_iter::<IgnoredAny>();
    let mut ranges = Vec::new();
    let mut start = first;
    while let Some(object) = objects.next() {
        object.ok()?;
        let end = first + objects.byte_offset();
        ranges.push(Range::new(end - text[start..end].trim_start().len(), end));
        start = end;
    }
    Some(ranges)
}

/// Parses one of the ranges that [`split`] gave.
pub fn parse_document(text: &str, range: Range) -> Document {
    let source = range.slice(text);
    if source.starts_with("---") {
        let line = Range::new(range.start(), range.start() + first_line(source).trim_end().len());
        let message = "only a comment may follow `---` on its line".to_owned();
        return Document { range, root: Err(SyntaxError { range: line, message }), hazards: Vec::new() };
    }
    let end_marker = memmem::find_iter(source.as_bytes(), "\n...").map(|at| at + 1).find(|&at| {
        let rest = &first_line(&source[at..])[3..];
        rest.is_empty() || rest.starts_with(char::is_whitespace)
    });
    let (read, ignored) = source.split_at(end_marker.unwrap_or(source.len()));
    let (root, mut hazards) = build::tree(read, range.start());
    if !ignored.lines().skip(1).all(is_blank_or_comment) {
        let marker = range.start() + read.len();
        hazards.push(Hazard::AfterDocumentEnd { range: Range::new(marker, marker + 3) });
    }
    Document { range, root, hazards }
}

fn first_line(text: &str) -> &str {
    text.split_inclusive('\n').next().unwrap_or_default()
}

fn is_blank_or_comment(line: &str) -> bool {
    line.trim_start().chars().next().is_none_or(|first| first == '#')
}
