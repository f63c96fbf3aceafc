use std::fs;
use std::io::{self, Write};
use std::path::Path;

use tempfile::NamedTempFile;

use crate::read::read_if_present;
use crate::{Error, read_file};

/// Gives a file the text `new` in one step, if it still has the text `old`. Permissions and symbolic links stay.
pub fn replace_file(path: &Path, old: &str, new: &str) -> Result<(), Error> {
    let failed = |cause| Error::Write { path: path.to_owned(), cause };
    let target = fs::canonicalize(path).map_err(failed)?;
    let replacement = prepare(&target, new).map_err(failed)?;
    match read_file(&target).map_err(|cause| Error::read(path, cause))? {
        current if current == old => replacement.persist(&target).map(drop).map_err(|refusal| failed(refusal.error)),
        // It was fixed through another link to it.
        current if current == new => Ok(()),
        _ => Err(Error::Changed { path: path.to_owned() }),
    }
}

/// For a file that xpvet generates.
pub fn create_or_replace_file(path: &Path, text: &str) -> Result<(), Error> {
    match read_if_present(path)? {
        Some(old) => replace_file(path, &old, text),
        None => fs::write(path, text).map_err(|cause| Error::Write { path: path.to_owned(), cause }),
    }
}

fn prepare(target: &Path, text: &str) -> io::Result<NamedTempFile> {
    let metadata = fs::metadata(target)?;
    let permissions = metadata.permissions();
    if permissions.readonly() {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"));
    }
    let mut replacement = NamedTempFile::with_prefix_in(".xpvet-", target.parent().unwrap_or(target))?;
    replacement.write_all(text.as_bytes())?;
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        // Only root may give a file away, and anyone may keep a group that they are in.
        _ = fchown(replacement.as_file(), None, Some(metadata.gid()));
        _ = fchown(replacement.as_file(), Some(metadata.uid()), None);
    }
    replacement.as_file().set_permissions(permissions)?;
    replacement.as_file().sync_all()?;
    Ok(replacement)
}
