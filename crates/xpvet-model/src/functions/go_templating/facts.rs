//! What a template reads, declares and calls. Every span is of a file.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use smol_str::SmolStr;
use xpvet_schema::Schema;
use xpvet_syntax::yaml::Type;
use xpvet_syntax::{FieldPath, Range, Step};

use super::Signature;
use super::request::{CONDITION, REQUEST};
use crate::{Kind, Lookup, Span};

#[derive(Default)]
pub struct Facts {
    pub accesses: Vec<Access>,
    pub variables: Vec<Variable>,
    pub calls: Vec<Call>,
    pub includes: Vec<Include>,
    pub uses: Vec<Use>,
    pub demands: Vec<Demand>,
    /// The parts of conditions that are false unless a place in the request is there, by their range in the template.
    pub presences: FxHashMap<Range, Rc<[Step]>>,
    /// The known keys of each map that the template builds.
    pub dictionaries: Vec<Vec<SmolStr>>,
}

/// What is known of a value.
#[derive(Clone, Default)]
pub enum Typed {
    #[default]
    Unknown,
    Of(Type),
    Data(Place),
    /// The result of `getResourceCondition`.
    Condition,
    /// A position in [`Facts::dictionaries`].
    Dictionary(usize),
}

/// A place in the request.
#[derive(Clone)]
pub struct Place {
    /// From the request's root. A `*` stands for any item, or for the part of a key that is computed.
    pub steps: Rc<[Step]>,
    /// The kind of the object that it is in. Empty outside objects, and where that is not known.
    pub kinds: Rc<Lookup>,
}

/// One segment of a field chain, or one key given to `index`, `get`, `dig` or `hasKey`.
pub struct Access {
    /// Empty in a half-typed `.spec.`, and for a lone dot.
    pub name: SmolStr,
    /// The name, without its dot or quotes.
    pub span: Span,
    /// What it is read from.
    pub holder: Typed,
    pub form: Form,
    /// Whether the template may have put it there itself, with `set` or `merge`.
    pub may_be_added: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// The first field after the dot.
    OfDot,
    Field,
    /// A string literal.
    Key,
    /// A key that comes from a variable or a function. The span is that argument's.
    Computed,
}

pub struct Variable {
    /// With its `$`.
    pub name: SmolStr,
    pub definition: Span,
    /// Each later read or assignment.
    pub references: Vec<Span>,
    pub typed: Typed,
    /// Where it can be used, as a range of [`super::Source::text`], since that may run across files.
    pub scope: Range,
}

pub struct Call {
    pub name: SmolStr,
    pub span: Span,
    /// `None` if there is no such function.
    pub signature: Option<&'static Signature>,
    /// With a piped value.
    pub arguments: usize,
    pub is_piped_into: bool,
    /// Where a function that takes the whole request is plainly given something else.
    pub wrong_request: Option<Span>,
}

/// The name after `template`, `block` or `include`.
pub struct Include {
    pub name: SmolStr,
    pub span: Span,
    pub definition: Option<Span>,
}

/// A value of the request that is used as it is, with no `default` in between.
pub struct Use {
    pub span: Span,
    pub place: Place,
    pub fate: Fate,
    /// How many of the first steps surely exist, because a condition or a `range` has looked at them.
    pub proven: usize,
    pub guard: Guard,
}

/// A value of the request that a function takes only if it has a certain Go type.
pub struct Demand {
    pub span: Span,
    pub place: Place,
    pub function: &'static str,
    pub wanted: Wanted,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wanted {
    /// Go's `int`, which no number of the request is.
    Int,
    String,
    /// It is compared with a literal of this type.
    Like(Type),
}

/// What becomes of a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    /// It is printed as a whole YAML value.
    Printed,
    /// It is printed as a part of a longer string.
    InText,
    /// It is given to `printf`.
    Formatted,
    /// It is given to this function, which fails on a missing value.
    Needed(&'static str),
}

/// The conditions under which something runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Guard {
    #[default]
    None,
    /// They depend only on what the user wrote in the composite.
    Spec,
    /// They depend on other parts of the request as well.
    State,
    /// They depend on something that cannot be followed.
    Unknown,
}

pub(super) fn starts_with(steps: &[Step], fields: &[&str]) -> bool {
    steps.len() >= fields.len() && steps.iter().zip(fields).all(|(step, field)| step.field() == Some(field))
}

/// The name of the composed resource that the steps lead into, on the `observed` or the `desired` side.
pub(super) fn resource_name<'s>(steps: &'s [Step], side: &str) -> Option<&'s str> {
    steps.get(2).filter(|_| starts_with(steps, &[side, "resources"]))?.field()
}

impl Place {
    pub fn is(&self, fields: &[&str]) -> bool {
        self.steps.len() == fields.len() && self.is_within(fields)
    }

    pub fn is_within(&self, fields: &[&str]) -> bool {
        starts_with(&self.steps, fields)
    }

    pub fn is_in_composite(&self) -> bool {
        ["observed", "desired"].iter().any(|side| self.is_within(&[side, "composite", "resource"]))
    }

    /// The composed resource that it belongs to. The name may hold a `*`.
    pub fn resource(&self) -> Option<&str> {
        resource_name(&self.steps, "observed").or(resource_name(&self.steps, "desired"))
    }

    /// How many steps lead to the composite or the composed resource, if it is inside one.
    fn object_depth(&self) -> Option<usize> {
        let is_composed = self.resource().is_some() && self.steps.get(3).and_then(Step::field) == Some("resource");
        self.is_in_composite().then_some(3).or(is_composed.then_some(4))
    }

    pub fn is_in_object(&self) -> bool {
        self.object_depth().is_some()
    }

    /// The path within its object, or else within the request.
    pub fn path(&self) -> FieldPath {
        self.steps[self.object_depth().unwrap_or(0)..].iter().cloned().collect()
    }

    /// The schema that [`Self::path`] starts from, with its kind if that is an object's.
    pub fn root(&self) -> Option<(Option<&Kind>, &Schema)> {
        match self.object_depth() {
            Some(_) => self.kinds.best().map(|(kind, schema)| (Some(kind), schema)),
            None => Some((None, &REQUEST)),
        }
    }
}

impl Typed {
    pub fn place(&self) -> Option<&Place> {
        if let Self::Data(place) = self { Some(place) } else { None }
    }

    /// Its fields are the candidates after a dot.
    pub fn schema(&self) -> Option<&Schema> {
        match self {
            Self::Data(place) => place.root()?.1.resolve(&place.path(), true).known(),
            Self::Condition => Some(&CONDITION),
            _ => None,
        }
    }
}

impl Access {
    /// The composed resource that this segment names.
    pub fn names_resource(&self) -> Option<&str> {
        let place = self.holder.place().filter(|_| !self.name.is_empty())?;
        (place.is(&["observed", "resources"]) || place.is(&["desired", "resources"])).then_some(&self.name)
    }
}
