//! What the rules said of each file, and which of that an edit has put out of date.

use std::collections::{BTreeMap, BTreeSet};
use std::panic::{AssertUnwindSafe, catch_unwind};

use rayon::prelude::*;
use xpvet_lint::{FileReport, Finding, Gap, check_file};
use xpvet_model::{Change, FilePath, Project, Reads, SourceFile};

/// How many closed files are checked before the editor is heard again.
const BATCH: usize = 32;

#[derive(Default)]
pub(super) struct Findings {
    checked: BTreeMap<FilePath, Checked>,
    stale: BTreeSet<FilePath>,
    /// Changes that closed files have not been tested against. In a large project that is too slow for a keystroke.
    pending: BTreeMap<FilePath, Change>,
    /// Each template file, with a file whose report has findings in it.
    guests: BTreeSet<(FilePath, FilePath)>,
    touched: BTreeSet<FilePath>,
}

struct Checked {
    report: FileReport,
    reads: Reads,
}

impl Findings {
    pub(super) fn of(project: &Project) -> Self {
        Self { stale: project.files().map(|file| file.path.clone()).collect(), ..Self::default() }
    }

    pub(super) fn invalidate(&mut self, name: &FilePath) {
        self.stale.insert(name.clone());
    }

    pub(super) fn note(&mut self, change: Change, open: &BTreeSet<FilePath>) {
        let is_affected =
            |name: &&FilePath| self.checked.get(*name).is_some_and(|it| it.reads.are_affected_by(&change));
        self.stale.extend(open.iter().filter(is_affected).chain([&change.path]).cloned());
        let change = match self.pending.remove(&change.path) {
            Some(earlier) => earlier.followed_by(change),
            None => change,
        };
        self.pending.insert(change.path.clone(), change);
    }

    pub(super) fn check_open(&mut self, project: &Project, open: &BTreeSet<FilePath>) {
        let mut due: BTreeSet<FilePath> = open.iter().filter(|name| self.stale.contains(*name)).cloned().collect();
        // A template's findings come from whichever Compositions load it.
        if due.iter().filter_map(|name| project.file(name)).any(|file| file.may_be_loaded()) {
            self.settle_pending();
            due.extend(
                self.stale.iter().filter(|name| project.file(name).is_some_and(|file| file.may_load())).cloned(),
            );
        }
        self.check(project, due.into_iter().collect());
    }

    pub(super) fn check_some(&mut self, project: &Project) {
        self.settle_pending();
        self.check(project, self.stale.iter().take(BATCH).cloned().collect());
    }

    fn settle_pending(&mut self) {
        let changes: Vec<Change> = std::mem::take(&mut self.pending).into_values().collect();
        if !changes.is_empty() {
            let is_affected = |checked: &Checked| changes.iter().any(|change| checked.reads.are_affected_by(change));
            self.stale
                .par_extend(self.checked.par_iter().filter(|(_, it)| is_affected(it)).map(|(name, _)| name.clone()));
        }
    }

    fn check(&mut self, project: &Project, names: Vec<FilePath>) {
        let results: Vec<_> =
            names.par_iter().map(|name| project.file(name).map(|file| Checked::of(project, file))).collect();
        for (name, checked) in names.into_iter().zip(results) {
            for guest in self.checked.remove(&name).iter().flat_map(|old| old.guests(&name)) {
                self.guests.remove(&(guest.clone(), name.clone()));
                self.touched.insert(guest);
            }
            for guest in checked.iter().flat_map(|new| new.guests(&name)) {
                self.guests.insert((guest.clone(), name.clone()));
                self.touched.insert(guest);
            }
            self.checked.extend(checked.map(|checked| (name.clone(), checked)));
            self.stale.remove(&name);
            self.touched.insert(name);
        }
    }

    pub(super) fn has_backlog(&self) -> bool {
        !self.stale.is_empty() || !self.pending.is_empty()
    }

    pub(super) fn is_current(&self, name: &str) -> bool {
        !self.stale.contains(name)
    }

    pub(super) fn take_touched(&mut self) -> BTreeSet<FilePath> {
        std::mem::take(&mut self.touched)
    }

    pub(super) fn located_in(&self, name: &str) -> Vec<Finding> {
        let hosts = self.guests.range((name.into(), "".into())..).take_while(|(guest, _)| **guest == *name);
        let reports = hosts.map(|(_, host)| &**host).chain([name]).filter_map(|host| self.checked.get(host));
        reports.flat_map(|it| &it.report.findings).filter(|finding| *finding.span.file == *name).cloned().collect()
    }

    pub(super) fn first_reader_of(&self, name: &FilePath) -> Option<&FilePath> {
        self.checked
            .iter()
            .find(|(other, checked)| *other != name && checked.reads.has_file(name))
            .map(|(other, _)| other)
    }

    pub(super) fn gaps(&self) -> impl Iterator<Item = (&FilePath, &Gap)> {
        self.checked.iter().flat_map(|(name, checked)| checked.report.gaps.iter().map(move |gap| (name, gap)))
    }
}

impl Checked {
    /// A panic costs the findings of one file, which then counts as unchecked.
    fn of(project: &Project, file: &SourceFile) -> Self {
        let view = project.view(file).recording();
        let report = catch_unwind(AssertUnwindSafe(|| check_file(&view))).unwrap_or_else(|_| {
            let gap = Gap { reason: "a fault in xpvet", subject: file.path.to_string(), remedy: "please report it" };
            FileReport { gaps: vec![gap], ..FileReport::default() }
        });
        Self { report, reads: view.take_reads() }
    }

    /// The other files that it has findings in.
    fn guests(&self, own: &FilePath) -> Vec<FilePath> {
        self.report.findings.iter().map(|finding| &finding.span.file).filter(|file| *file != own).cloned().collect()
    }
}
