//! What can be said of any step's input: its schema, and what it names of the composite and of the resources.

use std::sync::Arc;

use xpvet_packages::{Origin, builtin};
use xpvet_schema::{Definition, Schema};
use xpvet_syntax::yaml::Node;

use super::patch_and_transform::PathRef;
use super::{Function, NamePattern, Selection, is_variant};
use super::{cel_filter, environment_configs, expression, extra_resources, sequencer, status_transformer};
use crate::{Fit, Kind, Source, Stage, Step, TypeRef, View};

pub enum InputSchema {
    /// What a well-known function decodes, in its newest version.
    BuiltIn(&'static Arc<Definition>),
    /// The CRD in the function's package. Nothing applies it, so only its names and types are likely to hold.
    Published(Kind, Fit),
}

impl InputSchema {
    pub fn get(&self) -> Option<&Schema> {
        match self {
            Self::BuiltIn(definition) => definition.versions.first()?.schema.get(),
            Self::Published(kind, _) => kind.schema(),
        }
    }
}

/// A field of the composite that an input reads.
pub struct InputRead {
    pub path: PathRef,
    pub reader: Reader,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reader {
    /// A selector's `valueFromFieldPath`, which must lead to a string.
    Label { is_optional: bool },
    /// A CEL expression. The path's node holds all of it, and the segments' ranges lie within that text.
    Expression,
}

impl<'p> Stage<'p> {
    pub fn input(&self) -> Option<&'p Node> {
        self.step.and_then(Step::input)
    }

    /// The schema of the step's `input`. For a well-known function there need not be an input yet.
    pub fn input_schema(&self, view: &View<'_>) -> Option<InputSchema> {
        self.input_schemas(view).into_iter().next()
    }

    /// One for each version of the function that may be the one called, newest first.
    pub fn input_schemas(&self, view: &View<'_>) -> Vec<InputSchema> {
        let Some(step) = self.step else { return Vec::new() };
        if let Some(definition) = self.function.package_name().and_then(builtin::function_input) {
            return vec![InputSchema::BuiltIn(definition)];
        }
        let Some(type_ref) = step.input().and_then(TypeRef::read) else { return Vec::new() };
        let lookup = view.lookup(&type_ref);
        let name = step.function_ref().and_then(Node::as_str);
        let called = name.map(|name| view.functions_named(name)).unwrap_or_default();
        if called.is_empty() && name.is_some_and(is_variant) {
            return Vec::new();
        }
        // Many functions keep the input type of the template that they were made from.
        let is_called = |origin: &Origin| {
            let is_it = |name: &str| name == origin.name || origin.ids.iter().any(|id| id.name() == name);
            !origin.is_package || called.is_empty() || called.iter().any(|it| it.dependency.name().is_some_and(is_it))
        };
        let is_pinned = |kind: &&Kind| match &kind.source {
            Source::Package(origin) if origin.version.is_some() && !called.is_empty() => {
                called.iter().any(|it| it.dependency.pin.admits(origin.version.as_ref()))
            }
            _ => true,
        };
        let usable = lookup.usable().map(|(kind, _)| kind).filter(|kind| match &kind.source {
            Source::Package(origin) => is_called(origin),
            // A function may take any object as its input, and make of it what it likes.
            _ => type_ref.group.contains(".fn."),
        });
        let (fitting, others): (Vec<&Kind>, Vec<&Kind>) = usable.partition(is_pinned);
        let (kinds, fit) = if fitting.is_empty() { (others, Fit::Approximate) } else { (fitting, Fit::Exact) };
        kinds.into_iter().map(|kind| InputSchema::Published(kind.clone(), fit)).collect()
    }

    /// The EnvironmentConfigs or other objects that the step loads.
    pub fn selections(&self) -> Vec<Selection<'_>> {
        match self.function {
            Function::ExtraResources => self.input().map(extra_resources::selections).unwrap_or_default(),
            _ => environment_configs::spec(self).map(environment_configs::selections).unwrap_or_default(),
        }
    }

    /// The paths into the composite that the input holds, other than those of patches and templates.
    pub fn input_paths(&self) -> Vec<PathRef> {
        self.input_reads().into_iter().map(|read| read.path).collect()
    }

    pub fn input_reads(&self) -> Vec<InputRead> {
        let labels = self.selections().into_iter().flat_map(Selection::labels).filter_map(|label| {
            Some(InputRead { path: label.path()?, reader: Reader::Label { is_optional: label.is_optional() } })
        });
        let in_expressions = self.expressions().into_iter().flat_map(expression::composite_paths);
        labels.chain(in_expressions.map(|path| InputRead { path, reader: Reader::Expression })).collect()
    }

    /// The CEL expressions over the request.
    pub fn expressions(&self) -> Vec<&'p Node> {
        match (self.function, self.input()) {
            (Function::CelFilter, Some(input)) => cel_filter::expressions(input).collect(),
            (Function::Sequencer, Some(input)) => sequencer::rules(input).filter_map(|it| it.condition()).collect(),
            _ => Vec::new(),
        }
    }

    /// The patterns by which the input names composed resources.
    pub fn name_patterns(&self) -> Vec<NamePattern<'p>> {
        match (self.function, self.input()) {
            (Function::CelFilter, Some(input)) => cel_filter::names(input).collect(),
            (Function::Sequencer, Some(input)) => sequencer::rules(input).flat_map(|it| it.sequence()).collect(),
            (Function::StatusTransformer, Some(input)) => status_transformer::names(input).collect(),
            _ => Vec::new(),
        }
    }
}
