//! Where a project starts.

use std::fs;
use std::path::{Path, PathBuf};

use xpvet_lint::config;

use crate::Error;

/// The nearest folder upward with `xpvet.toml`, else the git work tree. `path` must be absolute.
pub fn find(path: &Path) -> Option<&Path> {
    path.ancestors().find(|folder| folder.join(config::FILE_NAME).is_file()).or_else(|| git_work_tree(path))
}

pub(crate) fn git_work_tree(path: &Path) -> Option<&Path> {
    path.ancestors().find(|folder| folder.join(".git").exists())
}

/// The absolute path of something that exists. A link to a file stays where it is, in the project that holds it.
pub fn resolve(path: &Path) -> Result<PathBuf, Error> {
    let resolved = fs::metadata(path).and_then(|metadata| match (path.parent(), path.file_name()) {
        (Some(folder), Some(name)) if !metadata.is_dir() => {
            Ok(fs::canonicalize(Path::new(".").join(folder))?.join(name))
        }
        _ => fs::canonicalize(path),
    });
    resolved.map_err(|cause| Error::read(path, cause))
}

/// A folder itself, or the one that a file is in.
pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|_| !path.is_dir()).unwrap_or(path)
}

pub(crate) fn common_folder(paths: &[PathBuf]) -> Option<&Path> {
    folder_of(paths.first()?).ancestors().find(|folder| paths.iter().all(|path| path.starts_with(folder)))
}
