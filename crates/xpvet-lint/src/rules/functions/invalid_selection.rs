use rustc_hash::FxHashMap;
use xpvet_model::functions::selection::{Choices, LabelMatcher, Selection, chosen};
use xpvet_model::functions::{Function, environment_configs, extra_resources};
use xpvet_model::{Pipeline, Stage};

use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    name: "invalid-selection",
    severity: Severity::Error,
    summary: "A choice of EnvironmentConfigs or extra resources that cannot work",
    explanation: "\
function-environment-configs and function-extra-resources do not infer `type` from what is written. An entry is a
`Reference` and a label is `FromCompositeFieldPath` unless it says otherwise, and the step fails if the member for that
type is missing.

These are accepted, but lose data: `defaultData` with no `environmentConfigs`, two entries with the same `into`, and two
function-extra-resources steps that write the same key of the context.",
    example: Example {
        place: Place::Step,
        bad: "\
- step: environment
  functionRef: {name: function-environment-configs}
  input:
    apiVersion: environmentconfigs.fn.crossplane.io/v1beta1
    kind: Input
    spec:
      environmentConfigs:
        - type: Selector
          selector:
            matchLabels:
              - key: stage
                value: production",
        good: "\
- step: environment
  functionRef: {name: function-environment-configs}
  input:
    apiVersion: environmentconfigs.fn.crossplane.io/v1beta1
    kind: Input
    spec:
      environmentConfigs:
        - type: Selector
          selector:
            matchLabels:
              - key: stage
                type: Value
                value: production",
    },
    checks: &[Check::Pipeline(check)],
};

fn check(cx: &mut Context<'_>, pipeline: &Pipeline<'_>) {
    if cx.view.is_partial(cx.file, pipeline.object) {
        return;
    }
    for (position, stage) in pipeline.stages.iter().enumerate().filter(|(_, stage)| stage.step.is_some()) {
        let selections = stage.selections();
        for selection in &selections {
            check_member(cx, selection.node, Selection::CHOICES);
            selection.labels().for_each(|label| check_member(cx, label.node, LabelMatcher::CHOICES));
        }
        if stage.function == Function::ExtraResources {
            check_targets(cx, &selections);
            check_overwritten(cx, stage, &pipeline.stages[position + 1..]);
        }
        if let Some(spec) = environment_configs::spec(stage)
            && let Some(defaults) = spec.get("defaultData").filter(|_| surely_lacks(spec, "environmentConfigs"))
        {
            cx.warning(defaults.head, "with no `environmentConfigs` the step does nothing, so these defaults are lost");
        }
    }
}

fn check_member(cx: &mut Context<'_>, entry: &Node, choices: Choices) {
    let Some((ty, member)) = chosen(entry, choices).filter(|(_, member)| surely_lacks(entry, member)) else { return };
    let (editor, written) = (cx.editor(), entry.get("type"));
    let Some((meant, other)) = choices.iter().find_map(|(ty, member)| Some((ty, entry.get(member)?))) else {
        cx.error(entry.head, format!("type `{ty}` needs `{member}`, so the step fails"));
        return;
    };
    match written {
        Some(node) => cx
            .error(node.range, format!("type `{ty}` needs `{member}`, so the step fails"))
            .suggest(meant, editor.set_string(node, meant)),
        // A misspelt `type` is reported as an unknown field.
        None if !surely_lacks(entry, "type") => return,
        None => cx
            .error(other.head, format!("`type` is `{ty}` by default, which needs `{member}`, so the step fails"))
            .help(format!("add `type: {meant}`"))
            .safe_fix(format!("Add `type: {meant}`"), editor.prepend_entries(entry, &format!("type: {meant}"))),
    };
}

fn check_targets(cx: &mut Context<'_>, selections: &[Selection<'_>]) {
    let mut earlier = FxHashMap::default();
    for into in selections.iter().filter_map(|selection| selection.node.get("into")) {
        if let Some(first) = into.as_str().and_then(|key| earlier.insert(key, into)) {
            let (first, key) = (cx.file.span(first.range), wording::value(into));
            cx.warning(into.range, format!("two entries go into {key}, so the first is never fetched"))
                .related(first, "the first");
        }
    }
}

/// A step in between may read what is then overwritten.
fn check_overwritten(cx: &mut Context<'_>, stage: &Stage<'_>, later: &[Stage<'_>]) {
    let Some((input, key)) = stage.input().and_then(|it| Some((it, extra_resources::context_key(it)?))) else { return };
    let Some(next) = later.first().filter(|next| next.function == Function::ExtraResources) else { return };
    if let Some(second) = next.input().filter(|second| extra_resources::context_key(second) == Some(key)) {
        let first = cx.file.span(input.head);
        cx.warning(second.head, format!("this step overwrites `{key}`, so what the step before it fetched is lost"))
            .help("list all the resources in one step")
            .related(first, "the step before it");
    }
}
