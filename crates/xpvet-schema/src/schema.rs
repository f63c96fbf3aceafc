use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value as Json;
use smol_str::SmolStr;
use xpvet_syntax::Range;
use xpvet_syntax::yaml::Type;

use crate::cel::CelRule;
use crate::{Constraints, object_meta};

/// One node of a structural schema. Its serde form is the schema cache's.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Schema {
    pub ty: Option<Type>,
    pub description: Option<Box<str>>,
    pub properties: BTreeMap<SmolStr, Arc<Schema>>,
    pub required: Vec<SmolStr>,
    pub additional: Additional,
    pub items: Option<Arc<Schema>>,
    pub list_type: ListType,
    pub default: Option<Literal>,
    /// The `enum`; empty if there is none.
    pub allowed: Vec<Literal>,
    pub format: Option<SmolStr>,
    pub constraints: Option<Arc<Constraints>>,
    pub rules: Vec<CelRule>,
    pub nullable: bool,
    pub preserves_unknown: bool,
    pub int_or_string: bool,
    /// A whole object, which has `apiVersion`, `kind` and `metadata` whether it declares them or not.
    pub is_resource: bool,
    /// Its `type` or its `properties` cannot be read, so nothing more should be said against it or its uses.
    #[serde(skip)]
    pub is_malformed: bool,
    /// The key that declares this node, for a schema read from a project's file.
    #[serde(skip)]
    pub declared_at: Option<Range>,
}

/// `additionalProperties`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub enum Additional {
    #[default]
    None,
    Any,
    Each(Arc<Schema>),
}

/// `x-kubernetes-list-type`, with the keys of a `map`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum ListType {
    #[default]
    Atomic,
    Set,
    Map(Vec<SmolStr>),
}

/// A JSON value inside a schema. It is stored as text, because the cache's format cannot describe itself.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Literal(pub Json);

/// For messages: a string is shown without quotes.
impl fmt::Display for Literal {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Json::String(text) => out.write_str(text),
            other => write!(out, "{other}"),
        }
    }
}

impl Serialize for Literal {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.0.to_string())
    }
}

impl<'de> Deserialize<'de> for Literal {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        serde_json::from_str(&String::deserialize(deserializer)?).map(Self).map_err(serde::de::Error::custom)
    }
}

impl Schema {
    pub fn of(ty: Type) -> Self {
        Self { ty: Some(ty), ..Self::default() }
    }

    /// A schema that takes any value.
    pub fn any() -> Self {
        Self { preserves_unknown: true, ..Self::default() }
    }

    /// An object of optional fields, each given with its description.
    pub fn object<'a>(fields: impl IntoIterator<Item = (&'a str, Schema, &'a str)>) -> Self {
        let described = |schema: Schema, text: &str| Arc::new(Self { description: Some(text.into()), ..schema });
        let properties = fields.into_iter().map(|(name, schema, text)| (name.into(), described(schema, text)));
        Self { properties: properties.collect(), ..Self::of(Type::Object) }
    }

    pub fn map(value: Self) -> Self {
        Self { additional: Additional::Each(value.into()), ..Self::of(Type::Object) }
    }

    pub fn list(item: Self) -> Self {
        Self { items: Some(item.into()), ..Self::of(Type::Array) }
    }

    /// A field that has a name of its own, as opposed to a key of a map.
    pub fn property(&self, name: &str) -> Option<&Schema> {
        let standard = self.is_resource.then(|| object_meta::standard_fields().get(name)).flatten();
        standard.or_else(|| self.properties.get(name)).map(Arc::as_ref)
    }

    /// Every field that [`Self::property`] finds.
    pub fn fields(&self) -> impl Iterator<Item = (&str, &Schema)> {
        let standard = self.is_resource.then(object_meta::standard_fields);
        let is_own = move |name: &SmolStr| standard.is_none_or(|standard| !standard.contains_key(name));
        let own = self.properties.iter().filter(move |(name, _)| is_own(name));
        standard.into_iter().flatten().chain(own).map(|(name, schema)| (name.as_str(), schema.as_ref()))
    }

    pub fn field_names(&self) -> impl Iterator<Item = &str> {
        self.fields().map(|(name, _)| name)
    }

    /// Whether a user has to write this field: it is required, and no default supplies it.
    pub fn needs(&self, name: &str) -> bool {
        self.required.iter().any(|required| required == name)
            && self.property(name).is_none_or(|property| property.default.is_none())
    }

    /// The value of `maxLength`, `minItems` or the like.
    pub fn limit(&self, keyword: &str) -> Option<u64> {
        self.constraints.as_ref()?.keyword(keyword)?.as_u64()
    }

    pub fn accepts(&self, found: Type) -> bool {
        match self.ty {
            _ if self.int_or_string => matches!(found, Type::Integer | Type::String),
            Some(Type::Number) => found.is_numeric(),
            Some(expected) => found == expected,
            None => true,
        }
    }

    /// The accepted type with its article, for messages.
    pub fn expected(&self) -> String {
        match self.ty {
            _ if self.int_or_string => "an integer or a string".to_owned(),
            Some(ty) => ty.to_string(),
            None => "any value".to_owned(),
        }
    }

    /// The members of the `enum` that are strings.
    pub fn allowed_strings(&self) -> impl Iterator<Item = &str> {
        self.allowed.iter().filter_map(|literal| literal.0.as_str())
    }
}
