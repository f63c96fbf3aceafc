use xpvet_model::functions::go_templating::ResourceNames;
use xpvet_model::functions::{Function, NamePattern, sequencer};
use xpvet_model::{Composed, Pipeline, Stage};

use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    name: "unmatched-resource-name",
    severity: Severity::Warning,
    summary: "A name in a function's input that matches no composed resource",
    explanation: "\
These functions take regular expressions over the names that resources have in the Composition, and say nothing if one
matches none:

| Function | Matches | Without a match |
|---|---|---|
| function-sequencer | the whole name | whatever follows in the sequence is never created (an error); a last entry orders nothing |
| function-cel-filter | the whole name | nothing is filtered |
| function-status-transformer | any part of it | the hook ignores it |

Nothing is reported if a step may make resources that cannot be seen. Where a template computes a name, only plain names
that it cannot give are.",
    example: Example {
        place: Place::Step,
        bad: "\
- step: filter
  functionRef: {name: function-cel-filter}
  input:
    apiVersion: cel.fn.crossplane.io/v1beta1
    kind: Filters
    filters:
      - name: instances
        expression: observed.composite.resource.spec.parameters.size != 'small'",
        good: "\
- step: filter
  functionRef: {name: function-cel-filter}
  input:
    apiVersion: cel.fn.crossplane.io/v1beta1
    kind: Filters
    filters:
      - name: instance
        expression: observed.composite.resource.spec.parameters.size != 'small'",
    },
    checks: &[Check::Pipeline(check)],
};

/// The endings of the names that function-sequencer and function-patch-and-transform make up.
const MADE_UP: [&str; 2] = ["-usage", "connection-secret"];

struct Names<'a> {
    literal: Vec<&'a str>,
    /// All of them, if some are computed.
    computed: Option<ResourceNames>,
}

fn check(cx: &mut Context<'_>, pipeline: &Pipeline<'_>) {
    let is_open = !pipeline.stages.iter().all(Stage::shows_its_resources);
    let has_patterns = pipeline
        .stages
        .iter()
        .any(|it| matches!(it.function, Function::Sequencer | Function::CelFilter | Function::StatusTransformer));
    if is_open || !has_patterns || pipeline.composition.is_none() || cx.view.is_partial(cx.file, pipeline.object) {
        return;
    }
    let literal: Vec<&str> = pipeline.resources.iter().filter_map(Composed::name).collect();
    let computed = (literal.len() < pipeline.resources.len()).then(|| ResourceNames::of(pipeline));
    let names = Names { literal, computed };
    for stage in &pipeline.stages {
        let outcome = match (stage.function, stage.input()) {
            (Function::Sequencer, Some(input)) => {
                sequencer::rules(input).for_each(|rule| check_sequence(cx, rule, &names));
                continue;
            }
            (Function::CelFilter, _) => "this filter drops nothing",
            _ => "this hook watches nothing by that name",
        };
        for pattern in stage.name_patterns() {
            check_pattern(cx, &pattern, &names, Severity::Warning, outcome);
        }
    }
}

fn check_sequence(cx: &mut Context<'_>, rule: sequencer::Rule<'_>, names: &Names<'_>) {
    let mut follower: Option<&str> = None;
    for pattern in rule.sequence().iter().rev() {
        match follower.filter(|_| rule.orders_creation()) {
            Some(blocked) if rule.condition().is_some() => {
                let outcome = format!("`{blocked}` is not created while the condition holds");
                check_pattern(cx, pattern, names, Severity::Warning, &outcome);
            }
            Some(blocked) => {
                check_pattern(cx, pattern, names, Severity::Error, &format!("`{blocked}` is never created"))
            }
            None => check_pattern(cx, pattern, names, Severity::Warning, "this entry orders nothing"),
        }
        follower = names.literal.iter().copied().find(|name| pattern.matches(name)).or(follower);
    }
}

fn check_pattern(
    cx: &mut Context<'_>,
    pattern: &NamePattern<'_>,
    names: &Names<'_>,
    severity: Severity,
    outcome: &str,
) {
    let text = pattern.text();
    let may_be_computed =
        names.computed.as_ref().is_some_and(|all| pattern.whole_name().is_none_or(|it| all.may_have(it)));
    let names = &names.literal;
    let may_match = names.iter().any(|name| pattern.matches(name)) || MADE_UP.iter().any(|it| text.contains(it));
    if may_match || may_be_computed || !pattern.is_usable() {
        return;
    }
    let editor = cx.editor();
    let message = format!("no resource's name matches {}, so {outcome}", wording::value(pattern.node));
    let finding = cx.report(severity, pattern.node.focus(), message);
    let as_glob = text.strip_suffix('*').filter(|start| names.iter().any(|name| name.starts_with(start)));
    let closest = || spelling::closest(text, names.iter().copied()).map(|closest| closest.name.to_owned());
    match as_glob.map(|start| format!("{start}.*")).or_else(closest) {
        Some(meant) => finding.suggest(&meant, editor.set_string(pattern.node, &meant)),
        None => finding.help(format!("this Composition makes {}", wording::list(names, "and"))),
    };
}
