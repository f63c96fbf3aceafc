//! The folder of packs. Anything in it may be missing or damaged at any time, so nothing here fails for that.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use serde::de::DeserializeOwned;
use sha2::{Digest, Sha256};
use xpvet_schema::Schema;

use super::pack::{self, Span};

/// The number goes up when the stored form of anything changes, or what is read from a CRD.
const FOLDER: &str = "schemas-v4";
const MAX_AGE: Duration = Duration::from_secs(30 * 24 * 60 * 60);
const MAX_BYTES: u64 = 1 << 30;

/// The name of a pack.
pub(super) type Key = [u8; 16];

/// Keys differ between releases, and between builds whose schemas have different fields, so none reads another's packs.
pub(super) fn key<'a>(parts: impl IntoIterator<Item = &'a [u8]>) -> Key {
    let mut hasher = Sha256::new_with_prefix(pack::encode(&(env!("CARGO_PKG_VERSION"), Schema::default())));
    for part in parts {
        hasher.update(part.len().to_le_bytes());
        hasher.update(part);
    }
    let digest = hasher.finalize();
    std::array::from_fn(|at| digest[at])
}

/// The name of the pack that lists the files under these paths.
pub(super) fn key_of_paths(paths: &[PathBuf]) -> Key {
    let absolute: Vec<PathBuf> = paths.iter().filter_map(|path| std::path::absolute(path).ok()).collect();
    key([b"paths".as_slice()].into_iter().chain(absolute.iter().map(|path| path.as_os_str().as_encoded_bytes())))
}

#[derive(Clone)]
pub(crate) struct Cache(Option<Arc<Path>>);

impl Cache {
    pub(crate) fn new(cache_dir: Option<&Path>) -> Self {
        Self(cache_dir.map(|dir| dir.join(FOLDER).into()))
    }

    pub(super) fn root<T: DeserializeOwned>(&self, key: &Key) -> Option<T> {
        pack::read_root(File::open(self.path(key)?).ok()?)
    }

    pub(super) fn read<T: DeserializeOwned>(&self, key: &Key, span: Span) -> Option<T> {
        pack::read(File::open(self.path(key)?).ok()?, span)
    }

    /// Whether the pack is now on disk.
    pub(super) fn write(&self, key: &Key, pack: &[u8]) -> bool {
        self.path(key).is_some_and(|path| self.write_at(&path, pack).is_ok())
    }

    /// The file appears whole or not at all. What a killed run leaves behind lies among the packs, and is pruned.
    pub(crate) fn write_at(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        let folder = self.0.as_deref().ok_or(io::ErrorKind::NotFound)?;
        fs::create_dir_all(folder)?;
        // Not a private file, as temporary ones usually are: one user may fill a cache that another reads.
        let mut file = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
        file.write_all(bytes)?;
        file.persist(path)?;
        Ok(())
    }

    /// Removes old packs, and the oldest of too many. One that was still in use is rebuilt when it is next needed.
    pub(super) fn prune(&self) {
        let Some(Ok(entries)) = self.0.as_ref().map(fs::read_dir) else { return };
        let describe = |entry: fs::DirEntry| {
            let metadata = entry.metadata().ok()?;
            Some((metadata.modified().ok()?.elapsed().unwrap_or_default(), metadata.len(), entry.path()))
        };
        let mut packs: Vec<_> = entries.flatten().filter_map(describe).collect();
        packs.sort();
        let mut total = 0;
        for (age, len, path) in packs {
            total += len;
            if age > MAX_AGE || total > MAX_BYTES {
                _ = fs::remove_file(path);
            }
        }
    }

    fn path(&self, key: &Key) -> Option<PathBuf> {
        Some(self.0.as_ref()?.join(format!("{:032x}", u128::from_be_bytes(*key))))
    }
}
