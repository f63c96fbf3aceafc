//! `apiVersion` and `kind`. Each narrows the other.

use std::collections::BTreeSet;

use xpvet_model::{Kind, View};
use xpvet_packages::builtin;
use xpvet_schema::Definition;
use xpvet_syntax::yaml::Node;

use super::{Category, Completions, Item, Place};
use crate::ide::trail::Trail;
use crate::ide::{Prose, hover, unquoted};

/// What a mapping with the two keys may stand for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Holder {
    /// A document, which is Crossplane's concern only if its kind is.
    Document,
    Composed,
    CompositeTypeRef,
}

pub(super) fn complete(place: &Place<'_, '_>) -> Option<Completions> {
    let in_resource = || {
        let resources = place.pipeline?.resources.iter().filter(|it| it.file.path == place.cursor.file.path);
        let mut trails = resources.filter_map(|resource| Trail::find(&resource.body, place.cursor.offset));
        trails.find(|trail| trail.steps.len() == 1).map(|trail| (trail, Holder::Composed))
    };
    let in_object = || {
        let trail = place.trail()?;
        let holder = match &trail.steps[..] {
            [_] => Holder::Document,
            [.., (_, step), _] if step.field() == Some("compositeTypeRef") => Holder::CompositeTypeRef,
            _ => return None,
        };
        Some((trail, holder))
    };
    let Some((trail, holder)) = in_resource().or_else(in_object) else { return of_input(place) };
    let mapping = trail.above(1)?;
    if trail.is_on_key {
        return missing_keys(place, &trail, mapping)
            .filter(|_| holder != Holder::Document || place.view.concerns_crossplane(place.object));
    }
    let items = if trail.ends_with(&["apiVersion"]) {
        api_versions(place.view, holder, mapping.str_at(&["kind"]))
    } else if trail.ends_with(&["kind"]) {
        kinds(place.view, holder, mapping.str_at(&["apiVersion"]))
    } else {
        return None;
    };
    Some(Completions { range: unquoted(place.cursor.file, trail.node.range), items })
}

/// Until a resource has both, no schema tells of its keys.
fn missing_keys(place: &Place<'_, '_>, trail: &Trail<'_>, mapping: &Node) -> Option<Completions> {
    let missing = ["apiVersion", "kind"].into_iter().filter(|key| mapping.entry(key).is_none());
    let item = |key| Item { text: format!("{key}: "), ..Item::new(Category::Field, key, "string, required") };
    let items: Vec<Item> = missing.map(item).collect();
    (!items.is_empty()).then(|| Completions { range: unquoted(place.cursor.file, trail.node.head), items })
}

/// The function that a step calls decides both.
fn of_input(place: &Place<'_, '_>) -> Option<Completions> {
    let trail = place.trail().filter(|trail| !trail.is_on_key)?;
    let holds_cursor = |input: &Node| trail.above(1).is_some_and(|mapping| mapping.range == input.range);
    let stage =
        place.pipeline?.stages.iter().find(|stage| stage.step.and_then(|it| it.input()).is_some_and(holds_cursor))?;
    let (function, definition) =
        stage.function.package_name().and_then(|it| Some((it, builtin::function_input(it)?)))?;
    let items = match trail.steps.last()?.1.field()? {
        "apiVersion" => versions_of(definition).map(|name| Item::new(Category::Group, name, function)).collect(),
        "kind" => vec![Item::new(Category::Kind, &*definition.kind, function)],
        _ => return None,
    };
    Some(Completions { range: unquoted(place.cursor.file, trail.node.range), items })
}

fn versions_of(definition: &Definition) -> impl Iterator<Item = String> {
    let slash = if definition.group.is_empty() { "" } else { "/" };
    definition.served_versions().map(move |version| format!("{}{slash}{}", definition.group, version.name))
}

fn suits(view: &View<'_>, holder: Holder, kind: &Kind) -> bool {
    match holder {
        Holder::Document => view.is_crossplane_api(&kind.definition.group, kind.name()),
        Holder::Composed => true,
        Holder::CompositeTypeRef => kind.is_composite(),
    }
}

/// At no version in particular.
fn every_kind(view: &View<'_>) -> Vec<Kind> {
    view.groups().iter().flat_map(|group| view.kinds_in(group, "")).collect()
}

fn api_versions(view: &View<'_>, holder: Holder, kind: Option<&str>) -> Vec<Item> {
    let known = every_kind(view);
    let suitable = || known.iter().filter(|known| suits(view, holder, known));
    let is_named = |known: &&Kind| kind.is_none_or(|kind| kind == known.name());
    // A resource's kind may be the next thing to change, but a document of an unknown kind is not ours.
    let is_narrowed = holder == Holder::Document || suitable().any(|known| is_named(&known));
    let offered = suitable().filter(|known| !is_narrowed || is_named(known));
    let names: BTreeSet<String> = offered.flat_map(|known| versions_of(&known.definition)).collect();
    names.into_iter().map(|name| Item::new(Category::Group, name, "")).collect()
}

fn kinds(view: &View<'_>, holder: Holder, api_version: Option<&str>) -> Vec<Item> {
    let known = match api_version.map(|written| written.rsplit_once('/').unwrap_or(("", written))) {
        Some((group, version)) => view.kinds_in(group, version).into_iter().filter(Kind::is_served).collect(),
        None => every_kind(view),
    };
    let item = |kind: Kind| {
        let role = match &kind.xrd {
            Some(_) if kind.is_claim() => "claim, from ",
            Some(_) => "composite, from ",
            None => "",
        };
        let mut prose = Prose::default();
        prose.description(kind.xrd.as_ref().and_then(|_| kind.schema()?.description.as_deref()));
        let documentation = (!prose.paragraphs.is_empty()).then_some(prose);
        Item { documentation, ..Item::new(Category::Kind, kind.name(), role.to_owned() + &hover::origin(&kind)) }
    };
    known.into_iter().filter(|kind| suits(view, holder, kind)).map(item).collect()
}
