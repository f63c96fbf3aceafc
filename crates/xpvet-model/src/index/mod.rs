//! Finds objects by what they provide, within a folder, without looking at any other file.

mod keys;
mod packages;
mod reads;

use std::sync::Arc;

use rustc_hash::FxHashMap;

pub use keys::Key;
pub(crate) use keys::keys_of;
pub(crate) use reads::Interest;
pub use reads::{Change, Reads};

use crate::{SourceFile, paths};

#[derive(Debug)]
pub(crate) struct Posting {
    pub(crate) file: Arc<SourceFile>,
    /// The position among the file's objects; `None` for a key of the whole file.
    pub(crate) object: Option<usize>,
}

/// Each list is sorted by path, so that the postings under one folder are a slice of it.
#[derive(Debug, Default)]
pub(crate) struct Index {
    postings: FxHashMap<Key, Vec<Posting>>,
}

impl Index {
    pub(crate) fn add(&mut self, file: &Arc<SourceFile>, keys: Vec<(Key, Option<usize>)>) {
        for (key, object) in keys {
            let list = self.postings.entry(key).or_default();
            let is_last = list.last().is_none_or(|last| last.file.path <= file.path);
            let at = if is_last { list.len() } else { list.partition_point(|posting| posting.file.path <= file.path) };
            list.insert(at, Posting { file: Arc::clone(file), object });
        }
    }

    /// Tells whether the file had the key.
    pub(crate) fn remove(&mut self, path: &str, key: &Key) -> bool {
        let Some(list) = self.postings.get_mut(key) else { return false };
        let start = list.partition_point(|posting| *posting.file.path < *path);
        let end = list.partition_point(|posting| *posting.file.path <= *path);
        list.drain(start..end);
        if list.is_empty() {
            self.postings.remove(key);
        }
        start < end
    }

    pub(crate) fn keys(&self) -> impl Iterator<Item = &Key> {
        self.postings.keys()
    }

    pub(crate) fn under(&self, key: &Key, folder: &str) -> &[Posting] {
        let list = self.postings.get(key).map_or(&[][..], Vec::as_slice);
        if folder.is_empty() || list.is_empty() {
            return list;
        }
        let is_before = |path: &[u8]| {
            let (head, tail) = path.split_at(folder.len().min(path.len()));
            (head, tail.first()) < (folder.as_bytes(), Some(&b'/'))
        };
        let list = &list[list.partition_point(|posting| is_before(posting.file.path.as_bytes()))..];
        &list[..list.partition_point(|posting| paths::is_inside(&posting.file.path, folder))]
    }
}
