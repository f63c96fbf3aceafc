//! Types as the API server gives them to a schema's nodes.

use std::fmt;
use std::rc::Rc;

use xpvet_syntax::yaml::Type;

use crate::{Additional, Schema};

/// The types that an expression can name, as in `type(self) == string`.
pub(super) const NAMES: [&str; 11] =
    ["bool", "bytes", "double", "int", "list", "map", "null_type", "optional_type", "string", "type", "uint"];

#[derive(Clone, Debug)]
pub(super) enum Ty<'s> {
    /// Suits anything.
    Dyn,
    /// A type that has no parts, such as `int` or `quantity`.
    Plain(&'static str),
    List(Rc<Ty<'s>>),
    Map(Rc<[Ty<'s>; 2]>),
    Optional(Rc<Ty<'s>>),
    /// Two are the same type only if they are the same node.
    Object(&'s Schema),
}

pub(super) const BOOL: Ty<'_> = Ty::Plain("bool");
pub(super) const INT: Ty<'_> = Ty::Plain("int");
pub(super) const STRING: Ty<'_> = Ty::Plain("string");

impl<'s> Ty<'s> {
    /// `None` for a node that rules cannot see, because it has no type.
    pub(super) fn of(schema: &'s Schema) -> Option<Self> {
        if schema.int_or_string || schema.is_malformed {
            return Some(Self::Dyn);
        }
        Some(match (schema.ty?, schema.format.as_deref(), &schema.additional) {
            (Type::Boolean, ..) => BOOL,
            (Type::Integer, ..) => INT,
            (Type::Number, ..) => Self::Plain("double"),
            (Type::String, Some("byte"), _) => Self::Plain("bytes"),
            (Type::String, Some("duration"), _) => Self::Plain("duration"),
            (Type::String, Some("date" | "date-time"), _) => Self::Plain("timestamp"),
            (Type::String, ..) => STRING,
            (Type::Array, ..) => Self::List(schema.items.as_deref().map_or(Some(Self::Dyn), Self::of)?.into()),
            (Type::Object, _, Additional::Each(value)) => Self::Map([STRING, Self::of(value)?].into()),
            (Type::Object, ..) => Self::Object(schema),
        })
    }

    pub(super) fn is(&self, name: &str) -> bool {
        matches!(self, Self::Plain(own) if *own == name)
    }

    /// The type that covers both, if one may stand for the other.
    pub(super) fn join(&self, other: &Self) -> Option<Self> {
        Some(match (self, other) {
            (Self::Dyn, _) | (_, Self::Dyn) => Self::Dyn,
            (Self::Plain(left), Self::Plain(right)) if left == right => self.clone(),
            (Self::Plain("null"), ty) | (ty, Self::Plain("null")) if ty.takes_null() => ty.clone(),
            (Self::List(left), Self::List(right)) => Self::List(left.join(right)?.into()),
            (Self::Optional(left), Self::Optional(right)) => Self::Optional(left.join(right)?.into()),
            (Self::Map(left), Self::Map(right)) => {
                Self::Map([left[0].join(&right[0])?, left[1].join(&right[1])?].into())
            }
            (Self::Object(left), Self::Object(right)) if std::ptr::eq(*left, *right) => self.clone(),
            _ => return None,
        })
    }

    fn takes_null(&self) -> bool {
        !matches!(
            self,
            Self::List(_) | Self::Map(_) | Self::Plain("bool" | "bytes" | "double" | "int" | "string" | "uint")
        )
    }
}

impl fmt::Display for Ty<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Dyn => out.write_str("dyn"),
            Self::Plain(name) => out.write_str(name),
            Self::List(item) => write!(out, "list({item})"),
            Self::Map(parts) => write!(out, "map({}, {})", parts[0], parts[1]),
            Self::Optional(value) => write!(out, "optional({value})"),
            Self::Object(_) => out.write_str("object"),
        }
    }
}
