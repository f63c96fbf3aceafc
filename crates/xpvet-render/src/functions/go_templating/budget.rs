//! The limit on the work and the memory of one template.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

use regex::Regex;

use crate::failure::{Result, past_limit};
use crate::go::{self, Any};

const MAX_STEPS: usize = 2_000_000;
const STEPS_PER_REGEX: usize = 2_000;
const MAX_VALUE_DEPTH: usize = 200;

/// The bytes of text that cost as much as one step.
pub(super) const BYTES_PER_STEP: usize = 32;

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
