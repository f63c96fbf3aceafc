use std::collections::BTreeMap;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use xpvet_packages::{Reference, SchemaStore};

use crate::index::{Index, keys_of};
use crate::past::Past;
use crate::{Change, FilePath, Key, PackageKind, Releases, SourceFile, View, paths};

/// A Configuration that cannot be read may bring anything.
const UNREADABLE: Key = Key::DeclaresUnnamed(PackageKind::Configuration);

/// What the user says about the cluster, which the files cannot show.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub releases: Option<Releases>,
    /// Packages that the cluster has, whether the project declares them or not.
    pub provided_packages: Vec<Reference>,
    /// API groups that the cluster serves. A leading `*.` stands for any group below.
    pub provided_groups: Vec<String>,
    /// Groups, written likewise, that the catalog lacks, each with the package that serves it.
    pub private_providers: Vec<(String, Reference)>,
}

#[derive(Default)]
pub struct Project {
    pub settings: Settings,
    pub schemas: Arc<SchemaStore>,
    files: BTreeMap<FilePath, Arc<SourceFile>>,
    pub(crate) index: Index,
    pub(crate) past: Option<Box<Past>>,
}

impl Project {
    /// Parses the files in parallel.
    pub fn new(mut texts: Vec<(FilePath, String)>, settings: Settings, schemas: Arc<SchemaStore>) -> Self {
        texts.sort_by(|(left, _), (right, _)| left.cmp(right));
        texts.dedup_by(|(left, _), (right, _)| left == right);
        let charts: FxHashSet<FilePath> =
            texts.iter().map(|(path, _)| path).filter(|path| is_chart_file(path)).cloned().collect();
        let parse = |(path, text): (FilePath, String)| {
            let in_chart = is_in_chart(&path, |chart| charts.contains(chart));
            let file = SourceFile::parse(path, text, in_chart);
            (keys_of(&file), Arc::new(file))
        };
        let mut project = Self { settings, schemas, ..Self::default() };
        for (keys, file) in texts.into_par_iter().map(parse).collect::<Vec<_>>() {
            project.index.add(&file, keys);
            project.files.insert(file.path.clone(), file);
        }
        project
    }

    /// In path order.
    pub fn files(&self) -> impl ExactSizeIterator<Item = &Arc<SourceFile>> {
        self.files.values()
    }

    pub fn file(&self, path: &str) -> Option<&Arc<SourceFile>> {
        self.files.get(path)
    }

    pub fn paths_under(&self, folder: &str) -> impl Iterator<Item = &str> {
        self.index.under(&Key::File, folder).iter().map(|posting| &*posting.file.path)
    }

    /// The project as one of its files sees it.
    pub fn view<'p>(&'p self, file: &'p SourceFile) -> View<'p> {
        View::new(self, file)
    }

    /// Creates or replaces a file or, with no text, deletes it. Tells of every file that this changed.
    pub fn set_file(&mut self, path: &str, text: Option<String>) -> Vec<Change> {
        let makes_or_ends_chart = is_chart_file(path) && self.files.contains_key(path) != text.is_some();
        let mut changes = vec![self.replace(path, text)];
        if makes_or_ends_chart {
            let inside = self.files().filter(|file| is_in_chart(&file.path, |chart| chart == path));
            for file in inside.cloned().collect::<Vec<_>>() {
                changes.push(self.replace(&file.path, Some(file.text.clone())));
            }
        }
        changes
    }

    /// Takes out a file's text, but remembers that it may install any package.
    pub fn set_unreadable(&mut self, path: &str) -> Change {
        let mut change = self.replace(path, None);
        let file = Arc::new(SourceFile::parse(change.path.clone(), String::new(), false));
        self.index.add(&file, vec![(UNREADABLE, None)]);
        change.after.insert(UNREADABLE);
        change
    }

    fn replace(&mut self, path: &str, text: Option<String>) -> Change {
        let mut change = Change { path: path.into(), before: FxHashSet::default(), after: FxHashSet::default() };
        if self.index.remove(path, &UNREADABLE) {
            change.before.insert(UNREADABLE);
        }
        if let Some(old) = self.files.remove(path) {
            change.before.extend(keys_of(&old).into_iter().map(|(key, _)| key));
            change.before.iter().for_each(|key| _ = self.index.remove(path, key));
        }
        if let Some(text) = text {
            let in_chart = is_in_chart(path, |chart| self.files.contains_key(chart));
            let file = Arc::new(SourceFile::parse(change.path.clone(), text, in_chart));
            let keys = keys_of(&file);
            change.after.extend(keys.iter().map(|(key, _)| key.clone()));
            self.index.add(&file, keys);
            self.files.insert(change.path.clone(), file);
        }
        change
    }
}

fn is_chart_file(path: &str) -> bool {
    paths::file_name(path) == "Chart.yaml"
}

fn is_in_chart(path: &str, exists: impl Fn(&str) -> bool) -> bool {
    let templates = paths::ancestors(path).filter(|folder| paths::file_name(folder) == "templates");
    templates.filter_map(|folder| paths::join(folder, "../Chart.yaml")).any(|chart| exists(&chart))
}
