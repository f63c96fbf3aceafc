//! Builds the tree of one document from parser events. The only module that knows granit-parser.

use granit_parser::{ErrorKind, Event, Parser, ScalarStyle, ScanError, Span, StructureStyle, Tag};
use rustc_hash::FxHashMap;
use smol_str::{SmolStr, ToSmolStr};

use super::{Entry, Hazard, Node, Style, SyntaxError, Value, scalar};
use crate::Range;

const MAX_DEPTH: usize = 200;
/// How many values the aliases of one document may stand for.
const MAX_ALIASED_NODES: usize = 100_000;
/// A string counts as one more value for each so many bytes.
const BYTES_PER_NODE: usize = 64;
/// Up to this many entries, scanning a mapping for a key is quicker than hashing it.
const SMALL_MAPPING: usize = 24;

/// `source` is one document, which starts at `offset` in its file.
pub(super) fn tree(source: &str, offset: usize) -> (Result<Node, SyntaxError>, Vec<Hazard>) {
    let mut builder = Builder { source, offset, ..Builder::default() };
    let root = Parser::new_from_str(source).try_for_each(|event| {
        let (event, span) = event.map_err(|error| builder.scan_error(&error))?;
        builder.event(event, span)
    });
    match root {
        Ok(()) => (Ok(builder.root), builder.hazards),
        Err(error) => (Err(error), Vec::new()),
    }
}

/// A finished node, with what aliases to it would cost.
#[derive(Clone)]
struct Measured {
    node: Node,
    size: usize,
    depth: usize,
}

struct Key {
    text: SmolStr,
    range: Range,
    is_merge: bool,
}

/// A collection whose end has not come yet.
#[derive(Default)]
struct Open {
    is_mapping: bool,
    style: Style,
    anchor: usize,
    range: Range,
    size: usize,
    depth: usize,
    items: Vec<Node>,
    entries: Vec<Entry>,
    positions: FxHashMap<SmolStr, usize>,
    key: Option<Key>,
    first_key: Option<Range>,
}

#[derive(Default)]
struct Builder<'a> {
    source: &'a str,
    offset: usize,
    open: Vec<Open>,
    anchors: FxHashMap<usize, Measured>,
    aliased: usize,
    hazards: Vec<Hazard>,
    root: Node,
}

fn error(range: Range, message: impl Into<String>) -> SyntaxError {
    SyntaxError { range, message: message.into() }
}

fn too_deep(range: Range) -> SyntaxError {
    error(range, format!("this is nested more than {MAX_DEPTH} levels deep, which is past xpvet's limit"))
}

impl<'a> Builder<'a> {
    fn event(&mut self, event: Event<'_>, span: Span) -> Result<(), SyntaxError> {
        let bytes = span.byte_range().unwrap_or_default();
        let range = Range::new(self.offset + bytes.start, self.offset + bytes.end);
        match event {
            Event::Scalar { value, style, anchor_id, tag, .. } => {
                let node = self.scalar(&value, style, tag.as_deref(), range)?;
                let written = node.range;
                self.finish(Measured { node, size: 1 + value.len() / BYTES_PER_NODE, depth: 1 }, anchor_id, written)
            }
            Event::Alias { anchor_id, .. } => {
                let target = self.anchors.get(&anchor_id);
                let mut alias = target.ok_or_else(|| error(range, "an alias cannot be inside its own anchor"))?.clone();
                self.aliased += alias.size;
                if self.aliased > MAX_ALIASED_NODES {
                    let message =
                        format!("aliases expand to over {MAX_ALIASED_NODES} values, which is past xpvet's limit");
                    return Err(error(range, message));
                }
                (alias.node.is_alias, alias.node.head) = (true, range);
                self.finish(alias, 0, range)
            }
            Event::SequenceStart { style, anchor_id, .. } => self.start(false, style, anchor_id, range),
            Event::MappingStart { style, anchor_id, .. } => self.start(true, style, anchor_id, range),
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => self.end(range),
            _ => Ok(()),
        }
    }

    fn scalar(&self, text: &str, style: ScalarStyle, tag: Option<&Tag>, range: Range) -> Result<Node, SyntaxError> {
        let style = match style {
            ScalarStyle::Plain { .. } => Style::Plain,
            ScalarStyle::SingleQuoted { .. } => Style::SingleQuoted,
            ScalarStyle::DoubleQuoted { .. } => Style::DoubleQuoted,
            _ => Style::Block,
        };
        let value = match tag.map(Tag::core_suffix) {
            Some(Some("int" | "float" | "bool" | "null")) => scalar::resolve_plain(text),
            Some(_) => scalar::string(if range.is_empty() { "" } else { text }),
            None if style == Style::Plain => scalar::resolve_plain(text),
            None => scalar::string(text),
        };
        if matches!(value, Value::Float(float) if !float.is_finite()) {
            return Err(error(range, format!("`{text}` has no JSON form; quote it to get a string")));
        }
        // A block scalar's span includes the blank lines after it.
        let length = if style == Style::Block { self.text(range).trim_end().len() } else { range.len() };
        Ok(Node { style, ..Node::new(value, Range::new(range.start(), range.start() + length)) })
    }

    fn start(&mut self, is_mapping: bool, style: StructureStyle, anchor: usize, at: Range) -> Result<(), SyntaxError> {
        if self.open.len() >= MAX_DEPTH {
            return Err(too_deep(at));
        }
        let style = if style == StructureStyle::Flow { Style::Flow } else { Style::Block };
        // The parser starts a sequence that is not indented under its key after the first dash.
        let is_value = !is_mapping && style == Style::Block && self.open.last().is_some_and(|parent| parent.is_mapping);
        let before = self.text(Range::new(self.offset, at.start())).trim_end_matches([' ', '\t']);
        let start =
            before.strip_suffix('-').filter(|_| is_value).map_or(at.start(), |before| self.offset + before.len());
        self.open.push(Open { is_mapping, style, anchor, range: Range::new(start, at.start()), ..Open::default() });
        Ok(())
    }

