use xpvet_model::functions::go_templating::{Flaw, FlawKind, Script};
use xpvet_model::{Pipeline, Stage};

use super::report;
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    name: "invalid-template-output",
    severity: Severity::Error,
    summary: "A template whose output is not the YAML that it looks like",
    explanation: "\
`{{-` and `-}}` remove all white space on their side, line breaks included. With one on each side of an action, two lines
become one: the YAML breaks, or the second line vanishes into a comment.

Two documents with no `---` between them are read as one, in which the later keys win. So a `range` that has no separator
inside it makes only its last resource. That is a warning.",
    example: Example {
        place: Place::Template,
        bad: "\
apiVersion: platform.example.org/v1alpha1
kind: XDatabase
{{- $port := 5432 -}}
status:
  port: {{ $port }}",
        good: "\
apiVersion: platform.example.org/v1alpha1
kind: XDatabase
{{- $port := 5432 }}
status:
  port: {{ $port }}",
    },
    checks: &[Check::Script(check)],
};

fn check(cx: &mut Context<'_>, _: &Pipeline<'_>, _: &Stage<'_>, script: &Script<'_>) {
    for Flaw { span, kind } in &script.flaws {
        match kind {
            FlawKind::Glued => {
                let message = "a trim marker joins this line to the one before, so it is not read as it is written";
                report(cx, Severity::Error, span, message).help("end the action above with `}}` instead of `-}}`");
            }
            FlawKind::MissingSeparator => {
                let message = "no `---` parts this document from the one before, so it overwrites that one";
                report(cx, Severity::Warning, span, message);
            }
            FlawKind::UnseparatedLoop => {
                let message = "the `range` prints no `---`, so each of its documents overwrites the one before";
                report(cx, Severity::Warning, span, message).help("put `---` inside the `range`");
            }
            FlawKind::InvalidYaml(error) => {
                report(
                    cx,
                    Severity::Error,
                    span,
                    format!("the printed YAML does not parse, so the step fails: {error}"),
                );
            }
        }
    }
}
