//! Hands each message to the worker.

use tokio::sync::mpsc;
use tower_lsp::jsonrpc::{Error, ErrorCode, Result};
use tower_lsp::lsp_types::*;
use tower_lsp::{Client, LanguageServer};

use super::server::{Outbox, Server};
use super::worker::Worker;
use super::{fetch, preview};

/// The protocol's `RequestFailed`: the request is valid, and the message is for the user.
const REQUEST_FAILED: i64 = -32803;

pub(super) struct Backend {
    worker: Worker<Server>,
}

impl Backend {
    pub(super) fn new(client: Client) -> Self {
        let (messages, mut queue) = mpsc::unbounded_channel();
        let outbox = Outbox::new(client, messages);
        tokio::spawn(async move {
            while let Some(message) = queue.recv().await {
                message.await;
            }
        });
        Self { worker: Worker::start(|worker| Server::new(outbox, worker)) }
    }

    async fn ask<T: Send + 'static>(&self, job: impl FnOnce(&mut Server) -> T + Send + 'static) -> Result<T> {
        self.worker.ask(job).await.map_err(|_| Error::internal_error())
    }
}

fn refusal(message: String) -> Error {
    Error { code: ErrorCode::ServerError(REQUEST_FAILED), message: message.into(), data: None }
}

#[tower_lsp::async_trait]
impl LanguageServer for Backend {
    async fn initialize(&self, params: InitializeParams) -> Result<InitializeResult> {
        self.ask(|server| server.initialize(params)).await
    }

    async fn initialized(&self, _: InitializedParams) {
        self.worker.tell(Server::start);
    }

    async fn shutdown(&self) -> Result<()> {
        Ok(())
    }

    async fn did_open(&self, params: DidOpenTextDocumentParams) {
        self.worker.tell(|server| server.open(params.text_document));
    }

    async fn did_change(&self, params: DidChangeTextDocumentParams) {
        self.worker.tell(|server| server.change(params));
    }

    async fn did_close(&self, params: DidCloseTextDocumentParams) {
        self.worker.tell(move |server| server.close(&params.text_document.uri));
    }

    async fn did_change_watched_files(&self, params: DidChangeWatchedFilesParams) {
        let paths = params.changes.into_iter().filter_map(|change| change.uri.to_file_path().ok()).collect();
        self.worker.tell(|server| server.disk_changed(paths));
    }

    async fn did_change_workspace_folders(&self, params: DidChangeWorkspaceFoldersParams) {
        self.worker.tell(|server| server.change_folders(params.event));
    }

    async fn did_change_configuration(&self, params: DidChangeConfigurationParams) {
        self.worker.tell(move |server| server.change_settings(&params.settings["xpvet"]));
    }

    async fn completion(&self, params: CompletionParams) -> Result<Option<CompletionResponse>> {
        self.ask(move |server| server.completion(&params.text_document_position)).await
    }

    async fn hover(&self, params: HoverParams) -> Result<Option<Hover>> {
        self.ask(move |server| server.hover(&params.text_document_position_params)).await
    }

    async fn goto_definition(&self, params: GotoDefinitionParams) -> Result<Option<GotoDefinitionResponse>> {
        self.ask(move |server| server.definitions(&params.text_document_position_params)).await
    }

    async fn references(&self, params: ReferenceParams) -> Result<Option<Vec<Location>>> {
        self.ask(move |server| server.references(&params)).await
    }

    async fn prepare_rename(&self, params: TextDocumentPositionParams) -> Result<Option<PrepareRenameResponse>> {
        self.ask(move |server| server.prepare_rename(&params)).await?.transpose().map_err(refusal)
    }

    async fn rename(&self, params: RenameParams) -> Result<Option<WorkspaceEdit>> {
        self.ask(move |server| server.rename(&params)).await?.transpose().map_err(refusal)
    }

    async fn code_action(&self, params: CodeActionParams) -> Result<Option<CodeActionResponse>> {
        self.ask(move |server| server.code_actions(&params)).await
    }

    async fn execute_command(&self, params: ExecuteCommandParams) -> Result<Option<serde_json::Value>> {
        match params.command.as_str() {
            fetch::COMMAND => self.ask(Server::fetch).await.map(|()| None),
            preview::COMMAND => {
                let argument = params.arguments.into_iter().next().unwrap_or_default();
                let place =
                    serde_json::from_value(argument).map_err(|cause| Error::invalid_params(cause.to_string()))?;
                self.ask(move |server| server.preview(&place)).await?.map(|()| None).map_err(refusal)
            }
            other => Err(Error::invalid_params(format!("there is no command `{other}`"))),
        }
    }

    async fn semantic_tokens_full(&self, params: SemanticTokensParams) -> Result<Option<SemanticTokensResult>> {
        self.ask(move |server| server.semantic_tokens(&params.text_document.uri)).await
    }

    async fn prepare_call_hierarchy(
        &self,
        params: CallHierarchyPrepareParams,
    ) -> Result<Option<Vec<CallHierarchyItem>>> {
        self.ask(move |server| server.prepare_call_hierarchy(&params.text_document_position_params)).await
    }

    async fn incoming_calls(
        &self,
        params: CallHierarchyIncomingCallsParams,
    ) -> Result<Option<Vec<CallHierarchyIncomingCall>>> {
        self.ask(move |server| server.incoming_calls(&params.item)).await
    }

    async fn outgoing_calls(
        &self,
        params: CallHierarchyOutgoingCallsParams,
    ) -> Result<Option<Vec<CallHierarchyOutgoingCall>>> {
        self.ask(move |server| server.outgoing_calls(&params.item)).await
    }

    async fn document_symbol(&self, params: DocumentSymbolParams) -> Result<Option<DocumentSymbolResponse>> {
        self.ask(move |server| server.document_symbols(&params.text_document.uri)).await
    }

    async fn symbol(&self, params: WorkspaceSymbolParams) -> Result<Option<Vec<SymbolInformation>>> {
        self.ask(move |server| Some(server.workspace_symbols(&params.query))).await
    }
}
