//! One file of schemas, read through its pack.

use std::io::{self, Cursor};
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use xpvet_schema::{ApiVersion, Definition, LazySchema};
use xpvet_syntax::yaml::{self, Node};

use super::cache::{self, Cache, Key};
use super::files::{Contents, Found};
use super::index::{self, Kind, KindVersion, Summary, Table};
use super::origin::Meta;
use super::pack::{self, Span};
use super::packed::Packed;
use super::{Origin, StoreError, StoredKind};

/// All that is needed of a file until one of its groups is asked for.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Record {
    pub(super) stamp: Option<u64>,
    /// Made from the contents, so that a copy or a fresh checkout of the file finds the same pack.
    key: Key,
    pub(crate) summary: Summary,
}

impl Record {
    pub(super) fn is_of(&self, file: &Found) -> bool {
        self.stamp.is_some() && self.stamp == file.stamp
    }
}

#[derive(Clone)]
pub(crate) struct Source {
    pub(super) path: PathBuf,
    pub(crate) record: Record,
    /// A download is named by its digest and never changes, so its key is made from that.
    is_download: bool,
    cache: Cache,
    /// The pack, where the cache could not take it or could not give it back.
    in_memory: OnceLock<Option<Vec<u8>>>,
    origin: OnceLock<Arc<Origin>>,
}

impl Source {
    pub(super) fn known(path: PathBuf, record: Record, cache: &Cache) -> Self {
        Self {
            path,
            record,
            is_download: false,
            cache: cache.clone(),
            in_memory: OnceLock::new(),
            origin: OnceLock::new(),
        }
    }

    pub(super) fn read(Found { path, stamp }: Found, cache: &Cache) -> Result<Self, StoreError> {
        let failed = |cause| StoreError { path: path.clone(), cause };
        let contents = Contents::read(&path).map_err(failed)?;
        let key = cache::key([&contents.bytes[..]]);
        if let Some(summary) = cache.root(&key) {
            return Ok(Self::known(path, Record { stamp, key, summary }, cache));
        }
        let text = contents.into_text().map_err(failed)?;
        Ok(Self::indexed(Found { path, stamp }, key, &text, cache))
    }

    fn indexed(Found { path, stamp }: Found, key: Key, text: &str, cache: &Cache) -> Self {
        let (summary, pack) = index::in_parallel(text);
        let in_memory = if cache.write(&key, &pack) { OnceLock::new() } else { Some(pack).into() };
        Self { in_memory, ..Self::known(path, Record { stamp, key, summary }, cache) }
    }

    pub(crate) fn of_file(path: PathBuf, cache: &Cache) -> Result<Self, StoreError> {
        Self::read(Found::unstamped(path), cache)
    }

    /// The file is not even opened while its pack is there.
    pub(crate) fn of_download(path: PathBuf, digest: &str, cache: &Cache) -> io::Result<Self> {
        let key = cache::key([b"download", digest.as_bytes()]);
        let source = match cache.root(&key) {
            Some(summary) => Self::known(path, Record { stamp: None, key, summary }, cache),
            None => {
                let text = Contents::read(&path)?.into_text()?;
                Self::indexed(Found::unstamped(path), key, &text, cache)
            }
        };
        source.meta().ok_or_else(|| io::Error::other("its `package.yaml` does not describe exactly one package"))?;
        Ok(Self { is_download: true, ..source })
    }

    pub(crate) fn known_as(&self, origin: Origin) -> Self {
        Self { origin: Arc::new(origin).into(), ..self.clone() }
    }

    pub(crate) fn meta(&self) -> Option<&Meta> {
        self.record.summary.meta()
    }

    pub(super) fn origin(&self) -> &Arc<Origin> {
        self.origin.get_or_init(|| Origin::of(&self.path, &self.record.summary).into())
    }

    pub(super) fn kinds(self: &Arc<Self>, group: &str, table: Span) -> Vec<StoredKind> {
        let stored = |Kind { name, plural, scope, versions }| {
            let versions = versions.into_iter().map(|version| self.api_version(version)).collect();
            let definition = Definition { group: group.into(), kind: name, plural, scope, versions };
            StoredKind { origin: self.origin().clone(), definition: definition.into() }
        };
        self.load::<Table>(table).unwrap_or_default().kinds.into_iter().map(stored).collect()
    }

    pub(super) fn xrds(&self, table: Span) -> Vec<(Arc<Origin>, Node)> {
        let parse = |span| Some((self.origin().clone(), yaml::parse(&self.load::<String>(span)?).pop()?.root.ok()?));
        self.load::<Table>(table).unwrap_or_default().xrds.into_iter().filter_map(parse).collect()
    }

    fn api_version(self: &Arc<Self>, KindVersion { name, served, schema }: KindVersion<Span>) -> ApiVersion {
        let source = self.clone();
        ApiVersion { name, served, schema: LazySchema::new(move || source.load::<Packed>(schema?)?.unpack()) }
    }

    fn load<T: DeserializeOwned>(&self, span: Span) -> Option<T> {
        let from_memory = || pack::read(Cursor::new(self.in_memory.get_or_init(|| self.rebuild()).as_ref()?), span);
        self.cache.read(&self.record.key, span).or_else(from_memory)
    }

    /// `None` if the file has changed since the store was opened, for then its spans have too.
    fn rebuild(&self) -> Option<Vec<u8>> {
        // Opening a named pipe again would wait for ever.
        let contents = self.path.is_file().then(|| Contents::read(&self.path).ok())??;
        if !self.is_download && cache::key([&contents.bytes[..]]) != self.record.key {
            return None;
        }
        let (_, pack) = index::on_this_thread(&contents.into_text().ok()?);
        self.cache.write(&self.record.key, &pack);
        Some(pack)
    }
}
