//! The projects that an editor has open, with its unsaved text laid over the disk's.

mod findings;
mod root;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use xpvet_lint::Finding;
use xpvet_model::{FilePath, paths};
use xpvet_workspace::{Error, Overrides, Workspace};

pub(crate) use root::Root;

/// Every path is absolute, with the links among its folders resolved.
#[derive(Default)]
pub(crate) struct Session {
    overrides: Overrides,
    folders: BTreeSet<PathBuf>,
    /// By their folders. One that cannot be opened stays here, so that a mended configuration is noticed.
    roots: BTreeMap<PathBuf, Result<Root, Error>>,
    documents: BTreeMap<PathBuf, Document>,
    /// Files whose findings may differ from when they were last taken.
    touched: BTreeSet<PathBuf>,
}

struct Document {
    text: String,
    /// For a file outside the editor's folders, the root that it brings with it.
    root: Option<PathBuf>,
}

impl Session {
    pub(crate) fn configure(&mut self, overrides: Overrides) {
        self.overrides = overrides;
        self.reload(|_| true);
    }

    pub(crate) fn set_folders(&mut self, folders: BTreeSet<PathBuf>) {
        self.folders = folders;
        self.reload(|_| true);
    }

    pub(crate) fn text(&self, path: &Path) -> Option<&str> {
        Some(&self.documents.get(path)?.text)
    }

    /// Opens a document, or replaces its text.
    pub(crate) fn edit(&mut self, path: &Path, text: String) {
        let root = self.documents.remove(path).and_then(|document| document.root);
        let is_homeless = root.is_none() && !self.is_in_folders(path);
        self.documents.insert(path.to_owned(), Document { text, root });
        if is_homeless {
            self.arrange();
        }
        let text = &self.documents[path].text;
        self.roots.values_mut().flatten().for_each(|root| root.overlay(path, text));
        self.touched.insert(path.to_owned());
    }

    pub(crate) fn close(&mut self, path: &Path) {
        self.documents.remove(path);
        self.roots.values_mut().flatten().for_each(|root| root.release(path));
        self.touched.insert(path.to_owned());
        self.arrange();
    }

    /// Takes in files and folders that were created, changed or deleted.
    pub(crate) fn disk_changed(&mut self, paths: &BTreeSet<PathBuf>) {
        let reshaped: Vec<PathBuf> = self
            .roots
            .iter()
            .filter(|(folder, root)| {
                let shapes = |path: &PathBuf| {
                    Workspace::is_setup(folder, path)
                        || root.as_ref().map_or(path.starts_with(folder), |it| it.workspace.has_schemas_at(path))
                };
                paths.iter().any(shapes)
            })
            .map(|(folder, _)| folder.clone())
            .collect();
        if !reshaped.is_empty() {
            self.reload(|folder| reshaped.iter().any(|it| it == folder));
        }
        for root in self.roots.values_mut().flatten() {
            paths.iter().for_each(|path| root.reread(path));
        }
    }

    /// Packages may have been downloaded or deleted.
    pub(crate) fn cache_changed(&mut self) {
        self.roots.values_mut().flatten().for_each(|root| root.doubts_packages = true);
    }

    /// Reads the roots that `is_stale` picks anew.
    fn reload(&mut self, is_stale: impl Fn(&Path) -> bool) {
        for (_, root) in self.roots.extract_if(.., |folder, _| is_stale(folder)) {
            self.touched.extend(root.iter().flat_map(Root::paths));
        }
        self.documents.values_mut().for_each(|document| document.root = None);
        self.touched.extend(self.documents.keys().cloned());
        self.arrange();
    }

