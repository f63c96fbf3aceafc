use xpvet_model::functions::go_templating::{Fate, Guard, Script, Use};
use xpvet_model::{Pipeline, Stage};

use super::report;
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    name: "unguarded-observed-read",
    severity: Severity::Error,
    summary: "A read of an observed resource that fails the first reconcile",
    explanation: "\
On the first reconcile nothing has been composed, and the request has no `.observed.resources` at all. A field chain gets
through that, but `index`, `len`, `dig` and every function that takes a string do not (`index of untyped nil`, `invalid
value; expected string`). The step fails, so nothing is created, and the next reconcile is the first again.
The same goes for a field of the composite's own `status`.

Guard the read with `if` or `with`, give it a `default`, or use `getComposedResource`.",
    example: Example {
        place: Place::Template,
        bad: "{{- $database := (index .observed.resources \"instance\").resource }}",
        good: "{{- $database := getComposedResource . \"instance\" }}",
    },
    checks: &[Check::Script(check)],
};

fn check(cx: &mut Context<'_>, _: &Pipeline<'_>, _: &Stage<'_>, script: &Script<'_>) {
    for used in script.facts.uses.iter().filter(|used| used.guard <= Guard::Spec) {
        let Fate::Needed(function) = used.fate else { continue };
        if !used.place.is_within(&["observed", "resources"]) {
            check_status(cx, used, function);
            continue;
        }
        // What comes of a failed `index` is the same mistake.
        if !cx.is_first_mention() && !used.place.is(&["observed", "resources"]) {
            continue;
        }
        let message = format!("nothing is observed on the first reconcile, so `{function}` fails the step for good");
        report(cx, Severity::Error, &used.span, message).help(match function {
            _ if used.place.is(&["observed", "resources"]) => {
                "`.observed.resources` itself is missing then; write `(.observed.resources | default dict)`"
            }
            "index" | "dig" | "len" => "guard it with `if`, or add `| default dict`",
            _ => "guard it with `if`, or give it a `default`",
        });
    }
}

/// Under a condition on the `spec`, the read may only ever run once the status is there.
fn check_status(cx: &mut Context<'_>, used: &Use, function: &str) {
    let path = used.place.path();
    let is_in_status =
        used.place.is_within(&["observed", "composite", "resource", "status"]) && path.segments.len() > 1;
    if !is_in_status || path.starts_with(&["status", "conditions"]) || used.guard != Guard::None {
        return;
    }
    cx.under(&used.place.kinds, |cx, _, root| {
        let mut schemas = (1..=path.segments.len()).map(|depth| root.resolve(&path.prefix(depth), true).known());
        if schemas.all(|schema| schema.is_some_and(|schema| schema.default.is_none())) {
            let message = format!(
                "the composite has no `{path}` on the first reconcile, so `{function}` fails the step for good"
            );
            report(cx, Severity::Error, &used.span, message).help("guard it with `if`, or give it a `default`");
        }
    });
}
