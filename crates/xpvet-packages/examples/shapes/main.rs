//! Prints a file of embedded definitions from OpenAPI v3 documents or from CRDs, newest first.
//!
//! `docs/schemas.md` has the commands, and `src/builtin/shapes.rs` the format.

mod crd;
mod openapi;
mod print;

use std::collections::BTreeMap;
use std::error::Error;

use serde_json::Value as Json;
use xpvet_syntax::yaml;

/// One version of a kind.
struct Kind {
    group: String,
    version: String,
    name: String,
    plural: String,
    scope: String,
    /// Decoded into a Go struct, rather than checked against its schema.
    is_go: bool,
    /// With no references left. A `title` names a shape.
    schema: Json,
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut kinds: BTreeMap<_, Kind> = BTreeMap::new();
    for path in std::env::args().skip(1) {
        let text = std::fs::read_to_string(&path).map_err(|error| format!("{path}: {error}"))?;
        for document in yaml::parse(&text) {
            let json = document.root.map_err(|error| format!("{path}: {}", error.message))?.to_json();
            for kind in if json["openapi"].is_string() { openapi::kinds(&json) } else { crd::kinds(&json) } {
                let key = (kind.group.clone(), kind.name.clone(), kind.version.clone());
                kinds.entry(key).and_modify(|newer| crd::widen(&mut newer.schema, &kind.schema)).or_insert(kind);
            }
        }
    }
    print!("{}", print::file(kinds.values()));
    Ok(())
}

fn text(value: &Json) -> String {
    value.as_str().unwrap_or_default().to_owned()
}

fn items(value: &Json) -> &[Json] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn entries(value: &Json) -> impl Iterator<Item = (&String, &Json)> {
    value.as_object().into_iter().flatten()
}

/// The schemas directly inside a schema.
fn children(schema: &mut Json) -> impl Iterator<Item = &mut Json> {
    schema.as_object_mut().into_iter().flatten().flat_map(|(keyword, value)| match keyword.as_str() {
        "properties" => value.as_object_mut().into_iter().flat_map(|fields| fields.values_mut()).collect(),
        "items" | "additionalProperties" if value.is_object() => vec![value],
        _ => Vec::new(),
    })
}

/// Removes a keyword from a schema and from everything in it.
fn strip(schema: &mut Json, keyword: &str) {
    if let Some(keywords) = schema.as_object_mut() {
        keywords.remove(keyword);
    }
    children(schema).for_each(|child| strip(child, keyword));
}