    /// Opens the roots that the folders and documents need, and closes the others.
    fn arrange(&mut self) {
        let root_of = |path: &Path| xpvet_workspace::root::find(path).map(Path::to_owned);
        let of_folders = self.folders.iter().map(|folder| root_of(folder).unwrap_or_else(|| folder.clone()));
        let mut pending: Vec<PathBuf> = of_folders.collect();
        for (path, document) in &mut self.documents {
            if document.root.is_none()
                && !self.folders.iter().any(|folder| path.starts_with(folder))
                && may_be_ours(path, &document.text)
            {
                document.root =
                    root_of(path).or_else(|| path.ancestors().skip(1).find(|it| it.is_dir()).map(Path::to_owned));
            }
            pending.extend(document.root.clone());
        }
        let mut needed = BTreeSet::new();
        while let Some(folder) = pending.pop() {
            let root = self.roots.entry(folder.clone()).or_insert_with(|| {
                let mut root = Root::open(&folder, &self.overrides)?;
                self.documents.iter().for_each(|(path, document)| root.overlay(path, &document.text));
                Ok(root)
            });
            if needed.insert(folder) {
                let nested = root.iter().flat_map(|root| &root.nested);
                pending.extend(
                    nested.filter(|inner| self.folders.iter().any(|folder| inner.starts_with(folder))).cloned(),
                );
            }
        }
        for (_, root) in self.roots.extract_if(.., |folder, _| !needed.contains(folder)) {
            self.touched.extend(root.iter().flat_map(Root::paths));
        }
    }

    pub(crate) fn roots(&self) -> impl Iterator<Item = (&Path, Result<&Root, &Error>)> {
        self.roots.iter().map(|(folder, root)| (folder.as_path(), root.as_ref()))
    }

    /// Whether the editor has the file or folder in sight.
    pub(crate) fn is_in_folders(&self, path: &Path) -> bool {
        self.folders.iter().any(|folder| path.starts_with(folder))
    }

    /// The innermost project that holds a file, and its name there.
    pub(crate) fn locate(&self, path: &Path) -> Option<(&Root, FilePath)> {
        let root = path.ancestors().find_map(|folder| self.roots.get(folder))?.as_ref().ok()?;
        Some((root, root.workspace.relative(path)?))
    }

    /// The same, with everything that the file's findings depend on checked.
    pub(crate) fn locate_checked(&mut self, path: &Path) -> Option<(&mut Root, FilePath)> {
        let folder = path.ancestors().find(|folder| self.roots.contains_key(*folder))?;
        let root = self.roots.get_mut(folder)?.as_mut().ok()?;
        root.check_open();
        let name = root.workspace.relative(path)?;
        Some((root, name))
    }

    /// Whether a root speaks for one of its files. Outside the editor's folders, it is only context for open documents.
    pub(crate) fn shows(&self, root: &Root, name: &str) -> bool {
        let path = root.path_of(name);
        (self.documents.contains_key(&path) || self.is_in_folders(&path))
            && self.locate(&path).is_some_and(|(innermost, _)| std::ptr::eq(innermost, root))
    }

    pub(crate) fn findings(&self, path: &Path) -> Option<(&Root, Vec<Finding>)> {
        let (root, name) = self.locate(path).filter(|(root, name)| self.shows(root, name))?;
        Some((root, root.findings(&name)))
    }

    /// Checks the open documents and, with `backlog`, some of the rest. Tells whose findings may have changed.
    pub(crate) fn check(&mut self, backlog: bool) -> BTreeSet<PathBuf> {
        for root in self.roots.values_mut().flatten() {
            root.check_open();
            if backlog {
                root.check_some();
            }
            self.touched.extend(root.take_touched());
        }
        // A closed file waits for its turn, so that what is shown is never out of date.
        let touched = std::mem::take(&mut self.touched);
        touched.into_iter().filter(|path| self.locate(path).is_none_or(|(root, name)| root.is_current(&name))).collect()
    }

    pub(crate) fn has_backlog(&self) -> bool {
        self.roots.values().flatten().any(Root::has_backlog)
    }
}

/// Whether a lone file is worth reading all that is around it: a template, or YAML with an API that is not Kubernetes' own.
fn may_be_ours(path: &Path, text: &str) -> bool {
    let mut values = text.split("apiVersion").skip(1).filter_map(|rest| rest.lines().next()?.split_once('/'));
    paths::is_template(&path.to_string_lossy())
        || values.any(|(group, _)| group.contains('.') && !group.ends_with(".k8s.io"))
}
