//! What the two sides tell each other at the start.

use std::path::PathBuf;

use serde::Deserialize;
use tower_lsp::lsp_types::*;
use xpvet_syntax::Encoding;

use super::{fetch, preview, semantic_tokens};

pub(super) const FIX_ALL: CodeActionKind = CodeActionKind::new("source.fixAll.xpvet");
pub(super) const PREVIEW: CodeActionKind = CodeActionKind::new("source.preview.xpvet");

/// `initializationOptions`, and the section `xpvet` of the editor's settings.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Settings {
    /// A relative path starts at the first folder.
    pub(super) schemas: Vec<PathBuf>,
    pub(super) crossplane_version: Option<String>,
}

/// What the client can do, of the things that the server can do without.
pub(super) struct Abilities {
    pub(super) encoding: Encoding,
    pub(super) markdown_hover: bool,
    pub(super) markdown_completion: bool,
    /// Whether the user chooses if a completion replaces the rest of the word.
    pub(super) inserts_or_replaces: bool,
    pub(super) nested_symbols: bool,
    pub(super) versioned_edits: bool,
    pub(super) watches_files: bool,
    pub(super) shows_progress: bool,
    pub(super) shows_documents: bool,
    /// `experimental.xpvetStatus`: it wants the notification `xpvet/status`.
    pub(super) shows_status: bool,
}

impl Abilities {
    pub(super) fn of(client: &ClientCapabilities) -> Self {
        let (text, workspace) = (client.text_document.as_ref(), client.workspace.as_ref());
        let window = client.window.as_ref();
        let has_markdown =
            |formats: Option<&Vec<MarkupKind>>| formats.is_some_and(|it| it.contains(&MarkupKind::Markdown));
        let completion = text.and_then(|it| it.completion.as_ref()?.completion_item.as_ref());
        let encodings = client.general.as_ref().and_then(|general| general.position_encodings.as_ref());
        let has_utf8 = encodings.is_some_and(|encodings| encodings.contains(&PositionEncodingKind::UTF8));
        Self {
            encoding: if has_utf8 { Encoding::Utf8 } else { Encoding::Utf16 },
            markdown_hover: has_markdown(text.and_then(|it| it.hover.as_ref()?.content_format.as_ref())),
            markdown_completion: has_markdown(completion.and_then(|it| it.documentation_format.as_ref())),
            inserts_or_replaces: completion.and_then(|it| it.insert_replace_support) == Some(true),
            nested_symbols: text.and_then(|it| it.document_symbol.as_ref()?.hierarchical_document_symbol_support)
                == Some(true),
            versioned_edits: workspace.and_then(|it| it.workspace_edit.as_ref()?.document_changes) == Some(true),
            watches_files: workspace.and_then(|it| it.did_change_watched_files?.dynamic_registration) == Some(true),
            shows_progress: window.and_then(|it| it.work_done_progress) == Some(true),
            shows_documents: window.and_then(|it| it.show_document.as_ref()).is_some_and(|it| it.support),
            shows_status: client.experimental.as_ref().is_some_and(|it| it["xpvetStatus"] == true),
        }
    }

    pub(super) fn answer(&self) -> InitializeResult {
        let encoding =
            if self.encoding == Encoding::Utf8 { PositionEncodingKind::UTF8 } else { PositionEncodingKind::UTF16 };
        let capabilities = ServerCapabilities {
            position_encoding: Some(encoding),
            text_document_sync: Some(TextDocumentSyncKind::INCREMENTAL.into()),
            completion_provider: Some(CompletionOptions {
                trigger_characters: Some([".", "$"].map(String::from).into()),
                ..CompletionOptions::default()
            }),
            hover_provider: Some(true.into()),
            definition_provider: Some(OneOf::Left(true)),
            references_provider: Some(OneOf::Left(true)),
            rename_provider: Some(OneOf::Right(RenameOptions {
                prepare_provider: Some(true),
                work_done_progress_options: WorkDoneProgressOptions::default(),
            })),
            code_action_provider: Some(CodeActionProviderCapability::Options(CodeActionOptions {
                code_action_kinds: Some(vec![CodeActionKind::QUICKFIX, FIX_ALL, PREVIEW]),
                ..CodeActionOptions::default()
            })),
            execute_command_provider: Some(ExecuteCommandOptions {
                commands: [fetch::COMMAND, preview::COMMAND].map(String::from).into(),
                ..ExecuteCommandOptions::default()
            }),
            semantic_tokens_provider: Some(semantic_tokens::capability()),
            call_hierarchy_provider: Some(true.into()),
            document_symbol_provider: Some(OneOf::Left(true)),
            workspace_symbol_provider: Some(OneOf::Left(true)),
            workspace: Some(WorkspaceServerCapabilities {
                workspace_folders: Some(WorkspaceFoldersServerCapabilities {
                    supported: Some(true),
                    change_notifications: Some(OneOf::Left(true)),
                }),
                file_operations: None,
            }),
            ..ServerCapabilities::default()
        };
        let info = ServerInfo { name: "xpvet".to_owned(), version: Some(env!("CARGO_PKG_VERSION").to_owned()) };
        InitializeResult { capabilities, server_info: Some(info) }
    }
}
