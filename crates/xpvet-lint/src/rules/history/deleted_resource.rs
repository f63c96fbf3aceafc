use rustc_hash::{FxHashMap, FxHashSet};
use xpvet_model::{Composed, Engine, Pipeline, Stage, TypeRef};

use crate::rules::prelude::*;

macro_rules! composing {
    ($name:literal) => {
        concat!(
            composition!("resources:"),
            "\n    - name: ",
            $name,
            "\n      base: {apiVersion: sqs.aws.upbound.io/v1beta1, kind: Queue}"
        )
    };
}

pub(super) static RULE: Rule = Rule {
    name: "deleted-resource",
    severity: Severity::Warning,
    summary: "A composed resource that was renamed or removed, which deletes it",
    explanation: "\
Crossplane pairs a live resource with its template by name. When the name is gone, it deletes the resource of every
composite that follows the Composition's latest revision, and the provider deletes the database or bucket behind it. A
renamed resource is deleted, and made anew without its data. One that keeps its name and changes its kind is reported too.

It is an info if the resource had `deletionPolicy: Orphan`, or `managementPolicies` without `Delete`. Nothing is reported
if a step that xpvet cannot read may still make the resource.",
    example: Example {
        place: Place::Changed(composing!("queue")),
        bad: composing!("main-queue"),
        good: composing!("queue # the main one"),
    },
    checks: &[Check::Pipeline(|cx, new| super::compare_pipelines(cx, new, |cx, old| check(cx, old, new)))],
};

fn check(cx: &mut Context<'_>, old: &Pipeline<'_>, new: &Pipeline<'_>) {
    let (before, now) = (names(old), names(new));
    check_kinds(cx, old, new, &before);
    let Some(spec) = new.composition.map(|composition| &composition.spec) else { return };
    let (unnamed, mut added): (Vec<_>, Vec<_>) = new
        .resources
        .iter()
        .filter(|resource| resource.name().is_none_or(|name| !before.contains(name)))
        .partition(|resource| resource.name().is_none());
    let mut seen = FxHashSet::default();
    let mut gone: Vec<(&str, &Composed<'_>)> =
        old.resources.iter().filter_map(|resource| Some((resource.name()?, resource))).collect();
    gone.retain(|&(name, was)| {
        let may_be_it = |other: &&Composed<'_>| other.type_ref.is_none() || is_same_kind(was, other);
        !now.contains(name) && seen.insert(name) && !unnamed.iter().any(may_be_it)
    });
    if !new.stages.iter().all(Stage::shows_its_resources) && !gone.is_empty() {
        let name = new.object.name().unwrap_or("a Composition");
        return cx.unchecked("resources that may be gone", name, "compare the output of `crossplane render`");
    }
    let mut removed = Vec::new();
    for (name, was) in gone {
        let successor = added.iter().position(|other| is_same_kind(was, other)).map(|position| added.remove(position));
        match successor.and_then(|successor| Some((successor.file, successor.name.as_ref()?))) {
            Some((file, node)) => {
                let (severity, outcome) = outcome(is_kept(was));
                let new_name = wording::value(node);
                let message =
                    format!("`{name}` is gone and {new_name} is new, so Crossplane deletes `{name}`{outcome}");
                cx.report_at(severity, file.span(node.range), message)
                    .help(format!("if it is the same resource, keep the name `{name}`"));
            }
            None => removed.push((name, is_kept(was))),
        }
    }
    if !removed.is_empty() {
        let are_kept = removed.iter().all(|(_, is_kept)| *is_kept);
        let names = removed.iter().filter(|(_, is_kept)| *is_kept == are_kept).map(|(name, _)| name);
        let (names, (severity, outcome)) = (wording::list(names, "and"), outcome(are_kept));
        let place = spec.get("pipeline").or_else(|| spec.get("resources")).unwrap_or(spec).head;
        let finding =
            cx.report(severity, place, format!("Crossplane deletes {names}, no longer composed here{outcome}"));
        if !are_kept {
            finding.help("to keep a cloud resource, first release a revision that orphans it");
        }
    }
}

/// A name with several kinds, one in each branch of a template, is left out.
fn check_kinds(cx: &mut Context<'_>, old: &Pipeline<'_>, new: &Pipeline<'_>, before: &FxHashSet<&str>) {
    let mut kinds: FxHashMap<&str, Vec<Option<&TypeRef>>> = FxHashMap::default();
    for (name, resource) in old.resources.iter().chain(&new.resources).filter_map(|it| Some((it.name()?, it))) {
        kinds.entry(name).or_default().push(resource.type_ref.as_ref());
    }
    for (name, resource) in new.resources.iter().filter_map(|it| Some((*before.get(it.name()?)?, it))) {
        let [Some(was), Some(now)] = kinds[name][..] else { continue };
        if !now.is(&was.group, &was.kind) {
            let outcome = match resource.engine {
                Engine::Native => "the reconcile fails with `cannot change the kind of a composed resource`",
                Engine::Function => "a second resource is made, and the composite forgets the first",
            };
            let place = if now.kind == was.kind { &now.api_version_node } else { &now.kind_node };
            cx.report_at(
                Severity::Warning,
                resource.file.span(place.range),
                format!("`{name}` was a {was}, so {outcome}"),
            )
            .help("a new kind needs a new name, and the old resource is then deleted unless it is orphaned first");
        }
    }
}

fn names<'a>(pipeline: &'a Pipeline<'_>) -> FxHashSet<&'a str> {
    pipeline.resources.iter().filter_map(Composed::name).collect()
}

fn is_same_kind(one: &Composed<'_>, other: &Composed<'_>) -> bool {
    one.type_ref.as_ref().zip(other.type_ref.as_ref()).is_some_and(|(one, other)| one.kind == other.kind)
}

/// Whether the provider leaves the external resource alone.
fn is_kept(resource: &Composed<'_>) -> bool {
    let policies = resource.body.at(&["spec", "managementPolicies"]).filter(|policies| policies.is_fully_known());
    let may_delete = |policy: &Node| matches!(policy.as_str(), Some("*" | "Delete"));
    resource.body.str_at(&["spec", "deletionPolicy"]) == Some("Orphan")
        || policies.is_some_and(|policies| !policies.items().iter().any(may_delete))
}

fn outcome(is_kept: bool) -> (Severity, &'static str) {
    match is_kept {
        true => (Severity::Info, ", but leaves what is in the cloud"),
        false => (Severity::Warning, ", along with whatever it manages"),
    }
}
