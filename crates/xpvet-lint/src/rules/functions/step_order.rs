use xpvet_model::functions::{Function, environment_configs, extra_resources, kcl, sequencer};
use xpvet_model::{Pipeline, Stage};

use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    name: "step-order",
    severity: Severity::Warning,
    summary: "A step that runs before what it works on, or after what needs it",
    explanation: "\
A step sees only what the steps before it have made. The order that works is:

1. function-environment-configs and function-extra-resources, which fill the context
2. the functions that compose resources
3. function-cel-filter, which drops some
4. function-auto-ready, which marks the rest ready
5. function-sequencer, which holds back those whose predecessors are not marked ready

function-patch-and-transform marks its own resources ready. function-status-transformer reads observed resources, and can
stand anywhere.",
    example: Example {
        place: Place::Step,
        bad: "\
- step: filter
  functionRef: {name: function-cel-filter}
  input:
    apiVersion: cel.fn.crossplane.io/v1beta1
    kind: Filters
    filters: [{name: subnets, expression: 'has(observed.composite.resource.spec.parameters.subnets)'}]
- step: subnets
  functionRef: {name: function-patch-and-transform}
  input:
    apiVersion: pt.fn.crossplane.io/v1beta1
    kind: Resources
    resources: [{name: subnets, base: {apiVersion: rds.aws.upbound.io/v1beta1, kind: SubnetGroup}}]",
        good: "\
- step: subnets
  functionRef: {name: function-patch-and-transform}
  input:
    apiVersion: pt.fn.crossplane.io/v1beta1
    kind: Resources
    resources: [{name: subnets, base: {apiVersion: rds.aws.upbound.io/v1beta1, kind: SubnetGroup}}]
- step: filter
  functionRef: {name: function-cel-filter}
  input:
    apiVersion: cel.fn.crossplane.io/v1beta1
    kind: Filters
    filters: [{name: subnets, expression: 'has(observed.composite.resource.spec.parameters.subnets)'}]",
    },
    checks: &[Check::Pipeline(check)],
};

/// What is wrong with a step's place, and the step that it must swap sides with.
struct Misplaced<'a> {
    message: String,
    other: &'a Stage<'a>,
}

fn check(cx: &mut Context<'_>, pipeline: &Pipeline<'_>) {
    if cx.view.is_partial(cx.file, pipeline.object) {
        return;
    }
    for (position, stage) in pipeline.stages.iter().enumerate() {
        let (misplaced, side) = match stage.function {
            Function::CelFilter => (before_its_resources(pipeline, position), "after"),
            Function::Sequencer => {
                (before_its_resources(pipeline, position).or_else(|| before_readiness(pipeline, position)), "after")
            }
            Function::AutoReady => (before_a_program(pipeline, position), "after"),
            Function::EnvironmentConfigs | Function::ExtraResources => (after_a_reader(pipeline, position), "before"),
            _ => continue,
        };
        let Some(Misplaced { message, other }) = misplaced else { continue };
        let Some((own, other)) = name_of(stage).zip(name_of(other)) else { continue };
        let (other_span, other_name) = (cx.file.span(other.range), wording::value(other));
        cx.warning(own.range, message)
            .help(format!("move this step {side} {other_name}"))
            .related(other_span, format!("it must come {side} this step"));
    }
}

fn name_of<'p>(stage: &Stage<'p>) -> Option<&'p Node> {
    stage.step?.node.get("step")
}

