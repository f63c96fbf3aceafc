use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use smol_str::SmolStr;

use crate::{Range, Step};

/// The type of a JSON value other than null.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Type {
    Boolean,
    Integer,
    Number,
    String,
    Array,
    Object,
}

impl Type {
    pub const ALL: [Self; 6] = [Self::Boolean, Self::Integer, Self::Number, Self::String, Self::Array, Self::Object];

    /// The name that a schema's `type` uses.
    pub fn name(self) -> &'static str {
        match self {
            Self::Boolean => "boolean",
            Self::Integer => "integer",
            Self::Number => "number",
            Self::String => "string",
            Self::Array => "array",
            Self::Object => "object",
        }
    }

    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|ty| ty.name() == name)
    }

    pub fn is_scalar(self) -> bool {
        !matches!(self, Self::Array | Self::Object)
    }

    pub fn is_numeric(self) -> bool {
        matches!(self, Self::Integer | Self::Number)
    }
}

/// With its article, for messages: "an integer".
impl fmt::Display for Type {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let article = if matches!(self, Self::Integer | Self::Array | Self::Object) { "an" } else { "a" };
        write!(out, "{article} {}", self.name())
    }
}

#[derive(Clone, Debug, Default)]
pub enum Value {
    #[default]
    Null,
    Bool(bool),
    Int(i64),
    Float(f64),
    Str(SmolStr),
    Seq(Arc<[Node]>),
    Map(Arc<[Entry]>),
    /// Text that another tool replaces before Kubernetes sees it: it holds `${`, or an unquoted `{{`.
    Placeholder(SmolStr),
    /// A value that exists only at run time, with its type if that is known.
    Unknown(Option<Type>),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Style {
    #[default]
    Plain,
    SingleQuoted,
    DoubleQuoted,
    /// An indented collection, or a `|` or `>` scalar.
    Block,
    /// A collection in brackets or braces.
    Flow,
}

/// A value and where it is written. Cloning is cheap: children are shared.
#[derive(Clone, Debug, Default)]
pub struct Node {
    pub value: Value,
    /// The value's text, quotes included. For an alias, the text at its anchor.
    pub range: Range,
    /// Where to point at the node as a whole: its key, else its own first key, else the value.
    pub head: Range,
    pub style: Style,
    /// Reached through an alias or a merge key, so `range` is not inside the parent's.
    pub is_alias: bool,
    /// A collection that may have more members at run time.
    pub is_open: bool,
    /// Not written here but put in at run time, as by a patch.
    pub is_supplied: bool,
    /// Written in a branch of a template, so it may be absent at run time.
    pub is_conditional: bool,
}

#[derive(Clone, Debug)]
pub struct Entry {
    /// As Kubernetes sees it: `on:` is `"true"`. Its place is `node.head`.
    pub key: SmolStr,
    pub node: Node,
}

impl Node {
    pub fn new(value: Value, range: Range) -> Self {
        Self { value, range, head: range, ..Self::default() }
    }

    /// The entry with this key, even if its value is null.
    pub fn entry(&self, key: &str) -> Option<&Node> {
        self.entries().iter().find(|entry| entry.key == key).map(|entry| &entry.node)
    }

    /// The value of `key`. Like the API server, it takes a null for an absent field.
    pub fn get(&self, key: &str) -> Option<&Node> {
        self.entry(key).filter(|node| !node.is_null())
    }

    /// The value under a chain of keys.
    pub fn at(&self, keys: &[&str]) -> Option<&Node> {
        keys.iter().try_fold(self, |node, key| node.get(key))
    }

    pub fn str_at(&self, keys: &[&str]) -> Option<&str> {
        self.at(keys)?.as_str()
    }

    pub fn items_at(&self, keys: &[&str]) -> &[Node] {
        self.at(keys).map_or(&[], Node::items)
    }

    pub fn entries_at(&self, keys: &[&str]) -> &[Entry] {
        self.at(keys).map_or(&[], Node::entries)
    }

