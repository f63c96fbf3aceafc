use xpvet_model::Object;
use xpvet_syntax::edit::Edit;
use xpvet_syntax::yaml::Hazard;

use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    name: "lost-document",
    severity: Severity::Warning,
    summary: "Content after a `...` line, which Kubernetes never reads",
    explanation: "\
Kubernetes splits a file at `---` lines only, and reads one document from each part. Whatever stands between a `...`
line and the next `---` is lost without a word.",
    example: Example {
        place: Place::Document,
        bad: "\
apiVersion: apiextensions.crossplane.io/v1beta1
kind: EnvironmentConfig
metadata: {name: east}
...
apiVersion: apiextensions.crossplane.io/v1beta1
kind: EnvironmentConfig
metadata: {name: west}",
        good: "\
apiVersion: apiextensions.crossplane.io/v1beta1
kind: EnvironmentConfig
metadata: {name: east}
---
apiVersion: apiextensions.crossplane.io/v1beta1
kind: EnvironmentConfig
metadata: {name: west}",
    },
    checks: &[Check::Object(check)],
};

fn check(cx: &mut Context<'_>, object: &Object) {
    for hazard in &object.hazards {
        if let Hazard::AfterDocumentEnd { range } = hazard {
            cx.warning(*range, "everything from here to the next `---` is ignored silently")
                .fix("Change to `---`", Edit::replace(*range, "---"));
        }
    }
}
