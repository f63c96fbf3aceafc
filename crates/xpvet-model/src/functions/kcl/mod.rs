//! function-kcl. The program is not evaluated, but an object whose `apiVersion` and `kind` are spelt out shows a kind
//! that the step may compose.

mod scan;

use std::cell::LazyCell;

use xpvet_syntax::Range;
use xpvet_syntax::yaml::{Entry, Node, ScalarMap, Value};

use scan::{Token, literal_types, unquoted};

use crate::{Composed, Engine, SourceFile, TypeRef, View};

/// The program, unless `source` is the address of one.
pub fn program(input: &Node) -> Option<&Node> {
    input
        .at(&["spec", "source"])
        .filter(|source| source.as_text().is_some_and(|text| text.trim().contains([' ', '\n'])))
}

/// What the step may compose. Nothing is known of each but its kind, or its `base`.
pub(crate) fn resources<'p>(view: &View<'p>, input: &Node, composite: Option<&TypeRef>) -> Vec<Composed<'p>> {
    let composed = |name: Option<&Node>, body: Node| Composed::new(view.file, Engine::Function, name.cloned(), body);
    match input.str_at(&["spec", "target"]) {
        Some("PatchDesired" | "XR") => Vec::new(),
        Some("PatchResources") => {
            let based = |it: &Node| Some(composed(it.get("name"), it.get("base").filter(|it| it.is_map())?.clone()));
            input.items_at(&["spec", "resources"]).iter().filter_map(based).collect()
        }
        _ => {
            // Any other kind is as likely to be a manifest for another cluster.
            let is_composed = |ty: &TypeRef| {
                view.is_crossplane_api(&ty.group, &ty.kind) && composite.is_none_or(|it| !it.is(&ty.group, &ty.kind))
            };
            let objects = program(input).map(|program| objects(view.file, program)).unwrap_or_default();
            let resources = objects.into_iter().map(|body| composed(None, body));
            resources.filter(|resource| resource.type_ref.as_ref().is_some_and(is_composed)).collect()
        }
    }
}

fn objects(file: &SourceFile, program: &Node) -> Vec<Node> {
    let map = LazyCell::new(|| ScalarMap::new(program, &file.text));
    let entry = |key: &str, string: Token<'_>| {
        let range = map.to_file(Range::new(string.start + 1, string.start + string.text.len() - 1));
        Entry { key: key.into(), node: Node::new(Value::Str(unquoted(string.text).into()), range) }
    };
    let object = |(api_version, kind)| {
        let entries = [entry("apiVersion", api_version), entry("kind", kind)];
        let range = entries[1].node.range;
        Node { is_open: true, ..Node::new(Value::Map(entries.into()), range) }
    };
    literal_types(program.as_text().unwrap_or_default()).into_iter().map(object).collect()
}
