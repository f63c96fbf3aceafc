use xpvet_model::functions::go_templating::{Purpose, Script};
use xpvet_model::{Pipeline, Stage};

use super::report;
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    name: "ignored-composite-spec",
    severity: Severity::Warning,
    summary: "A template that writes the composite's `spec`",
    explanation: "\
From a document with the composite's own `apiVersion` and `kind`, and no resource name, function-go-templating takes only the
`status`. The rest is dropped silently. To compose another composite of the same kind, give it a resource name.",
    example: Example {
        place: Place::Template,
        bad: "\
apiVersion: platform.example.org/v1alpha1
kind: XDatabase
spec:
  port: 5432",
        good: "\
apiVersion: platform.example.org/v1alpha1
kind: XDatabase
status:
  port: 5432",
    },
    checks: &[Check::Script(check)],
};

fn check(cx: &mut Context<'_>, _: &Pipeline<'_>, _: &Stage<'_>, script: &Script<'_>) {
    for document in script.documents.iter().filter(|it| it.purpose == Purpose::Status && !it.may_hide_annotations()) {
        if let Some(spec) = document.body.get("spec") {
            let message = "a template can write only the composite's `status`, so this is dropped silently";
            report(cx, Severity::Warning, &document.file.span(spec.head), message);
        }
    }
}
