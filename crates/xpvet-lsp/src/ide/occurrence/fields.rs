//! Where fields are named: as keys, in paths, and in the XRD that declares them.

use xpvet_model::functions::patch_and_transform::{Access, PathRef};
use xpvet_model::{Kind, Pipeline, SourceFile, Stage, View, Xrd};
use xpvet_schema::{Child, Schema};
use xpvet_syntax::yaml::{Node, ScalarMap, Type};
use xpvet_syntax::{FieldPath, Range};

use super::{Each, Field, Occurrence, Symbol, Written};
use crate::ide::region::{self, Declared, Region};
use crate::ide::unquoted;

pub(super) fn in_region(region: Region<'_>, each: Each<'_>) {
    let Region { file, node, schema, owner } = region;
    for entry in node.entries().iter().filter(|entry| !entry.node.is_supplied) {
        let child = schema.field(&entry.key);
        // A template may compute a key, which then stands nowhere in the text.
        let range = unquoted(file, entry.node.head);
        if is_named(schema, &entry.key, child) && range.slice(&file.text) == entry.key {
            let field = Field { name: &entry.key, parent: schema, owner, written: Written::Key(&entry.node) };
            each(Occurrence { file, range, symbol: Symbol::Field(field) });
        }
        if let Child::Known(schema) = child {
            in_region(Region { node: &entry.node, schema, ..region }, each);
        }
    }
    if let Child::Known(schema) = schema.item() {
        node.items().iter().for_each(|node| in_region(Region { node, schema, ..region }, each));
    }
}

/// Whether a name is a field, or is meant for one, as opposed to a key of a map.
pub(super) fn is_named(parent: &Schema, name: &str, child: Child<'_>) -> bool {
    parent.property(name).is_some() || matches!(child, Child::Undeclared)
}

pub(super) fn in_paths<'p>(view: &View<'p>, pipeline: &Pipeline<'p>, each: Each<'_>) {
    for used in pipeline.path_uses() {
        let patch = match used.access {
            Access::Source(patch) => Some((patch, false)),
            Access::Target(patch) => Some((patch, true)),
            _ => None,
        };
        for (owner, root) in region::candidates(&used.site.lookup(view, used.side)) {
            let written = |depth| Written::Segment { path: used.path, depth, patch };
            in_path(view.file, used.path, (owner, root), written, each);
        }
    }
    for path in pipeline.stages.iter().flat_map(Stage::input_paths) {
        region::candidates(&pipeline.composite)
            .for_each(|root| in_path(view.file, &path, root, |_| Written::Name, each));
    }
}

fn in_path<'a>(
    file: &'a SourceFile,
    path: &'a PathRef,
    (owner, mut parent): (&'a Kind, &'a Schema),
    written: impl Fn(usize) -> Written<'a>,
    each: Each<'_>,
) {
    let map = ScalarMap::new(&path.node, &file.text);
    for (depth, segment) in path.path().into_iter().flat_map(|path| &path.segments).enumerate() {
        let is_every_item = segment.step.is_star() && parent.ty == Some(Type::Array);
        let child = if is_every_item { parent.item() } else { parent.child(&segment.step) };
        if let Some(name) = segment.step.field().filter(|name| *name != "*" && is_named(parent, name, child)) {
            let field = Field { name, parent, owner: Some(owner), written: written(depth) };
            each(Occurrence { file, range: map.to_file(segment.range), symbol: Symbol::Field(field) });
        }
        let Child::Known(child) = child else { return };
        parent = child;
    }
}

pub(super) fn in_xrd(view: &View<'_>, xrd: &Xrd, each: Each<'_>) {
    let file = view.file;
    region::visit_declared(view, xrd, &mut |Declared { node, schema, owner }| {
        let Some(schema) = schema else { return };
        let keys = node.entries_at(&["properties"]).iter().map(|entry| (schema, entry.key.as_str(), entry.node.head));
        let list_keys = schema.items.iter().flat_map(|item| listed(node, "x-kubernetes-list-map-keys", item));
        for (parent, name, range) in keys.chain(listed(node, "required", schema)).chain(list_keys) {
            let field = Field { name, parent, owner, written: Written::Name };
            each(Occurrence { file, range: unquoted(file, range), symbol: Symbol::Field(field) });
        }
    });
    for version in xrd.versions() {
        let Some(owner) = region::composite(view, xrd, version) else { continue };
        for path in version.items_at(&["additionalPrinterColumns"]).iter().filter_map(column_path) {
            let Some(root) = owner.schema() else { break };
            in_path(file, &path, (&owner, root), |_| Written::Name, each);
        }
    }
}

fn listed<'a>(node: &'a Node, keyword: &str, parent: &'a Schema) -> impl Iterator<Item = (&'a Schema, &'a str, Range)> {
    node.items_at(&[keyword]).iter().filter_map(move |name| Some((parent, name.as_str()?, name.range)))
}

/// Up to its first filter, a column's JSONPath is a field path after a dot.
fn column_path(column: &Node) -> Option<PathRef> {
    let node = column.get("jsonPath")?;
    let mut path = FieldPath::parse(node.as_str()?.strip_prefix('.')?.split("[?").next()?).ok()?;
    for segment in &mut path.segments {
        segment.range = Range::new(segment.range.start() + 1, segment.range.end() + 1);
    }
    Some(PathRef { node: node.clone(), parsed: Ok(path) })
}
