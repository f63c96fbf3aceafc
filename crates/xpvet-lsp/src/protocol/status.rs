//! What went unchecked, and why a project could not be opened.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tower_lsp::lsp_types::MessageType;
use tower_lsp::lsp_types::notification::Notification;
use xpvet_lint::Gap;

use super::server::Server;

/// The notification `xpvet/status`.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Status {
    /// `None` until the first is sent.
    unchecked: Option<Vec<Unchecked>>,
    errors: Vec<String>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Unchecked {
    reason: String,
    subject: String,
    count: usize,
    remedy: String,
}

impl Notification for Status {
    type Params = Self;
    const METHOD: &'static str = "xpvet/status";
}

impl Server {
    pub(super) fn report_status(&mut self) {
        let errors: Vec<String> = self.session.roots().filter_map(|(_, root)| Some(root.err()?.to_string())).collect();
        for error in errors.iter().filter(|error| !self.status.errors.contains(error)) {
            self.outbox.show(MessageType::ERROR, format_args!("xpvet is not checking this project: {error}"));
        }
        let status = Status { unchecked: self.abilities.shows_status.then(|| self.unchecked()), errors };
        if self.abilities.shows_status && status != self.status {
            self.outbox.notify::<Status>(status.clone());
        }
        self.status = status;
    }

    fn unchecked(&self) -> Vec<Unchecked> {
        let mut counts: BTreeMap<Gap, usize> = BTreeMap::new();
        for root in self.session.roots().filter_map(|(_, root)| root.ok()) {
            for (_, gap) in root.gaps().filter(|(name, _)| self.session.shows(root, name)) {
                *counts.entry(gap).or_default() += 1;
            }
        }
        let entry = |(Gap { reason, subject, remedy }, count)| Unchecked {
            reason: reason.into(),
            subject,
            count,
            remedy: remedy.into(),
        };
        counts.into_iter().map(entry).collect()
    }
}
