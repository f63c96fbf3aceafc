//! Keys and values, from the schema of the innermost region.

use xpvet_schema::Schema;
use xpvet_syntax::yaml::{Node, Style, Type};
use xpvet_syntax::{Step, edit};

use super::{Category, Completions, Item, Place};
use crate::ide::region::{self, Region};
use crate::ide::trail::Trail;
use crate::ide::unquoted;

pub(super) fn complete(place: &Place<'_, '_>) -> Option<Completions> {
    let mut innermost = None;
    region::visit(place.view, place.object, place.pipeline, &mut |region| {
        if region.file.path == place.cursor.file.path
            && let Some(trail) = Trail::find(region.node, place.cursor.offset)
            && innermost.as_ref().is_none_or(|(outer, _)| *outer != region.node.range)
        {
            innermost = Some((region.node.range, in_region(region, &trail)));
        }
    });
    innermost?.1
}

fn in_region(region: Region<'_>, trail: &Trail<'_>) -> Option<Completions> {
    if !trail.is_on_key {
        let items = values(trail.schema(region.schema, 0)?, trail.node);
        return Some(Completions { range: unquoted(region.file, trail.node.range), items });
    }
    // A word after a dash may be a scalar item just as well, which another repair shows.
    let schema = trail.schema(region.schema, 1).filter(|schema| schema.ty.is_none_or(|ty| !ty.is_scalar()))?;
    let mapping = trail.above(1)?;
    // The first item of a list, before its dash is typed.
    let (schema, dash) = schema.items.as_deref().map_or((schema, ""), |item| (item, "- "));
    let mut items = Item::fields(schema, region.owner);
    items.retain(|item| mapping.entry(&item.label).is_none_or(|node| node.is_supplied || node.is_alias));
    for item in &mut items {
        let is_nested = schema.property(&item.label).and_then(|field| field.ty).is_some_and(|ty| !ty.is_scalar());
        let colon = if is_nested && mapping.style == Style::Block { ":" } else { ": " };
        item.text = format!("{dash}{}{colon}", item.label);
    }
    // The API server fills in `status`.
    if matches!(trail.steps[..], [(_, Step::Field(_))]) && schema.is_resource {
        items.sort_by_key(|item| item.label == "status");
    }
    Some(Completions { range: unquoted(region.file, trail.node.head), items })
}

fn values(schema: &Schema, written: &Node) -> Vec<Item> {
    let booleans = [true.into(), false.into()];
    let values: Vec<&serde_json::Value> = match schema.ty {
        _ if !schema.allowed.is_empty() => schema.allowed.iter().map(|literal| &literal.0).collect(),
        Some(Type::Boolean) => booleans.iter().collect(),
        _ => schema.default.iter().map(|literal| &literal.0).filter(|it| !it.is_object() && !it.is_array()).collect(),
    };
    let item = |value: &serde_json::Value| {
        let is_default = schema.default.as_ref().is_some_and(|default| default.0 == *value);
        let label = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        let item = Item::new(Category::Value, label, if is_default { "default" } else { "" });
        match value.as_str().filter(|_| written.style == Style::Plain) {
            Some(string) => Item { text: edit::scalar(string), ..item },
            None => item,
        }
    };
    values.into_iter().map(item).collect()
}
