//! The requests about one position.

use tower_lsp::lsp_types::*;

use super::markup;
use super::server::Server;
use crate::ide::completion::{self, Category};
use crate::ide::rename::{self, Renaming};
use crate::ide::{hover, navigation};
use crate::session::Root;

/// How many uses that a rename leaves are named in its message.
const MAX_LISTED: usize = 10;

impl Server {
    pub(super) fn completion(&mut self, place: &TextDocumentPositionParams) -> Option<CompletionResponse> {
        self.at(place, |server, root, cursor| {
            let found = completion::complete(cursor)?;
            let range = server.lines(root, cursor.file).range(found.range);
            // The protocol wants a range on the cursor's line.
            let range = Some(range).filter(|range| range.start.line == range.end.line)?;
            let markup =
                |prose| Documentation::MarkupContent(markup::render(&prose, server.abilities.markdown_completion));
            let edit = |new_text| match server.abilities.inserts_or_replaces {
                true => InsertReplaceEdit {
                    new_text,
                    insert: Range::new(range.start, place.position.min(range.end)),
                    replace: range,
                }
                .into(),
                false => TextEdit::new(range, new_text).into(),
            };
            let items = found.items.into_iter().enumerate().map(|(rank, item)| CompletionItem {
                kind: Some(completion_kind(item.category)),
                label: item.label,
                detail: Some(item.detail).filter(|detail| !detail.is_empty()),
                documentation: item.documentation.map(markup),
                sort_text: Some(format!("{rank:05}")),
                text_edit: Some(edit(item.text)),
                ..CompletionItem::default()
            });
            Some(items.collect::<Vec<_>>().into())
        })
    }

    pub(super) fn hover(&mut self, place: &TextDocumentPositionParams) -> Option<Hover> {
        self.at_mended(place, |server, root, cursor| {
            let (range, prose) = hover::hover(cursor)?;
            let contents = HoverContents::Markup(markup::render(&prose, server.abilities.markdown_hover));
            Some(Hover { contents, range: Some(server.lines(root, cursor.file).range(range)) })
        })
    }

    pub(super) fn definitions(&mut self, place: &TextDocumentPositionParams) -> Option<GotoDefinitionResponse> {
        self.at_mended(place, |server, root, cursor| {
            let spans = navigation::definitions(cursor);
            Some(spans.iter().filter_map(|span| server.location(root, span)).collect::<Vec<_>>().into())
        })
    }

    pub(super) fn references(&mut self, params: &ReferenceParams) -> Option<Vec<Location>> {
        self.at(&params.text_document_position, |server, root, cursor| {
            let spans = navigation::references(cursor, params.context.include_declaration);
            Some(spans.iter().filter_map(|span| server.location(root, span)).collect())
        })
    }

    pub(super) fn prepare_rename(
        &mut self,
        place: &TextDocumentPositionParams,
    ) -> Option<Result<PrepareRenameResponse, String>> {
        self.at(place, |server, root, cursor| {
            let lines = server.lines(root, cursor.file);
            Some(rename::prepare(cursor).map(|field| PrepareRenameResponse::Range(lines.range(field.range))))
        })
    }

    pub(super) fn rename(&mut self, params: &RenameParams) -> Option<Result<WorkspaceEdit, String>> {
        self.at(&params.text_document_position, |server, root, cursor| {
            let edit = rename::rename(cursor, &params.new_name).map(|renaming| {
                server.tell_of_uses_left(root, &renaming);
                server.workspace_edit(root, &renaming.edits)
            });
            edit.transpose()
        })
    }

    fn tell_of_uses_left(&self, root: &Root, Renaming { left, .. }: &Renaming) {
        let places = left
            .iter()
            .filter_map(|(reason, span)| Some(format!("{} ({})", self.file_and_line(root, span)?, reason.text())));
        let mut places: Vec<String> = places.collect();
        places.dedup();
        if places.len() > MAX_LISTED {
            self.outbox.log(format_args!("Not renamed:\n{}", places.join("\n")));
            let rest = format!("and {} more in the server's log", places.len() - MAX_LISTED);
            places.splice(MAX_LISTED.., [rest]);
        }
        if !places.is_empty() {
            self.outbox.show(MessageType::WARNING, format_args!("Not renamed, so look at each: {}", places.join("; ")));
        }
    }
}

fn completion_kind(category: Category) -> CompletionItemKind {
    match category {
        Category::Field => CompletionItemKind::FIELD,
        Category::Value => CompletionItemKind::ENUM_MEMBER,
        Category::Kind => CompletionItemKind::CLASS,
        Category::Group => CompletionItemKind::MODULE,
        Category::Function => CompletionItemKind::FUNCTION,
        Category::Variable => CompletionItemKind::VARIABLE,
        Category::Keyword => CompletionItemKind::KEYWORD,
        Category::Reference => CompletionItemKind::REFERENCE,
    }
}
