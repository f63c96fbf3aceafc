//! What the checker knows of a value while it walks a template.

use std::rc::Rc;

use smol_str::SmolStr;
use xpvet_syntax::Step;
use xpvet_syntax::yaml::Type;

use super::Guard;
use super::facts::starts_with;

/// These bounds keep the work per action constant. Past them, less is known.
const MAX_STEPS: usize = 32;
const MAX_SOURCES: usize = 24;
const MAX_TEXT: usize = 256;

pub(super) type Steps = Rc<[Step]>;

#[derive(Clone, Default)]
pub(super) struct Value {
    pub(super) shape: Shape,
    pub(super) sources: Sources,
    pub(super) layout: Layout,
    /// Whether something that counts as true stands in for it where its place is absent.
    pub(super) has_fallback: bool,
}

#[derive(Clone, Default, PartialEq)]
pub(super) enum Shape {
    #[default]
    Any,
    /// `nil`, or a list with no items.
    Empty,
    /// A string, in which a `*` stands for what is computed.
    Text(SmolStr),
    Int(i64),
    Of(Type),
    /// A bare value is nil where the place is absent; one that went through `default` or `get` is not.
    Data {
        steps: Steps,
        is_bare: bool,
    },
    Dictionary(usize),
    /// With the shape of its items, which is never a list's.
    List(Rc<Shape>),
    Condition,
}

/// How a string sits in the YAML that it is printed into.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Layout {
    pub(super) lines: Lines,
    pub(super) starts_line: bool,
    pub(super) indent: usize,
    pub(super) is_quoted: bool,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Lines {
    #[default]
    Unknown,
    /// From `toYaml`: its outermost entries have no indentation of their own.
    Yaml,
    /// From another template, which may print anything.
    Included,
}

/// The places in the request that a value was computed from.
#[derive(Clone, Default)]
pub(super) struct Sources {
    pub(super) places: Rc<[Steps]>,
    /// There may be others.
    pub(super) is_vague: bool,
}

impl Sources {
    pub(super) fn vague() -> Self {
        Self { is_vague: true, ..Self::default() }
    }

    pub(super) fn and(&self, other: &Self) -> Self {
        let mut places = self.places.to_vec();
        places.extend(other.places.iter().filter(|place| !self.places.contains(place)).cloned());
        let is_vague = self.is_vague || other.is_vague || places.len() > MAX_SOURCES;
        places.drain(..places.len().saturating_sub(MAX_SOURCES));
        Self { places: places.into(), is_vague }
    }

    pub(super) fn as_guard(&self) -> Guard {
        let guard_of = |steps: &Steps| {
            let is_within = |half| starts_with(steps, &["observed", "composite", "resource", half]);
            let is_crossplanes = matches!(steps.get(4).and_then(Step::field), Some("resourceRefs" | "crossplane"));
            if (is_within("spec") && !is_crossplanes) || is_within("metadata") { Guard::Spec } else { Guard::State }
        };
        if self.is_vague { Guard::Unknown } else { self.places.iter().map(guard_of).max().unwrap_or_default() }
    }
}

impl Value {
    pub(super) fn new(shape: Shape, sources: Sources) -> Self {
        Self { shape, sources, layout: Layout::default(), has_fallback: false }
    }

    pub(super) fn unknown() -> Self {
        Self::new(Shape::Any, Sources::vague())
    }

    pub(super) fn data(steps: Steps) -> Self {
        if steps.len() > MAX_STEPS {
            return Self::unknown();
        }
        let sources = Sources { places: [steps.clone()].into(), is_vague: false };
        Self::new(Shape::Data { steps, is_bare: true }, sources)
    }

    pub(super) fn steps(&self) -> Option<&Steps> {
        if let Shape::Data { steps, .. } = &self.shape { Some(steps) } else { None }
    }

    /// The same, where something else stands in for a missing value.
    pub(super) fn covered(mut self) -> Self {
        if let Shape::Data { is_bare, .. } = &mut self.shape {
            *is_bare = false;
        }
        self
    }

    /// How it prints, with a `*` for what is not known.
    pub(super) fn pattern(&self) -> SmolStr {
        if let Shape::Text(text) = &self.shape { text.clone() } else { "*".into() }
    }
}

impl Shape {
    pub(super) fn text(pattern: &str) -> Self {
        let is_known = pattern.len() <= MAX_TEXT && !pattern.contains("${");
        Self::Text(if is_known { pattern.replace("**", "*").into() } else { "*".into() })
    }

    pub(super) fn list(item: Self) -> Self {
        Self::List(if matches!(item, Self::List(_)) { Self::Any } else { item }.into())
    }

    pub(super) fn ty(&self) -> Option<Type> {
        match self {
            Self::Text(_) => Some(Type::String),
            Self::Int(_) => Some(Type::Integer),
            Self::Of(ty) => Some(*ty),
            Self::List(_) => Some(Type::Array),
            Self::Dictionary(_) => Some(Type::Object),
            _ => None,
        }
    }
}

pub(super) fn field(name: &str) -> Step {
    Step::Field(name.into())
}

pub(super) fn extended(steps: &[Step], step: Step) -> Steps {
    steps.iter().cloned().chain([step]).collect()
}

/// With a `*` for each index.
pub(super) fn any_item(steps: &[Step]) -> Steps {
    steps.iter().map(|step| if step.field().is_some() { step.clone() } else { field("*") }).collect()
}
