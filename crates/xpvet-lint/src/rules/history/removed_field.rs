use xpvet_schema::Child;

use super::fields::{self, Field};
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    name: "removed-field",
    severity: Severity::Warning,
    summary: "A field that a served version of an XRD no longer has",
    explanation: "\
The API server drops the field from every stored claim and composite, so the patches that read it stop firing, and it
refuses manifests that still set it. A renamed field is a removed one. Keep the old field, and say in its `description`
that it is deprecated.

Under `status` it is an info: only those who read the field notice.",
    example: Example {
        place: Place::Changed(xrd!("properties:", "  region: {type: string}")),
        bad: xrd!("properties:", "  location: {type: string}"),
        good: xrd!("properties:", "  region: {type: string}", "  location: {type: string}"),
    },
    checks: &[Check::Xrd(|cx, object, xrd| fields::compare(cx, object, xrd, check))],
};

fn check(cx: &mut Context<'_>, field: &Field<'_>) {
    let is_gone = |name: &str| matches!(field.new.field(name), Child::Undeclared);
    let own = field.old.properties.iter().filter(|(_, schema)| schema.declared_at.is_some());
    let gone: Vec<String> = own.filter(|(name, _)| is_gone(name)).map(|(name, _)| field.path_to(name)).collect();
    if gone.is_empty() {
        return;
    }
    let (severity, outcome) = match field.path.split('.').next() {
        Some("status") => (Severity::Info, "whatever reads that gets nothing"),
        _ => (Severity::Warning, "its values are lost, and manifests that set it are refused"),
    };
    let message = format!("`{}` no longer has {}, so {outcome}", field.version, wording::list(gone, "or"));
    cx.report(severity, field.place, message).help("keep a field for as long as its version is served");
}
