use xpvet_model::functions::{Function, sequencer, status_transformer};
use xpvet_model::{Pipeline, Stage};
use xpvet_schema::go_regex;

use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    name: "invalid-function-input",
    severity: Severity::Error,
    summary: "An input that fits its schema, but that the function cannot use",
    explanation: "\
| Function | Mistake |
|---|---|
| function-sequencer | a name that is no regular expression; `createOnly` together with `deleteOnly` |
| function-cel-filter | a name that is no regular expression; an expression that is just a field, whose type is not `bool` but `dyn` |
| function-status-transformer | a name or `message` that is no regular expression; a matcher with no resources or no conditions |
| function-kcl | `target: PatchResources` with no `resources` |",
    example: Example {
        place: Place::Step,
        bad: "\
- step: filter
  functionRef: {name: function-cel-filter}
  input:
    apiVersion: cel.fn.crossplane.io/v1beta1
    kind: Filters
    filters:
      - name: instance
        expression: observed.composite.resource.spec.parameters.public",
        good: "\
- step: filter
  functionRef: {name: function-cel-filter}
  input:
    apiVersion: cel.fn.crossplane.io/v1beta1
    kind: Filters
    filters:
      - name: instance
        expression: observed.composite.resource.spec.parameters.public == true",
    },
    checks: &[Check::Pipeline(check)],
};

const HOOK_FAILS: &str = "this hook only sets `StatusTransformationSuccess=False`";

fn check(cx: &mut Context<'_>, pipeline: &Pipeline<'_>) {
    let is_whole = !cx.view.is_partial(cx.file, pipeline.object);
    for stage in &pipeline.stages {
        let Some(input) = stage.input() else { continue };
        check_names(cx, stage);
        match stage.function {
            Function::Sequencer => sequencer::rules(input).for_each(|rule| check_rule(cx, rule.node)),
            Function::CelFilter => stage.expressions().into_iter().for_each(|node| check_expression(cx, node)),
            Function::StatusTransformer if is_whole => {
                status_transformer::matchers(input).for_each(|matcher| check_matcher(cx, matcher));
            }
            Function::Kcl if is_whole => input.get("spec").into_iter().for_each(|spec| check_kcl(cx, spec)),
            _ => {}
        }
    }
}

fn check_names(cx: &mut Context<'_>, stage: &Stage<'_>) {
    let outcome = if stage.function == Function::StatusTransformer { HOOK_FAILS } else { "the step fails" };
    for pattern in stage.name_patterns() {
        if let Some(error) = pattern.syntax_error() {
            cx.error(pattern.node.focus(), format!("this name is no regular expression ({error}), so {outcome}"));
        }
    }
}

fn check_rule(cx: &mut Context<'_>, rule: &Node) {
    if let Some(flag) = rule.get("deleteOnly").filter(|_| rule.is_true("createOnly") && rule.is_true("deleteOnly")) {
        cx.error(flag.head, "a rule cannot be both `createOnly` and `deleteOnly`, so the step fails")
            .help("leave both out to order creation and deletion");
    }
}

fn check_expression(cx: &mut Context<'_>, expression: &Node) {
    let text = expression.as_str().unwrap_or_default().trim();
    let is_chain = text.chars().all(|character| character.is_ascii_alphanumeric() || "._".contains(character));
    if is_chain && (text.contains(".resource.") || text.starts_with("context.")) {
        let edit = cx.editor().set_string(expression, &format!("{text} == true"));
        cx.error(expression.focus(), "a field's type is `dyn` and a filter needs `bool`, so the step fails")
            .help("compare it with `true`")
            .safe_fix("Add `== true`", edit);
    }
}

fn check_matcher(cx: &mut Context<'_>, matcher: &Node) {
    let has_others = matcher.is_true("includeCompositeAsResource") || matcher.is_true("includeExtraResources");
    let needed = if has_others { &["conditions"][..] } else { &["resources", "conditions"] };
    if let Some(key) = needed.iter().find(|key| surely_lacks(matcher, key)) {
        cx.warning(matcher.head, format!("a matcher with no `{key}` never matches, so this hook does nothing"));
    }
    for message in matcher.items_at(&["conditions"]).iter().filter_map(|condition| condition.get("message")) {
        if let Some(Err(error)) = message.as_str().map(go_regex::translate) {
            cx.error(message.focus(), format!("this message is no regular expression ({error}), so {HOOK_FAILS}"));
        }
    }
}

fn check_kcl(cx: &mut Context<'_>, spec: &Node) {
    let target = spec.get("target").filter(|target| target.as_str() == Some("PatchResources"));
    if let Some(target) = target.filter(|_| surely_lacks(spec, "resources")) {
        cx.error(target.range, "`PatchResources` needs `resources` to patch, so the step fails")
            .help("to patch what earlier steps made, use `PatchDesired`");
    }
}
