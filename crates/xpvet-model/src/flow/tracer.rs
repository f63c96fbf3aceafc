use std::cell::{Cell, RefCell};
use std::rc::Rc;

use rustc_hash::FxHashMap;
use xpvet_syntax::FieldPath;

use super::{Part, Place, Wiring};
use crate::{Found, Object, Span, View};

/// No platform nests this deep, and following it further would only use up the stack.
const MAX_DEPTH: usize = 64;

/// A step on the way of a value.
#[derive(Clone, Debug)]
pub struct Link {
    pub span: Span,
    pub note: String,
}

/// Answers to one question, for a Composition and a path. One that is still being worked out has the default.
pub(super) type Memo<T> = RefCell<FxHashMap<(*const Object, String), T>>;

/// Follows values down through nested composites. What it cannot follow, it takes to be there.
pub struct Tracer<'v, 'p> {
    view: &'v View<'p>,
    wirings: RefCell<FxHashMap<*const Object, Option<Rc<Wiring<'p>>>>>,
    depth: Cell<usize>,
    unwritten: Memo<Option<Vec<Link>>>,
    loops: Memo<Option<Vec<Link>>>,
    pub(super) parameters: Memo<Vec<(FieldPath, Span)>>,
}

impl<'v, 'p> Tracer<'v, 'p> {
    pub fn new(view: &'v View<'p>) -> Self {
        let (wirings, depth, unwritten, loops, parameters) = Default::default();
        Self { view, wirings, depth, unwritten, loops, parameters }
    }

    /// `None` unless the object is a Composition.
    pub fn wiring(&self, found: Found<'p>) -> Option<Rc<Wiring<'p>>> {
        let read = |view: &View<'p>| Some(Rc::new(Wiring::of(view, &view.pipeline(found.object)?, found)));
        let mut wirings = self.wirings.borrow_mut();
        wirings.entry(found.object).or_insert_with(|| self.view.as_seen_from(found.file, read)).clone()
    }

    /// The wiring of each Composition that a nested composite may get. Empty unless all of them are known.
    pub fn below(&self, part: &Part<'p>) -> Vec<Rc<Wiring<'p>>> {
        let is_known = !part.compositions.is_empty() && !self.view.may_hide("Composition");
        part.compositions.iter().filter(|_| is_known).filter_map(|&found| self.wiring(found)).collect()
    }

    pub(super) fn remember<T: Clone + Default>(
        &self,
        memo: &Memo<T>,
        (wiring, subject): (&Wiring<'p>, String),
        answer: impl FnOnce() -> T,
    ) -> T {
        let key = (std::ptr::from_ref(wiring.found.object), subject);
        if let Some(known) = memo.borrow().get(&key) {
            return known.clone();
        }
        memo.borrow_mut().insert(key.clone(), T::default());
        let depth = self.depth.replace(self.depth.get() + 1);
        let answer = if depth < MAX_DEPTH { answer() } else { T::default() };
        self.depth.set(depth);
        memo.borrow_mut().insert(key, answer.clone());
        answer
    }

    /// If nothing ever writes the place, the copies that lead to where it is not written. The last link is there.
    pub fn unwritten(&self, wiring: &Wiring<'p>, place: &Place) -> Option<Vec<Link>> {
        match place {
            Place::Composite(path) if wiring.is_own_output(path) => {
                self.remember(&self.unwritten, (wiring, path.to_string()), || self.unwritten_output(wiring, path))
            }
            Place::Observed(part, path) => {
                let place = Place::Composite(path.clone());
                first_if_all(self.below(&wiring.parts[*part]).iter().map(|child| self.unwritten(child, &place)))
            }
            _ => None,
        }
    }

    fn unwritten_output(&self, wiring: &Wiring<'p>, path: &FieldPath) -> Option<Vec<Link>> {
        if wiring.writers(path).next().is_none() {
            let note = format!("nothing in this Composition writes `{path}` of {}", wiring.kind());
            return Some(vec![Link { span: wiring.span(), note }]);
        }
        first_if_all(wiring.writers(path).map(|writer| {
            wiring.outputs[writer].from.iter().find_map(|source| {
                let Place::Observed(part, field) = &source.place else { return None };
                let note = format!("`{path}` is copied from `{field}` of `{}`", wiring.parts[*part].label());
                let rest = self.unwritten(wiring, &source.place)?;
                Some([Link { span: source.span.clone(), note }].into_iter().chain(rest).collect())
            })
        }))
    }

    /// If the part always leads to another composite with this very Composition, the composites on the way.
    pub fn endless(&self, start: &Wiring<'p>, part: &Part<'p>) -> Option<Vec<Link>> {
        // A choice that is made at run time may pick a Composition that is elsewhere.
        let holders = [part.body.get("spec"), part.body.at(&["spec", "crossplane"])].into_iter().flatten();
        let mut choices = holders.flat_map(|it| ["compositionRef", "compositionSelector"].map(|key| it.get(key)));
        if part.may_be_absent() || !part.waits.is_empty() || choices.any(|it| it.is_some_and(|it| !it.is_fully_known()))
        {
            return None;
        }
        let onwards = |child: &Rc<Wiring<'p>>| {
            if std::ptr::eq(child.found.object, start.found.object) {
                return Some(Vec::new());
            }
            self.remember(&self.loops, (child, format!("{:p}", start.found.object)), || {
                child.parts.iter().find_map(|next| {
                    let rest = self.endless(start, next)?;
                    let note = format!("{} composes {}", child.kind(), next.type_ref.as_ref()?.kind);
                    Some([Link { span: next.span.clone(), note }].into_iter().chain(rest).collect())
                })
            })
        };
        first_if_all(self.below(part).iter().map(onwards))
    }
}

/// What holds of several alternatives must hold of each, and the first stands for them.
fn first_if_all<T>(mut answers: impl Iterator<Item = Option<T>>) -> Option<T> {
    let first = answers.next()??;
    answers.all(|answer| answer.is_some()).then_some(first)
}
