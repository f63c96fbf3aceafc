//! Values at run time, and how they compare.

use std::cmp::Ordering;
use std::net::IpAddr;
use std::rc::Rc;

use smol_str::SmolStr;
use xpvet_syntax::yaml::Node;

use super::expr::Constant;
use super::library::{Quantity, Version};
use crate::Schema;

#[derive(Clone, Debug)]
pub(super) enum Value<'s> {
    Null,
    Bool(bool),
    Int(i64),
    Uint(u64),
    Double(f64),
    String(SmolStr),
    Bytes(Rc<[u8]>),
    /// In nanoseconds.
    Duration(i64),
    /// In nanoseconds since 1970.
    Timestamp(i128),
    List(Rc<[Value<'s>]>, Order),
    Map(Rc<[[Value<'s>; 2]]>),
    /// A mapping with named fields, which are read when they are asked for.
    Object(Node, &'s Schema),
    Optional(Option<Rc<Value<'s>>>),
    Type(&'static str),
    Ip(IpAddr),
    Cidr(IpAddr, u32),
    Url(SmolStr),
    Quantity(Quantity),
    Semver(Rc<Version>),
    Format(SmolStr),
    /// A member of a list or a map that is there, but is not known.
    Unknown,
}

/// The order of a `set` or `map` list does not count when it is compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Order {
    Counts,
    Ignored,
}

/// Why an expression has no value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Stop {
    /// It reads a field or a key that is surely absent.
    NoSuchKey(SmolStr),
    /// It depends on what is not known, or fails in another way. The two are not told apart.
    Undecided,
}

pub(super) type Outcome<T> = Result<T, Stop>;

pub(super) fn decided<T>(value: Option<T>) -> Outcome<T> {
    value.ok_or(Stop::Undecided)
}

/// `||` if `decisive` is true, else `&&`. A decisive operand wins even over one that failed before it.
pub(super) fn junction(decisive: bool, operands: impl IntoIterator<Item = Outcome<bool>>) -> Outcome<bool> {
    let mut outcome = Ok(!decisive);
    for operand in operands {
        match operand {
            Ok(value) if value == decisive => return operand,
            Err(_) if outcome.is_ok() || operand == Err(Stop::Undecided) => outcome = operand,
            _ => {}
        }
    }
    outcome
}

impl<'s> Value<'s> {
    pub(super) fn of(constant: &Constant) -> Self {
        match constant {
            Constant::Null => Self::Null,
            Constant::Bool(value) => Self::Bool(*value),
            Constant::Int(value) => Self::Int(*value),
            Constant::Uint(value) => Self::Uint(*value),
            Constant::Double(value) => Self::Double(*value),
            Constant::String(text) => Self::String(text.clone()),
            Constant::Bytes(bytes) => Self::Bytes(bytes.as_slice().into()),
        }
    }

    pub(super) fn text(text: impl AsRef<str>) -> Self {
        Self::String(SmolStr::new(text))
    }

    pub(super) fn list(items: impl IntoIterator<Item = Self>) -> Self {
        Self::List(items.into_iter().collect(), Order::Counts)
    }

    pub(super) fn optional(value: Option<Self>) -> Self {
        Self::Optional(value.map(Rc::new))
    }

    pub(super) fn count(count: usize) -> Self {
        Self::Int(count as i64)
    }

    pub(super) fn known(&self) -> Outcome<Self> {
        if matches!(self, Self::Unknown) { Err(Stop::Undecided) } else { Ok(self.clone()) }
    }

    pub(super) fn truth(self) -> Outcome<bool> {
        if let Self::Bool(value) = self { Ok(value) } else { Err(Stop::Undecided) }
    }

    /// Roughly the work that it takes to go through it.
    pub(super) fn weight(&self) -> usize {
        1 + match self {
            Self::String(text) => text.len() / 8,
            Self::Bytes(bytes) => bytes.len() / 8,
            Self::List(items, _) => items.iter().map(Self::weight).sum(),
            Self::Map(entries) => entries.iter().flatten().map(Self::weight).sum(),
            Self::Object(node, _) => node.range.len() / 8,
            Self::Optional(Some(value)) => value.weight(),
            _ => 0,
        }
    }

    pub(super) fn is_in(&self, items: &[Self]) -> Outcome<bool> {
        junction(true, items.iter().map(|item| self.equals(item)))
    }

    /// The value under this key.
    pub(super) fn find_in(&self, entries: &[[Self; 2]]) -> Option<Self> {
        entries.iter().find(|[key, _]| self.equals(key) == Ok(true)).map(|[_, value]| value.clone())
    }

    pub(super) fn equals(&self, other: &Self) -> Outcome<bool> {
        use Value::*;
        match (self, other) {
            (Unknown, _) | (_, Unknown) => Err(Stop::Undecided),
            (Null, Null) | (Optional(None), Optional(None)) => Ok(true),
            (Null | Optional(None), _) | (_, Null | Optional(None)) => Ok(false),
            (Optional(Some(left)), Optional(Some(right))) => left.equals(right),
            (List(left, _), List(right, _)) if left.len() != right.len() => Ok(false),
            (List(left, Order::Counts), List(right, _)) => {
                junction(false, left.iter().zip(right.iter()).map(|(left, right)| left.equals(right)))
            }
            (List(left, Order::Ignored), List(right, _)) => junction(false, right.iter().map(|item| item.is_in(left))),
            (Map(left), Map(right)) if left.len() != right.len() => Ok(false),
            (Map(left), Map(right)) => {
                let is_shared = |[key, value]: &[Self; 2]| key.find_in(right).map_or(Ok(false), |it| value.equals(&it));
                junction(false, left.iter().map(is_shared))
            }
            (Object(left, schema), Object(right, other)) if std::ptr::eq(*schema, *other) => {
                super::data::have_equal_fields(left, right, schema)
            }
            (Type(left), Type(right)) => Ok(left == right),
            (Ip(left), Ip(right)) => Ok(left == right),
            (Cidr(left, bits), Cidr(right, other_bits)) => Ok((left, bits) == (right, other_bits)),
            (Url(left), Url(right)) | (Format(left), Format(right)) if left == right => Ok(true),
            // The two sides of an int-or-string.
            (Int(_), String(_)) | (String(_), Int(_)) => Ok(false),
            _ => self.compare(other).map(Ordering::is_eq),
        }
    }

    pub(super) fn compare(&self, other: &Self) -> Outcome<Ordering> {
        use Value::*;
        let whole = |value: &Self| match *value {
            Int(number) => Some(i128::from(number)),
            Uint(number) => Some(i128::from(number)),
            _ => None,
        };
        decided(match (self, other) {
            (Bool(left), Bool(right)) => Some(left.cmp(right)),
            (String(left), String(right)) => Some(left.cmp(right)),
            (Bytes(left), Bytes(right)) => Some(left.cmp(right)),
            (Duration(left), Duration(right)) => Some(left.cmp(right)),
            (Timestamp(left), Timestamp(right)) => Some(left.cmp(right)),
            (Quantity(left), Quantity(right)) => Some(left.cmp(right)),
            (Semver(left), Semver(right)) => Some(left.precedence(right)),
            (Double(left), Double(right)) => left.partial_cmp(right),
            (Double(left), right) => whole(right).and_then(|right| left.partial_cmp(&(right as f64))),
            (left, Double(right)) => whole(left).and_then(|left| (left as f64).partial_cmp(right)),
            _ => whole(self).zip(whole(other)).map(|(left, right)| left.cmp(&right)),
        })
    }
}
