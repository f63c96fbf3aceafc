//! What a render gives, and its layout in `crossplane render`.

use smol_str::SmolStr;
use xpvet_model::Found;

use crate::failure::{Failure, Result};
use crate::go::yaml::{self, Dialect};
use crate::merge::Merge;
use crate::value::Value;

const API_VERSION: &str = "render.crossplane.io/v1beta1";

pub struct Rendered<'p> {
    pub composition: Found<'p>,
    /// The composite that went in, with its defaults.
    pub(crate) input: Value,
    /// What Crossplane writes of the composite.
    pub composite: Value,
    /// In order of name.
    pub resources: Vec<Resource>,
    pub(crate) events: Vec<Event>,
    pub(crate) context: Value,
    /// For a recursive job, one for each resource that is itself a composite or a claim.
    pub nested: Vec<std::result::Result<Rendered<'p>, Failure>>,
}

pub struct Resource {
    /// Its name within the Composition.
    pub name: SmolStr,
    pub value: Value,
    /// Whether it lacks something that may arrive later, such as a field of another resource's status.
    pub is_provisional: bool,
}

#[derive(Clone)]
pub(crate) struct Event {
    pub(crate) is_warning: bool,
    pub(crate) reason: &'static str,
    pub(crate) message: String,
}

/// What to print besides the composite and its resources.
#[derive(Clone, Copy, Default)]
pub struct Include {
    pub full_composite: bool,
    pub results: bool,
    pub context: bool,
}

impl Event {
    pub(crate) fn normal(message: String) -> Self {
        Self { is_warning: false, reason: "ComposeResources", message }
    }

    pub(crate) fn warning(message: String) -> Self {
        Self { is_warning: true, ..Self::normal(message) }
    }

    fn to_result(&self) -> Value {
        Value::object([
            ("apiVersion", API_VERSION.into()),
            ("kind", "Result".into()),
            ("severity", if self.is_warning { "Warning" } else { "Normal" }.into()),
            ("reason", self.reason.into()),
            ("message", self.message.as_str().into()),
        ])
    }
}

impl Rendered<'_> {
    /// This render and those nested in it, each before its own.
    pub fn all(&self) -> Vec<std::result::Result<&Self, &Failure>> {
        let nested = self.nested.iter().flat_map(|it| it.as_ref().map_or_else(|failure| vec![Err(failure)], Self::all));
        std::iter::once(Ok(self)).chain(nested).collect()
    }

    /// A stream of documents. It fails if any nested render did.
    pub fn to_yaml(&self, include: Include) -> Result<String> {
        let renders = self.all().into_iter().collect::<std::result::Result<Vec<_>, _>>().map_err(Failure::clone)?;
        let mut composite = if include.full_composite { self.input.clone() } else { Value::empty() };
        Merge::OVERWRITE.apply(&mut composite, &self.composite)?;
        let resources = renders.iter().flat_map(|render| &render.resources).map(|resource| resource.value.clone());
        let objects = std::iter::once(composite).chain(resources).map(crate::crossplane::conditions::with_fixed_times);
        let events = renders.iter().flat_map(|render| &render.events).filter(|_| include.results);
        let context = include.context.then(|| {
            let fields = ("fields", self.context.clone());
            Value::object([("apiVersion", API_VERSION.into()), ("kind", "Context".into()), fields])
        });
        let documents = objects.chain(events.map(Event::to_result)).chain(context);
        documents.map(|document| Ok(format!("---\n{}", document.to_yaml()?))).collect()
    }
}

impl Value {
    /// As Kubernetes' tools print it.
    pub fn to_yaml(&self) -> Result<String> {
        yaml::write(&(&self.clone().with_integers()).into(), Dialect::Kubernetes)
    }
}
