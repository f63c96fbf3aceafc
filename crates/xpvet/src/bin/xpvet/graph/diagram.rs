//! The graph as boxes and arrows, which Mermaid and DOT only spell differently.

use xpvet_model::graph::{Composition, Resource};

use super::{Scene, server, state, verb};

#[derive(Default)]
pub(crate) struct Diagram {
    pub(super) shapes: Vec<Shape>,
    pub(super) arrows: Vec<Arrow>,
}

pub(super) struct Shape {
    pub(super) id: String,
    pub(super) role: Role,
    pub(super) lines: Vec<String>,
}

#[derive(Clone, Copy)]
pub(super) enum Role {
    Api,
    Composition,
    Resource,
    /// A step whose output cannot be seen.
    Opaque,
}

pub(super) struct Arrow {
    pub(super) from: String,
    pub(super) to: String,
    /// What `from` waits for in `to`. Without it, `from` expands to `to`.
    pub(super) wait: Option<String>,
}

pub(super) const WAIT_COLOUR: &str = "#c2410c";

impl Role {
    pub(super) const ALL: [Self; 4] = [Self::Api, Self::Composition, Self::Resource, Self::Opaque];

    /// Its name, and the colour that it is filled with.
    pub(super) fn style(self) -> (&'static str, &'static str) {
        match self {
            Self::Api => ("api", "#dbeafe"),
            Self::Composition => ("composition", "#fef3c7"),
            Self::Resource => ("resource", "#ffffff"),
            Self::Opaque => ("opaque", "#e5e7eb"),
        }
    }
}

pub(crate) fn of(scene: &Scene<'_>) -> Diagram {
    let mut diagram = Diagram::default();
    for &root in &scene.roots {
        let (composite, id) = (&scene.graph.composites[root], format!("x{root}"));
        if let Some((claim, _)) = &composite.claim {
            diagram.shape(&format!("claim{root}"), Role::Api, [claim.as_str(), "claim"]);
            diagram.expands(&format!("claim{root}"), &id);
        }
        diagram.shape(&id, Role::Api, [composite.kind.as_str(), &composite.group]);
        composite.compositions.iter().for_each(|at| diagram.expands(&id, &format!("c{at}")));
    }
    for (at, composition) in scene.compositions() {
        diagram.add_composition(&format!("c{at}"), composition);
    }
    diagram
}

impl Diagram {
    fn add_composition(&mut self, id: &str, composition: &Composition) {
        self.shape(id, Role::Composition, [composition.name.as_str(), "Composition"]);
        for (at, resource) in composition.resources.iter().enumerate() {
            self.add_resource(id, &format!("{id}r{at}"), resource);
        }
        for (at, step) in composition.steps.iter().enumerate().filter(|(_, step)| step.is_opaque) {
            self.shape(&format!("{id}s{at}"), Role::Opaque, [step.function.as_str(), "may compose more"]);
            self.expands(id, &format!("{id}s{at}"));
        }
    }

    fn add_resource(&mut self, parent: &str, id: &str, resource: &Resource) {
        let role = if resource.composite().is_some() { Role::Api } else { Role::Resource };
        let untraced = resource.waits.iter().filter(|wait| wait.sources.is_empty());
        let untraced: Vec<String> =
            untraced.filter_map(|wait| Some(format!("{} {}", verb(wait), wait.field.as_ref()?))).collect();
        let condition = resource.is_conditional.then_some("conditional");
        let lines = [resource.name.as_deref(), resource.kind().or(Some("?")), server(resource), condition]
            .into_iter()
            .flatten();
        self.shape(id, role, lines.chain(untraced.iter().map(String::as_str)));
        self.expands(parent, id);
        resource.compositions.iter().for_each(|at| self.expands(id, &format!("c{at}")));
        for (wait, source) in resource.waits.iter().flat_map(|wait| wait.sources.iter().map(move |it| (wait, it))) {
            let (to, wait) = (format!("{parent}r{}", source.resource), format!("{} {}", verb(wait), state(source)));
            self.arrows.push(Arrow { from: id.to_owned(), to, wait: Some(wait) });
        }
    }

    fn shape<'a>(&mut self, id: &str, role: Role, lines: impl IntoIterator<Item = &'a str>) {
        self.shapes.push(Shape { id: id.to_owned(), role, lines: lines.into_iter().map(str::to_owned).collect() });
    }

    fn expands(&mut self, from: &str, to: &str) {
        self.arrows.push(Arrow { from: from.to_owned(), to: to.to_owned(), wait: None });
    }
}
