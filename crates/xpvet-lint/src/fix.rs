//! Applies the fixes of many findings at once.

use std::collections::{BTreeMap, BTreeSet};

use xpvet_model::{FilePath, Project};
use xpvet_syntax::Range;
use xpvet_syntax::edit::{self, Edit};

use crate::{FileEdit, Finding, Fix};

/// Fixes that collide wait for a later round, and a fix may uncover another finding.
pub const MAX_ROUNDS: usize = 20;

/// The best fix of each finding, except those that would touch text which an earlier one changes.
pub fn select(findings: &[Finding], include_unsafe: bool) -> Vec<&Fix> {
    let mut taken: BTreeSet<(&FilePath, Range)> = BTreeSet::new();
    let mut best: Vec<&Fix> = findings.iter().filter_map(|finding| finding.fixes.first()).collect();
    best.retain(|&fix| {
        let collides = |FileEdit { file, edit }: &FileEdit| {
            let before = taken.range(..(file, Range::empty(edit.range.end() + 1))).next_back();
            before.is_some_and(|(other, range)| *other == file && range.end() >= edit.range.start())
        };
        let is_chosen = (fix.is_safe || include_unsafe) && !fix.edits.iter().any(collides);
        if is_chosen {
            taken.extend(fix.edits.iter().map(|FileEdit { file, edit }| (file, edit.range)));
        }
        is_chosen
    });
    best
}

/// The new text of each file that the fixes change. They must not collide.
pub fn rewrite(project: &Project, fixes: &[&Fix]) -> BTreeMap<FilePath, String> {
    let mut by_file: BTreeMap<&FilePath, Vec<&Edit>> = BTreeMap::new();
    for FileEdit { file, edit } in fixes.iter().flat_map(|fix| &fix.edits) {
        by_file.entry(file).or_default().push(edit);
    }
    by_file
        .into_iter()
        .filter_map(|(path, edits)| Some((path.clone(), edit::apply(&project.file(path)?.text, edits))))
        .collect()
}
