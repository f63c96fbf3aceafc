use super::fields::{self, Field};
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    name: "newly-required-field",
    severity: Severity::Warning,
    summary: "A field that a served version now requires, with no default",
    explanation: "\
Manifests that were valid are now refused with `Required value`, and so are the composites that other Compositions make
without the field. A `default` satisfies `required`, in stored objects too.

What a new, optional object requires of its own fields is no finding.",
    example: Example {
        place: Place::Changed(xrd!("properties:", "  region: {type: string}")),
        bad: xrd!("required: [region]", "properties:", "  region: {type: string}"),
        good: xrd!("required: [region]", "properties:", "  region: {type: string, default: eu-west-1}"),
    },
    checks: &[Check::Xrd(|cx, object, xrd| fields::compare(cx, object, xrd, check))],
};

fn check(cx: &mut Context<'_>, field: &Field<'_>) {
    let Field { old, new, version, .. } = *field;
    for name in new.required.iter().filter(|name| field.lost_type().is_none() && new.needs(name) && !old.needs(name)) {
        let place = new.property(name).and_then(|schema| schema.declared_at).unwrap_or(field.place);
        let path = field.path_to(name);
        cx.warning(place, format!("`{version}` now requires `{path}`, so objects without it are refused"))
            .help("give it a `default`, or leave it optional");
    }
}
