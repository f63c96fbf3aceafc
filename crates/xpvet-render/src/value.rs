//! JSON values that remember which text produced them.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::Value as Json;
use smol_str::SmolStr;
use xpvet_model::{FilePath, SourceFile, Span};
use xpvet_syntax::Range;
use xpvet_syntax::yaml::{self, Node};

pub type Fields = BTreeMap<SmolStr, Value>;

/// Cloning is cheap: children are shared until one copy changes.
#[derive(Clone, Debug, Default)]
pub struct Value {
    pub data: Data,
    /// `None` for what Crossplane or a function made up.
    pub origin: Option<Origin>,
}

#[derive(Clone, Debug, Default)]
pub enum Data {
    #[default]
    Null,
    Bool(bool),
    Int(i64),
    Float(f64),
    Str(SmolStr),
    List(Arc<Vec<Value>>),
    Map(Arc<Fields>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Origin {
    pub file: FilePath,
    /// What named the field: its key, or a patch's target.
    pub key: Range,
    /// What gave its value: a literal, a template's action, or a patch's target.
    pub value: Range,
}

impl Origin {
    pub(crate) fn of(file: &SourceFile, node: &Node) -> Self {
        Self { file: file.path.clone(), key: node.head, value: node.focus() }
    }

    pub fn span(&self, range: Range) -> Span {
        Span { file: self.file.clone(), range }
    }
}

impl Value {
    /// Placeholders such as `${name}` are taken literally.
    pub fn read(file: &SourceFile, node: &Node) -> Self {
        Self::read_with(node, &|node| Some(Origin::of(file, node)))
    }

    pub fn read_with(node: &Node, origin_of: &impl Fn(&Node) -> Option<Origin>) -> Self {
        let read = |node: &Node| Self::read_with(node, origin_of);
        let data = match &node.value {
            yaml::Value::Null | yaml::Value::Unknown(_) => Data::Null,
            yaml::Value::Bool(value) => Data::Bool(*value),
            yaml::Value::Int(value) => Data::Int(*value),
            yaml::Value::Float(value) => Data::Float(*value),
            yaml::Value::Str(text) | yaml::Value::Placeholder(text) => Data::Str(text.clone()),
            yaml::Value::Seq(items) => Data::List(Arc::new(items.iter().map(read).collect())),
            yaml::Value::Map(entries) => {
                Data::Map(Arc::new(entries.iter().map(|entry| (entry.key.clone(), read(&entry.node))).collect()))
            }
        };
        Self { data, origin: origin_of(node) }
    }

    pub(crate) fn empty() -> Self {
        Fields::new().into()
    }

    /// The fields that are not null.
    pub(crate) fn object<'a>(fields: impl IntoIterator<Item = (&'a str, Self)>) -> Self {
        let present = fields.into_iter().filter(|(_, value)| !value.is_null());
        present.map(|(key, value)| (key.into(), value)).collect::<Fields>().into()
    }

    /// Null for an empty string, as Go's `omitempty` has it.
    pub(crate) fn unless_empty(text: &str) -> Self {
        if text.is_empty() { Self::default() } else { text.into() }
    }

    pub fn is_null(&self) -> bool {
        matches!(self.data, Data::Null)
    }

    pub fn as_str(&self) -> Option<&str> {
        if let Data::Str(text) = &self.data { Some(text) } else { None }
    }

    pub(crate) fn as_f64(&self) -> Option<f64> {
        match self.data {
            Data::Int(value) => Some(value as f64),
            Data::Float(value) => Some(value),
            _ => None,
        }
    }

    pub(crate) fn as_map(&self) -> Option<&Fields> {
        if let Data::Map(fields) = &self.data { Some(fields) } else { None }
    }

    pub(crate) fn as_map_mut(&mut self) -> Option<&mut Fields> {
        if let Data::Map(fields) = &mut self.data { Some(Arc::make_mut(fields)) } else { None }
    }

    /// Empty unless this is a map.
    pub(crate) fn fields(&self) -> impl Iterator<Item = (&SmolStr, &Self)> {
        self.as_map().into_iter().flatten()
    }

    /// Empty unless this is a list.
    pub fn items(&self) -> &[Self] {
        if let Data::List(items) = &self.data { items } else { &[] }
    }

    /// The value under a chain of keys, even if it is null.
    pub fn at(&self, keys: &[&str]) -> Option<&Self> {
        keys.iter().try_fold(self, |value, key| value.as_map()?.get(*key))
    }

    /// Empty if there is no string there.
    pub fn text(&self, keys: &[&str]) -> &str {
        self.at(keys).and_then(Self::as_str).unwrap_or_default()
    }

    pub(crate) fn items_at(&self, keys: &[&str]) -> &[Self] {
        self.at(keys).map_or(&[], Self::items)
    }