    fn end(&mut self, at: Range) -> Result<(), SyntaxError> {
        let Some(open) = self.open.pop() else { return Ok(()) };
        let closer = if open.is_mapping { "}" } else { "]" };
        let has_closer = open.style == Style::Flow && self.text(at).starts_with(closer);
        let range = if has_closer { Range::new(open.range.start(), at.start() + 1) } else { open.range };
        let head = open.first_key.or_else(|| open.items.first().map(|item| item.head)).unwrap_or(range);
        let value = if open.is_mapping { Value::Map(open.entries.into()) } else { Value::Seq(open.items.into()) };
        let node = Node { head, style: open.style, ..Node::new(value, range) };
        self.finish(Measured { node, size: open.size + 1, depth: open.depth + 1 }, open.anchor, range)
    }

    /// Hands a node to its parent. `written` is the text that stands for it there.
    fn finish(&mut self, child: Measured, anchor: usize, written: Range) -> Result<(), SyntaxError> {
        if self.open.len() + child.depth > MAX_DEPTH + 1 {
            return Err(too_deep(written));
        }
        if anchor != 0 {
            self.anchors.insert(anchor, child.clone());
        }
        let source = self.text(written);
        let Some(parent) = self.open.last_mut() else {
            self.root = child.node;
            return Ok(());
        };
        parent.size += child.size;
        parent.depth = parent.depth.max(child.depth);
        let mut node = child.node;
        if !written.is_empty() {
            parent.range = parent.range.cover(written);
        }
        if !parent.is_mapping {
            parent.items.push(node);
        } else if let Some(key) = parent.key.take() {
            if written.is_empty() {
                node.range = Range::empty(key.range.end());
            }
            node.head = key.range;
            if key.is_merge {
                return parent.merge(&node, &mut self.hazards);
            }
            if let Some(lost) = parent.insert(key.text.clone(), node).filter(|lost| !lost.is_alias) {
                self.hazards.push(Hazard::DuplicateKey { key: key.text, lost: lost.head, kept: key.range });
            }
        } else {
            let text = key_text(&node).ok_or_else(|| error(written, "a key must be a string, number or boolean"))?;
            let is_plain = node.style == Style::Plain && !node.is_alias;
            if is_plain && node.as_text().is_none() && !text.eq_ignore_ascii_case(source) {
                self.hazards.push(Hazard::RetypedKey { key: text.clone(), range: written });
            }
            parent.first_key.get_or_insert(written);
            parent.key = Some(Key { is_merge: is_plain && text == "<<", text, range: written });
        }
        Ok(())
    }

    fn scan_error(&self, cause: &ScanError) -> SyntaxError {
        // An error at the very end is shown on the last thing written.
        let content = self.source.trim_end();
        let last = content.char_indices().next_back().map_or(0, |(at, _)| at);
        let start = content.floor_char_boundary(cause.marker().byte_offset().unwrap_or(0).min(last));
        let length = content[start..].lines().next().unwrap_or_default().trim_end().len();
        let range = Range::new(self.offset + start, self.offset + start + length);
        match cause.kind() {
            ErrorKind::RecursionLimitExceeded => too_deep(range),
            ErrorKind::SimpleKeyExpected => error(range, "expected `:` after this key"),
            _ => error(range, cause.info()),
        }
    }

    fn text(&self, range: Range) -> &'a str {
        self.source.get(range.start() - self.offset..range.end() - self.offset).unwrap_or_default()
    }
}

fn key_text(node: &Node) -> Option<SmolStr> {
    match &node.value {
        Value::Str(text) | Value::Placeholder(text) => Some(text.clone()),
        Value::Bool(value) => Some(value.to_smolstr()),
        Value::Int(value) => Some(value.to_smolstr()),
        Value::Float(value) => Some(value.to_smolstr()),
        _ => None,
    }
}

impl Open {
    /// Sets a key, and gives back the value that it had.
    fn insert(&mut self, key: SmolStr, node: Node) -> Option<Node> {
        let position = if self.entries.len() < SMALL_MAPPING {
            self.entries.iter().position(|entry| entry.key == key)
        } else {
            let unindexed = self.entries.iter().enumerate().skip(self.positions.len());
            self.positions.extend(unindexed.map(|(position, entry)| (entry.key.clone(), position)));
            self.positions.get(&key).copied()
        };
        match position {
            Some(position) => Some(std::mem::replace(&mut self.entries[position].node, node)),
            None => {
                self.entries.push(Entry { key, node });
                None
            }
        }
    }

    /// Applies `<<` in text order. Among several sources, the first wins.
    fn merge(&mut self, sources: &Node, hazards: &mut Vec<Hazard>) -> Result<(), SyntaxError> {
        let list = if sources.is_seq() { sources.items() } else { std::slice::from_ref(sources) };
        for source in list.iter().rev() {
            if !source.is_map() {
                return Err(error(sources.head, "`<<` takes a mapping or a list of mappings"));
            }
            for Entry { key, node } in source.entries() {
                let lost = self.insert(key.clone(), Node { is_alias: true, ..node.clone() });
                if let Some(lost) = lost.filter(|lost| !lost.is_alias) {
                    hazards.push(Hazard::MergeOverrides { key: key.clone(), lost: lost.head, merge: sources.head });
                }
            }
        }
        Ok(())
    }
}
