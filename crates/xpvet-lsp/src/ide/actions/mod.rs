//! Changes that an editor offers beside the fixes that findings carry.

mod declare_field;
mod fill_required;
mod fix_all;
mod suppress;

use xpvet_lint::{FileEdit, Fix};
use xpvet_model::{Fit, Serving, SourceFile, TypeRef};
use xpvet_syntax::edit::Edit;

pub(crate) use fix_all::fix_all;
pub(crate) use suppress::suppress;

use super::Cursor;
use super::occurrence::{self, Symbol};

/// What can be done at the cursor that takes a decision, and so is no fix of `check`.
pub(crate) fn assists(cursor: Cursor<'_>) -> Vec<Fix> {
    let mut fixes = declare_field::declare_field(cursor);
    fixes.extend(fill_required::fill_required(cursor));
    fixes.dedup();
    fixes
}

/// Whether the cursor is on a kind whose schema is not at hand, and may come with one of the project's packages.
pub(crate) fn wants_download(cursor: Cursor<'_>) -> bool {
    let answers = occurrence::at(cursor, |view, found| {
        let Symbol::Kind(type_ref) = found.symbol else { return None };
        let lookup = view.lookup(type_ref);
        let is_declared = !matches!(view.serving(type_ref), Serving::Undeclared(_)) && view.declares_packages();
        Some(is_declared && (lookup.kinds.is_empty() || lookup.fit == Fit::Approximate))
    });
    answers.contains(&true)
}

/// Whether the cursor is in a Composition, a claim or a composite.
pub(crate) fn can_be_rendered(cursor: Cursor<'_>) -> bool {
    let view = cursor.view();
    let is_composed = |type_ref: &TypeRef| view.lookup(type_ref).kinds.iter().any(|kind| kind.xrd.is_some());
    cursor
        .objects()
        .any(|object| object.as_composition().is_some() || object.type_ref.as_ref().is_some_and(is_composed))
}

fn single(title: String, file: &SourceFile, edit: Edit) -> Fix {
    Fix { title, is_safe: false, edits: vec![FileEdit { file: file.path.clone(), edit }] }
}

fn indented(text: &str) -> String {
    text.lines().map(|line| format!("  {line}\n")).collect()
}
