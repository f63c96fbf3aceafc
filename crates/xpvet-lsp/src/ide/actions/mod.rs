//! Changes that an editor offers beside the fixes that findings carry.

mod declare_field;
mod fill_required;
mod fix_all;
mod suppress;

use xpvet_lint::{FileEdit, Fix};
use xpvet_model::SourceFile;
use xpvet_syntax::edit::Edit;

pub(crate) use fix_all::fix_all;
pub(crate) use suppress::suppress;

use super::Cursor;

/// What can be done at the cursor that takes a decision, and so is no fix of `check`.
pub(crate) fn assists(cursor: Cursor<'_>) -> Vec<Fix> {
    let mut fixes = declare_field::declare_field(cursor);
    fixes.extend(fill_required::fill_required(cursor));
    fixes.dedup();
    fixes
}

fn single(title: String, file: &SourceFile, edit: Edit) -> Fix {
    Fix { title, is_safe: false, edits: vec![FileEdit { file: file.path.clone(), edit }] }
}

fn indented(text: &str) -> String {
    text.lines().map(|line| format!("  {line}\n")).collect()
}
