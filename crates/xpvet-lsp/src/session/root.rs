//! One project: its files from disk or from the editor, and what the rules say of them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use xpvet_lint::{Finding, Gap, config, final_findings};
use xpvet_model::{FilePath, Project, SourceFile, paths};
use xpvet_workspace::{Error, MAX_FILE_BYTES, Needs, Overrides, Unreadable, Workspace};

use super::findings::Findings;

pub(crate) struct Root {
    pub(crate) workspace: Arc<Workspace>,
    pub(crate) project: Project,
    /// The folders inside that have an `xpvet.toml`, and so are projects of their own.
    pub(super) nested: Vec<PathBuf>,
    /// The files whose text is the editor's.
    open: BTreeSet<FilePath>,
    unreadable: BTreeMap<FilePath, Unreadable>,
    findings: Findings,
    /// Whether the packages whose schemas the project has may no longer be the right ones.
    pub(super) doubts_packages: bool,
}

impl Root {
    pub(super) fn open(folder: &Path, overrides: &Overrides) -> Result<Self, Error> {
        let workspace = Workspace::open(&[], &Overrides { root: Some(folder.to_owned()), ..overrides.clone() })?;
        let loaded = workspace.load();
        let (findings, unreadable) = (Findings::of(&loaded.project), loaded.unreadable.into_iter().collect());
        let configurations = workspace.files_under(folder).into_iter().filter(|path| path.ends_with(config::FILE_NAME));
        let nested = configurations.filter_map(|path| Some(path.parent()?.to_owned())).collect();
        let (workspace, project) = (Arc::new(workspace), loaded.project);
        Ok(Self { workspace, project, nested, open: BTreeSet::new(), unreadable, findings, doubts_packages: false })
    }

    pub(crate) fn path_of(&self, name: &str) -> PathBuf {
        self.workspace.root.join(name)
    }

    pub(super) fn paths(&self) -> impl Iterator<Item = PathBuf> {
        self.project.files().map(|file| self.path_of(&file.path))
    }

    /// Gives a file the editor's text. One that is ignored or excluded stays out; one that is not saved yet is in.
    pub(super) fn overlay(&mut self, path: &Path, text: &str) {
        let Some(name) = self.workspace.relative(path) else { return };
        let may_matter = paths::is_manifest(&name) || paths::is_template(&name);
        let is_member = self.open.contains(&name)
            || (may_matter
                && (self.project.file(&name).is_some() || self.workspace.read(path).is_some() || !path.exists()));
        if is_member {
            self.open.insert(name.clone());
            self.findings.invalidate(&name);
            let is_too_large = text.len() as u64 > MAX_FILE_BYTES;
            let text = if is_too_large { Err(Unreadable::TooLarge) } else { Ok(text.to_owned()) };
            self.set(name, Some(text));
        }
    }

    /// Goes back to the disk's text.
    pub(super) fn release(&mut self, path: &Path) {
        if let Some(name) = self.workspace.relative(path).filter(|name| self.open.remove(name)) {
            self.findings.invalidate(&name);
            self.reread(path);
        }
    }

    /// Follows the disk, for a file or for a whole folder.
    pub(super) fn reread(&mut self, path: &Path) {
        let Some(name) = self.workspace.relative(path) else { return };
        // A new file may turn out to be ignored once it is saved.
        if self.open.contains(&name) && path.exists() && self.workspace.read(path).is_none() {
            self.open.remove(&name);
        }
        let known = self.project.paths_under(&name).map(|name| self.path_of(name));
        let files: BTreeSet<PathBuf> = known.chain(self.workspace.files_under(path)).chain([path.to_owned()]).collect();
        for path in files {
            if let Some(name) = self.workspace.relative(&path).filter(|name| !self.open.contains(name)) {
                self.set(name, self.workspace.read(&path).map(|(_, text)| text));
            }
        }
    }

    fn set(&mut self, name: FilePath, text: Option<Result<String, Unreadable>>) {
        let was_unreadable = self.unreadable.remove(&name).is_some();
        let text = text.transpose().unwrap_or_else(|cause| {
            self.unreadable.insert(name.clone(), cause);
            None
        });
        let changes = if self.unreadable.get(&name).is_some_and(|cause| cause.may_hide_packages(&name)) {
            vec![self.project.set_unreadable(&name)]
        } else if was_unreadable || self.project.file(&name).map(|file| &file.text) != text.as_ref() {
            self.project.set_file(&name, text)
        } else {
            return;
        };
        for change in changes {
            self.doubts_packages |= change.may_move_packages();
            self.findings.note(change, &self.open);
        }
    }

    pub(super) fn check_open(&mut self) {
        self.findings.check_open(&self.project, &self.open);
    }

    pub(super) fn check_some(&mut self) {
        if std::mem::take(&mut self.doubts_packages) {
            self.review_packages();
        }
        self.findings.check_some(&self.project);
    }

    fn review_packages(&mut self) {
        let schemas = self.workspace.schemas_for(&Needs::of(&self.project));
        if !schemas.has_sources_of(&self.project.schemas) {
            self.project.schemas = schemas;
            self.project.files().for_each(|file| self.findings.invalidate(&file.path));
        }
    }

    pub(super) fn has_backlog(&self) -> bool {
        self.doubts_packages || self.findings.has_backlog()
    }

    pub(super) fn is_current(&self, name: &str) -> bool {
        self.findings.is_current(name)
    }

    pub(super) fn take_touched(&mut self) -> Vec<PathBuf> {
        self.findings.take_touched().iter().map(|name| self.path_of(name)).collect()
    }

    /// What `check` reports in the file.
    pub(crate) fn findings(&self, name: &str) -> Vec<Finding> {
        let Some(file) = self.project.file(name) else { return Vec::new() };
        let mut findings = final_findings(file, self.findings.located_in(name), &self.workspace.config);
        self.workspace.config.baseline.remove_accepted(file, &mut findings);
        findings
    }

    /// The file whose objects give this one its meaning: the first Composition that loads it, else itself.
    pub(crate) fn host_of<'r>(&'r self, file: &'r SourceFile) -> &'r SourceFile {
        let loader = file.may_be_loaded().then(|| self.findings.first_reader_of(&file.path)).flatten();
        loader.and_then(|name| self.project.file(name)).map_or(file, |host| host)
    }

    /// What went unchecked, once for each time, with the file in which it did.
    pub(crate) fn gaps(&self) -> impl Iterator<Item = (&FilePath, Gap)> {
        let unreadable = self.unreadable.iter().map(|(name, cause)| (name, cause.gap(name)));
        self.findings.gaps().map(|(name, gap)| (name, gap.clone())).chain(unreadable)
    }
}
