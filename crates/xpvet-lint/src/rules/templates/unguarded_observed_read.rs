use xpvet_model::functions::go_templating::{Guard, Script};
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
        let Some(function) = used.function.filter(|_| used.place.is_within(&["observed", "resources"])) else {
            continue;
        };
        // What comes of a failed `index` is the same mistake.
        if !cx.is_new("") && !used.place.is(&["observed", "resources"]) {
            continue;
        }
        let message = format!("nothing is observed on the first reconcile, so `{function}` fails the step for good");
        report(cx, Severity::Error, &used.span, message).help(match function {
            "index" | "dig" | "len" => "guard it with `if`, or add `| default dict`",
            _ => "guard it with `if`, or give it a `default`",
        });
    }
}
