//! Changes to YAML text that keep its comments, layout and line ends.
//!
//! New content is given as block YAML that starts in column 0 and uses `\n`. An operation gives `None` where it
//! could not be done without risk to the text around it, as on an alias.

use crate::Range;
use crate::yaml::{self, Node, ScalarMap, Style, Value};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Edit {
    pub range: Range,
    pub text: String,
}

impl Edit {
    pub fn replace(range: Range, text: impl Into<String>) -> Self {
        Self { range, text: text.into() }
    }

    pub fn insert(offset: usize, text: impl Into<String>) -> Self {
        Self::replace(Range::empty(offset), text)
    }
}

/// Applies edits that do not overlap. Insertions at one offset keep their order.
pub fn apply<'a>(text: &str, edits: impl IntoIterator<Item = &'a Edit>) -> String {
    let mut edits: Vec<&Edit> = edits.into_iter().collect();
    edits.sort_by_key(|edit| edit.range);
    let (mut result, mut copied) = (String::with_capacity(text.len()), 0);
    for edit in edits {
        result += Range::new(copied, edit.range.start()).slice(text);
        result += &edit.text;
        copied = copied.max(edit.range.end());
    }
    result + Range::new(copied, text.len()).slice(text)
}

/// A string as a one-line scalar that is safe in any position, quoted only if it has to be.
pub fn scalar(value: &str) -> String {
    let is_tame = |character: char| character.is_alphanumeric() || "_-./:@=+".contains(character);
    let is_plain = value.starts_with(char::is_alphanumeric)
        && value.chars().all(is_tame)
        && !value.ends_with(':')
        && matches!(yaml::resolve_plain(value), Value::Str(_));
    if is_plain { value.to_owned() } else { double_quoted(value) }
}

pub fn double_quoted(value: &str) -> String {
    serde_json::Value::from(value).to_string()
}

/// Makes edits for one file's text.
#[derive(Clone, Copy)]
pub struct Editor<'a> {
    text: &'a str,
}

