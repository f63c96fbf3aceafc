//! The whole platform as plain data: composites, their Compositions, and the resources that those make.
//!
//! Composites and Compositions refer to each other by their positions in the [`Graph`].

mod build;
mod packages;

use smol_str::SmolStr;

pub use crate::flow::Gate;
use crate::{PackageKind, Span};

#[derive(Debug, Default)]
pub struct Graph {
    pub composites: Vec<Composite>,
    pub compositions: Vec<Composition>,
}

/// A kind of composite. Each copy of an XRD gives one.
#[derive(Debug)]
pub struct Composite {
    pub group: SmolStr,
    pub kind: SmolStr,
    /// The kind's name in its XRD. `None` if the project only has Compositions for it.
    pub span: Option<Span>,
    pub claim: Option<(SmolStr, Span)>,
    pub compositions: Vec<usize>,
}

#[derive(Debug)]
pub struct Composition {
    pub name: SmolStr,
    pub span: Span,
    pub steps: Vec<Step>,
    pub resources: Vec<Resource>,
}

#[derive(Debug)]
pub struct Step {
    pub name: SmolStr,
    /// `functionRef.name`.
    pub function: SmolStr,
    pub span: Span,
    pub package: Option<Package>,
    /// Whether it may make resources that are not listed.
    pub is_opaque: bool,
    /// Whether its function is built with the project.
    pub is_embedded: bool,
}

#[derive(Debug)]
pub struct Resource {
    pub name: Option<SmolStr>,
    /// `apiVersion` and `kind`, unless they come at run time.
    pub api: Option<(SmolStr, SmolStr)>,
    pub span: Span,
    pub server: Server,
    /// Whether some composites do without it.
    pub is_conditional: bool,
    pub waits: Vec<Wait>,
    /// For a nested composite, the Compositions that it may get.
    pub compositions: Vec<usize>,
}

/// What serves a resource's kind.
#[derive(Debug)]
pub enum Server {
    Crossplane,
    Kubernetes,
    Composite(usize),
    /// A CRD of the project.
    Crd,
    Package(Package),
    Unknown,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Package {
    pub kind: PackageKind,
    pub name: SmolStr,
    /// The registry and repository that the project takes it from, else some that publish it.
    pub source: String,
    /// For `dependsOn`.
    pub constraint: String,
    /// For an install object: `:TAG` or `@DIGEST`. `None` if no release is known to fit.
    pub release: Option<String>,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Wait {
    pub gate: Gate,
    /// False if it applies only under some condition.
    pub is_certain: bool,
    pub span: Span,
    /// The field of the composite that is waited for.
    pub field: Option<String>,
    /// Any one of these ends the wait. Empty if none is known.
    pub sources: Vec<Source>,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Source {
    /// A position in the same Composition's resources.
    pub resource: usize,
    pub state: State,
}

#[derive(Debug, PartialEq, Eq)]
pub enum State {
    Exists,
    Ready,
    Has(String),
}

impl Resource {
    pub fn composite(&self) -> Option<usize> {
        if let Server::Composite(composite) = self.server { Some(composite) } else { None }
    }

    pub fn kind(&self) -> Option<&str> {
        self.api.as_ref().map(|(_, kind)| kind.as_str())
    }

    /// Its name, else its kind.
    pub fn label(&self) -> &str {
        self.name.as_deref().or(self.kind()).unwrap_or("?")
    }
}

impl Graph {
    /// The resources of each of a composite's Compositions.
    pub fn children(&self, composite: usize) -> impl Iterator<Item = (&Composition, &Resource)> {
        let compositions = self.composites[composite].compositions.iter().map(|&at| &self.compositions[at]);
        compositions.flat_map(|composition| composition.resources.iter().map(move |resource| (composition, resource)))
    }

    /// The composites that compose this one, each with the resource by which it does.
    pub fn parents(&self, composite: usize) -> impl Iterator<Item = (usize, &Resource)> {
        let all = (0..self.composites.len()).flat_map(|at| self.children(at).map(move |(_, resource)| (at, resource)));
        all.filter(move |(_, resource)| resource.composite() == Some(composite))
    }

    /// The composites whose own kind or claim's is `Kind` or `Kind.group`, in any case.
    pub fn named(&self, name: &str) -> Vec<usize> {
        let (kind, group) = name.split_once('.').map_or((name, None), |(kind, group)| (kind, Some(group)));
        let is_named = |composite: &Composite| {
            group.is_none_or(|group| group == composite.group)
                && composite.kinds().any(|own| own.eq_ignore_ascii_case(kind))
        };
        (0..self.composites.len()).filter(|&at| is_named(&self.composites[at])).collect()
    }

    /// The composites that nothing composes, and then as many others as it takes to reach every Composition.
    pub fn roots(&self) -> Vec<usize> {
        let mut is_nested = vec![false; self.composites.len()];
        let resources = self.compositions.iter().flat_map(|composition| &composition.resources);
        resources.filter_map(Resource::composite).for_each(|at| is_nested[at] = true);
        let (nested, mut roots): (Vec<usize>, Vec<usize>) = (0..is_nested.len()).partition(|&at| is_nested[at]);
        let mut reach = Reach::new(self);
        roots.iter().for_each(|&root| reach.add(self, root));
        for at in nested {
            if self.composites[at].compositions.iter().any(|&composition| !reach.is_reached[composition]) {
                roots.push(at);
                reach.add(self, at);
            }
        }
        roots
    }

    /// The Compositions that these composites may expand to, at any depth.
    pub fn reach(&self, composites: &[usize]) -> Vec<usize> {
        let mut reach = Reach::new(self);
        composites.iter().for_each(|&composite| reach.add(self, composite));
        reach.compositions
    }
}

impl Composite {
    /// Its own kind, and its claim's.
    pub fn kinds(&self) -> impl Iterator<Item = &str> {
        [&self.kind].into_iter().chain(self.claim.iter().map(|(kind, _)| kind)).map(SmolStr::as_str)
    }
}

struct Reach {
    is_reached: Vec<bool>,
    compositions: Vec<usize>,
}

impl Reach {
    fn new(graph: &Graph) -> Self {
        Self { is_reached: vec![false; graph.compositions.len()], compositions: Vec::new() }
    }

    fn add(&mut self, graph: &Graph, composite: usize) {
        let mut pending: Vec<usize> = graph.composites[composite].compositions.iter().rev().copied().collect();
        while let Some(at) = pending.pop() {
            if !std::mem::replace(&mut self.is_reached[at], true) {
                self.compositions.push(at);
                pending.extend(graph.compositions[at].resources.iter().flat_map(|it| &it.compositions).rev());
            }
        }
    }
}
