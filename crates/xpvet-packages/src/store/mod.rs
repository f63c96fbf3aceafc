//! Schemas from outside the project. Each file is indexed once into a pack, from which kinds load as they are used.

mod cache;
mod files;
mod index;
mod origin;
pub(crate) mod pack;
mod packed;
mod source;
mod xpkg;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::{fmt, io};

use rayon::prelude::*;
use smol_str::SmolStr;
use xpvet_schema::Definition;
use xpvet_syntax::yaml::Node;

pub(crate) use cache::Cache;
pub use origin::{Dependency, Origin};
use pack::Span;
use source::Record;
pub(crate) use source::Source;

#[derive(Debug, thiserror::Error)]
#[error("cannot read schemas from `{}`: {cause}", path.display())]
pub struct StoreError {
    pub path: PathBuf,
    pub cause: io::Error,
}

#[derive(Clone, Debug)]
pub struct StoredKind {
    pub origin: Arc<Origin>,
    pub definition: Arc<Definition>,
}

/// A document that does not parse, so that whatever it defines is unknown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Skipped<'a> {
    pub path: &'a Path,
    /// Counted from 1.
    pub line: usize,
    pub message: &'a str,
}

#[derive(Default)]
pub struct SchemaStore {
    sources: Vec<Arc<Source>>,
    groups: BTreeMap<SmolStr, Group>,
}

type Xrds = Arc<[(Arc<Origin>, Node)]>;

#[derive(Default)]
struct Group {
    tables: Vec<(Arc<Source>, Span)>,
    kinds: OnceLock<Arc<[StoredKind]>>,
    xrds: OnceLock<Xrds>,
}

impl SchemaStore {
    /// Each path is a file or a folder of CRDs, package streams or `.xpkg` files. Without a cache folder, or with
    /// one that cannot be written, the answers are the same, but every run reads every file.
    pub fn open(paths: &[PathBuf], cache_dir: Option<&Path>) -> Result<Self, StoreError> {
        let files = files::find(paths)?;
        let cache = Cache::new(cache_dir);
        let list_key = cache::key_of_paths(paths);
        let mut earlier: Vec<Record> = cache.root(&list_key).unwrap_or_default();
        let is_current = earlier.len() == files.len() && earlier.iter().zip(&files).all(|(one, file)| one.is_of(file));
        if is_current {
            let known = files.into_iter().zip(earlier);
            return Ok(Self::of(known.map(|(file, record)| Source::known(file.path, record, &cache))));
        }
        earlier.sort_by_key(|record| record.stamp);
        let open = |file: files::Found| match earlier.binary_search_by_key(&file.stamp, |record| record.stamp) {
            Ok(at) if earlier[at].is_of(&file) => Ok(Source::known(file.path, earlier[at].clone(), &cache)),
            _ => Source::read(file, &cache),
        };
        // Collected twice, so that the error is always the first file's.
        let opened: Vec<_> = files.into_par_iter().with_max_len(1).map(open).collect();
        let sources: Vec<Source> = opened.into_iter().collect::<Result<_, _>>()?;
        let records: Vec<&Record> = sources.iter().map(|source| &source.record).collect();
        cache.write(&list_key, &pack::Writer::default().finish(&records));
        cache.prune();
        Ok(Self::of(sources))
    }

    fn of(sources: impl IntoIterator<Item = Source>) -> Self {
        Self::default().with(sources)
    }

    pub(crate) fn with(&self, more: impl IntoIterator<Item = Source>) -> Self {
        let sources: Vec<Arc<Source>> = self.sources.iter().cloned().chain(more.into_iter().map(Arc::new)).collect();
        let mut groups: BTreeMap<SmolStr, Group> = BTreeMap::new();
        for source in &sources {
            for (name, table) in &source.record.summary.groups {
                groups.entry(name.clone()).or_default().tables.push((source.clone(), *table));
            }
        }
        Self { sources, groups }
    }

    /// Every definition in the group, in the order of the paths, and by file name within a folder.
    pub fn kinds(&self, group: &str) -> Arc<[StoredKind]> {
        let Some(Group { tables, kinds, .. }) = self.groups.get(group) else { return Arc::default() };
        kinds.get_or_init(|| tables.iter().flat_map(|(source, table)| source.kinds(group, *table)).collect()).clone()
    }

    /// The XRDs that define kinds in the group. The ranges of their nodes lie in no file.
    pub fn xrds(&self, group: &str) -> Xrds {
        let Some(Group { tables, xrds, .. }) = self.groups.get(group) else { return Arc::default() };
        xrds.get_or_init(|| tables.iter().flat_map(|(source, table)| source.xrds(*table)).collect()).clone()
    }

    /// The groups that have a CRD or an XRD, sorted.
    pub fn groups(&self) -> impl Iterator<Item = &str> {
        self.groups.keys().map(SmolStr::as_str)
    }

    /// Whether both were read from the same files.
    pub fn has_sources_of(&self, other: &Self) -> bool {
        self.sources.iter().map(|source| &source.path).eq(other.sources.iter().map(|source| &source.path))
    }

    /// Every whole package, also one that defines no kind.
    pub fn packages(&self) -> impl Iterator<Item = &Arc<Origin>> {
        self.sources.iter().map(|source| source.origin()).filter(|origin| origin.is_package)
    }

    pub fn skipped(&self) -> impl Iterator<Item = Skipped<'_>> {
        self.sources.iter().flat_map(|source| {
            let broken = source.record.summary.broken.iter();
            broken.map(|(line, message)| Skipped { path: &source.path, line: *line, message })
        })
    }
}

impl fmt::Debug for SchemaStore {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "SchemaStore of {} files", self.sources.len())
    }
}
