use xpvet_model::functions::patch_and_transform::{Access, MAX_INDEX, PathUse};
use xpvet_syntax::{FieldPath, Step};

use super::wrong_path::segment_range;
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    name: "invalid-field-path",
    severity: Severity::Error,
    summary: "A field path that Crossplane cannot parse",
    explanation: "\
Nothing parses a field path until the patch runs, and then it fails with `cannot parse path`, whatever the policy.

A field path is not JSONPath. It has names between dots, and indexes or keys in brackets: `spec.rules[0].cidr`,
`metadata.labels[example.org/team]`. It has no leading dot, no escapes and no filters, and cannot write above index 1024.",
    example: Example {
        place: Place::Patch,
        bad: "- fromFieldPath: .spec.parameters.storageGB\n  toFieldPath: spec.forProvider.allocatedStorage",
        good: "- fromFieldPath: spec.parameters.storageGB\n  toFieldPath: spec.forProvider.allocatedStorage",
    },
    checks: &[Check::Path(check)],
};

fn check(cx: &mut Context<'_>, used: &PathUse<'_>) {
    let (node, text) = (&used.path.node, used.path.text());
    match &used.path.parsed {
        Err(error) => {
            let (severity, outcome) = match used.access {
                Access::ConnectionDetail(_) => (Severity::Warning, "the detail is left out silently"),
                Access::Readiness(_) => (Severity::Error, "the resource never becomes ready"),
                Access::Source(_) | Access::Target(_) => (Severity::Error, "the patch fails"),
            };
            let tidied = text.trim_matches('.').replace("..", ".").replace(".[", "[");
            let edit = FieldPath::parse(&tidied).ok().and_then(|_| cx.editor().set_string(node, &tidied));
            let message = format!("this path does not parse ({error}), so {outcome}");
            let finding = cx.report(severity, cx.file.locate(node, error.range()), message);
            if edit.is_some() {
                finding.suggest(&tidied, edit);
            }
        }
        Ok(path) if matches!(used.access, Access::Target(_)) => {
            if path.segments.is_empty() {
                cx.warning(node.focus(), "the target is empty, so this patch writes nothing")
                    .help("leave `toFieldPath` out to write to the same path as the source");
            } else if let Some(depth) =
                path.steps().position(|step| matches!(step, Step::Index(index) if *index > MAX_INDEX))
            {
                cx.error(
                    segment_range(cx, used.path, depth),
                    format!("a patch cannot write above index {MAX_INDEX}, so it fails"),
                );
            }
        }
        Ok(_) => {}
    }
}
