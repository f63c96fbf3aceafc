use xpvet_model::{Object, Xrd};

use super::keywords::{self, PRESERVE_UNKNOWN};
use super::schema_walk::{self, Part};
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    name: "fieldless-object",
    severity: Severity::Info,
    summary: "A `type: object` that declares no fields, and so can hold none",
    explanation: "\
Unlike in JSON Schema, an object in a CRD is closed. With no `properties`, everything written into it is refused or pruned,
and only `{}` is left. A map needs `additionalProperties`; a free-form object needs `x-kubernetes-preserve-unknown-fields`.

It is an info, because an empty object can serve as a switch. Say that with `maxProperties: 0`.",
    example: Example {
        place: Place::Property,
        bad: "labels:\n  type: object",
        good: "labels:\n  type: object\n  additionalProperties: {type: string}",
    },
    checks: &[Check::Xrd(check)],
};

/// With one of these, or with a key that is no keyword, the object is meant as it is or is reported for that key.
const TELLING: [&str; 5] = ["properties", "additionalProperties", PRESERVE_UNKNOWN, "maxProperties", "required"];

fn check(cx: &mut Context<'_>, object: &Object, xrd: &Xrd) {
    if cx.view.is_partial(cx.file, object) {
        return;
    }
    let replaced = schema_walk::replaced(xrd);
    for schema in schema_walk::nodes(xrd).filter(|it| it.part == Part::Field && it.ty() == Some(Type::Object)) {
        let (node, name) = (schema.node, schema.name);
        let is_bare =
            node.entries().iter().all(|it| keywords::named(&it.key).is_some() && !TELLING.contains(&&*it.key));
        if is_bare && !replaced.iter().any(|range| range.contains(node.head)) {
            cx.info(node.head, format!("`{name}` is an object with no fields, so it can hold nothing")).help(format!(
                "declare its `properties`, make it a map with `additionalProperties`, or set `{PRESERVE_UNKNOWN}: true`"
            ));
        }
    }
}
