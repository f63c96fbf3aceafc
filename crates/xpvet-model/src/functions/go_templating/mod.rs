//! function-go-templating: what a step's template reads, and the documents that it prints.

mod checker;
mod conditions;
mod definitions;
mod documents;
mod expressions;
mod facts;
mod layout;
mod library;
mod names;
mod recover;
mod request;
mod results;
mod skeleton;
mod source;
mod value;

use xpvet_syntax::template::{self, Template};
use xpvet_syntax::yaml::{Node, Value};

use checker::Checker;
pub use conditions::Test;
use documents::Output;
pub use documents::{Document, Flaw, FlawKind, Purpose};
pub use facts::{Access, Call, Demand, Facts, Fate, Form, Guard, Include, Place, Typed, Use, Variable, Wanted};
pub use library::Signature;
pub use names::ResourceNames;
pub(crate) use names::attach_kinds;
pub use source::{Part, Source};

use crate::{Composed, Engine, Pipeline};

pub const NAME_ANNOTATION: &str = "gotemplating.fn.crossplane.io/composition-resource-name";
pub const READY_ANNOTATION: &str = "gotemplating.fn.crossplane.io/ready";
pub const META_API_VERSION: &str = "meta.gotemplating.fn.crossplane.io/v1alpha1";
/// The steps from the request to the observed composite.
pub(crate) const COMPOSITE: [&str; 3] = ["observed", "composite", "resource"];

/// A step's template, and all that is known of it without running it.
pub struct Script<'p> {
    pub source: Source<'p>,
    /// Its ranges are of `source.text`; [`Source::span`] finds them in a file.
    pub tree: Template,
    pub facts: Facts,
    /// In the order in which they are written.
    pub documents: Vec<Document<'p>>,
    pub flaws: Vec<Flaw>,
    /// How many stretches of the output could not be read, and may hold other documents.
    pub unread: usize,
}

impl<'p> Script<'p> {
    pub(crate) fn read(source: Source<'p>, pipeline: &Pipeline<'p>) -> Self {
        let tree = template::parse(&source.text, source.delimiters());
        let checker = Checker::run(&source, &tree);
        let composite = pipeline.composition.and_then(|composition| composition.type_ref.as_ref());
        let schema = pipeline.composite.best().filter(|_| pipeline.composite.usable().count() == 1);
        let output = Output::recover(&source, &tree, &checker, composite, schema.map(|(_, schema)| schema));
        let mut flaws: Vec<Flaw> =
            output.flaws.into_iter().map(|(kind, range)| Flaw { span: source.span(range), kind }).collect();
        flaws.sort();
        flaws.dedup();
        let mut documents: Vec<Document<'p>> = output.documents.into_values().collect();
        documents.iter_mut().for_each(|document| document.is_partial |= !tree.errors.is_empty());
        let (facts, unread) = (checker.facts, output.unread + tree.errors.len());
        Self { source, tree, facts, documents, flaws, unread }
    }

    pub(crate) fn compose(&mut self, resources: &mut Vec<Composed<'p>>) {
        for document in self.documents.iter_mut().filter(|document| document.purpose == Purpose::Resource) {
            let value =
                document.name.clone().filter(|name| !name.contains('*')).map_or(Value::Unknown(None), Value::Str);
            let name = document.annotation(NAME_ANNOTATION).map(|name| Node { value, ..name.clone() });
            document.resource = Some(resources.len());
            let composed = Composed::new(document.file, Engine::Function, name, document.body.clone());
            resources.push(Composed { may_be_completed: document.is_partial, ..composed });
        }
    }

    /// Whether it may print again, with changes, what earlier steps made.
    pub fn reads_desired(&self) -> bool {
        self.facts.accesses.iter().any(|access| access.name == "desired")
    }

    /// Whether it does no more than print the documents that are listed, under names that are known.
    pub fn is_plain(&self) -> bool {
        let is_known = |document: &Document<'_>| match document.purpose {
            Purpose::Resource => document.name.as_ref().is_some_and(|name| !name.contains('*')),
            Purpose::Status => true,
            Purpose::Meta => !document.is_meta("Context") && !document.is_meta("ExtraResources"),
        };
        self.unread == 0 && !self.reads_desired() && self.documents.iter().all(is_known)
    }

    /// The `status` of each document that writes to the composite.
    pub fn status_writes(&self) -> impl Iterator<Item = (&Document<'p>, &Node)> {
        let documents = self.documents.iter().filter(|document| document.purpose == Purpose::Status);
        documents.filter_map(|document| Some((document, document.body.get("status")?)))
    }

    /// The `data` of each `CompositeConnectionDetails`. It may be open, or unknown as a whole.
    pub fn connection_writes(&self) -> impl Iterator<Item = (&Document<'p>, &Node)> {
        let documents = self.documents.iter().filter(|document| document.is_meta("CompositeConnectionDetails"));
        documents.filter_map(|document| Some((document, document.body.get("data")?)))
    }
}