fn before_its_resources<'a>(pipeline: &'a Pipeline<'a>, position: usize) -> Option<Misplaced<'a>> {
    let stage = &pipeline.stages[position];
    let (earlier, later) = pipeline.resources.split_at(stage.resources_before);
    if pipeline.stages[..position].iter().any(Stage::is_opaque) || earlier.iter().any(|it| it.name().is_none()) {
        return None;
    }
    let mut patterns = stage.name_patterns();
    patterns.retain(|pattern| !earlier.iter().filter_map(|it| it.name()).any(|name| pattern.matches(name)));
    let is_named = |name: &&str| patterns.iter().any(|pattern| pattern.matches(name));
    let named = later.iter().enumerate().rev().find_map(|(at, it)| Some((at, it.name().filter(is_named)?)));
    if let Some((at, name)) = named {
        let other = &pipeline.stages[pipeline.stage_of(earlier.len() + at)];
        return Some(Misplaced { message: format!("`{name}` is composed later, so this step never sees it"), other });
    }
    let other = pipeline.stages[position..].iter().rfind(|it| it.is_opaque());
    let message = "no step before this one composes anything, so it has nothing to work on".to_owned();
    Some(Misplaced { message, other: other.filter(|_| earlier.is_empty() && !patterns.is_empty())? })
}

/// The sequencer asks whether a resource is marked ready, and not whether it is.
fn before_readiness<'a>(pipeline: &'a Pipeline<'a>, position: usize) -> Option<Misplaced<'a>> {
    let (earlier, later) = pipeline.stages.split_at(position);
    let other = later.iter().find(|stage| stage.function == Function::AutoReady)?;
    let input = later[0].input()?;
    let holds_back =
        sequencer::rules(input).any(|rule| rule.orders_creation() && rule.node.items_at(&["sequence"]).len() > 1);
    let message = "nothing has marked a resource ready when this step runs, so it holds resources back for ever";
    (holds_back && !earlier.iter().any(may_mark_ready)).then(|| Misplaced { message: message.to_owned(), other })
}

fn before_a_program<'a>(pipeline: &'a Pipeline<'a>, position: usize) -> Option<Misplaced<'a>> {
    let later = &pipeline.stages[position + 1..];
    let last = pipeline.stage_of(pipeline.resources.len().checked_sub(1)?);
    let other = &pipeline.stages[last];
    let is_left_unready = last > position && !later.iter().any(may_mark_ready);
    let message = "resources are composed after this step, so it never marks them ready";
    is_left_unready.then(|| Misplaced { message: message.to_owned(), other })
}

fn may_mark_ready(stage: &Stage<'_>) -> bool {
    match stage.function {
        Function::PatchAndTransform | Function::AutoReady | Function::Other => true,
        Function::Kcl | Function::GoTemplating => program(stage).is_none_or(|program| program.contains("/ready")),
        _ => false,
    }
}

/// A patch that reads the environment too early is reported where it is.
fn after_a_reader<'a>(pipeline: &'a Pipeline<'a>, position: usize) -> Option<Misplaced<'a>> {
    let (earlier, stage) = (&pipeline.stages[..position], &pipeline.stages[position]);
    let has_own = pipeline.composition.is_some_and(|composition| composition.spec.get("environment").is_some());
    if has_own || earlier.iter().any(|it| it.function == stage.function) {
        return None;
    }
    let key = match stage.function {
        Function::ExtraResources => extra_resources::context_key(stage.input()?)?,
        _ => environment_configs::CONTEXT_KEY,
    };
    // Only the first program is sure to find nothing, and one with either of these kinds may be a writer.
    let first_program =
        earlier.iter().find(|it| matches!(it.function, Function::Kcl | Function::GoTemplating | Function::Other));
    let only_reads = |text: &str| text.contains(key) && !text.contains("Context") && !text.contains("ExtraResources");
    let other = first_program.filter(|it| program(it).is_some_and(only_reads))?;
    Some(Misplaced {
        message: format!("an earlier step reads `{key}`, so it finds nothing that this one loads"),
        other,
    })
}

/// The step's KCL or template, if all of its code can be seen.
fn program<'a>(stage: &'a Stage<'_>) -> Option<&'a str> {
    if let Some(script) = &stage.script {
        return stage.shows_its_resources().then_some(&script.source.text);
    }
    let input =
        stage.input().filter(|it| stage.function == Function::Kcl && it.at(&["spec", "dependencies"]).is_none());
    kcl::program(input?)?.as_text()
}
