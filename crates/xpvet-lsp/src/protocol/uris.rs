//! Between the client's URIs and the session's paths, in which links are resolved.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use tower_lsp::lsp_types::Url;

#[derive(Default)]
pub(super) struct Uris {
    /// Each folder as it really is and as the client spells it, in the client's order.
    folders: Vec<(PathBuf, PathBuf)>,
    /// An open document keeps the URI that it came with, and the path that it got then.
    open: BTreeMap<PathBuf, Url>,
}

/// Resolves the links among the folders of a path that need not exist.
pub(super) fn resolve(path: &Path) -> PathBuf {
    let resolved = |folder: &Path| Some(folder.canonicalize().ok()?.join(path.strip_prefix(folder).ok()?));
    path.ancestors().skip(1).find_map(resolved).unwrap_or_else(|| path.to_owned())
}

impl Uris {
    pub(super) fn add_folder(&mut self, uri: &Url) {
        self.folders.extend(uri.to_file_path().ok().and_then(|spelt| Some((spelt.canonicalize().ok()?, spelt))));
    }

    pub(super) fn remove_folder(&mut self, uri: &Url) {
        self.folders.retain(|(_, spelt)| uri.to_file_path().ok().as_ref() != Some(spelt));
    }

    pub(super) fn folders(&self) -> BTreeSet<PathBuf> {
        self.folders.iter().map(|(real, _)| real.clone()).collect()
    }

    /// The first folder, else the working directory.
    pub(super) fn home(&self) -> PathBuf {
        self.folders.first().map_or_else(|| std::env::current_dir().unwrap_or_default(), |(real, _)| real.clone())
    }

    /// Like standard input, an untitled document gets a folder of its own. Other schemes, such as a version from git,
    /// get no path: they are no part of the project as it is now.
    pub(super) fn open(&mut self, uri: Url) -> Option<PathBuf> {
        let path = match uri.scheme() {
            "file" => resolve(&uri.to_file_path().ok()?),
            "untitled" => self.home().join(format!("<{}>/untitled.yaml", uri.path().replace(['/', '\\'], "-"))),
            _ => return None,
        };
        self.open.insert(path.clone(), uri);
        Some(path)
    }

    pub(super) fn close(&mut self, path: &Path) {
        self.open.remove(path);
    }

    pub(super) fn path(&self, uri: &Url) -> Option<PathBuf> {
        let open = self.open.iter().find(|(_, open)| *open == uri).map(|(path, _)| path.clone());
        open.or_else(|| Some(resolve(&uri.to_file_path().ok()?)))
    }

    pub(super) fn uri(&self, path: &Path) -> Option<Url> {
        let respelt = || self.folders.iter().find_map(|(real, spelt)| Some(spelt.join(path.strip_prefix(real).ok()?)));
        self.open.get(path).cloned().or_else(|| Url::from_file_path(respelt().as_deref().unwrap_or(path)).ok())
    }
}
