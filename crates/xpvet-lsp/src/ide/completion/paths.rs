//! A segment of a field path, from the schema of the end that it points into.

use xpvet_model::functions::patch_and_transform::{Access, PathUse, Side};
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
        let (path, map) = (used.path.path()?, ScalarMap::new(&used.path.node, &view.file.text));
        let ranges = path.segments.iter().map(|segment| map.to_file(segment.range));
        let (depth, range): (usize, Range) = ranges.enumerate().find(|(_, range)| range.touches(cursor.offset))?;
        found.get_or_insert(Completions { range, items: Vec::new() }).items.extend(segments(place, used, path, depth));
    }
    found
}

fn segments(place: &Place<'_, '_>, used: &PathUse<'_>, path: &FieldPath, depth: usize) -> Vec<Item> {
    if used.side == Side::Environment {
        let environment = used.site.environment(place.view);
        let known = environment.as_ref().and_then(|it| it.first_missing(path)).filter(|(at, _)| *at == depth);
        let keys = known.into_iter().flat_map(|(_, keys)| keys);
        return keys.map(|key| Item::new(Category::Field, key, "in the environment")).collect();
    }
    let lookup = used.site.lookup(place.view, used.side);
    let parent = lookup.best().and_then(|(kind, root)| Some((kind, root.resolve(&path.prefix(depth), true).known()?)));
    parent.map(|(kind, parent)| Item::fields(parent, Some(kind))).unwrap_or_default()
}
