use xpvet_model::Pipeline;
use xpvet_model::functions::other_reader_of;

use super::declaration::span;
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    name: "wrong-function-input",
    severity: Severity::Warning,
    summary: "A step whose input is written for another function than the one that it calls",
    explanation: "\
`functionRef` alone decides which function runs. Given another function's input, it refuses or ignores it, and nothing
that the input describes happens.

Functions do not look at the input's `apiVersion`, so this is reported only if the fields fit the other function too.",
    example: Example {
        place: Place::Step,
        bad: "\
- step: order
  functionRef: {name: function-patch-and-transform}
  input:
    apiVersion: gotemplating.fn.crossplane.io/v1beta1
    kind: GoTemplate
    source: Inline
    inline: {template: ''}",
        good: "\
- step: more
  functionRef: {name: function-patch-and-transform}
  input:
    apiVersion: pt.fn.crossplane.io/v1beta1
    kind: Resources
    resources: [{name: instance}]",
    },
    checks: &[Check::Pipeline(check)],
};

fn check(cx: &mut Context<'_>, pipeline: &Pipeline<'_>) {
    for step in pipeline.stages.iter().filter_map(|stage| stage.step) {
        let Some((node, input)) = step.function_ref().zip(step.input()) else { continue };
        let declared = node.as_str().map(|name| cx.view.functions_named(name)).unwrap_or_default();
        cx.agree(declared, |cx, declared| {
            let Some(called) = declared.dependency.ids.first() else { return };
            let Some(meant) = other_reader_of(input, called) else { return };
            let right = cx.view.declarations_of(&meant).into_iter().find_map(|it| it.dependency.object_name.as_deref());
            let (editor, input_span) = (cx.editor(), cx.file.span(input.head));
            let message = format!("this step calls {called}, which cannot use an input that is written for {meant}");
            let finding = cx.warning(node.range, message);
            finding.related(input_span, format!("input for {meant}")).related(span(&declared), "the function called");
            if let Some(right) = right {
                finding.suggest(right, editor.set_string(node, right));
            }
        });
    }
}
