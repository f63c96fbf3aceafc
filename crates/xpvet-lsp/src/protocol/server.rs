//! The server's state, and the messages that set it up.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::pin::Pin;
use std::time::{Duration, Instant};

use serde::Deserialize;
use serde_json::Value as Json;
use tokio::sync::mpsc::UnboundedSender;
use tower_lsp::Client;
use tower_lsp::lsp_types::notification::{LogMessage, Notification, ShowMessage};
use tower_lsp::lsp_types::*;
use xpvet_workspace::Overrides;

use super::capabilities::{Abilities, Settings};
use super::diagnostics::Published;
use super::fetch::Downloading;
use super::status::Status;
use super::uris::Uris;
use super::watch::Watches;
use super::worker::{State, Worker};
use crate::session::Session;

/// How long the user must pause before work on closed files goes on.
const QUIET: Duration = Duration::from_millis(100);

type Message = Pin<Box<dyn Future<Output = ()> + Send>>;

/// Messages for the client, which go out in order.
#[derive(Clone)]
pub(super) struct Outbox {
    client: Client,
    messages: UnboundedSender<Message>,
}

impl Outbox {
    pub(super) fn new(client: Client, messages: UnboundedSender<Message>) -> Self {
        Self { client, messages }
    }

    pub(super) fn notify<N: Notification<Params: Send> + 'static>(&self, params: N::Params) {
        let client = self.client.clone();
        _ = self.messages.send(Box::pin(async move { client.send_notification::<N>(params).await }));
    }

    /// Sends a request whose answer changes nothing, and so holds up no later message.
    pub(super) fn request<R: request::Request<Params: Send, Result: Send> + 'static>(&self, params: R::Params) {
        let client = self.client.clone();
        _ = self.messages.send(Box::pin(async move {
            tokio::spawn(async move { client.send_request::<R>(params).await });
            tokio::task::yield_now().await;
        }));
    }

    /// Sends a request that later messages must wait for.
    pub(super) fn request_in_turn<R: request::Request<Params: Send, Result: Send> + 'static>(&self, params: R::Params) {
        let client = self.client.clone();
        _ = self.messages.send(Box::pin(async move { _ = client.send_request::<R>(params).await }));
    }

    pub(super) fn log(&self, message: impl ToString) {
        self.notify::<LogMessage>(LogMessageParams { typ: MessageType::WARNING, message: message.to_string() });
    }

    pub(super) fn show(&self, typ: MessageType, message: impl ToString) {
        self.notify::<ShowMessage>(ShowMessageParams { typ, message: message.to_string() });
    }
}

pub(super) struct Server {
    pub(super) outbox: Outbox,
    pub(super) abilities: Abilities,
    pub(super) session: Session,
    pub(super) uris: Uris,
    /// The version of each open document.
    pub(super) versions: BTreeMap<PathBuf, i32>,
    pub(super) published: Published,
    pub(super) status: Status,
    pub(super) watches: Watches,
    pub(super) downloading: Downloading,
    /// For other threads to report back.
    pub(super) worker: Worker<Self>,
    /// When the user last typed or asked.
    pub(super) last_use: Instant,
    /// Until `initialized`, the server may send nothing.
    has_started: bool,
    initial_settings: Json,
    settings: Settings,
}

impl Server {
    pub(super) fn new(outbox: Outbox, worker: Worker<Self>) -> Self {
        Self {
            outbox,
            abilities: Abilities::of(&ClientCapabilities::default()),
            session: Session::default(),
            uris: Uris::default(),
            versions: BTreeMap::new(),
            published: Published::default(),
            status: Status::default(),
            watches: Watches::default(),
            downloading: Downloading::default(),
            worker,
            last_use: Instant::now(),
            has_started: false,
            initial_settings: Json::Null,
            settings: Settings::default(),
        }
    }

    pub(super) fn initialize(&mut self, params: InitializeParams) -> InitializeResult {
        self.abilities = Abilities::of(&params.capabilities);
        self.initial_settings = params.initialization_options.unwrap_or_default();
        match params.workspace_folders {
            Some(folders) => folders.iter().for_each(|folder| self.uris.add_folder(&folder.uri)),
            None => params.root_uri.iter().for_each(|uri| self.uris.add_folder(uri)),
        }
        self.abilities.answer()
    }

    pub(super) fn start(&mut self) {
        let settings = self.initial_settings.take();
        self.change_settings(&settings);
        self.session.set_folders(self.uris.folders());
        self.start_watching();
        self.has_started = true;
    }

    pub(super) fn change_folders(&mut self, event: WorkspaceFoldersChangeEvent) {
        event.removed.iter().for_each(|folder| self.uris.remove_folder(&folder.uri));
        event.added.iter().for_each(|folder| self.uris.add_folder(&folder.uri));
        self.session.set_folders(self.uris.folders());
    }

    /// Anything but an object leaves the settings as they are: some editors send `null` to say that they have none.
    pub(super) fn change_settings(&mut self, settings: &Json) {
        if settings.is_object()
            && let Err(cause) = self.apply(settings)
        {
            self.outbox.show(MessageType::ERROR, format_args!("xpvet cannot use its settings: {cause}"));
        }
    }

    fn apply(&mut self, settings: &Json) -> Result<(), String> {
        let settings = Settings::deserialize(settings).map_err(|cause| cause.to_string())?;
        if settings != self.settings {
            let version = settings.crossplane_version.as_deref().filter(|version| !version.is_empty());
            let releases = version.map(str::parse).transpose().map_err(|cause| format!("{cause}"))?;
            let schemas = settings.schemas.iter().map(|path| self.uris.home().join(path)).collect();
            self.session.configure(Overrides { schemas, releases, ..Overrides::default() });
            self.settings = settings;
        }
        Ok(())
    }
}

impl State for Server {
    fn catch_up(&mut self) -> Option<Duration> {
        if !self.has_started {
            return None;
        }
        self.follow_disk();
        let patience = QUIET.saturating_sub(self.last_use.elapsed());
        self.session.check(patience.is_zero()).iter().for_each(|path| self.publish(path));
        if self.session.has_backlog() {
            return Some(patience);
        }
        self.report_status();
        None
    }
}