impl<'a> Editor<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text }
    }

    /// Gives a scalar another string value, in the quotes that it has.
    pub fn set_string(self, node: &Node, value: &str) -> Option<Edit> {
        let is_scalar = !node.is_map() && !node.is_seq() && node.style != Style::Block && !node.range.is_empty();
        is_scalar.then(|| self.requote(node.range, value))
    }

    pub fn rename_key(self, node: &Node, key: &str) -> Edit {
        self.requote(node.head, key)
    }

    /// Replaces a part of a string, given as a range of its decoded text.
    pub fn replace_within(self, node: &Node, part: Range, replacement: &str) -> Option<Edit> {
        if replacement.chars().all(|character| character.is_alphanumeric() || "_-./".contains(character)) {
            return Some(Edit::replace(ScalarMap::new(node, self.text).to_file(part), replacement));
        }
        self.set_string(node, &apply(node.as_text()?, [&Edit::replace(part, replacement)]))
    }

    /// Adds entries after the last one of a mapping, or as the value of a key that has none.
    pub fn append_entries(self, mapping: &Node, entries: &str) -> Option<Edit> {
        self.append(mapping, entries, "{", "}")
    }

    /// Adds an item, given without its dash, to a sequence, or as the value of a key that has none.
    pub fn append_item(self, sequence: &Node, item: &str) -> Option<Edit> {
        self.append(sequence, &format!("- {}", item.trim_end().replace('\n', "\n  ")), "[", "]")
    }

    /// Adds entries in front of the first one of a mapping.
    pub fn prepend_entries(self, mapping: &Node, entries: &str) -> Option<Edit> {
        if mapping.style != Style::Block || mapping.is_alias || !mapping.is_map() {
            return self.append_entries(mapping, entries);
        }
        let line_break = self.line_break(self.column(mapping.range.start()));
        Some(Edit::insert(mapping.range.start(), entries.trim_end().replace('\n', &line_break) + &line_break))
    }

    /// Adds a document at the end of the file. JSON files have no room for one.
    pub fn append_document(self, document: &str) -> Option<Edit> {
        let is_json = self.text.trim_start_matches('\u{feff}').trim_start().starts_with('{');
        let gap = if self.text.ends_with('\n') { "" } else { "\n" };
        let addition = format!("{gap}---\n{}\n", document.trim_end());
        (!is_json).then(|| Edit::insert(self.text.len(), addition.replace('\n', &self.line_break(0))))
    }

    /// Replaces an entry of a block mapping, key and value, with other entries.
    pub fn replace_entry(self, mapping: &Node, node: &Node, entries: &str) -> Option<Edit> {
        // A key with no value ends before its colon.
        let colon =
            self.text[node.head.end()..].find(':').map_or(node.head, |at| Range::empty(node.head.end() + at + 1));
        let extent = node.head.cover(colon).cover(node.range);
        let keeps_comments = !extent.slice(self.text).contains('#');
        let text = entries.trim_end().replace('\n', &self.line_break(self.column(extent.start())));
        (self.is_movable(mapping, node) && keeps_comments).then(|| Edit::replace(extent, text))
    }

    /// Removes an entry that has its lines to itself from a block mapping that has others.
    pub fn remove_entry(self, mapping: &Node, node: &Node) -> Option<Edit> {
        let start = self.line_start(node.head.start());
        let is_alone = self.text[start..node.head.start()].trim().is_empty();
        let end = self.line_end(node.range.end());
        let next_line = self.text[end..].find('\n').map_or(self.text.len(), |at| end + at + 1);
        (self.is_movable(mapping, node) && is_alone && mapping.entries().len() > 1)
            .then(|| Edit::replace(Range::new(start, next_line), ""))
    }

    /// Moves an entry of a block mapping one level down, under a new key.
    pub fn nest_entry(self, mapping: &Node, node: &Node, key: &str) -> Option<Edit> {
        let extent = node.head.cover(node.range);
        let line_break = self.line_break(self.column(extent.start()) + 2);
        let moved = format!("{}:{line_break}{}", scalar(key), extent.slice(self.text).replace('\n', "\n  "));
        self.is_movable(mapping, node).then(|| Edit::replace(extent, moved))
    }

    fn is_movable(self, mapping: &Node, node: &Node) -> bool {
        let may_hold_anchor = node.head.cover(node.range).slice(self.text).contains(" &");
        mapping.style == Style::Block && !node.is_alias && !may_hold_anchor
    }

    fn append(self, collection: &Node, members: &str, opener: &str, closer: &str) -> Option<Edit> {
        let written = collection.range.slice(self.text);
        let is_right_kind = if opener == "{" { collection.is_map() } else { collection.is_seq() };
        let column = match collection.style {
            _ if collection.is_alias => return None,
            Style::Flow if written.starts_with(opener) && written.ends_with(closer) => {
                let json = yaml::parse(members).pop()?.root.ok()?.to_json().to_string();
                let inner = &json[1..json.len() - 1];
                let comma = if collection.children().next().is_some() { ", " } else { "" };
                return Some(Edit::insert(collection.range.start() + 1, format!("{inner}{comma}")));
            }
            Style::Block if is_right_kind => self.column(collection.range.start()),
            _ if collection.is_null() && written.is_empty() && self.ends_its_line(collection.head) => {
                self.column(collection.head.start()) + 2
            }
            _ => return None,
        };
        let line_break = self.line_break(column);
        let addition = format!("\n{}", members.trim_end()).replace('\n', &line_break);
        Some(Edit::insert(self.line_end(collection.range.end()), addition))
    }

    fn ends_its_line(self, key: Range) -> bool {
        let rest = self.text[key.end()..self.line_end(key.end())].trim_start().strip_prefix(':');
        rest.is_some_and(|rest| rest.trim_start().chars().next().is_none_or(|first| first == '#'))
    }

    fn requote(self, range: Range, value: &str) -> Edit {
        let text = match range.slice(self.text).chars().next() {
            Some('\'') if !value.contains(char::is_control) => format!("'{}'", value.replace('\'', "''")),
            Some('"') => double_quoted(value),
            _ => scalar(value),
        };
        Edit::replace(range, text)
    }

    fn line_start(self, offset: usize) -> usize {
        self.text[..offset].rfind('\n').map_or(0, |at| at + 1)
    }

    fn line_end(self, offset: usize) -> usize {
        self.text[offset..].find(['\r', '\n']).map_or(self.text.len(), |at| offset + at)
    }

    fn column(self, offset: usize) -> usize {
        self.text[self.line_start(offset)..offset].trim_start_matches('\u{feff}').chars().count()
    }

    /// The file's own line end, then indentation.
    fn line_break(self, column: usize) -> String {
        let is_crlf = self.text.split_inclusive('\n').next().is_some_and(|line| line.ends_with("\r\n"));
        // A width in a format string may not pass 65535, and a column of minified JSON may.
        format!("{}{}", if is_crlf { "\r\n" } else { "\n" }, " ".repeat(column))
    }
}
