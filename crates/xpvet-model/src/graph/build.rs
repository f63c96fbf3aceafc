use rayon::prelude::*;
use rustc_hash::FxHashMap;
use smol_str::SmolStr;
use xpvet_packages::catalog;

use super::{Composite, Composition, Graph, Resource, Server, Source, State, Step, Wait, packages};
use crate::flow::{self, Part, Place, Wiring};
use crate::{Callee, Found, Object, Project, Serving, Span, Stage, View};

/// Where each composite and Composition is in the graph.
#[derive(Default)]
struct Positions {
    /// By the place of the kind's name in its XRD.
    defined: FxHashMap<Span, usize>,
    /// By group and kind, for those that have no XRD.
    undefined: FxHashMap<(SmolStr, SmolStr), usize>,
    /// By the object's address.
    compositions: FxHashMap<usize, usize>,
}

fn address(object: &Object) -> usize {
    std::ptr::from_ref(object).addr()
}

impl Graph {
    pub fn of(project: &Project) -> Self {
        let files = project.files().filter(|file| !project.view(file).is_patch(file));
        let objects: Vec<Found<'_>> =
            files.flat_map(|file| file.objects.iter().map(move |object| Found { file, object })).collect();
        let (mut graph, mut positions) = (Self::default(), Positions::default());
        for composite in objects.iter().filter_map(|&found| composite(found)) {
            positions.defined.extend(composite.span.clone().map(|span| (span, graph.composites.len())));
            graph.composites.push(composite);
        }
        let compositions: Vec<Found<'_>> =
            objects.into_iter().filter(|it| it.object.as_composition().is_some()).collect();
        for (position, &found) in compositions.iter().enumerate() {
            positions.compositions.insert(address(found.object), position);
            for owner in graph.owners(&project.view(found.file), found.object, &mut positions) {
                graph.composites[owner].compositions.push(position);
            }
        }
        let read = |&found: &Found<'_>| positions.composition(&project.view(found.file), found);
        graph.compositions = compositions.par_iter().map(read).collect();
        graph
    }

    /// The composites that a Composition is for. One is added if it has no XRD.
    fn owners(&mut self, view: &View<'_>, object: &Object, positions: &mut Positions) -> Vec<usize> {
        let Some(type_ref) = object.as_composition().and_then(|it| it.type_ref.as_ref()) else { return Vec::new() };
        let lookup = view.lookup(type_ref);
        let defined = lookup.kinds.iter().filter_map(|kind| positions.defined.get(&kind.definition_span()?));
        let defined: Vec<usize> = defined.copied().collect();
        if !defined.is_empty() {
            return defined;
        }
        let (group, kind) = (type_ref.group.clone(), type_ref.kind.clone());
        vec![*positions.undefined.entry((group.clone(), kind.clone())).or_insert_with(|| {
            self.composites.push(Composite { group, kind, span: None, claim: None, compositions: Vec::new() });
            self.composites.len() - 1
        })]
    }
}

fn composite(Found { file, object }: Found<'_>) -> Option<Composite> {
    let xrd = object.as_xrd()?;
    let definition = xrd.composite.as_ref()?;
    let span = |names: &str| Some(file.span(xrd.spec(&[names, "kind"])?.range));
    Some(Composite {
        group: definition.group.clone(),
        kind: definition.kind.clone(),
        span: span("names"),
        claim: xrd.claim.as_ref().map(|claim| claim.kind.clone()).zip(span("claimNames")),
        compositions: Vec::new(),
    })
}

impl Positions {
    fn composition<'p>(&self, view: &View<'p>, found: Found<'p>) -> Composition {
        let pipeline = view.pipeline(found.object).expect("a Composition has a pipeline");
        let wiring = Wiring::of(view, &pipeline, found);
        Composition {
            name: wiring.name().into(),
            span: wiring.span(),
            steps: pipeline.stages.iter().filter_map(|stage| step(view, stage)).collect(),
            resources: wiring.parts.iter().map(|part| self.resource(view, &wiring, part)).collect(),
        }
    }

    fn resource(&self, view: &View<'_>, wiring: &Wiring<'_>, part: &Part<'_>) -> Resource {
        let mut waits: Vec<Wait> = Vec::new();
        for wait in part.waits.iter().filter_map(|it| wait(wiring, it)) {
            if !waits.iter().any(|other| (&other.field, &other.sources) == (&wait.field, &wait.sources)) {
                waits.push(wait);
            }
        }
        let compositions = part.compositions.iter().filter_map(|it| self.compositions.get(&address(it.object)));
        Resource {
            name: part.name.clone(),
            api: part.type_ref.as_ref().map(|type_ref| (type_ref.api_version().into(), type_ref.kind.clone())),
            span: part.span.clone(),
            server: self.server(view, part).unwrap_or(Server::Unknown),
            is_conditional: part.is_conditional,
            waits,
            compositions: compositions.copied().collect(),
        }
    }

    fn server(&self, view: &View<'_>, part: &Part<'_>) -> Option<Server> {
        let type_ref = part.type_ref.as_ref()?;
        let defined = part.lookup.kinds.iter().find_map(|kind| self.defined.get(&kind.definition_span()?));
        if let Some(&at) = defined.or_else(|| self.undefined.get(&(type_ref.group.clone(), type_ref.kind.clone()))) {
            return Some(Server::Composite(at));
        }
        Some(match view.serving(type_ref) {
            Serving::BuiltIn if catalog::is_crossplane_group(&type_ref.group) => Server::Crossplane,
            Serving::BuiltIn => Server::Kubernetes,
            Serving::Defined(_) => Server::Crd,
            serving => Server::Package(packages::of_kind(view, type_ref, &serving)?),
        })
    }
}

fn step(view: &View<'_>, stage: &Stage<'_>) -> Option<Step> {
    let step = stage.step?;
    let function = step.function_ref()?;
    let callee = view.callee(function.as_text()?);
    Some(Step {
        name: step.name().unwrap_or_default().into(),
        function: function.as_text()?.into(),
        span: view.file.span(function.range),
        package: packages::of_step(view, stage, &callee),
        is_opaque: stage.is_opaque(),
        is_embedded: matches!(callee, Callee::Embedded),
    })
}

/// What the user or the environment gives is there from the start, so to need it is not to wait.
fn wait(wiring: &Wiring<'_>, wait: &flow::Wait) -> Option<Wait> {
    let (field, sources) = match &wait.on.place {
        Place::Composite(path) if path.starts_with(&["status"]) => {
            let reads = wiring.writers(path).flat_map(|writer| &wiring.outputs[writer].from);
            (Some(path.to_string()), reads.filter_map(|read| source(&read.place)).collect())
        }
        place => (None, vec![source(place)?]),
    };
    Some(Wait { gate: wait.gate, is_certain: wait.is_certain, span: wait.on.span.clone(), field, sources })
}

fn source(place: &Place) -> Option<Source> {
    let (resource, state) = match place {
        Place::Observed(part, path) if path.segments.is_empty() => (*part, State::Exists),
        Place::Observed(part, path) => (*part, State::Has(path.to_string())),
        Place::Ready(part) => (*part, State::Ready),
        Place::Composite(_) | Place::Elsewhere => return None,
    };
    Some(Source { resource, state })
}
