//! What a piece of work asked of the index, so that an edit redoes only the work that it can affect.

use rustc_hash::FxHashSet;

use super::Key;
use crate::{FilePath, paths};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Interest {
    /// Only in which files have the key.
    Presence,
    Content,
}

#[derive(Debug, Default)]
pub struct Reads {
    /// Each key with the folder in which it was looked for.
    questions: FxHashSet<(Key, Box<str>, Interest)>,
}

/// How one file's edit, creation or deletion shows in the index.
#[derive(Debug)]
pub struct Change {
    pub path: FilePath,
    pub(crate) before: FxHashSet<Key>,
    pub(crate) after: FxHashSet<Key>,
}

impl Change {
    /// Whether the project may now need other packages, or the same ones from elsewhere.
    pub fn may_move_packages(&self) -> bool {
        self.before.iter().chain(&self.after).any(|key| match key {
            Key::DeclaresAny(_) => true,
            Key::Instance(_, kind) => kind == "ImageConfig",
            Key::SignOf(_) => self.before.contains(key) != self.after.contains(key),
            _ => false,
        })
    }

    /// This change and a later one of the same file, as one.
    pub fn followed_by(self, later: Self) -> Self {
        Self { before: self.before, ..later }
    }
}

impl Reads {
    /// Whether the text of this file was asked for by its path.
    pub fn has_file(&self, path: &str) -> bool {
        self.questions.contains(&(Key::Path(path.into()), "".into(), Interest::Content))
    }

    pub(crate) fn record(&mut self, key: &Key, folder: &str, interest: Interest) {
        self.questions.insert((key.clone(), folder.into(), interest));
    }

    pub(crate) fn merge(&mut self, other: Self) {
        self.questions.extend(other.questions);
    }

    pub fn are_affected_by(&self, change: &Change) -> bool {
        self.questions.iter().any(|(key, folder, interest)| {
            if !paths::is_inside(&change.path, folder) {
                return false;
            }
            let (before, after) = (change.before.contains(key), change.after.contains(key));
            before != after || (after && *interest == Interest::Content)
        })
    }
}
