use xpvet_model::functions::Function;
use xpvet_model::{Pipeline, Stage};

use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    name: "invalid-step",
    severity: Severity::Error,
    summary: "A pipeline step whose input, credentials or requirements are incomplete",
    explanation: "\
| Part | Rule |
|---|---|
| `input` | has `apiVersion` and `kind` |
| function-patch-and-transform | has an `input` with `resources`; from v0.6.0 `environment.patches` are enough |
| `credentials` | `source: Secret` needs `secretRef`. Crossplane 2 refuses `source: None` |
| `requirements.requiredResources` | not both `name` and `matchLabels`; before 2.3, one of them |",
    example: Example {
        place: Place::Step,
        bad: "\
- step: replicas
  functionRef:
    name: function-patch-and-transform",
        good: "\
- step: replicas
  functionRef:
    name: function-patch-and-transform
  input:
    apiVersion: pt.fn.crossplane.io/v1beta1
    kind: Resources
    resources:
      - name: subnets
        base: {apiVersion: rds.aws.upbound.io/v1beta1, kind: SubnetGroup}",
    },
    checks: &[Check::Pipeline(check)],
};

fn check(cx: &mut Context<'_>, pipeline: &Pipeline<'_>) {
    if cx.view.is_partial(cx.file, pipeline.object) {
        return;
    }
    for (stage, step) in pipeline.stages.iter().filter_map(|stage| Some((stage, &stage.step?.node))) {
        check_input(cx, stage, step);
        step.items_at(&["credentials"]).iter().for_each(|credential| check_credential(cx, credential));
        step.items_at(&["requirements", "requiredResources"])
            .iter()
            .for_each(|required| check_requirement(cx, required));
    }
}

fn check_input(cx: &mut Context<'_>, stage: &Stage<'_>, step: &Node) {
    let is_patch_and_transform = stage.function == Function::PatchAndTransform;
    let Some(input) = step.get("input") else {
        if is_patch_and_transform && surely_lacks(step, "input") && step.get("resources").is_none() {
            cx.error(step.head, "function-patch-and-transform has no `input`, so the step fails");
        }
        return;
    };
    let known = [("apiVersion", "pt.fn.crossplane.io/v1beta1"), ("kind", "Resources")];
    let missing: Vec<_> = known.into_iter().filter(|(key, _)| surely_lacks(input, key)).collect();
    if !missing.is_empty() {
        let entries: String = missing.iter().map(|(key, value)| format!("{key}: {value}\n")).collect();
        let can_add = is_patch_and_transform && missing.iter().all(|(key, _)| input.entry(key).is_none());
        let edit = cx.editor().prepend_entries(input, &entries).filter(|_| can_add);
        let listed = wording::list(missing.iter().map(|(key, _)| key), "and");
        cx.error(input.head, format!("a step's `input` needs {listed}, so the API server refuses it"))
            .safe_fix(format!("Add {listed}"), edit);
    } else if let Some(templates) = &stage.templates {
        let is_empty = input
            .get("resources")
            .map_or(surely_lacks(input, "resources"), |list| list.is_seq() && list.items().is_empty());
        // Under an unknown field such as `spec`, the resources are reported as misplaced.
        let is_misplaced = input.children().any(|child| child.get("resources").is_some());
        if is_empty && !is_misplaced && (templates.environment.is_empty() || stage.is_before(6)) {
            cx.error(
                input.entry("resources").unwrap_or(input).head,
                "function-patch-and-transform has no `resources`, so the step fails",
            )
            .help("add a resource, or remove the step");
        }
    }
}

fn check_credential(cx: &mut Context<'_>, credential: &Node) {
    let Some(source) = credential.get("source") else { return };
    match source.as_str() {
        Some("Secret") if surely_lacks(credential, "secretRef") => {
            cx.error(
                source.range,
                "`source: Secret` needs a `secretRef`, so the function gets no credentials or the object is refused",
            );
        }
        Some("None") if cx.view.releases().is_v2() => {
            cx.error(source.range, "Crossplane 2 refuses `source: None`").help("remove this entry of `credentials`");
        }
        _ => {}
    }
}

fn check_requirement(cx: &mut Context<'_>, required: &Node) {
    let releases = cx.view.releases();
    if let Some(labels) = required.get("matchLabels").filter(|_| required.get("name").is_some()) {
        cx.error(
            labels.head,
            "a required resource has `name` or `matchLabels`, not both, so the API server refuses it",
        );
    } else if releases.is_v2()
        && releases.all_before(2, 3)
        && ["name", "matchLabels"].iter().all(|key| surely_lacks(required, key))
    {
        cx.error(
            required.head,
            "before Crossplane 2.3 a required resource needs `name` or `matchLabels`, so the API server refuses it",
        );
    }
}
