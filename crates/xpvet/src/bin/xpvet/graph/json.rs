//! The graph for programs. `docs/graph.md` describes it.

use std::collections::BTreeSet;
use std::io::{self, Write};

use serde_json::{Value, json};
use xpvet_model::Span;
use xpvet_model::graph::{Composition, Gate, Resource, Server, Source, State, Step, Wait};

use super::{Scene, packages};

const VERSION: u32 = 1;

pub(crate) fn write(out: &mut dyn Write, scene: &Scene<'_>) -> io::Result<()> {
    let nested = scene.compositions().flat_map(|(_, it)| &it.resources).filter_map(Resource::composite);
    let composites: BTreeSet<usize> = scene.roots.iter().copied().chain(nested).collect();
    let needed = packages::needed(scene).packages.into_values().map(|(package, _)| {
        json!({"kind": package.kind.name(), "name": package.name.as_str(), "source": package.source, "version": package.constraint})
    });
    let graph = json!({
        "version": VERSION,
        "roots": scene.roots,
        "composites": Value::from_iter(composites.into_iter().map(|id| composite(scene, id))),
        "compositions": Value::from_iter(scene.compositions().map(|(id, it)| composition(scene, id, it))),
        "packages": Value::from_iter(needed),
    });
    serde_json::to_writer_pretty(&mut *out, &graph)?;
    writeln!(out)
}

fn location(scene: &Scene<'_>, span: &Span) -> Value {
    let (file, line) = scene.place(span);
    json!({"file": file, "line": line})
}

fn composite(scene: &Scene<'_>, id: usize) -> Value {
    let composite = &scene.graph.composites[id];
    json!({
        "id": id,
        "group": composite.group.as_str(),
        "kind": composite.kind.as_str(),
        "claim": composite.claim.as_ref().map(|(kind, _)| kind.as_str()),
        "location": composite.span.as_ref().map(|span| location(scene, span)),
        "compositions": Value::from_iter(composite.compositions.iter().copied().filter(|it| scene.compositions.contains(it))),
    })
}

fn composition(scene: &Scene<'_>, id: usize, composition: &Composition) -> Value {
    let step = |step: &Step| {
        json!({
            "name": step.name.as_str(),
            "function": step.function.as_str(),
            "package": step.package.as_ref().map(|package| package.name.as_str()),
            "opaque": step.is_opaque,
            "location": location(scene, &step.span),
        })
    };
    json!({
        "id": id,
        "name": composition.name.as_str(),
        "location": location(scene, &composition.span),
        "steps": Value::from_iter(composition.steps.iter().map(step)),
        "resources": Value::from_iter(composition.resources.iter().map(|it| resource(scene, it))),
    })
}

fn resource(scene: &Scene<'_>, resource: &Resource) -> Value {
    json!({
        "name": resource.name.as_deref(),
        "apiVersion": resource.api.as_ref().map(|(api_version, _)| api_version.as_str()),
        "kind": resource.kind(),
        "location": location(scene, &resource.span),
        "package": if let Server::Package(package) = &resource.server { Some(package.name.as_str()) } else { None },
        "conditional": resource.is_conditional,
        "composite": resource.composite(),
        "compositions": resource.compositions,
        "waits": Value::from_iter(resource.waits.iter().map(|it| wait(scene, it))),
    })
}

fn wait(scene: &Scene<'_>, wait: &Wait) -> Value {
    let source = |Source { resource, state }: &Source| match state {
        State::Exists => json!({"resource": resource, "until": "exists"}),
        State::Ready => json!({"resource": resource, "until": "ready"}),
        State::Has(field) => json!({"resource": resource, "until": "field", "field": field}),
    };
    let by = match wait.gate {
        Gate::Patch => "patch",
        Gate::Sequence => "sequence",
        Gate::Condition => "condition",
    };
    json!({
        "by": by,
        "certain": wait.is_certain,
        "location": location(scene, &wait.span),
        "field": wait.field,
        "sources": Value::from_iter(wait.sources.iter().map(source)),
    })
}
