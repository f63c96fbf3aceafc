use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use smol_str::SmolStr;

use super::time::Time;
use crate::value::{Data, Fields, Value};

pub(crate) type Entries = BTreeMap<SmolStr, Any>;

/// A Go `any`, with as much of its type as a template can observe.
#[derive(Clone, Default)]
pub(crate) enum Any {
    #[default]
    Nil,
    Bool(bool),
    Int(i64, Integer),
    Float(f64),
    Str(SmolStr),
    /// A string of a type of its own, such as `v1.ConditionStatus`.
    Named(SmolStr, &'static str),
    /// `None` is a nil slice.
    List(Option<Rc<List>>, Element),
    /// `None` is a nil map. A change to a map shows wherever it is held.
    Map(Option<Rc<Map>>, Element),
    Time(Time),
    Record(Rc<Record>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Integer {
    Int,
    Int64,
    Uint8,
    Uint64,
}

/// The type of a slice's items or a map's values.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Element {
    Any,
    Str,
    Int,
    Byte,
    Bytes,
    List,
}

/// A struct, of which only fields and methods without arguments are modelled.
pub(crate) struct Record {
    pub(crate) type_name: &'static str,
    pub(crate) fields: Vec<(&'static str, Any)>,
    /// What its `String` method gives, if it has one.
    pub(crate) text: Option<String>,
    /// What it is written as in JSON.
    pub(crate) json: Any,
}

pub(crate) struct List(pub(crate) Vec<Any>);

pub(crate) struct Map(pub(crate) RefCell<Entries>);

impl Element {
    /// What a map gives for a key that it lacks.
    pub(crate) fn zero(self) -> Any {
        match self {
            Self::Str => "".into(),
            Self::Bytes => Any::List(None, Self::Byte),
            _ => Any::Nil,
        }
    }
}

impl Any {
    pub(crate) fn int(value: impl TryInto<i64>) -> Self {
        Self::Int(value.try_into().unwrap_or(i64::MAX), Integer::Int)
    }

    pub(crate) fn list(element: Element, items: impl IntoIterator<Item = impl Into<Self>>) -> Self {
        Self::List(Some(Rc::new(List(items.into_iter().map(Into::into).collect()))), element)
    }

    pub(crate) fn map(element: Element, entries: Entries) -> Self {
        Self::Map(Some(Rc::new(Map(entries.into()))), element)
    }

    /// Empty unless this is a slice.
    pub(crate) fn items(&self) -> &[Self] {
        if let Self::List(Some(list), _) = self { &list.0 } else { &[] }
    }

    /// A copy of a map's entries as they are now.
    pub(crate) fn entries(&self) -> Entries {
        if let Self::Map(Some(map), _) = self { map.0.borrow().clone() } else { Entries::new() }
    }

    pub(crate) fn get(&self, key: &str) -> Option<Self> {
        if let Self::Map(Some(map), _) = self { map.0.borrow().get(key).cloned() } else { None }
    }

    pub(crate) fn as_str(&self) -> Option<&str> {
        if let Self::Str(text) = self { Some(text) } else { None }
    }

    pub(crate) fn as_bytes(&self) -> Option<Vec<u8>> {
        let byte = |item: &Self| if let Self::Int(byte, _) = item { *byte as u8 } else { 0 };
        matches!(self, Self::List(_, Element::Byte)).then(|| self.items().iter().map(byte).collect())
    }

    /// What `%T` prints.
    pub(crate) fn type_name(&self) -> String {
        let element = |element: &Element| match element {
            Element::Any => "interface {}",
            Element::Str => "string",
            Element::Int => "int",
            Element::Byte => "uint8",
            Element::Bytes => "[]uint8",
            Element::List => "[]interface {}",
        };
        match self {
            Self::Nil => "<nil>".into(),
            Self::Named(_, name) => (*name).into(),
            Self::List(_, of) => format!("[]{}", element(of)),
            Self::Map(_, of) => format!("map[string]{}", element(of)),
            Self::Time(_) => "time.Time".into(),
            Self::Record(record) => record.type_name.into(),
            _ => self.kind().into(),
        }
    }

    /// Its `reflect.Kind`.
    pub(crate) fn kind(&self) -> &'static str {
        match self {
            Self::Nil => "invalid",
            Self::Bool(_) => "bool",
            Self::Int(_, Integer::Int) => "int",
            Self::Int(_, Integer::Int64) => "int64",
            Self::Int(_, Integer::Uint8) => "uint8",
            Self::Int(_, Integer::Uint64) => "uint64",
            Self::Float(_) => "float64",
            Self::Str(_) | Self::Named(..) => "string",
            Self::List(..) => "slice",
            Self::Map(..) => "map",
            Self::Record(record) if record.type_name.starts_with('*') => "ptr",
            Self::Time(_) | Self::Record(_) => "struct",
        }
    }

    /// Only for what came from JSON, or can be written as JSON.
    pub(crate) fn to_value(&self) -> Value {
        match self {
            Self::Nil | Self::List(None, _) | Self::Map(None, _) => Value::default(),
            Self::Bool(value) => (*value).into(),
            Self::Int(value, _) => Data::Int(*value).into(),
            Self::Float(value) => Data::Float(*value).into(),
            Self::Str(text) | Self::Named(text, _) => Data::Str(text.clone()).into(),
            Self::List(_, Element::Byte) => super::codec::base64(self.as_bytes().unwrap_or_default()).into(),
            Self::List(..) => self.items().iter().map(Self::to_value).collect(),
            Self::Map(..) => {
                self.entries().into_iter().map(|(key, value)| (key, value.to_value())).collect::<Fields>().into()
            }
            Self::Time(time) => time.format(super::time::RFC3339_NANO).into(),
            Self::Record(record) => record.json.to_value(),
        }
    }
}

impl From<&Value> for Any {
    fn from(value: &Value) -> Self {
        match &value.data {
            Data::Null => Self::Nil,
            Data::Bool(value) => Self::Bool(*value),
            Data::Int(value) => Self::Int(*value, Integer::Int64),
            Data::Float(value) => Self::Float(*value),
            Data::Str(text) => Self::Str(text.clone()),
            Data::List(items) => Self::list(Element::Any, items.iter()),
            Data::Map(fields) => {
                Self::map(Element::Any, fields.iter().map(|(key, value)| (key.clone(), value.into())).collect())
            }
        }
    }
}

impl From<&str> for Any {
    fn from(text: &str) -> Self {
        Self::Str(text.into())
    }
}

impl From<String> for Any {
    fn from(text: String) -> Self {
        Self::Str(text.into())
    }
}

impl From<bool> for Any {
    fn from(value: bool) -> Self {
        Self::Bool(value)
    }
}

impl From<i64> for Any {
    fn from(value: i64) -> Self {
        Self::Int(value, Integer::Int64)
    }
}

impl From<f64> for Any {
    fn from(value: f64) -> Self {
        Self::Float(value)
    }
}

impl Drop for List {
    fn drop(&mut self) {
        release(std::mem::take(&mut self.0));
    }
}

impl Drop for Map {
    fn drop(&mut self) {
        release(self.0.take().into_values().collect());
    }
}

/// A template can nest values deeper than the stack could follow.
fn release(mut pending: Vec<Any>) {
    while let Some(value) = pending.pop() {
        match value {
            Any::List(Some(list), _) => {
                pending.extend(Rc::into_inner(list).into_iter().flat_map(|mut list| std::mem::take(&mut list.0)));
            }
            Any::Map(Some(map), _) => {
                pending.extend(Rc::into_inner(map).into_iter().flat_map(|map| map.0.take().into_values()));
            }
            _ => {}
        }
    }
}
