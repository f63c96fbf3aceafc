use xpvet_model::functions::go_templating::Script;
use xpvet_model::{Pipeline, Stage};
use xpvet_syntax::template::ErrorKind;

use super::{report, respell};
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    name: "invalid-template",
    severity: Severity::Error,
    summary: "A Go template that does not parse, or that names an undefined variable or template",
    explanation: "\
function-go-templating parses the whole template before it runs any of it, so a mistake in a branch that is never taken
fails the step too (`cannot parse the provided templates`). A template that is not defined fails it when it is called.

A variable lives until the `end` of the block that declares it, and a `define` sees none of its caller's. To carry a value
out of an `if`, declare the variable before it and assign with `=`.",
    example: Example {
        place: Place::Template,
        bad: "{{- $region := .observed.composite.resource.spec.parameters[\"region\"] }}",
        good: "{{- $region := index .observed.composite.resource.spec.parameters \"region\" }}",
    },
    checks: &[Check::ScriptText(check_syntax), Check::Script(check_includes)],
};

/// Searching the variables for each of very many errors would take quadratic time.
const MAX_ERRORS: usize = 50;

fn check_syntax(cx: &mut Context<'_>, _: &Stage<'_>, script: &Script<'_>) {
    let text = &script.source.text;
    let has_syntax_error = script.tree.errors.iter().any(|error| error.kind == ErrorKind::Syntax);
    for error in script.tree.errors.iter().take(MAX_ERRORS) {
        // Another tool fills in `${...}` before the function sees it.
        if text[error.range.start()..].starts_with("${") {
            continue;
        }
        let span = script.source.span(error.range);
        match error.kind {
            ErrorKind::TooDeep => {
                cx.unchecked("template nested too deeply", &*span.file, "move a part into a `define`")
            }
            ErrorKind::Syntax => {
                report(cx, Severity::Error, &span, format!("the template does not parse: {}", error.message));
            }
            ErrorKind::UndefinedVariable if has_syntax_error => {}
            ErrorKind::UndefinedVariable => {
                let (name, variables) = (error.range.slice(text), &script.facts.variables);
                let finding = report(cx, Severity::Error, &span, format!("{}, so the step fails", error.message));
                if let Some(other) = variables.iter().find(|variable| variable.name == name) {
                    finding.help("a variable ends with the block that declares it, and is not seen inside a `define`");
                    finding.related(other.definition.clone(), "declared here");
                } else {
                    let visible = variables.iter().filter(|variable| variable.scope.contains(error.range));
                    respell(finding, name, visible.map(|variable| variable.name.as_str()));
                }
            }
        }
    }
}

fn check_includes(cx: &mut Context<'_>, _: &Pipeline<'_>, _: &Stage<'_>, script: &Script<'_>) {
    for include in script.facts.includes.iter().filter(|include| include.definition.is_none()).take(MAX_ERRORS) {
        let message = format!("no template is called `{}`, so the step fails when this runs", include.name);
        let finding = report(cx, Severity::Error, &include.span, message);
        if !respell(finding, &include.name, script.tree.definitions.iter().map(|it| it.name.text.as_str())) {
            finding.help("each step has its own templates: the `define` must be in the same one");
        }
    }
}
