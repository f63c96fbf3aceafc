//! What `crossplane resource validate` has downloaded: `REGISTRY/REPOSITORY@TAG/package.yaml`. It is only ever read.

use std::path::{Path, PathBuf};

use smol_str::SmolStr;

use super::Request;

/// The tag and the file of the entry that fits best.
pub(super) fn find(cache: &Path, request: &Request) -> Option<(Option<SmolStr>, PathBuf)> {
    let entry = cache.join(request.reference.to_string().replace(':', "@"));
    let (tag, entry) = if request.constraint.is_some() {
        let prefix = format!("{}@", request.reference.name());
        let tagged =
            |entry: std::fs::DirEntry| Some((entry.file_name().to_str()?.strip_prefix(&prefix)?.into(), entry.path()));
        let (tag, entry) = request.best(entry.parent()?.read_dir().ok()?.flatten().filter_map(tagged))?;
        (Some(tag), entry)
    } else {
        (request.reference.tag.clone(), entry)
    };
    Some((tag, entry.join("package.yaml"))).filter(|(_, file)| file.is_file())
}
