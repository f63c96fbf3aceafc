//! Where kinds, functions, Compositions and patch sets are named.

use xpvet_model::{
    Declared, Found, Key, Object, PackageKind, Pipeline, Role, SourceFile, Span, TypeRef, View, Xrd, paths,
};
use xpvet_syntax::yaml::Node;

use super::{Each, Occurrence, Symbol};
use crate::ide::unquoted;

/// Where an XRD, a claim or a composite names a Composition.
const COMPOSITION_REFS: [&[&str]; 4] = [
    &["spec", "compositionRef", "name"],
    &["spec", "crossplane", "compositionRef", "name"],
    &["spec", "defaultCompositionRef", "name"],
    &["spec", "enforcedCompositionRef", "name"],
];

fn emit(file: &SourceFile, name: &Node, symbol: Symbol<'_>, each: Each<'_>) {
    each(Occurrence { file, range: unquoted(file, name.range), symbol });
}

pub(super) fn in_object<'p>(view: &View<'p>, object: &'p Object, each: Each<'_>) {
    let file = view.file;
    in_resource(view, file, &object.node, each);
    match &object.role {
        Role::Xrd(xrd) => {
            defined_kinds(xrd).for_each(|type_ref| emit(file, &type_ref.kind_node, Symbol::Kind(&type_ref), each));
        }
        Role::Composition(composition) => {
            if let Some(name) = object.node.at(&["metadata", "name"]) {
                emit(file, name, Symbol::Composition(Found { file, object }), each);
            }
            if let Some(type_ref) = &composition.type_ref {
                emit(file, &type_ref.kind_node, Symbol::Kind(type_ref), each);
            }
        }
        _ => {}
    }
    for declared in (Found { file, object }).declared().filter(|it| it.dependency.kind == PackageKind::Function) {
        let name = function_name(declared);
        emit(file, name, Symbol::Named(&file.span(name.range)), each);
    }
}

pub(super) fn in_pipeline<'p>(view: &View<'p>, pipeline: &Pipeline<'p>, each: Each<'_>) {
    let file = view.file;
    for node in pipeline.stages.iter().filter_map(|stage| stage.step?.function_ref()) {
        emit(file, node, Symbol::Function(node.as_str().unwrap_or_default()), each);
    }
    for (_, templates) in pipeline.template_sites() {
        let names: Vec<&Node> = templates.patch_sets.iter().filter_map(|set| set.node.get("name")).collect();
        names.iter().for_each(|name| emit(file, name, Symbol::Named(&file.span(name.range)), each));
        for used in templates.written_patches().filter_map(|patch| patch.set_name()) {
            if let Some(name) = names.iter().rfind(|name| name.as_str() == used.as_str()) {
                emit(file, used, Symbol::Named(&file.span(name.range)), each);
            }
        }
    }
    pipeline.resources.iter().for_each(|resource| in_resource(view, resource.file, &resource.body, each));
}

fn in_resource(view: &View<'_>, file: &SourceFile, node: &Node, each: Each<'_>) {
    let Some(type_ref) = TypeRef::read(node) else { return };
    emit(file, &type_ref.kind_node, Symbol::Kind(&type_ref), each);
    for name in COMPOSITION_REFS.iter().filter_map(|keys| node.at(keys)).filter(|name| name.as_str().is_some()) {
        for found in compositions_for(view, node, |composition| composition.name() == name.as_str()) {
            emit(file, name, Symbol::Composition(found), each);
        }
    }
}

/// The Compositions that an XRD, a claim or a composite may name and that pass `keep`, in the nearest folder with any.
pub(in crate::ide) fn compositions_for<'p>(
    view: &View<'p>,
    node: &Node,
    keep: impl Fn(&Object) -> bool,
) -> Vec<Found<'p>> {
    let key = TypeRef::read(node).and_then(|type_ref| {
        let composite = match type_ref.kind.as_str() {
            "CompositeResourceDefinition" => Xrd::read(node, &type_ref).composite?,
            _ => view.lookup(&type_ref).kinds.first()?.xrd.as_ref()?.composite.clone()?,
        };
        Some(Key::Composes(composite.group.clone(), composite.kind.clone()))
    });
    let under =
        |folder| key.iter().flat_map(|key| view.under(key, folder)).filter(|it| keep(it.object)).collect::<Vec<_>>();
    paths::ancestors(&view.file.path).map(under).find(|found| !found.is_empty()).unwrap_or_default()
}

fn defined_kinds(xrd: &Xrd) -> impl Iterator<Item = TypeRef> {
    ["names", "claimNames"].into_iter().filter_map(|names| {
        let (group, kind) = (xrd.spec(&["group"])?, xrd.spec(&[names, "kind"])?);
        Some(TypeRef {
            group: group.as_str()?.into(),
            version: xrd.referenceable().or(xrd.versions().first())?.str_at(&["name"])?.into(),
            kind: kind.as_str()?.into(),
            api_version_node: group.clone(),
            kind_node: kind.clone(),
        })
    })
}

/// An install object gives a Function its name; a dependency's is derived from its source.
fn function_name(declared: Declared<'_>) -> &Node {
    let own = declared.object.as_install().and_then(|_| declared.object.node.at(&["metadata", "name"]));
    own.unwrap_or(&declared.dependency.source)
}

pub(super) fn function_span(declared: Declared<'_>) -> Span {
    declared.file.span(function_name(declared).range)
}
