//! The arguments of a template function, checked as Go checks them: nothing is converted, except a literal number.

use super::budget::{BYTES_PER_STEP, Budget};
use crate::failure::{Failure, Result, fatal};
use crate::go::time::Time;
use crate::go::{Any, Element, Integer};

/// A value on its way through a template.
#[derive(Clone, Default)]
pub(super) enum Operand {
    /// What a key that is not there gives. Unlike a null, it has every field, and passes for an empty map.
    #[default]
    Missing,
    /// A number as it is written, which takes the type that a function wants.
    Constant(Any),
    Value(Any),
}

impl Operand {
    pub(super) fn any(&self) -> Any {
        match self {
            Self::Missing => Any::Nil,
            Self::Constant(value) | Self::Value(value) => value.clone(),
        }
    }
}

pub(super) struct Call<'a> {
    pub(super) arguments: &'a [Operand],
    pub(super) budget: &'a Budget,
    pub(super) random: &'a mut fastrand::Rng,
    pub(super) now: Time,
}

pub(super) type Function = fn(&mut Call<'_>) -> Result<Any>;

impl<'a> Call<'a> {
    pub(super) fn len(&self) -> usize {
        self.arguments.len()
    }

    /// For a function that does not look inside it.
    pub(super) fn any(&self, at: usize) -> Any {
        self.arguments.get(at).map(Operand::any).unwrap_or_default()
    }

    pub(super) fn rest(&self, from: usize) -> impl Iterator<Item = Any> + use<'a> {
        self.arguments.iter().skip(from).map(Operand::any)
    }

    /// For a function that walks all of it.
    pub(super) fn deep(&self, at: usize) -> Result<Any> {
        let value = self.any(at);
        self.budget.spend_on_all(&value).map(|()| value)
    }

    pub(super) fn deep_rest(&self, from: usize) -> Result<Vec<Any>> {
        (from..self.len()).map(|at| self.deep(at)).collect()
    }

    fn wrong(&self, at: usize, wanted: &str) -> Failure {
        let found = match self.arguments.get(at) {
            None | Some(Operand::Missing) => "a value that is missing".to_owned(),
            Some(found) => found.any().type_name(),
        };
        fatal(format!("argument {} must be {wanted}, and is {found}", at + 1))
    }

    pub(super) fn str(&self, at: usize) -> Result<&'a str> {
        match self.arguments.get(at) {
            Some(Operand::Value(Any::Str(text))) => Ok(text),
            _ => Err(self.wrong(at, "a string")),
        }
    }

    pub(super) fn strs(&self, from: usize) -> Result<Vec<&'a str>> {
        (from..self.len()).map(|at| self.str(at)).collect()
    }

    pub(super) fn int(&self, at: usize) -> Result<i64> {
        match self.arguments.get(at) {
            Some(Operand::Value(Any::Int(value, Integer::Int)) | Operand::Constant(Any::Int(value, _))) => Ok(*value),
            Some(Operand::Constant(Any::Float(value))) if *value == (*value as i64) as f64 => Ok(*value as i64),
            _ => Err(self.wrong(at, "an int")),
        }
    }

    /// An `int` that says how many to make, for which it pays. Go panics at a negative one.
    pub(super) fn count(&self, at: usize) -> Result<usize> {
        let count = usize::try_from(self.int(at)?).map_err(|_| fatal(format!("argument {} is negative", at + 1)))?;
        self.budget.spend(count / BYTES_PER_STEP).map(|()| count)
    }

    pub(super) fn float(&self, at: usize) -> Result<f64> {
        match self.arguments.get(at) {
            Some(Operand::Value(Any::Float(value)) | Operand::Constant(Any::Float(value))) => Ok(*value),
            Some(Operand::Constant(Any::Int(value, _))) => Ok(*value as f64),
            _ => Err(self.wrong(at, "a float64")),
        }
    }

    pub(super) fn bool(&self, at: usize) -> Result<bool> {
        if let Any::Bool(value) = self.any(at) { Ok(value) } else { Err(self.wrong(at, "a bool")) }
    }

    pub(super) fn time(&self, at: usize) -> Result<Time> {
        if let Any::Time(time) = self.any(at) { Ok(time) } else { Err(self.wrong(at, "a time")) }
    }

    /// A `map[string]any`, perhaps a nil one.
    pub(super) fn map(&self, at: usize) -> Result<Any> {
        match self.arguments.get(at) {
            Some(Operand::Missing) => Ok(Any::Map(None, Element::Any)),
            Some(Operand::Value(map @ Any::Map(_, Element::Any))) => Ok(map.clone()),
            _ => Err(self.wrong(at, "a dict")),
        }
    }

    pub(super) fn list(&self, at: usize) -> Result<&'a [Any]> {
        match self.arguments.get(at) {
            Some(Operand::Value(list @ Any::List(..))) => Ok(list.items()),
            _ => Err(self.wrong(at, "a list")),
        }
    }
}
