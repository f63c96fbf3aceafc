//! Finding and reading the files that hold schemas.

use std::collections::HashSet;
use std::fs::{self, File, Metadata};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use flate2::read::MultiGzDecoder;
use ignore::WalkBuilder;

use super::{StoreError, xpkg};
use crate::read_limited;

const EXTENSIONS: [&str; 7] = [".yaml", ".yml", ".json", ".yaml.gz", ".yml.gz", ".json.gz", ".xpkg"];
/// The coarsest clock of a common file system. A file younger than this can change without its time doing so.
const CLOCK_TICK: Duration = Duration::from_secs(2);

pub(super) struct Found {
    pub(super) path: PathBuf,
    /// Changes whenever the file does. `None` where that cannot be promised.
    pub(super) stamp: Option<u64>,
}

impl Found {
    pub(super) fn unstamped(path: PathBuf) -> Self {
        Self { path, stamp: None }
    }
}

/// Each file once: those that are named, and those with a known extension in the folders that are.
pub(super) fn find(paths: &[PathBuf]) -> Result<Vec<Found>, StoreError> {
    let mut seen = HashSet::new();
    let mut found = Vec::new();
    for root in paths {
        let listed = if root.is_dir() { walk(root) } else { Ok(vec![root.clone()]) };
        for path in listed.map_err(|cause| StoreError { path: root.clone(), cause })? {
            let failed = |cause| StoreError { path: path.clone(), cause };
            let absolute = std::path::absolute(&path).map_err(failed)?;
            let stamp = stamp(&absolute, &fs::metadata(&path).map_err(failed)?);
            if seen.insert(absolute.into_os_string()) {
                found.push(Found { path, stamp });
            }
        }
    }
    Ok(found)
}

/// What Git ignores is read too: downloaded schemas usually are ignored.
fn walk(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut walk = WalkBuilder::new(folder);
    walk.standard_filters(false)
        .hidden(true)
        .follow_links(true)
        .sort_by_file_path(|one, other| one.as_os_str().cmp(other.as_os_str()));
    let mut paths = Vec::new();
    for entry in walk.build() {
        let entry = entry.map_err(io::Error::other)?;
        if entry.file_type().is_some_and(|kind| kind.is_file()) && stem(entry.path()).is_some() {
            paths.push(entry.into_path());
        }
    }
    Ok(paths)
}

/// The file's name without its extension, if that is a known one.
pub(super) fn stem(path: &Path) -> Option<&str> {
    let name = path.file_name()?.to_str()?;
    EXTENSIONS.iter().find_map(|extension| name.strip_suffix(extension))
}

fn stamp(path: &Path, metadata: &Metadata) -> Option<u64> {
    let modified = metadata.modified().ok()?;
    let mut hasher = DefaultHasher::new();
    (path.as_os_str(), metadata.len(), modified).hash(&mut hasher);
    #[cfg(unix)]
    {
        // These also show a replacement that kept the size and the time.
        use std::os::unix::fs::MetadataExt;
        (metadata.ino(), metadata.ctime(), metadata.ctime_nsec()).hash(&mut hasher);
    }
    (metadata.is_file() && modified.elapsed().ok()? > CLOCK_TICK).then(|| hasher.finish())
}

/// A YAML stream, which stays compressed until its text is needed.
pub(super) struct Contents {
    pub(super) bytes: Vec<u8>,
    is_compressed: bool,
}

impl Contents {
    pub(super) fn read(path: &Path) -> io::Result<Self> {
        let file = File::open(path)?;
        let extension = path.extension().unwrap_or_default();
        let bytes = if extension == "xpkg" { xpkg::package_yaml(&file)? } else { read_limited(file)? };
        Ok(Self { bytes, is_compressed: extension == "gz" })
    }

    pub(super) fn into_text(self) -> io::Result<String> {
        let bytes = if self.is_compressed { read_limited(MultiGzDecoder::new(&self.bytes[..]))? } else { self.bytes };
        String::from_utf8(bytes).map_err(|_| io::Error::other("it is not UTF-8 text"))
    }
}
