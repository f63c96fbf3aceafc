//! Which files belong to a project.

use std::collections::HashSet;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ignore::gitignore::Gitignore;
use ignore::{DirEntry, WalkBuilder};

use crate::root;

/// What a walk leaves out, besides hidden folders and what `.gitignore` names.
#[derive(Debug)]
pub(crate) struct Skipped {
    pub(crate) excludes: Gitignore,
    pub(crate) schemas: HashSet<PathBuf>,
}

impl Skipped {
    /// Whether a walk would leave out a file that is not on disk. `name` is its path from the root.
    pub(crate) fn hides(&self, name: &str, path: &Path) -> bool {
        name.rsplit('/').skip(1).any(|folder| folder.starts_with('.'))
            || self.schemas.iter().any(|schemas| path.starts_with(schemas))
            || self.excludes.matched_path_or_any_parents(path, false).is_ignore()
    }

    fn holds(&self, entry: &DirEntry) -> bool {
        let is_folder = is_folder(entry);
        (is_folder && entry.file_name().as_encoded_bytes().starts_with(b"."))
            || self.schemas.contains(entry.path())
            || self.excludes.matched(entry.path(), is_folder).is_ignore()
    }
}

/// Every file under `start`, and every folder that could not be listed, in no order.
///
/// On one thread: on a busy machine, a worker of the parallel walker may quit while it still holds entries.
pub(crate) fn files(start: &Path, skipped: &Arc<Skipped>) -> Vec<(PathBuf, Option<io::Error>)> {
    let skipped = Arc::clone(skipped);
    let entries = walker(start).filter_entry(move |entry| !skipped.holds(entry)).build();
    entries.filter_map(|entry| entry.map_or_else(failure, |it| is_file(&it).then(|| (it.into_path(), None)))).collect()
}

/// Whether the walk from `start` comes to `goal`. It is the same walk, kept to the folders on the way.
pub(crate) fn reaches(start: &Path, goal: &Path, skipped: &Arc<Skipped>) -> bool {
    let (skipped, way) = (Arc::clone(skipped), goal.to_owned());
    let is_on_the_way = move |entry: &DirEntry| way.starts_with(entry.path()) && !skipped.holds(entry);
    let mut entries = walker(start).filter_entry(is_on_the_way).build().flatten();
    entries.any(|entry| entry.path() == goal && (is_folder(&entry) || is_file(&entry)))
}

/// Only `.gitignore` files count, so that every clone sees the same project. In a repository, those of the folders
/// above count too, as far up as git reads them.
fn walker(start: &Path) -> WalkBuilder {
    let is_in_repository = root::git_work_tree(start).is_some();
    let mut walker = WalkBuilder::new(start);
    walker.standard_filters(false).git_ignore(true).require_git(is_in_repository).parents(is_in_repository);
    walker
}

fn is_folder(entry: &DirEntry) -> bool {
    entry.file_type().is_some_and(|kind| kind.is_dir())
}

/// Links to folders are not followed, and pipes are never opened. A broken link counts, so that it gets reported.
fn is_file(entry: &DirEntry) -> bool {
    let leads_to_file = || entry.path().metadata().map_or(true, |target| target.is_file());
    entry.file_type().is_some_and(|kind| kind.is_file() || (kind.is_symlink() && leads_to_file()))
}

/// `None` for a bad line in a `.gitignore`, which git passes over too.
fn failure(error: ignore::Error) -> Option<(PathBuf, Option<io::Error>)> {
    match error {
        ignore::Error::WithDepth { err, .. } => failure(*err),
        ignore::Error::WithPath { path, err } => Some((path, Some(err.into_io_error()?))),
        _ => None,
    }
}
