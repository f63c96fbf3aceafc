//! Adds a field that is used to the XRD that lacks it.

use std::collections::BTreeMap;

use xpvet_lint::Fix;
use xpvet_model::View;
use xpvet_model::functions::patch_and_transform::{Patch, PathRef};
use xpvet_syntax::edit::{self, Editor};
use xpvet_syntax::yaml::{Node, Type};
use xpvet_syntax::{Range, Step};

use super::{indented, single};
use crate::ide::Cursor;
use crate::ide::occurrence::{self, Field, Symbol, Written};

pub(super) fn declare_field(cursor: Cursor<'_>) -> Vec<Fix> {
    occurrence::at(cursor, |view, found| match found.symbol {
        Symbol::Field(field) if field.schema().is_none() => declare(cursor, view, field),
        _ => None,
    })
}

/// No real schema is deeper, and each level is indented anew.
const MAX_DEPTH: usize = 64;

fn declare(cursor: Cursor<'_>, view: &View<'_>, field: Field<'_>) -> Option<Fix> {
    let owner = field.owner.filter(|_| !field.parent.is_resource)?;
    let file = view.project.file(&owner.definition_span()?.file)?;
    let (editor, xrd) = (Editor::new(&file.text), owner.xrd.as_ref()?);
    if field.taken_names(xrd).any(|taken| taken == field.name) {
        return None;
    }
    let schema = match field.written {
        Written::Key(value) => of_values(&[value]),
        Written::Segment { path, depth, patch } => of_path(path, depth, patch.and_then(|it| other_end(cursor, it))),
        Written::Name => of_type(None),
    };
    let entry = property(field.name, &schema);
    let edit = match field.parent.declared_at {
        Some(place) => {
            let parent = declared_at(&xrd.node, place)?;
            match parent.entry("properties") {
                Some(properties) => editor.append_entries(properties, &entry),
                None => editor.append_entries(parent, &format!("properties:\n{}", indented(&entry))),
            }
        }
        // Crossplane supplies a `spec` and a `status` that the XRD leaves out.
        None => {
            let root = owner.schema()?;
            let is_parent = |name: &&str| root.property(name).is_some_and(|it| std::ptr::eq(it, field.parent));
            let section = property(["spec", "status"].into_iter().find(is_parent)?, &object(&entry));
            editor.append_entries(declared_at(&xrd.node, root.declared_at?)?.entry("properties")?, &section)
        }
    };
    Some(single(format!("Add `{}` to the XRD in {}", field.name, file.path), file, edit?))
}

/// The value whose key is at `place`.
fn declared_at(node: &Node, place: Range) -> Option<&Node> {
    let own = node.entries().iter().map(|entry| &entry.node).find(|child| child.head == place);
    own.or_else(|| node.children().filter(|child| child.range.contains(place)).find_map(|it| declared_at(it, place)))
}

/// The type of the field at the other end of a patch that copies it unchanged.
fn other_end(cursor: Cursor<'_>, (patch, is_target): (&Patch, bool)) -> Option<Type> {
    let other = if is_target { patch.sources.first()? } else { patch.target.as_ref()? };
    let last = cursor.host.locate(&other.node, other.path()?.segments.last()?.range);
    let types = occurrence::at(Cursor { offset: last.end(), ..cursor }, |_, found| match found.symbol {
        Symbol::Field(field) => field.schema()?.ty,
        _ => None,
    });
    types.first().copied().filter(|_| patch.transforms.is_empty() && !patch.is_combine())
}

fn of_path(path: &PathRef, depth: usize, leaf: Option<Type>) -> String {
    let rest = path.path().map_or(&[][..], |path| &path.segments[depth + 1..]);
    rest.iter().take(MAX_DEPTH).rfold(of_type(leaf), |inner, segment| match &segment.step {
        Step::Field(name) if name != "*" => object(&property(name, &inner)),
        _ => array(&inner),
    })
}

/// A schema for all the values that one place has, in the items of a list.
fn of_values(values: &[&Node]) -> String {
    let items: Vec<&Node> = values.iter().flat_map(|value| value.items()).collect();
    let mut fields: BTreeMap<&str, Vec<&Node>> = BTreeMap::new();
    values.iter().flat_map(|value| value.entries()).for_each(|it| fields.entry(&it.key).or_default().push(&it.node));
    if !items.is_empty() {
        array(&of_values(&items))
    } else if !fields.is_empty() {
        object(&fields.iter().map(|(name, values)| property(name, &of_values(values))).collect::<String>())
    } else {
        // A number comes after an integer, and holds both.
        of_type(values.iter().filter_map(|value| value.ty()).max())
    }
}

/// A string, if nothing tells.
fn of_type(ty: Option<Type>) -> String {
    match ty.unwrap_or(Type::String) {
        Type::Object => "type: object\nx-kubernetes-preserve-unknown-fields: true\n".to_owned(),
        Type::Array => array(&of_type(None)),
        scalar => format!("type: {}\n", scalar.name()),
    }
}

fn property(name: &str, schema: &str) -> String {
    format!("{}:\n{}", edit::scalar(name), indented(schema))
}

fn object(properties: &str) -> String {
    format!("type: object\nproperties:\n{}", indented(properties))
}

fn array(item: &str) -> String {
    format!("type: array\nitems:\n{}", indented(item))
}
