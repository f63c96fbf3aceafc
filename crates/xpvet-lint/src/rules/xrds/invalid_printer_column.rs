use xpvet_model::{Object, Xrd};

use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    name: "invalid-printer-column",
    severity: Severity::Error,
    summary: "An entry of `additionalPrinterColumns` that the API server refuses",
    explanation: "\
One bad column makes the whole CRD fail. `jsonPath` must start with a dot, unlike a patch's path. `type` is `integer`,
`number`, `string`, `boolean` or `date`; show a list or an object as `string`. `format` is `int32`, `int64`, `float`,
`double`, `byte`, `date`, `date-time` or `password`.",
    example: Example {
        place: Place::Alone("xrd.yaml"),
        bad: concat!(
            xrd!("xqueues.example.org", "names: {kind: XQueue, plural: xqueues}"),
            "\n      additionalPrinterColumns:\n        - {name: AGE, type: date, jsonPath: metadata.creationTimestamp}"
        ),
        good: concat!(
            xrd!("xqueues.example.org", "names: {kind: XQueue, plural: xqueues}"),
            "\n      additionalPrinterColumns:\n        - {name: AGE, type: date, jsonPath: .metadata.creationTimestamp}"
        ),
    },
    checks: &[Check::Xrd(check)],
};

const TYPES: [&str; 5] = ["integer", "number", "string", "boolean", "date"];
const FORMATS: [&str; 8] = ["int32", "int64", "float", "double", "byte", "date", "date-time", "password"];

fn check(cx: &mut Context<'_>, _: &Object, xrd: &Xrd) {
    let editor = cx.editor();
    for column in xrd.versions().iter().flat_map(|version| version.items_at(&["additionalPrinterColumns"])) {
        let text = |key: &str| column.get(key).and_then(|node| Some((node, node.as_str()?)));
        for (key, allowed) in [("type", &TYPES[..]), ("format", &FORMATS[..])] {
            let Some((node, written)) = text(key).filter(|(_, written)| !allowed.contains(written)) else { continue };
            if key == "format" && written.is_empty() {
                continue;
            }
            let finding =
                cx.error(node.range, format!("a column's `{key}` cannot be `{written}`, so the CRD is refused"));
            match spelling::closest(written, allowed.iter().copied()) {
                Some(closest) => finding.suggest(closest.name, editor.set_string(node, closest.name)),
                None => finding.help(format!("use {}", wording::list(allowed, "or"))),
            };
        }
        if let Some((node, path)) = text("jsonPath").filter(|(_, path)| !path.starts_with('.')) {
            let edit = editor.set_string(node, &format!(".{path}")).filter(|_| path.starts_with(char::is_alphabetic));
            cx.error(node.focus(), "a column's `jsonPath` must start with a dot, so the CRD is refused")
                .safe_fix("Add the dot", edit);
        }
    }
}
