use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use xpvet_lint::Gap;

use crate::Error;

pub const MAX_FILE_BYTES: u64 = 32 * 1024 * 1024;

#[derive(Debug, thiserror::Error)]
pub enum Unreadable {
    #[error("it is not UTF-8")]
    NotUtf8,
    #[error("it is larger than the limit of {} MiB", MAX_FILE_BYTES >> 20)]
    TooLarge,
    #[error(transparent)]
    Io(#[from] io::Error),
}

impl Unreadable {
    /// A file that is too large is a dump of something, and one that is gone holds nothing.
    pub fn may_hide_packages(&self, path: &str) -> bool {
        let is_there = match self {
            Self::Io(cause) => cause.kind() == io::ErrorKind::PermissionDenied,
            other => matches!(other, Self::NotUtf8),
        };
        is_there && [".yaml", ".yml"].iter().any(|ending| path.ends_with(ending))
    }

    pub fn gap(&self, path: &str) -> Gap {
        let (reason, remedy) = match self {
            Self::NotUtf8 => ("not UTF-8", "save the file as UTF-8"),
            Self::TooLarge => ("file too large", "split the file, exclude it, or pass it with `--schemas`"),
            Self::Io(cause) if cause.kind() == io::ErrorKind::NotFound => {
                ("file not found", "mend the link, or run again if the file was being moved")
            }
            Self::Io(_) => ("unreadable", "check its permissions, or exclude it"),
        };
        Gap { reason, subject: path.to_owned(), remedy }
    }
}

pub fn read_file(path: &Path) -> Result<String, Unreadable> {
    let file = File::open(path)?;
    match file.metadata()?.len() {
        length @ ..=MAX_FILE_BYTES => read_into(Vec::with_capacity(length as usize), file),
        _ => Err(Unreadable::TooLarge),
    }
}

pub(crate) fn read_if_present(path: &Path) -> Result<Option<String>, Error> {
    match read_file(path) {
        Err(Unreadable::Io(cause)) if cause.kind() == io::ErrorKind::NotFound => Ok(None),
        text => text.map(Some).map_err(|cause| Error::read(path, cause)),
    }
}

/// Reads a stream under the same limits as a file.
pub fn read_text(source: impl Read) -> Result<String, Unreadable> {
    read_into(Vec::new(), source)
}

fn read_into(mut bytes: Vec<u8>, source: impl Read) -> Result<String, Unreadable> {
    if source.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_FILE_BYTES {
        return Err(Unreadable::TooLarge);
    }
    String::from_utf8(bytes).map_err(|_| Unreadable::NotUtf8)
}
