//! The parts of an object that each follow a schema of their own.

use xpvet_model::functions::InputSchema;
use xpvet_model::functions::go_templating::Purpose;
use xpvet_model::{Kind, Lookup, Object, Pipeline, Source, SourceFile, TypeRef, View, Xrd};
use xpvet_schema::{Additional, Schema};
use xpvet_syntax::yaml::Node;

use super::schema_keywords::KEYWORDS;

#[derive(Clone, Copy)]
pub(super) struct Region<'a> {
    pub(super) file: &'a SourceFile,
    pub(super) node: &'a Node,
    pub(super) schema: &'a Schema,
    /// The kind that the schema is of, or is a part of.
    pub(super) owner: Option<&'a Kind>,
}

/// One level of an XRD's schema as it is written, and what Crossplane makes of it.
#[derive(Clone, Copy)]
pub(super) struct Declared<'a> {
    pub(super) node: &'a Node,
    /// `None` where Crossplane drops it.
    pub(super) schema: Option<&'a Schema>,
    pub(super) owner: Option<&'a Kind>,
}

/// Outer regions come before those inside them.
pub(super) fn visit<'p>(
    view: &View<'p>,
    object: &'p Object,
    pipeline: Option<&Pipeline<'p>>,
    each: &mut dyn FnMut(Region<'_>),
) {
    let file = view.file;
    if let Some(type_ref) = &object.type_ref {
        instances(file, &object.node, &view.lookup(type_ref), each);
    }
    if let Some(xrd) = object.as_xrd() {
        visit_declared(view, xrd, &mut |Declared { node, schema, owner }| {
            each(Region { file, node, schema: &KEYWORDS, owner: None });
            if let Some((node, schema)) = node.get("default").zip(schema) {
                each(Region { file, node, schema, owner });
            }
        });
    }
    let Some(pipeline) = pipeline else { return embedded(view, file, &object.node, each) };
    for stage in &pipeline.stages {
        if let Some((node, schema)) = stage.input().zip(stage.input_schema(view).as_ref().and_then(InputSchema::get)) {
            each(Region { file, node, schema, owner: None });
        }
        let documents = stage.script.iter().flat_map(|script| &script.documents);
        for document in documents.filter(|document| document.purpose == Purpose::Status) {
            instances(document.file, &document.body, &pipeline.composite, each);
        }
    }
    for resource in &pipeline.resources {
        if let Some(type_ref) = &resource.type_ref {
            instances(resource.file, &resource.body, &view.lookup(type_ref), each);
        }
        embedded(view, resource.file, &resource.body, each);
    }
}

/// Whole objects inside another, such as the manifest of a provider-kubernetes `Object`. A mere reference has no `spec`.
fn embedded(view: &View<'_>, file: &SourceFile, holder: &Node, each: &mut dyn FnMut(Region<'_>)) {
    for node in holder.children() {
        if let Some(type_ref) = TypeRef::read(node).filter(|_| node.entry("spec").is_some()) {
            instances(file, node, &view.lookup(&type_ref), each);
        }
        embedded(view, file, node, each);
    }
}

/// The best candidate, and any other copy in the project, since that too is a place to go to.
pub(super) fn candidates(lookup: &Lookup) -> impl Iterator<Item = (&Kind, &Schema)> {
    let usable = lookup.usable().enumerate();
    usable.take_while(|(rank, (kind, _))| *rank == 0 || kind.definition_span().is_some()).map(|(_, found)| found)
}

fn instances(file: &SourceFile, node: &Node, lookup: &Lookup, each: &mut dyn FnMut(Region<'_>)) {
    candidates(lookup).for_each(|(kind, schema)| each(Region { file, node, schema, owner: Some(kind) }));
}

/// Every level of every version's schema, outer ones first.
pub(super) fn visit_declared(view: &View<'_>, xrd: &Xrd, each: &mut dyn FnMut(Declared<'_>)) {
    for version in xrd.versions() {
        let Some(node) = version.at(&["schema", "openAPIV3Schema"]) else { continue };
        let owner = composite(view, xrd, version);
        descend(Declared { node, schema: owner.as_ref().and_then(Kind::schema), owner: owner.as_ref() }, each);
    }
}

/// The composite as this very XRD defines it, at one entry of its `versions`.
pub(super) fn composite(view: &View<'_>, xrd: &Xrd, version: &Node) -> Option<Kind> {
    Some(Kind {
        definition: xrd.composite.clone()?,
        version: version.str_at(&["name"])?.into(),
        source: Source::Project(view.file.span(xrd.spec(&["names", "kind"])?.range)),
        xrd: None,
    })
}

fn descend(level: Declared<'_>, each: &mut dyn FnMut(Declared<'_>)) {
    each(level);
    let Declared { node, schema, .. } = level;
    for entry in node.entries_at(&["properties"]) {
        let property = schema.and_then(|schema| schema.properties.get(&entry.key));
        descend(Declared { node: &entry.node, schema: property.map(AsRef::as_ref), ..level }, each);
    }
    let values = schema.and_then(|schema| match &schema.additional {
        Additional::Each(value) => Some(&**value),
        _ => None,
    });
    for (keyword, schema) in [("items", schema.and_then(|it| it.items.as_deref())), ("additionalProperties", values)] {
        if let Some(node) = node.get(keyword) {
            descend(Declared { node, schema, ..level }, each);
        }
    }
    // These constrain the same value, and so name the same fields.
    for node in ["allOf", "anyOf", "oneOf"].iter().flat_map(|keyword| node.items_at(&[keyword])).chain(node.get("not"))
    {
        descend(Declared { node, ..level }, each);
    }
}
