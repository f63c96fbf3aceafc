//! The names of functions, Compositions, patch sets, and an XRD's own fields.

use xpvet_model::{Found, Key, PackageKind};
use xpvet_syntax::Step;
use xpvet_syntax::yaml::Node;

use super::{Category, Completions, Item, Place};
use crate::ide::trail::Trail;
use crate::ide::{occurrence, unquoted};

pub(super) fn complete(place: &Place<'_, '_>) -> Option<Completions> {
    let trail = place.trail().filter(|trail| !trail.is_on_key)?;
    let names_composition = |key: &&str| trail.ends_with(&[key, "name"]);
    let items = if trail.ends_with(&["functionRef", "name"]) {
        functions(place)
    } else if trail.ends_with(&["patchSetName"]) {
        patch_sets(&trail)
    } else if ["compositionRef", "defaultCompositionRef", "enforcedCompositionRef"].iter().any(names_composition) {
        compositions(place, &trail)?
    } else {
        required_fields(&trail).filter(|_| place.object.as_xrd().is_some())?
    };
    Some(Completions { range: unquoted(place.cursor.file, trail.node.range), items })
}

fn functions(Place { view, .. }: &Place<'_, '_>) -> Vec<Item> {
    let is_visible = |found: &Found<'_>| view.packages().is_empty() || found.object.as_install().is_some();
    let nearest = view.nearest_where(&Key::DeclaresAny(PackageKind::Function), is_visible);
    let dependencies =
        view.packages().iter().chain(&nearest).flat_map(|found| found.declared()).map(|it| it.dependency);
    let declared = dependencies.filter(|dependency| dependency.kind == PackageKind::Function).filter_map(|function| {
        Some(Item::new(Category::Function, function.object_name.as_deref()?, function.source.as_text()?))
    });
    let embedded = view.embedded_functions().into_iter().map(|name| Item::new(Category::Function, name, "embedded"));
    declared.chain(embedded).collect()
}

fn patch_sets(trail: &Trail<'_>) -> Vec<Item> {
    let sets = trail.steps.iter().rev().find_map(|(holder, _)| holder.get("patchSets")).map_or(&[][..], Node::items);
    sets.iter().filter_map(|set| Some(Item::new(Category::Reference, set.str_at(&["name"])?, "patch set"))).collect()
}

fn compositions(place: &Place<'_, '_>, trail: &Trail<'_>) -> Option<Vec<Item>> {
    let (resource, _) = trail.steps.iter().rfind(|(holder, _)| holder.get("apiVersion").is_some())?;
    let found = occurrence::compositions_for(place.view, resource, |_| true).into_iter();
    Some(found.filter_map(|it| Some(Item::new(Category::Reference, it.object.name()?, &*it.file.path))).collect())
}

fn required_fields(trail: &Trail<'_>) -> Option<Vec<Item>> {
    let [.., (schema, Step::Field(key)), (listed, Step::Index(_))] = &trail.steps[..] else { return None };
    let is_listed = |name: &str| listed.items().iter().any(|item| item.as_str() == Some(name));
    let others = schema.entries_at(&["properties"]).iter().filter(|entry| !is_listed(&entry.key));
    let items =
        others.map(|it| Item::new(Category::Reference, &*it.key, it.node.str_at(&["type"]).unwrap_or_default()));
    (key == "required").then(|| items.collect())
}
