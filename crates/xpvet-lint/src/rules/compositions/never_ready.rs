use rustc_hash::FxHashSet;
use xpvet_model::functions::Function;
use xpvet_model::functions::go_templating::{Document, Purpose, READY_ANNOTATION, Script};
use xpvet_model::functions::patch_and_transform::{Site, Templates};
use xpvet_model::{Pipeline, Source, Stage, TypeRef};
use xpvet_packages::catalog;

use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    name: "never-ready",
    severity: Severity::Error,
    summary: "A resource that has no `Ready` condition and no readiness check",
    explanation: "\
With no `readinessChecks`, a resource is ready when it has the condition `Ready=True`. A ProviderConfig, an
EnvironmentConfig and nearly all of Kubernetes' own kinds never get one, so the composite stays unready although everything
was created. `type: None` makes a resource ready as soon as it exists.

From v0.6.0, a later function-auto-ready step knows the common Kubernetes kinds, such as Deployment, Service, Secret and
ConfigMap. It does not know ProviderConfigs or RBAC, so in a Go template those need the `ready` annotation. Nothing is reported where a later step may set readiness in a way that
cannot be read.",
    example: Example {
        place: Place::Resource,
        bad: "\
- name: settings
  base:
    apiVersion: apiextensions.crossplane.io/v1beta1
    kind: EnvironmentConfig",
        good: "\
- name: settings
  base:
    apiVersion: apiextensions.crossplane.io/v1beta1
    kind: EnvironmentConfig
  readinessChecks:
    - type: None",
    },
    checks: &[Check::Templates(check), Check::Script(check_script)],
};

/// The minor release of function-auto-ready from which it knows the kinds below.
const KNOWN_SINCE: u64 = 6;
const KNOWN_TO_AUTO_READY: [&str; 14] = [
    "ConfigMap",
    "CronJob",
    "DaemonSet",
    "Deployment",
    "HorizontalPodAutoscaler",
    "Ingress",
    "Job",
    "Namespace",
    "PersistentVolumeClaim",
    "ReplicaSet",
    "Secret",
    "Service",
    "ServiceAccount",
    "StatefulSet",
];

fn check(cx: &mut Context<'_>, site: Site<'_>, _: &Templates) {
    let later = site.neighbours().1;
    let auto_ready = || later.iter().filter(|stage| stage.function == Function::AutoReady);
    let has_own_checks = auto_ready().any(|stage| stage.step.is_some_and(|step| step.input().is_some()));
    if later.iter().any(Stage::is_opaque) || has_own_checks || cx.view.is_partial(cx.file, site.pipeline.object) {
        return;
    }
    let later_entries = later.iter().flat_map(|stage| site.pipeline.entries(stage));
    let checked_later: FxHashSet<&str> = later_entries
        .filter(|(template, _)| !template.readiness_checks.is_empty() || template.base().is_some())
        .filter_map(|(template, _)| template.name()?.as_str())
        .collect();
    for (template, resource) in site.pipeline.entries(site.stage).filter(|(template, _)| template.base().is_some()) {
        let Some((resource, type_ref)) = resource.and_then(|resource| Some((resource, resource.type_ref.as_ref()?)))
        else {
            continue;
        };
        let checks = template.node.entry("readinessChecks");
        let is_unchecked = surely_lacks(&template.node, "readinessChecks")
            || checks.is_some_and(|it| it.is_seq() && it.items().is_empty());
        let is_known = KNOWN_TO_AUTO_READY.contains(&type_ref.kind.as_str())
            && auto_ready().any(|stage| !stage.is_before(KNOWN_SINCE));
        // Checks that are indented into the base are reported as an unknown field.
        let is_handled = is_known
            || resource.body.get("readinessChecks").is_some()
            || resource.name().is_some_and(|name| checked_later.contains(name));
        if is_unchecked && !is_handled && lacks_ready_condition(cx, type_ref) {
            let edit = cx
                .editor()
                .append_entries(&template.node, "readinessChecks:\n  - type: None")
                .filter(|_| checks.is_none());
            cx.error(
                type_ref.kind_node.range,
                format!("`{}` has no `Ready` condition, so the composite never becomes ready", type_ref.kind),
            )
            .help("add `readinessChecks`; with `type: None` it is ready once it exists")
            .fix("Add a readiness check of type `None`", edit);
        }
    }
}

/// With no function-auto-ready at all, `nothing-marks-ready` says more.
fn check_script(cx: &mut Context<'_>, pipeline: &Pipeline<'_>, stage: &Stage<'_>, script: &Script<'_>) {
    let (_, later) = pipeline.neighbours(stage);
    let may_mark = |other: &Stage<'_>| match &other.script {
        Some(script) => script.source.text.contains(READY_ANNOTATION),
        None if other.function == Function::AutoReady => other.step.is_some_and(|step| step.input().is_some()),
        None => other.is_opaque() || other.templates.is_some(),
    };
    let Some(auto_ready) = later.iter().find(|other| other.function == Function::AutoReady) else { return };
    let may_be_marked = |document: &Document<'_>| {
        document.annotation(READY_ANNOTATION).is_some()
            || (document.may_hide_annotations() && script.source.text.contains(READY_ANNOTATION))
    };
    let scripts = pipeline.stages.iter().flat_map(|other| &other.script);
    let sets_own = scripts.flat_map(|it| &it.documents).any(|it| it.purpose == Purpose::Status && may_be_marked(it));
    if sets_own || later.iter().any(may_mark) || cx.view.is_partial(cx.file, pipeline.object) {
        return;
    }
    for document in script.documents.iter().filter(|it| it.name.is_some() && !may_be_marked(it)) {
        let Some(type_ref) = document.resource.and_then(|at| pipeline.resources[at].type_ref.as_ref()) else {
            continue;
        };
        let is_known = KNOWN_TO_AUTO_READY.contains(&type_ref.kind.as_str()) && !auto_ready.is_before(KNOWN_SINCE);
        if !is_known && lacks_ready_condition(cx, type_ref) {
            let message = format!("`{}` has no `Ready` condition, so the composite never becomes ready", type_ref.kind);
            cx.report_at(Severity::Error, document.file.span(type_ref.kind_node.range), message)
                .help(format!("give it the annotation `{READY_ANNOTATION}: \"True\"`"));
        }
    }
}

fn lacks_ready_condition(cx: &Context<'_>, type_ref: &TypeRef) -> bool {
    match type_ref.kind.as_str() {
        "ProviderConfig" | "ClusterProviderConfig" => !catalog::providers_of(&type_ref.group).is_empty(),
        "EnvironmentConfig" | "DeploymentRuntimeConfig" | "ControllerConfig" | "Composition" => {
            catalog::is_crossplane_group(&type_ref.group)
        }
        "Pod" | "Node" => false,
        _ => cx.view.lookup(type_ref).kinds.first().is_some_and(|kind| matches!(kind.source, Source::Kubernetes)),
    }
}
