use xpvet_model::functions::go_templating::{Form, ResourceNames, Script};
use xpvet_model::{Pipeline, Stage};

use super::{report, respell};
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    name: "unknown-template-resource",
    severity: Severity::Warning,
    summary: "A template that reads a resource which no step composes",
    explanation: "\
`.observed.resources` and `.desired.resources` are keyed by the name that a resource has within the Composition, not by its
`metadata.name`. Under any other name there is never anything, so whatever waits for it waits for ever.

Nothing is reported where a step may make resources that cannot be seen.",
    example: Example {
        place: Place::Template,
        bad: "{{- $database := getComposedResource . \"instances\" }}",
        good: "{{- $database := getComposedResource . \"instance\" }}",
    },
    checks: &[Check::Script(check)],
};

fn check(cx: &mut Context<'_>, pipeline: &Pipeline<'_>, _: &Stage<'_>, script: &Script<'_>) {
    if cx.view.is_partial(cx.file, pipeline.object) {
        return;
    }
    let names = ResourceNames::of(pipeline);
    for access in script.facts.accesses.iter().filter(|access| !access.may_be_added) {
        let Some(name) = access.names_resource().filter(|name| *name != "*" && !names.may_have(name)) else { continue };
        let message = format!("no step composes a resource called `{name}`, so this is always missing");
        let finding = report(cx, Severity::Warning, &access.span, message);
        let mut known: Vec<&str> = names.literal().collect();
        known.sort_unstable();
        let can_be_written = |name: &&str| access.form == Form::Key || !name.contains(['-', '.', '/']);
        let is_respelt =
            access.form != Form::Computed && respell(finding, name, known.iter().copied().filter(can_be_written));
        if !is_respelt && !known.is_empty() {
            finding.help(format!("the pipeline composes {}", wording::list(known, "and")));
        }
    }
}
