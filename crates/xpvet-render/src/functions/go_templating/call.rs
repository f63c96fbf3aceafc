//! The arguments of a template function, checked as Go checks them: nothing is converted, except a literal number.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

use regex::Regex;

use crate::failure::{Failure, Result, fatal, past_limit};
use crate::go::time::Time;
use crate::go::{self, Any, Element, Integer};

const MAX_STEPS: usize = 2_000_000;
const STEPS_PER_REGEX: usize = 2_000;
const MAX_VALUE_DEPTH: usize = 200;

/// The bytes of text that cost as much as one step.
const BYTES_PER_STEP: usize = 32;

/// What is left of the work that one template may do. Memory is paid for as it is taken, so this limits it too.
pub(super) struct Budget {
    left: Cell<usize>,
    /// Each is paid for once.
    regexes: RefCell<HashMap<String, Rc<Regex>>>,
}

impl Budget {
    pub(super) fn new() -> Self {
        Self { left: Cell::new(MAX_STEPS), regexes: RefCell::default() }
    }

    pub(super) fn regex(&self, pattern: &str) -> Result<Rc<Regex>> {
        if let Some(known) = self.regexes.borrow().get(pattern) {
            return Ok(Rc::clone(known));
        }
        self.spend(STEPS_PER_REGEX)?;
        let regex = Rc::new(go::regex(pattern)?);
        self.regexes.borrow_mut().insert(pattern.to_owned(), Rc::clone(&regex));
        Ok(regex)
    }

    pub(super) fn spend(&self, steps: usize) -> Result<()> {
        let left = self.left.get().checked_sub(steps);
        self.left
            .set(left.ok_or_else(|| past_limit(format!("the template runs past the limit of {MAX_STEPS} steps")))?);
        Ok(())
    }

    /// Pays for a value's own text or items.
    pub(super) fn spend_on(&self, value: &Any) -> Result<()> {
        self.spend(1 + value.as_str().map_or(value.items().len() / 4, |text| text.len() / BYTES_PER_STEP))
    }

    /// Pays for a walk over everything in a value, and so makes sure that such a walk ends.
    pub(super) fn spend_on_all(&self, value: &Any) -> Result<()> {
        self.walk(value, 0)
    }

    fn walk(&self, value: &Any, depth: usize) -> Result<()> {
        if depth > MAX_VALUE_DEPTH {
            return Err(past_limit(format!(
                "a value holds itself, or nests past the limit of {MAX_VALUE_DEPTH} levels"
            )));
        }
        self.spend_on(value)?;
        let entries = value.entries();
        self.spend(entries.keys().map(|key| key.len() / BYTES_PER_STEP).sum())?;
        value.items().iter().chain(entries.values()).try_for_each(|child| self.walk(child, depth + 1))
    }
}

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
