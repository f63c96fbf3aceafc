//! Findings as diagnostics.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use tower_lsp::lsp_types::notification::PublishDiagnostics;
use tower_lsp::lsp_types::*;
use xpvet_lint::{Finding, Rule, Severity, page};

use super::server::Server;
use crate::session::Root;

/// What the client is showing.
#[derive(Default)]
pub(super) struct Published {
    files: BTreeMap<PathBuf, PublishDiagnosticsParams>,
    pages: RefCell<BTreeMap<&'static str, Option<Url>>>,
}

impl Server {
    /// Sends a file's diagnostics, unless the client has these very ones for this very version.
    pub(super) fn publish(&mut self, path: &Path) {
        let Some(uri) = self.uris.uri(path) else { return };
        let convert = |(root, findings): (&Root, Vec<Finding>)| {
            findings.iter().filter_map(|finding| self.diagnostic(root, finding)).collect()
        };
        let diagnostics = self.session.findings(path).map(convert).unwrap_or_default();
        let now = PublishDiagnosticsParams { uri, diagnostics, version: self.versions.get(path).copied() };
        let mut before = self.published.files.remove(path);
        // A document that was opened under another spelling of its path, or none, is closed.
        if let Some(old) = before.take_if(|old| old.uri != now.uri) {
            self.outbox.notify::<PublishDiagnostics>(PublishDiagnosticsParams::new(old.uri, Vec::new(), None));
        }
        let is_blank = now.diagnostics.is_empty() && now.version.is_none();
        if before.map_or(!is_blank, |before| before != now) {
            self.outbox.notify::<PublishDiagnostics>(now.clone());
        }
        if !is_blank {
            self.published.files.insert(path.to_owned(), now);
        }
    }

    pub(super) fn diagnostic(&self, root: &Root, finding: &Finding) -> Option<Diagnostic> {
        let related = finding.related.iter().filter_map(|label| {
            Some(DiagnosticRelatedInformation {
                location: self.location(root, &label.span)?,
                message: label.message.clone(),
            })
        });
        Some(Diagnostic {
            range: self.lines(root, root.project.file(&finding.span.file)?).range(finding.span.range),
            severity: Some(match finding.severity {
                Severity::Error => DiagnosticSeverity::ERROR,
                Severity::Warning => DiagnosticSeverity::WARNING,
                Severity::Info => DiagnosticSeverity::INFORMATION,
            }),
            code: Some(NumberOrString::String(finding.rule.name.to_owned())),
            code_description: self.published.page_of(finding.rule).map(|href| CodeDescription { href }),
            source: Some("xpvet".to_owned()),
            message: match &finding.help {
                Some(help) => format!("{}\nhelp: {help}", finding.message),
                None => finding.message.clone(),
            },
            related_information: Some(related.collect::<Vec<_>>()).filter(|related| !related.is_empty()),
            ..Diagnostic::default()
        })
    }
}

impl Published {
    /// A copy in the cache folder: it needs no network, and is always that of this release.
    fn page_of(&self, rule: &'static Rule) -> Option<Url> {
        let write = || {
            let folder = std::path::absolute(xpvet_workspace::cache_dir()?.join("rules")).ok()?;
            let path = folder.join(format!("{}.md", rule.name));
            fs::create_dir_all(folder).and_then(|()| fs::write(&path, page::of_rule(rule))).ok()?;
            Url::from_file_path(path).ok()
        };
        self.pages.borrow_mut().entry(rule.name).or_insert_with(write).clone()
    }
}
