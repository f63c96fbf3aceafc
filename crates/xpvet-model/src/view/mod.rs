//! The project as one file sees it. A repository may hold many packages and many copies of one object, so every
//! answer depends on who asks. All questions across files go through here, and are recorded (see [`Reads`]).

mod callees;
mod choice;
mod configurations;
mod declarations;
mod kinds;
mod overlays;
mod releases;
mod serving;

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use rustc_hash::FxHashMap;
use smol_str::SmolStr;

pub use callees::Callee;
pub use choice::Choice;
pub use configurations::Cover;
pub use declarations::Declared;
pub use serving::Serving;

use crate::index::{Interest, Posting};
use crate::{Key, Lookup, Object, Project, Reads, Releases, SourceFile, paths};

/// An object and its file.
#[derive(Clone, Copy)]
pub struct Found<'p> {
    pub file: &'p SourceFile,
    pub object: &'p Object,
}

pub struct View<'p> {
    pub project: &'p Project,
    pub file: &'p SourceFile,
    draft: Option<&'p SourceFile>,
    reads: RefCell<Option<Reads>>,
    lookups: RefCell<FxHashMap<[SmolStr; 3], Rc<Lookup>>>,
    packages: OnceCell<Vec<Found<'p>>>,
    releases: OnceCell<Releases>,
}

impl<'p> View<'p> {
    pub(crate) fn new(project: &'p Project, file: &'p SourceFile) -> Self {
        let (reads, lookups) = Default::default();
        Self { project, file, draft: None, reads, lookups, packages: OnceCell::new(), releases: OnceCell::new() }
    }

    /// Has [`Self::file_at`] give this text in place of the project's.
    pub fn with_draft(self, draft: &'p SourceFile) -> Self {
        Self { draft: Some(draft), ..self }
    }

    /// Starts to record what is asked.
    pub fn recording(self) -> Self {
        Self { reads: RefCell::new(Some(Reads::default())), ..self }
    }

    pub fn take_reads(&self) -> Reads {
        self.reads.take().unwrap_or_default()
    }

    /// Answers a question as another file would have it answered, on this view's record.
    pub fn as_seen_from<T>(&self, file: &'p SourceFile, ask: impl FnOnce(&View<'p>) -> T) -> T {
        let other = Self { reads: RefCell::new(self.reads.take()), ..Self::new(self.project, file) };
        let answer = ask(&other);
        self.reads.replace(other.reads.into_inner());
        answer
    }

    /// Makes what another view was asked a part of this one's record.
    pub fn take_record_of(&self, other: &View<'_>) {
        if let Some((own, other)) = self.reads.borrow_mut().as_mut().zip(other.reads.take()) {
            own.merge(other);
        }
    }

    fn record(&self, key: &Key, folder: &str, interest: Interest) {
        if let Some(reads) = self.reads.borrow_mut().as_mut() {
            reads.record(key, folder, interest);
        }
    }

    fn postings(&self, key: &Key, folder: &str, interest: Interest) -> &'p [Posting] {
        self.record(key, folder, interest);
        self.project.index.under(key, folder)
    }

    /// Whether anything under `folder` has the key.
    pub fn exists(&self, key: &Key, folder: &str) -> bool {
        !self.postings(key, folder, Interest::Presence).is_empty()
    }

    /// Whether a template or a broken document may hold an object of this kind that the index lacks.
    pub fn may_hide(&self, kind: &str) -> bool {
        self.exists(&Key::Unreadable(kind.into()), "")
    }

    /// The objects under `folder` that have the key, in path order. Kustomize patches are left out.
    pub fn under<'v>(&'v self, key: &Key, folder: &str) -> impl Iterator<Item = Found<'p>> + use<'v, 'p> {
        let whole =
            self.postings(key, folder, Interest::Content).iter().filter(|posting| !self.is_patch(&posting.file));
        whole.filter_map(|Posting { file, object }| Some(Found { file, object: file.objects.get((*object)?)? }))
    }

    pub fn all<'v>(&'v self, key: &Key) -> impl Iterator<Item = Found<'p>> + use<'v, 'p> {
        self.under(key, "")
    }

    /// Whether an object of this view's file is the project's first with the key.
    pub fn is_first(&self, key: &Key, object: &Object) -> bool {
        let first = self.postings(key, "", Interest::Presence).iter().find(|posting| !self.is_patch(&posting.file));
        let first = first.and_then(|posting| posting.file.objects.get(posting.object?));
        first.is_some_and(|first| std::ptr::eq(first, object))
    }

    pub fn nearest(&self, key: &Key) -> Vec<Found<'p>> {
        self.nearest_where(key, |_| true)
    }

    /// The nearest matches: those in this file, else in the closest folder that has some at any depth. There, the
    /// ones in the folder itself beat those further down. What is left is equally near.
    pub fn nearest_where(&self, key: &Key, keep: impl Fn(&Found<'p>) -> bool) -> Vec<Found<'p>> {
        for folder in paths::ancestors(&self.file.path) {
            let mut found: Vec<Found<'p>> = self.under(key, folder).filter(&keep).collect();
            let distance =
                |found: &Found<'p>| (found.file.path != self.file.path, paths::folder(&found.file.path) != folder);
            if let Some(least) = found.iter().map(distance).min() {
                found.retain(|found| distance(found) == least);
                return found;
            }
        }
        Vec::new()
    }

    pub fn file_at(&self, path: &str) -> Option<&'p SourceFile> {
        let posting = self.postings(&Key::Path(path.into()), "", Interest::Content).first()?;
        Some(self.draft.filter(|draft| *draft.path == *path).unwrap_or(&posting.file))
    }

    /// The paths of the files under `folder`. Read one through [`Self::file_at`].
    pub fn paths_under(&self, folder: &str) -> impl Iterator<Item = &'p str> + use<'p> {
        self.postings(&Key::File, folder, Interest::Presence).iter().map(|posting| &*posting.file.path)
    }
}
