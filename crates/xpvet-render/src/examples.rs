//! Rendering the claims and composites that a project keeps as examples.

use xpvet_model::{Found, Key, Object, Project, Role, View};
use xpvet_schema::{Problem, Violation, validate};

use crate::composite::{Composite, xrd_of};
use crate::failure::{Failure, bad_input};
use crate::job::Job;
use crate::output::Include;
use crate::value::Value;

/// One job for each Composition that the object may select. There are none unless it is a valid claim or composite.
pub fn example_jobs<'p>(view: &View<'p>, object: &'p Object) -> Vec<Job<'p>> {
    let example = Found { file: view.file, object };
    let candidates = composite_of(view, example).map(|composite| composite.candidates(view)).unwrap_or_default();
    let fitting = candidates.into_iter().filter(|composition| fits(view.project, object, composition));
    fitting.map(|composition| job(view.project, example, composition)).collect()
}

/// Where a repository holds several XRDs for one kind, an example goes only with the Compositions whose XRD takes it.
fn fits(project: &Project, example: &Object, composition: &Found<'_>) -> bool {
    let lookup = example.type_ref.as_ref().map(|type_ref| project.view(composition.file).lookup(type_ref));
    let is_harmless = |violation: &Violation<'_>| matches!(violation.problem, Problem::Null);
    lookup.is_some_and(|lookup| {
        lookup.usable().all(|(_, schema)| validate(&example.node, schema).iter().all(is_harmless))
    })
}

/// The YAML that the Composition, claim or composite at this byte of a file renders to. A Composition is rendered
/// with the nearest example that selects it.
pub fn preview(project: &Project, path: &str, offset: usize) -> Result<String, Failure> {
    let nothing = || bad_input("there is no Composition, claim or composite here");
    let view = project.view(project.file(path).ok_or_else(nothing)?);
    let is_renderable = |object: &&Object| match object.role {
        Role::Composition(_) => true,
        _ => composite_of(&view, Found { file: view.file, object }).is_some(),
    };
    let renderable: Vec<&Object> = view.file.objects.iter().filter(is_renderable).collect();
    let here = renderable.iter().rfind(|object| object.node.range.start() <= offset).or(renderable.first());
    let found = Found { file: view.file, object: here.ok_or_else(nothing)? };
    let job = match found.object.role {
        Role::Composition(_) => job(project, example_for(&view, found)?, found),
        _ => Job { composition: None, ..job(project, found, found) },
    };
    job.run()?.to_yaml(Include::default())
}

fn job<'p>(project: &'p Project, example: Found<'p>, composition: Found<'p>) -> Job<'p> {
    let mut job = Job { composition: Some(composition), ..Job::new(project, example) };
    job.inputs.is_applied = true;
    job
}

/// A resource that is kept to stand for a live one is no example.
fn composite_of(view: &View<'_>, Found { file, object }: Found<'_>) -> Option<Composite> {
    let type_ref = object.type_ref.as_ref().filter(|_| object.observed_name().is_none())?;
    if view.lookup(type_ref).kinds.iter().all(|kind| kind.xrd.is_none()) {
        return None;
    }
    let value = Value::read(file, &object.node);
    let xrd = xrd_of(view, &value);
    Composite::new(value, xrd).ok()
}

fn example_for<'p>(view: &View<'p>, composition: Found<'p>) -> Result<Found<'p>, Failure> {
    let type_ref = composition.object.as_composition().and_then(|composition| composition.type_ref.as_ref());
    let type_ref = type_ref.ok_or_else(|| bad_input("the Composition has no `compositeTypeRef`"))?;
    let xrd = view.lookup(type_ref).kinds.iter().find_map(|kind| kind.xrd.clone());
    let claim = xrd.as_ref().and_then(|xrd| xrd.claim.as_ref()).map(|claim| claim.kind.clone());
    let selects = |example: &Found<'p>| {
        let composite = Composite::new(Value::read(example.file, &example.object.node), xrd.clone());
        example.object.observed_name().is_none() && composite.is_ok_and(|composite| composite.may_select(&composition))
    };
    let nearest = |kind| view.nearest_where(&Key::Instance(type_ref.group.clone(), kind), selects).first().copied();
    [type_ref.kind.clone()].into_iter().chain(claim).find_map(nearest).ok_or_else(|| {
        let message = format!("the project has no example {} or claim that selects this Composition", type_ref.kind);
        bad_input(message).at(composition.file.span(type_ref.kind_node.range))
    })
}
