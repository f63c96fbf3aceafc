use std::sync::Arc;

use tower_lsp::lsp_types::*;
use xpvet_lint::{Finding, Fix};
use xpvet_model::SourceFile;

use super::capabilities::{FIX_ALL, PREVIEW};
use super::documents::cursor;
use super::server::Server;
use super::{fetch, preview};
use crate::ide::actions;
use crate::session::Root;

impl Server {
    pub(super) fn code_actions(&mut self, params: &CodeActionParams) -> Option<CodeActionResponse> {
        let uri = &params.text_document.uri;
        let is_asked_for = |kind: &CodeActionKind| {
            let covers =
                |asked: &CodeActionKind| format!("{}.", kind.as_str()).starts_with(&format!("{}.", asked.as_str()));
            params.context.only.as_ref().is_none_or(|only| only.iter().any(covers))
        };
        let mut actions = Vec::new();
        if is_asked_for(&CodeActionKind::QUICKFIX) {
            actions = self.in_file(uri, |server, root, file| Some(server.quick_fixes(root, file, params.range)))?;
        }
        if is_asked_for(&FIX_ALL) {
            actions.extend(self.fix_all(uri));
        }
        let place = TextDocumentPositionParams::new(params.text_document.clone(), params.range.start);
        if is_asked_for(&PREVIEW) && self.at(&place, |_, _, cursor| Some(actions::can_be_rendered(cursor)))? {
            let arguments = Some(vec![serde_json::json!(place)]);
            actions.push(running(Command::new(preview::TITLE.into(), preview::COMMAND.into(), arguments), PREVIEW));
        }
        Some(actions.into_iter().map(Into::into).collect())
    }

    /// The fixes of the findings in the range, then what takes a decision, then the ways to silence them.
    fn quick_fixes(&self, root: &Root, file: &SourceFile, range: Range) -> Vec<CodeAction> {
        let range = self.lines(root, file).offsets(range);
        let mut findings = root.findings(&file.path);
        findings.retain(|it| it.span.range.start() <= range.end() && range.start() <= it.span.range.end());
        let mend = |finding: &Finding, fix: &Fix| {
            let diagnostics = self.diagnostic(root, finding).map(|diagnostic| vec![diagnostic]);
            let is_preferred = finding.fixes.first().is_some_and(|best| best == fix).then_some(true);
            Some(CodeAction { diagnostics, is_preferred, ..self.action(root, fix, CodeActionKind::QUICKFIX)? })
        };
        let mut actions = Vec::new();
        for finding in &findings {
            let assists = actions::assists(cursor(root, file, finding.span.range.start()));
            actions.extend(finding.fixes.iter().chain(&assists).filter_map(|fix| mend(finding, fix)));
        }
        actions.extend(findings.iter().filter_map(|finding| mend(finding, &actions::suppress(file, finding)?)));
        // Each missing field is a finding, and one action adds them all.
        let mut distinct: Vec<CodeAction> = Vec::new();
        for action in actions {
            match distinct.iter_mut().find(|earlier| earlier.edit == action.edit) {
                Some(earlier) => {
                    earlier.diagnostics.get_or_insert_default().extend(action.diagnostics.into_iter().flatten())
                }
                None => distinct.push(action),
            }
        }
        if actions::wants_download(cursor(root, file, range.start())) {
            distinct.push(running(
                Command::new(fetch::TITLE.into(), fetch::COMMAND.into(), None),
                CodeActionKind::QUICKFIX,
            ));
        }
        distinct
    }

    fn fix_all(&mut self, uri: &Url) -> Option<CodeAction> {
        let (root, name) = self.session.locate_checked(&self.uris.path(uri)?)?;
        if !root.findings(&name).iter().any(|finding| finding.fixes.first().is_some_and(|fix| fix.is_safe)) {
            return None;
        }
        let file = Arc::clone(root.project.file(&name)?);
        let fix = actions::fix_all(&mut root.project, &root.workspace.config, &file)?;
        self.in_file(uri, |server, root, _| server.action(root, &fix, FIX_ALL))
    }

    fn action(&self, root: &Root, fix: &Fix, kind: CodeActionKind) -> Option<CodeAction> {
        let edit = Some(self.workspace_edit(root, &fix.edits)?);
        Some(CodeAction { title: fix.title.clone(), kind: Some(kind), edit, ..CodeAction::default() })
    }
}

fn running(command: Command, kind: CodeActionKind) -> CodeAction {
    CodeAction { title: command.title.clone(), kind: Some(kind), command: Some(command), ..CodeAction::default() }
}
