//! Adds the required fields that a mapping lacks, with values to be filled in.

use xpvet_lint::{FileEdit, Fix};
use xpvet_schema::Schema;
use xpvet_syntax::edit::{self, Editor};
use xpvet_syntax::yaml::{Node, Type};

use super::indented;
use crate::ide::Cursor;
use crate::ide::region::{self, Region};
use crate::ide::trail::Trail;

/// Something missing is reported on its parent's key, so that is where this is offered.
pub(super) fn fill_required(cursor: Cursor<'_>) -> Vec<Fix> {
    let (view, mut fixes) = (cursor.view(), Vec::new());
    for object in cursor.objects().filter(|object| view.concerns_crossplane(object)) {
        region::visit(&view, object, view.pipeline(object).as_ref(), &mut |region| {
            let is_here = region.owner.is_some() && region.file.path == cursor.file.path;
            fixes.extend(is_here.then(|| in_region(region, cursor.offset)).flatten());
        });
    }
    fixes
}

fn in_region(Region { file, node, schema, .. }: Region<'_>, offset: usize) -> Option<Fix> {
    let trail = Trail::find(node, offset).filter(|trail| trail.is_on_key);
    let below = trail
        .iter()
        .flat_map(|trail| [(Some(trail.node), trail.schema(schema, 0)), (trail.above(1), trail.schema(schema, 1))]);
    // A list item or a document has no key of its own, and goes by its first.
    let mut mappings = below.filter_map(|(node, schema)| node.zip(schema)).chain([(node, schema)]);
    let (mapping, schema) =
        mappings.find(|(node, schema)| node.head.touches(offset) && missing(node, schema).next().is_some())?;
    let names: Vec<String> = missing(mapping, schema).map(|(name, _)| format!("`{name}`")).collect();
    let (editor, mut added, mut edits) = (Editor::new(&file.text), String::new(), Vec::new());
    for (name, field) in missing(mapping, schema) {
        match mapping.entry(name) {
            Some(valueless) => edits.push(editor.replace_entry(mapping, valueless, &entry(name, field))?),
            None => added += &entry(name, field),
        }
    }
    if !added.is_empty() {
        edits.push(editor.append_entries(mapping, &added)?);
    }
    let edits = edits.into_iter().map(|edit| FileEdit { file: file.path.clone(), edit }).collect();
    Some(Fix { title: format!("Add the required {}", names.join(", ")), is_safe: false, edits })
}

fn missing<'s>(mapping: &Node, schema: &'s Schema) -> impl Iterator<Item = (&'s str, &'s Schema)> {
    schema.fields().filter(|(name, _)| schema.needs(name) && mapping.get(name).is_none() && !mapping.is_open)
}

fn entry(name: &str, schema: &Schema) -> String {
    match missing(&Node::default(), schema).map(|(name, field)| entry(name, field)).collect::<String>() {
        nested if nested.is_empty() => format!("{}: {}\n", edit::scalar(name), placeholder(schema)),
        nested => format!("{}:\n{}", edit::scalar(name), indented(&nested)),
    }
}

fn placeholder(schema: &Schema) -> String {
    let least = || schema.constraints.as_ref()?.keyword("minimum");
    match (schema.allowed.first().map(|literal| &literal.0).or_else(least), schema.ty) {
        (Some(value), _) => value.as_str().map_or_else(|| value.to_string(), edit::scalar),
        (None, Some(Type::Boolean)) => "false".to_owned(),
        (None, Some(Type::Integer | Type::Number)) => "0".to_owned(),
        (None, Some(Type::Array)) => "[]".to_owned(),
        (None, Some(Type::Object)) => "{}".to_owned(),
        (None, Some(Type::String) | None) => "\"\"".to_owned(),
    }
}
