//! One module for each way to print the graph of a platform.

pub(crate) mod diagram;
pub(crate) mod dot;
pub(crate) mod json;
pub(crate) mod mermaid;
pub(crate) mod packages;
pub(crate) mod text;

use xpvet_model::graph::{Composition, Graph, Resource, Server, Source, State, Wait};
use xpvet_model::{Project, Span};

use crate::formats::Names;

/// The part of a graph that was asked for.
pub(crate) struct Scene<'a> {
    pub(crate) project: &'a Project,
    pub(crate) graph: &'a Graph,
    pub(crate) roots: Vec<usize>,
    /// Those that the roots reach.
    pub(crate) compositions: Vec<usize>,
    pub(crate) names: &'a Names,
}

impl Scene<'_> {
    /// The file, from the working directory, and the line, from 1.
    fn place(&self, span: &Span) -> (String, usize) {
        let line = self.project.file(&span.file).map_or(0, |file| file.line_index().line_of(span.range.start()));
        (self.names.of(&span.file), line + 1)
    }

    fn compositions(&self) -> impl Iterator<Item = (usize, &Composition)> {
        self.compositions.iter().map(|&at| (at, &self.graph.compositions[at]))
    }
}

/// What serves a resource's kind, unless that is an XRD of the project or is not known.
fn server(resource: &Resource) -> Option<&str> {
    match &resource.server {
        Server::Crossplane => Some("Crossplane"),
        Server::Kubernetes => Some("Kubernetes"),
        Server::Crd => Some("a CRD of the project"),
        Server::Package(package) => Some(&package.name),
        Server::Composite(_) | Server::Unknown => None,
    }
}

fn verb(wait: &Wait) -> &'static str {
    if wait.is_certain { "waits for" } else { "may wait for" }
}

/// What is awaited of a resource, in a word or a path.
fn state(source: &Source) -> &str {
    match &source.state {
        State::Exists => "creation",
        State::Ready => "readiness",
        State::Has(field) => field,
    }
}
