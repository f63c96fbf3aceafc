//! Applies the fixes of many findings at once.

use std::collections::{BTreeMap, BTreeSet};

use xpvet_model::{FilePath, Project};
use xpvet_syntax::Range;
use xpvet_syntax::edit::{self, Edit};
use xpvet_syntax::yaml::{self, Hazard};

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

/// What [`converge`] changed.
#[derive(Debug, Default)]
pub struct Repair {
    /// The text that each changed file had at first.
    pub originals: BTreeMap<FilePath, String>,
    pub fixes: usize,
}

/// Fixes what `find` reports, in memory and in rounds, until no fix is left.
pub fn converge(project: &mut Project, include_unsafe: bool, find: impl Fn(&Project) -> Vec<Finding>) -> Repair {
    let mut repair = Repair::default();
    for _ in 0..MAX_ROUNDS {
        let findings = find(project);
        let fixes = harmless(project, &select(&findings, include_unsafe));
        let mut has_changed = false;
        for (path, text) in rewrite(project, &fixes) {
            let Some(old) = project.file(&path).filter(|old| old.text != text) else { continue };
            repair.originals.entry(path.clone()).or_insert_with(|| old.text.clone());
            project.set_file(&path, Some(text));
            has_changed = true;
        }
        if !has_changed {
            break;
        }
        repair.fixes += fixes.len();
    }
    repair.originals.retain(|path, original| project.file(path).is_some_and(|file| file.text != *original));
    repair
}

/// Leaves out fixes that would add a syntax error or a second key of one name, alone or together.
fn harmless<'f>(project: &Project, fixes: &[&'f Fix]) -> Vec<&'f Fix> {
    let faults = |document: &yaml::Document| {
        let doubled = document.hazards.iter().filter(|hazard| matches!(hazard, Hazard::DuplicateKey { .. }));
        usize::from(document.root.is_err()) + doubled.count()
    };
    let errors = |text: &str| yaml::parse(text).iter().map(faults).sum::<usize>();
    let is_harmless = |fixes: &[&Fix]| {
        let texts = rewrite(project, fixes);
        texts.iter().all(|(path, new)| project.file(path).is_some_and(|old| errors(new) <= errors(&old.text)))
    };
    // Halving finds the few bad ones without parsing a file once for each fix.
    let (mut kept, mut pending) = (Vec::new(), vec![fixes]);
    while let Some(batch) = pending.pop() {
        if is_harmless(&[&kept[..], batch].concat()) {
            kept.extend(batch);
        } else if batch.len() > 1 {
            let (first, second) = batch.split_at(batch.len() / 2);
            pending.extend([second, first]);
        }
    }
    kept
}
