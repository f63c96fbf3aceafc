//! Shows downloads on standard error: a bar for each on a terminal, and a line when it ends.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use indicatif::{MultiProgress, ProgressBar, ProgressStyle};
use xpvet_packages::{Outcome, Progress, Request};

use crate::terminal::{Stream, printable};

const TICK: Duration = Duration::from_millis(100);

#[derive(Default)]
pub(crate) struct Bars {
    all: MultiProgress,
    open: Mutex<HashMap<Request, ProgressBar>>,
}

impl Bars {
    pub(crate) fn show(&self, progress: Progress<'_>) {
        let mut open = self.open.lock().unwrap_or_else(PoisonError::into_inner);
        match progress {
            Progress::Started(request) if !self.all.is_hidden() => {
                let bar = self.all.add(ProgressBar::no_length().with_style(style("{spinner} {wide_msg}")));
                bar.set_message(printable(&request.to_string()));
                bar.enable_steady_tick(TICK);
                open.insert(request.clone(), bar);
            }
            Progress::Started(_) => {}
            Progress::Received { request, bytes, total } => {
                let Some(bar) = open.get(request) else { return };
                bar.set_style(style("{spinner} {wide_msg} [{bar:20}] {bytes}/{total_bytes}"));
                bar.set_length(total);
                bar.set_position(bytes);
            }
            Progress::Finished(Outcome { request, result, .. }) => {
                if let Some(bar) = open.remove(request) {
                    bar.finish_and_clear();
                    self.all.remove(&bar);
                }
                let Some(package) = result.as_ref().ok().filter(|package| package.was_downloaded) else { return };
                let version = package.tag.as_ref().or(package.digest.as_ref()).cloned().unwrap_or_default();
                let line = printable(&format!("Downloaded {} {version}", request.reference.source()));
                // Progress that cannot be shown is no reason to stop.
                _ = self.all.suspend(|| Stream::Error.print(|out| writeln!(out, "{line}")));
            }
        }
    }
}

fn style(template: &str) -> ProgressStyle {
    ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar()).progress_chars("=> ")
}
