//! Open documents, and places in any file as the client knows them.

use std::collections::BTreeMap;
use std::time::Instant;

use tower_lsp::lsp_types::*;
use xpvet_lint::FileEdit;
use xpvet_model::{FilePath, SourceFile, Span};
use xpvet_syntax::LineIndex;

use super::lines::Lines;
use super::server::Server;
use crate::ide::Cursor;
use crate::ide::mend::mend;
use crate::session::Root;

impl Server {
    pub(super) fn open(&mut self, document: TextDocumentItem) {
        if let Some(path) = self.uris.open(document.uri) {
            self.session.edit(&path, document.text);
            self.versions.insert(path, document.version);
        }
    }

    pub(super) fn change(&mut self, params: DidChangeTextDocumentParams) {
        let Some(path) = self.uris.path(&params.text_document.uri) else { return };
        let Some(mut text) = self.session.text(&path).map(str::to_owned) else { return };
        for change in params.content_changes {
            let offsets =
                |range| Lines::new(&text, &LineIndex::new(&text), self.abilities.encoding, true).offsets(range);
            match change.range.map(offsets) {
                Some(range) => text.replace_range(range.start()..range.end(), &change.text),
                None => text = change.text,
            }
        }
        self.last_use = Instant::now();
        self.session.edit(&path, text);
        self.versions.insert(path, params.text_document.version);
    }

    pub(super) fn close(&mut self, uri: &Url) {
        if let Some(path) = self.uris.path(uri) {
            self.session.close(&path);
            self.versions.remove(&path);
            self.uris.close(&path);
        }
    }

    /// Runs `answer` on the file, once all that it depends on is checked.
    pub(super) fn in_file<T>(
        &mut self,
        uri: &Url,
        answer: impl FnOnce(&Self, &Root, &SourceFile) -> Option<T>,
    ) -> Option<T> {
        let path = self.uris.path(uri)?;
        self.last_use = Instant::now();
        self.session.locate_checked(&path)?;
        let (root, name) = self.session.locate(&path)?;
        answer(self, root, root.project.file(&name)?)
    }

    pub(super) fn at<T>(
        &mut self,
        place: &TextDocumentPositionParams,
        answer: impl FnOnce(&Self, &Root, Cursor<'_>) -> Option<T>,
    ) -> Option<T> {
        self.in_file(&place.text_document.uri, |server, root, file| {
            answer(server, root, cursor(root, file, server.lines(root, file).offset(place.position)))
        })
    }

    /// As [`Self::at`], for a question that changes nothing and so can overlook half-typed lines.
    pub(super) fn at_mended<T>(
        &mut self,
        place: &TextDocumentPositionParams,
        answer: impl FnOnce(&Self, &Root, Cursor<'_>) -> Option<T>,
    ) -> Option<T> {
        self.at(place, |server, root, Cursor { file, offset, .. }| {
            answer(server, root, cursor(root, mend(file, None).as_ref().unwrap_or(file), offset))
        })
    }

    pub(super) fn lines<'f>(&self, root: &Root, file: &'f SourceFile) -> Lines<'f> {
        let is_open = || self.versions.contains_key(&root.path_of(&file.path));
        Lines::new(
            &file.text,
            file.line_index(),
            self.abilities.encoding,
            file.text.starts_with('\u{feff}') && is_open(),
        )
    }

    pub(super) fn location(&self, root: &Root, span: &Span) -> Option<Location> {
        let range = self.lines(root, root.project.file(&span.file)?).range(span.range);
        Some(Location::new(self.uris.uri(&root.path_of(&span.file))?, range))
    }

    /// For a message.
    pub(super) fn file_and_line(&self, root: &Root, span: &Span) -> Option<String> {
        Some(format!("{}:{}", span.file, self.location(root, span)?.range.start.line + 1))
    }

    pub(super) fn workspace_edit<'e>(
        &self,
        root: &Root,
        edits: impl IntoIterator<Item = &'e FileEdit>,
    ) -> Option<WorkspaceEdit> {
        let mut by_file: BTreeMap<&FilePath, Vec<TextEdit>> = BTreeMap::new();
        for FileEdit { file, edit } in edits {
            let range = self.lines(root, root.project.file(file)?).range(edit.range);
            by_file.entry(file).or_default().push(TextEdit::new(range, edit.text.clone()));
        }
        let documents = by_file.into_iter().map(|(file, edits)| {
            let path = root.path_of(file);
            Some((self.uris.uri(&path)?, self.versions.get(&path).copied(), edits))
        });
        let documents: Vec<_> = documents.collect::<Option<_>>()?;
        if !self.abilities.versioned_edits {
            return Some(WorkspaceEdit::new(documents.into_iter().map(|(uri, _, edits)| (uri, edits)).collect()));
        }
        let versioned = documents.into_iter().map(|(uri, version, edits)| TextDocumentEdit {
            text_document: OptionalVersionedTextDocumentIdentifier { uri, version },
            edits: edits.into_iter().map(OneOf::Left).collect(),
        });
        Some(WorkspaceEdit {
            document_changes: Some(DocumentChanges::Edits(versioned.collect())),
            ..Default::default()
        })
    }
}

pub(super) fn cursor<'r>(root: &'r Root, file: &'r SourceFile, offset: usize) -> Cursor<'r> {
    Cursor { project: &root.project, file, host: root.host_of(file), offset }
}