    pub(crate) fn is_true(&self, keys: &[&str]) -> bool {
        self.at(keys).is_some_and(|value| matches!(value.data, Data::Bool(true)))
    }

    /// Makes the maps on the way. Like Kubernetes' setters, it does nothing if something else is in the way.
    pub(crate) fn put(&mut self, keys: &[&str], value: impl Into<Self>) {
        let Some((last, parents)) = keys.split_last() else { return };
        let parent = parents
            .iter()
            .try_fold(self, |value, key| Some(value.as_map_mut()?.entry((*key).into()).or_insert_with(Self::empty)));
        if let Some(fields) = parent.and_then(Self::as_map_mut) {
            fields.insert((*last).into(), value.into());
        }
    }

    pub(crate) fn remove(&mut self, keys: &[&str]) -> Option<Self> {
        let (last, parents) = keys.split_last()?;
        parents.iter().try_fold(self, |value, key| value.as_map_mut()?.get_mut(*key))?.as_map_mut()?.remove(*last)
    }

    pub(crate) fn span(&self) -> Option<Span> {
        self.origin.as_ref().map(|origin| origin.span(origin.value))
    }

    /// The place of the last value on the way that has one.
    pub(crate) fn span_at(&self, keys: &[&str]) -> Option<Span> {
        (0..=keys.len()).rev().find_map(|length| self.at(&keys[..length])?.span())
    }

    /// Changes this value and everything in it.
    pub(crate) fn visit(&mut self, change: &impl Fn(&mut Self)) {
        change(self);
        match &mut self.data {
            Data::List(items) => Arc::make_mut(items).iter_mut().for_each(|item| item.visit(change)),
            Data::Map(fields) => Arc::make_mut(fields).values_mut().for_each(|field| field.visit(change)),
            _ => {}
        }
    }

    /// As it is after a trip through protobuf, which has no integers.
    pub(crate) fn with_floats(mut self) -> Self {
        self.visit(&|value| {
            if let Data::Int(number) = value.data {
                value.data = Data::Float(number as f64);
            }
        });
        self
    }

    /// As it is after a trip through Kubernetes' JSON, in which every whole number is an integer.
    pub(crate) fn with_integers(mut self) -> Self {
        self.visit(&|value| match value.data {
            Data::Float(number) if number.fract() == 0.0 && number.abs() < i64::MAX as f64 => {
                // The shortest digits that identify the float, which are not always its exact value.
                value.data = number.to_string().parse().map_or(Data::Float(number), Data::Int);
            }
            _ => {}
        });
        self
    }

    /// How many values it holds, with long strings counting for more, and how deep they lie.
    pub(crate) fn measure(&self) -> (usize, usize) {
        let children = self.items().iter().chain(self.fields().map(|(_, value)| value)).map(Self::measure);
        let own = 1 + self.as_str().map_or(0, |text| text.len() / 64);
        children.fold((own, 0), |(size, depth), child| (size + child.0, depth.max(child.1 + 1)))
    }
}

/// Origins do not count, and neither does the difference between `1` and `1.0`.
impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        match (&self.data, &other.data) {
            (Data::Null, Data::Null) => true,
            (Data::Bool(left), Data::Bool(right)) => left == right,
            (Data::Str(left), Data::Str(right)) => left == right,
            (Data::List(left), Data::List(right)) => left == right,
            (Data::Map(left), Data::Map(right)) => left == right,
            _ => self.as_f64().is_some_and(|number| Some(number) == other.as_f64()),
        }
    }
}

impl From<Data> for Value {
    fn from(data: Data) -> Self {
        Self { data, origin: None }
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Data::Str(text.into()).into()
    }
}

impl From<String> for Value {
    fn from(text: String) -> Self {
        Data::Str(text.into()).into()
    }
}

impl From<bool> for Value {
    fn from(value: bool) -> Self {
        Data::Bool(value).into()
    }
}

impl From<Fields> for Value {
    fn from(fields: Fields) -> Self {
        Data::Map(fields.into()).into()
    }
}

impl FromIterator<Value> for Value {
    fn from_iter<I: IntoIterator<Item = Value>>(items: I) -> Self {
        Data::List(Arc::new(items.into_iter().collect())).into()
    }
}

impl From<&Json> for Value {
    fn from(json: &Json) -> Self {
        match json {
            Json::Null => Self::default(),
            Json::Bool(value) => (*value).into(),
            Json::Number(number) => {
                number.as_i64().map_or_else(|| Data::Float(number.as_f64().unwrap_or_default()), Data::Int).into()
            }
            Json::String(text) => text.as_str().into(),
            Json::Array(items) => items.iter().map(Self::from).collect(),
            Json::Object(fields) => {
                fields.iter().map(|(key, value)| (key.into(), value.into())).collect::<Fields>().into()
            }
        }
    }
}
