use xpvet_model::{Object, Xrd};
use xpvet_schema::{Resolution, Schema};
use xpvet_syntax::{FieldPath, Range};

use crate::rules::prelude::*;

macro_rules! example {
    ($path:literal) => {
        concat!(
            xrd!("xqueues.example.org", "names: {kind: XQueue, plural: xqueues}"),
            "
          properties:
            status:
              properties:
                endpoint: {type: string}
      additionalPrinterColumns:
        - {name: ENDPOINT, type: string, jsonPath: ",
            $path,
            "}"
        )
    };
}

pub(super) static RULE: Rule = Rule {
    name: "empty-printer-column",
    severity: Severity::Warning,
    summary: "A printer column that reads a field which the schema does not have",
    explanation: "\
The API server does not compare a column's `jsonPath` with the schema. A field that is not declared is never stored, so
`kubectl get` shows the column empty. The path is followed up to its first bracket, wildcard or escape.",
    example: Example {
        place: Place::Alone("xrd.yaml"),
        bad: example!(".status.endpoints"),
        good: example!(".status.endpoint"),
    },
    checks: &[Check::Xrd(check)],
};

fn check(cx: &mut Context<'_>, object: &Object, xrd: &Xrd) {
    for version in xrd.versions() {
        let Some(name) = version.str_at(&["name"]) else { continue };
        for node in version.items_at(&["additionalPrinterColumns"]).iter().filter_map(|column| column.get("jsonPath")) {
            let path = node.as_str().and_then(plain_start).filter(|_| !cx.view.is_partial(cx.file, object));
            let Some(path) = path else { continue };
            // The claim and the composite share their columns, and a field of either will do.
            let schemas = xrd.definitions().filter_map(|definition| definition.served(name)?.schema.get());
            cx.agree(schemas, |cx, schema| check_path(cx, node, &path, schema));
        }
    }
}

/// The names with which a JSONPath starts, without the first dot.
fn plain_start(json_path: &str) -> Option<FieldPath> {
    let text = json_path.strip_prefix('.')?;
    let end = text.find(|character: char| !character.is_alphanumeric() && !"._-/".contains(character));
    let plain = match end.map(|end| text.split_at(end)) {
        None => text,
        Some((plain, rest)) if rest.starts_with('[') => plain,
        Some((plain, _)) => plain.rsplit_once('.')?.0,
    };
    FieldPath::parse(plain).ok()
}

fn check_path(cx: &mut Context<'_>, node: &Node, path: &FieldPath, schema: &Schema) {
    let (Resolution::Undeclared { depth, parent } | Resolution::Impossible { depth, parent }) =
        schema.resolve(path, false)
    else {
        return;
    };
    let segment = &path.segments[depth];
    let part = Range::new(segment.range.start() + 1, segment.range.end() + 1);
    let (editor, missing) = (cx.editor(), path.prefix(depth + 1));
    let finding = cx.warning(
        cx.file.locate(node, part),
        format!("the schema has no field `{missing}`, so this column is always empty"),
    );
    match segment.step.field().and_then(|name| spelling::closest(name, parent.field_names())) {
        Some(closest) => finding.suggest(closest.name, editor.replace_within(node, part, closest.name)),
        None if parent.accepts(Type::Object) => finding.help(wording::fields_of(parent)),
        None if parent.ty == Some(Type::Array) => finding.help("take an item of the list first, as with `[0]`"),
        None if path.starts_with(&["metadata"]) => finding.help("a dot inside a key is written `\\.`"),
        None => finding.help(format!("`{}` is {}", path.prefix(depth), parent.expected())),
    };
}
