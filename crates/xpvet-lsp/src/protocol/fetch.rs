//! The command `xpvet.fetch`. It is the only time that the server uses the network.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;

use tower_lsp::lsp_types::request::WorkDoneProgressCreate;
use tower_lsp::lsp_types::*;
use xpvet_packages::{Outcome, Progress};
use xpvet_workspace::{Needs, Workspace};

use super::server::{Outbox, Server};

pub(super) const COMMAND: &str = "xpvet.fetch";
pub(super) const TITLE: &str = "Download provider schemas";

/// Whether a download is under way.
#[derive(Clone, Default)]
pub(super) struct Downloading(Arc<AtomicBool>);

impl Server {
    /// Downloads on a thread of its own, so that editing goes on.
    pub(super) fn fetch(&mut self) {
        if self.downloading.0.swap(true, Ordering::Relaxed) {
            return;
        }
        let roots = self.session.roots().filter_map(|(_, root)| root.ok());
        let projects: Vec<(Arc<Workspace>, Needs)> =
            roots.map(|root| (Arc::clone(&root.workspace), Needs::of(&root.project))).collect();
        let (outbox, worker, downloading) = (self.outbox.clone(), self.worker.clone(), self.downloading.clone());
        let bar = self.abilities.shows_progress.then(|| Bar::begin(outbox.clone()));
        thread::spawn(move || {
            let show = |progress: Progress<'_>| bar.iter().for_each(|bar| bar.show(progress));
            let fetch_all = || projects.iter().flat_map(|(workspace, needs)| workspace.fetch(needs, &show)).collect();
            let outcomes: thread::Result<Vec<Outcome>> = catch_unwind(AssertUnwindSafe(fetch_all));
            drop(bar);
            downloading.0.store(false, Ordering::Relaxed);
            worker.tell(|server| server.session.cache_changed());
            match outcomes {
                Ok(outcomes) => sum_up(&outbox, &outcomes),
                Err(_) => {
                    outbox.show(MessageType::ERROR, "The download stopped at a fault in xpvet; please report it.")
                }
            }
        });
    }
}

fn sum_up(outbox: &Outbox, outcomes: &[Outcome]) {
    let failures: Vec<String> = outcomes.iter().filter_map(Outcome::failure).collect();
    match outcomes.len() {
        0 => outbox.show(MessageType::INFO, "Nothing to download: no `dependsOn` or install object names a package."),
        count if failures.is_empty() => {
            outbox.show(MessageType::INFO, format_args!("xpvet has all packages ({count})."))
        }
        _ => outbox.show(MessageType::ERROR, format_args!("xpvet {}", failures.join("; "))),
    }
}

/// The client's progress indicator, which ends when this is dropped.
struct Bar(Outbox);

impl Bar {
    fn token() -> ProgressToken {
        ProgressToken::String(COMMAND.to_owned())
    }

    fn begin(outbox: Outbox) -> Self {
        outbox.request_in_turn::<WorkDoneProgressCreate>(WorkDoneProgressCreateParams { token: Self::token() });
        let bar = Self(outbox);
        bar.send(WorkDoneProgress::Begin(WorkDoneProgressBegin { title: TITLE.to_owned(), ..Default::default() }));
        bar
    }

    /// There is no percentage, since dependencies come to light only on the way.
    fn show(&self, progress: Progress<'_>) {
        if let Progress::Started(request) = progress {
            self.send(WorkDoneProgress::Report(WorkDoneProgressReport {
                message: Some(request.to_string()),
                ..Default::default()
            }));
        }
    }

    fn send(&self, progress: WorkDoneProgress) {
        let value = ProgressParamsValue::WorkDone(progress);
        self.0.notify::<notification::Progress>(ProgressParams { token: Self::token(), value });
    }
}

impl Drop for Bar {
    fn drop(&mut self) {
        self.send(WorkDoneProgress::End(WorkDoneProgressEnd::default()));
    }
}