    pub fn is_true(&self, key: &str) -> bool {
        self.get(key).and_then(Node::as_bool) == Some(true)
    }

    pub fn child(&self, step: &Step) -> Option<&Node> {
        match step {
            Step::Field(name) => self.entry(name),
            Step::Index(index) => self.items().get(*index as usize),
        }
    }

    /// Empty unless this is a mapping.
    pub fn entries(&self) -> &[Entry] {
        if let Value::Map(entries) = &self.value { entries } else { &[] }
    }

    /// Empty unless this is a sequence.
    pub fn items(&self) -> &[Node] {
        if let Value::Seq(items) = &self.value { items } else { &[] }
    }

    /// The values of a mapping, or the items of a sequence.
    pub fn children(&self) -> impl DoubleEndedIterator<Item = &Node> {
        self.entries().iter().map(|entry| &entry.node).chain(self.items())
    }

    /// A string whose value is known. A placeholder is not, which keeps rules silent about it.
    pub fn as_str(&self) -> Option<&str> {
        if let Value::Str(text) = &self.value { Some(text) } else { None }
    }

    /// A string as it is written, placeholders included.
    pub fn as_text(&self) -> Option<&str> {
        if let Value::Str(text) | Value::Placeholder(text) = &self.value { Some(text) } else { None }
    }

    pub fn as_bool(&self) -> Option<bool> {
        if let Value::Bool(value) = self.value { Some(value) } else { None }
    }

    pub fn as_i64(&self) -> Option<i64> {
        if let Value::Int(value) = self.value { Some(value) } else { None }
    }

    pub fn as_f64(&self) -> Option<f64> {
        if let Value::Float(value) = self.value { Some(value) } else { self.as_i64().map(|value| value as f64) }
    }

    pub fn is_null(&self) -> bool {
        matches!(self.value, Value::Null)
    }

    pub fn is_map(&self) -> bool {
        matches!(self.value, Value::Map(_))
    }

    pub fn is_seq(&self) -> bool {
        matches!(self.value, Value::Seq(_))
    }

    pub fn is_unknown(&self) -> bool {
        matches!(self.value, Value::Placeholder(_) | Value::Unknown(_))
    }

    /// `None` for null, and where the type is unknown.
    pub fn ty(&self) -> Option<Type> {
        match self.value {
            Value::Null | Value::Placeholder(_) => None,
            Value::Bool(_) => Some(Type::Boolean),
            Value::Int(_) => Some(Type::Integer),
            Value::Float(_) => Some(Type::Number),
            Value::Str(_) => Some(Type::String),
            Value::Seq(_) => Some(Type::Array),
            Value::Map(_) => Some(Type::Object),
            Value::Unknown(ty) => ty,
        }
    }

    /// The narrowest place that stands for this value: a one-line scalar itself, else its `head`.
    pub fn focus(&self) -> Range {
        let is_bulky = self.is_map() || self.is_seq() || self.style == Style::Block;
        if is_bulky || self.range.is_empty() { self.head } else { self.range }
    }

    /// Whether this node and everything in it is known.
    pub fn is_fully_known(&self) -> bool {
        !self.is_unknown() && !self.is_open && self.children().all(|it| !it.is_conditional && it.is_fully_known())
    }

    /// The value as JSON, with placeholders taken literally and unknown values as null.
    pub fn to_json(&self) -> Json {
        match &self.value {
            Value::Null | Value::Unknown(_) => Json::Null,
            Value::Bool(value) => (*value).into(),
            Value::Int(value) => (*value).into(),
            Value::Float(value) => (*value).into(),
            Value::Str(text) | Value::Placeholder(text) => text.as_str().into(),
            Value::Seq(items) => items.iter().map(Node::to_json).collect(),
            Value::Map(entries) => entries.iter().map(|entry| (entry.key.as_str(), entry.node.to_json())).collect(),
        }
    }
}
