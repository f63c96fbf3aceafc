use super::fields::{self, Field};
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    name: "retyped-field",
    severity: Severity::Warning,
    summary: "A field of a served version that no longer takes the type that it had",
    explanation: "\
Nothing converts the stored claims and composites. They keep their old values, which the Composition then gets, and the
manifests that they came from are refused. Add a field with a new name instead.

A wider type is no finding: `integer` may become `number`, and `string` may become an integer or a string.",
    example: Example {
        place: Place::Changed(xrd!("properties:", "  delay: {type: integer}")),
        bad: xrd!("properties:", "  delay: {type: string}"),
        good: xrd!("properties:", "  delay: {x-kubernetes-int-or-string: true}"),
    },
    checks: &[Check::Xrd(|cx, object, xrd| fields::compare(cx, object, xrd, check))],
};

fn check(cx: &mut Context<'_>, field: &Field<'_>) {
    let Field { old, new, path, version, place } = *field;
    // A schema with no type at all was never accepted.
    let was_valid = old.ty.is_some() || old.int_or_string || old.preserves_unknown;
    if was_valid && field.lost_type().is_some() {
        let (old, new) = (old.expected(), new.expected());
        cx.warning(place, format!("`{path}` of `{version}` took {old} and now takes {new}, so old values are refused"))
            .help("add a field with a new name, and keep this one as it was");
    }
}
