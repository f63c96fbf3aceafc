//! The input of a step, against its function's schema.

use xpvet_model::functions::InputSchema;
use xpvet_model::{Fit, Stage};

use super::values;
use crate::Severity;
use crate::context::Context;
use crate::subject::{Subject, Usage};

pub(super) fn check(cx: &mut Context<'_>, stage: &Stage<'_>) {
    let Some(node) = stage.input() else { return };
    let subject = Subject { node, kind: None, usage: Usage::Input(stage), is_partial: false };
    cx.agree(stage.input_schemas(cx.view), |cx, source| {
        let Some(schema) = source.get() else { return };
        let InputSchema::Published(kind, fit) = &source else { return values::check(cx, &subject, schema) };
        let first = cx.findings.len();
        values::check_shape(cx, &Subject { kind: Some(kind), ..subject }, schema);
        for mut finding in cx.findings.split_off(first) {
            finding.severity = finding.severity.min(Severity::Warning);
            if finding.is_typo || *fit != Fit::Approximate {
                cx.findings.push(finding);
            }
        }
    });
}
