//! Renames a field of an XRD wherever it is used, and tells of the uses that it cannot rewrite.

mod left;

use std::collections::{BTreeMap, BTreeSet};

use xpvet_lint::FileEdit;
use xpvet_model::functions::patch_and_transform::{Patch, PathRef};
use xpvet_model::{Object, Project, SourceFile, Span, View, Xrd};
use xpvet_syntax::edit::{self, Edit, Editor};
use xpvet_syntax::{Range, Step};

use super::Cursor;
use super::navigation::Target;
use super::occurrence::{self, Occurrence, Symbol, Written};
use left::{Reason, Search};

#[derive(Default)]
pub(crate) struct Renaming {
    pub(crate) edits: BTreeSet<FileEdit>,
    /// The places that may use the field but are not rewritten, each with the reason.
    pub(crate) left: BTreeSet<(Reason, Span)>,
}

/// The field under the cursor.
pub(crate) struct Renamable {
    pub(crate) range: Range,
    name: String,
    siblings: Vec<String>,
    target: Target,
}

pub(crate) fn prepare(cursor: Cursor<'_>) -> Result<Renamable, String> {
    let found = occurrence::at(cursor, |view, found| {
        let Symbol::Field(field) = found.symbol else { return None };
        let target = Target::of(view, found).filter(|_| !field.parent.is_resource)?;
        let (_, xrd) = xrd_at(cursor.project, target.definitions.first()?)?;
        let siblings = field.taken_names(xrd).map(str::to_owned).collect();
        Some(Renamable { range: found.range, name: field.name.to_owned(), siblings, target })
    });
    found.into_iter().next().ok_or_else(|| "only a field that an XRD of the project declares can be renamed".to_owned())
}

pub(crate) fn rename(cursor: Cursor<'_>, new: &str) -> Result<Renaming, String> {
    let field = prepare(cursor)?;
    // Such a name needs no quotes or brackets in a key, a path or a template.
    let is_identifier = new.starts_with(char::is_alphabetic) && new.chars().all(|it| it.is_alphanumeric() || it == '_');
    if !is_identifier || edit::scalar(new) != new {
        return Err(format!("`{new}` would need quoting; use a letter, then letters, digits and `_`"));
    }
    if new != field.name && field.siblings.iter().any(|sibling| sibling == new) {
        return Err(format!("there is a field `{new}` already"));
    }
    let mut renaming = field.rewrite(cursor.project, new);
    for definition in &field.target.definitions {
        if let Some((file, xrd)) = xrd_at(cursor.project, definition) {
            Search { name: &field.name, definition, file, xrd, left: &mut renaming.left }.run(cursor.project);
        }
    }
    Ok(renaming)
}

/// What one meaning of a place asks for.
struct Wish {
    /// `None` if this meaning is another field.
    edit: Option<Edit>,
    /// For the path of a patch with no `toFieldPath`: whether this is the target end, and the edit that writes it out.
    default_target: Option<(bool, Option<Edit>)>,
}

impl Renamable {
    fn rewrite(&self, project: &Project, new: &str) -> Renaming {
        let mut by_place: BTreeMap<Span, Vec<Wish>> = BTreeMap::new();
        for (span, wish) in
            self.target.search(project, |view, found| Some((found.span(), self.wish(view, found, new)?)))
        {
            by_place.entry(span).or_default().push(wish);
        }
        let mut renaming = Renaming::default();
        for (span, wishes) in by_place.into_iter().filter(|(_, wishes)| wishes.iter().any(|it| it.edit.is_some())) {
            match reconcile(wishes) {
                Some(edits) => {
                    renaming.edits.extend(edits.into_iter().map(|edit| FileEdit { file: span.file.clone(), edit }))
                }
                None => _ = renaming.left.insert((Reason::Shared, span)),
            }
        }
        renaming
    }

    fn wish(&self, view: &View<'_>, found: &Occurrence<'_>, new: &str) -> Option<Wish> {
        let Symbol::Field(field) = found.symbol else { return None };
        let is_meant = (field.name == self.name).then(|| self.target.is_meant_by(view, found))?;
        let default_target = match field.written {
            Written::Segment { path, depth, patch: Some((patch, is_target)) } if patch.has_default_target() => Some((
                is_target,
                write_target(found.file, patch, path, depth, if is_target { new } else { field.name }),
            )),
            _ => None,
        };
        Some(Wish { edit: is_meant.then(|| Edit::replace(found.range, new)), default_target })
    }
}

/// The edits that suit every meaning of one place, if there are any.
fn reconcile(wishes: Vec<Wish>) -> Option<Vec<Edit>> {
    let is_target = |wish: &&Wish| wish.default_target.as_ref().is_some_and(|(is_target, _)| *is_target);
    let (targets, written): (Vec<&Wish>, Vec<&Wish>) = wishes.iter().partition(is_target);
    let agreed = |wishes: &[&Wish]| {
        let first = wishes.first().and_then(|wish| wish.edit.clone());
        wishes.iter().all(|wish| wish.edit == first).then_some(first)
    };
    let (in_place, at_target) = (agreed(&written)?, agreed(&targets)?);
    let moved = if in_place.is_some() { written.first() } else { targets.first() };
    // Where only one end of a patch with no `toFieldPath` changes, its target has to be written out.
    let written_out = match moved.and_then(|wish| wish.default_target.clone()) {
        Some((_, edit)) if in_place.is_some() != at_target.is_some() => Some(edit?),
        _ => None,
    };
    Some(in_place.into_iter().chain(written_out).collect())
}

/// Adds `toFieldPath`: the patch's path, with `name` at `depth`.
fn write_target(file: &SourceFile, patch: &Patch, path: &PathRef, depth: usize, name: &str) -> Option<Edit> {
    let mut target = path.path()?.clone();
    target.segments.get_mut(depth)?.step = Step::Field(name.into());
    Editor::new(&file.text).append_entries(&patch.node, &format!("toFieldPath: {}", edit::scalar(&target.to_string())))
}

fn xrd_at<'p>(project: &'p Project, span: &Span) -> Option<(&'p SourceFile, &'p Xrd)> {
    let file = project.file(&span.file)?;
    Some((file, file.objects.iter().filter_map(Object::as_xrd).find(|xrd| xrd.node.range.contains(span.range))?))
}
