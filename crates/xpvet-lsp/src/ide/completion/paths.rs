//! A segment of a field path, from the schema of the end that it points into.

use xpvet_model::functions::patch_and_transform::{Access, PathRef, PathUse, Side};
use xpvet_model::{Lookup, Stage};
use xpvet_syntax::yaml::ScalarMap;
use xpvet_syntax::{FieldPath, Range};

use super::{Category, Completions, Item, Place};

pub(super) fn complete(place: &Place<'_, '_>) -> Option<Completions> {
    let Place { cursor, view, .. } = *place;
    let mut found: Option<Completions> = None;
    // A patch set has one use for each resource, and their kinds may differ.
    for used in place.pipeline?.path_uses().iter().filter(|used| cursor.is_at(view.file, used.path.node.range)) {
        if matches!(used.access, Access::Target(patch) if patch.has_default_target()) {
            continue;
        }
        let (path, depth, range) = segment_at(place, used.path)?;
        found.get_or_insert(Completions { range, items: Vec::new() }).items.extend(segments(place, used, path, depth));
    }
    found.or_else(|| in_input(place))
}

/// A path into the composite, in the input of another function.
fn in_input(place: &Place<'_, '_>) -> Option<Completions> {
    let pipeline = place.pipeline?;
    let mut paths = pipeline
        .stages
        .iter()
        .flat_map(Stage::input_paths)
        .filter(|it| place.cursor.is_at(place.view.file, it.node.range));
    paths.find_map(|written| {
        let (path, depth, range) = segment_at(place, &written)?;
        Some(Completions { range, items: fields(&pipeline.composite, path, depth) })
    })
}

fn segment_at<'a>(place: &Place<'_, '_>, written: &'a PathRef) -> Option<(&'a FieldPath, usize, Range)> {
    let (path, map) = (written.path()?, ScalarMap::new(&written.node, &place.view.file.text));
    let ranges = path.segments.iter().map(|segment| map.to_file(segment.range));
    let (depth, range) = ranges.enumerate().find(|(_, range)| range.touches(place.cursor.offset))?;
    Some((path, depth, range))
}

fn segments(place: &Place<'_, '_>, used: &PathUse<'_>, path: &FieldPath, depth: usize) -> Vec<Item> {
    if used.side == Side::Environment {
        let environment = used.site.environment(place.view);
        let known = environment.as_ref().and_then(|it| it.first_missing(path)).filter(|(at, _)| *at == depth);
        let keys = known.into_iter().flat_map(|(_, keys)| keys);
        return keys.map(|key| Item::new(Category::Field, key, "in the environment")).collect();
    }
    fields(&used.site.lookup(place.view, used.side), path, depth)
}

fn fields(lookup: &Lookup, path: &FieldPath, depth: usize) -> Vec<Item> {
    let parent = lookup.best().and_then(|(kind, root)| Some((kind, root.resolve(&path.prefix(depth), true).known()?)));
    parent.map(|(kind, parent)| Item::fields(parent, Some(kind))).unwrap_or_default()
}
