//! What is known of a patch's value at its source, after each transform, and at its target.

use serde_json::Value as Json;
use xpvet_schema::Schema;
use xpvet_syntax::yaml::{Node, Type};

use super::{Access, Patch, PathRef, Site, Transform};
use crate::{Engine, Kind, Span};

/// A field at one end of a patch.
#[derive(Clone, Copy)]
pub struct End<'a> {
    pub path: &'a PathRef,
    pub kind: &'a Kind,
    pub schema: &'a Schema,
}

/// A value that the patch carries under some input.
#[derive(Clone)]
pub struct Known<'a> {
    pub value: Json,
    /// Where the Composition spells it out, as opposed to the source's schema.
    pub written: Option<&'a Node>,
}

#[derive(Clone, Default)]
pub struct Carried<'a> {
    pub ty: Option<Type>,
    /// Whether Go holds it as a `float64`, even if it is a whole number.
    pub is_float: bool,
    /// Values that it is known to take. There may be others.
    pub values: Vec<Known<'a>>,
}

pub struct Flow<'a> {
    pub site: Site<'a>,
    pub patch: &'a Patch,
    /// Each of the patch's sources, where its schema is known.
    pub sources: Vec<Option<End<'a>>>,
    pub target: Option<End<'a>>,
    /// Each transform, with what it is given.
    pub transforms: Vec<(&'a Transform, Carried<'a>)>,
    pub output: Carried<'a>,
}

impl End<'_> {
    pub fn declaration(&self) -> Option<Span> {
        self.kind.span(self.schema.declared_at?)
    }
}

impl<'a> Flow<'a> {
    pub fn trace(
        site: Site<'a>,
        patch: &'a Patch,
        from: Option<(&'a Kind, &'a Schema)>,
        to: Option<(&'a Kind, &'a Schema)>,
    ) -> Self {
        let (mut sources, mut target) = (Vec::new(), None);
        for used in site.paths_of(patch) {
            let end = |root: Option<(&'a Kind, &'a Schema)>| {
                root.and_then(|(kind, root)| Some(End { path: used.path, kind, schema: used.resolve(root).known()? }))
            };
            match used.access {
                Access::Source(_) => sources.push(end(from)),
                _ => target = end(to),
            }
        }
        let mut carried = if patch.is_combine() {
            Carried::of(Type::String)
        } else {
            Carried::read(sources.first().copied().flatten(), site.engine)
        };
        let mut transforms = Vec::new();
        for transform in &patch.transforms {
            let next = carried.through(transform);
            transforms.push((transform, std::mem::replace(&mut carried, next)));
        }
        Self { site, patch, sources, target, transforms, output: carried }
    }

    /// The one source of a plain patch.
    pub fn source(&self) -> Option<End<'a>> {
        self.sources.first().copied().flatten().filter(|_| !self.patch.is_combine())
    }
}

impl<'a> Carried<'a> {
    fn of(ty: Type) -> Self {
        Self { ty: Some(ty), ..Self::default() }
    }

    /// A function gets every number as a protobuf double.
    pub fn read(source: Option<End<'_>>, engine: Engine) -> Self {
        let Some(schema) = source.map(|source| source.schema).filter(|schema| !schema.int_or_string) else {
            return Self::default();
        };
        let listed = if schema.allowed.is_empty() { schema.default.as_slice() } else { &schema.allowed };
        let values = listed.iter().filter(|literal| !literal.0.is_null());
        Self {
            ty: schema.ty,
            is_float: engine == Engine::Function && schema.ty.is_some_and(Type::is_numeric),
            values: values.map(|literal| Known { value: literal.0.clone(), written: None }).collect(),
        }
    }

    fn through(&self, transform: &'a Transform) -> Self {
        match transform.configured() {
            Some(("map", block)) => Self::one_of(block.children().collect()),
            Some(("match", block)) => {
                let results = block.items_at(&["patterns"]).iter().filter_map(|pattern| pattern.get("result"));
                let carried = Self::one_of(results.chain(block.get("fallbackValue")).collect());
                let may_be_input = block.get("fallbackTo").is_some_and(|to| to.as_str() != Some("Value"));
                Self { ty: carried.ty.filter(|&ty| !may_be_input || ty == Type::String), is_float: false, ..carried }
            }
            Some(("math", block)) => {
                let keeps_floats = block.str_at(&["type"]).is_none_or(|ty| ty == "Multiply");
                Self {
                    ty: self.ty.filter(|ty| ty.is_numeric()),
                    is_float: self.is_float && keeps_floats,
                    values: Vec::new(),
                }
            }
            Some(("string", _)) => Self::of(Type::String),
            Some(("convert", _)) => {
                let ty = transform.converts_to();
                Self { ty, is_float: ty == Some(Type::Number), values: Vec::new() }
            }
            _ => Self::default(),
        }
    }

    /// Numbers that come out of JSON in the Composition are floats.
    fn one_of(nodes: Vec<&'a Node>) -> Self {
        let first = nodes.first().and_then(|node| node.ty());
        let ty = first.filter(|_| nodes.iter().all(|node| node.ty() == first));
        let known = nodes.into_iter().filter(|node| node.is_fully_known() && !node.is_null());
        let values = known.map(|node| Known { value: node.to_json(), written: Some(node) }).collect();
        Self { ty, is_float: ty.is_some_and(Type::is_numeric), values }
    }
}
