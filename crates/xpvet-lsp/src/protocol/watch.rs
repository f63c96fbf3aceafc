//! Changes on disk. The client reports those in its folders if it can; the server watches the rest itself.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use notify::{RecommendedWatcher, RecursiveMode, Watcher};
use serde_json::json;
use tower_lsp::lsp_types::notification::{DidChangeWatchedFiles, LogMessage, Notification};
use tower_lsp::lsp_types::request::RegisterCapability;
use tower_lsp::lsp_types::{LogMessageParams, MessageType, Registration, RegistrationParams};

use super::server::Server;
use super::uris;
use super::worker::Worker;

pub(super) struct Watches {
    worker: Worker<Server>,
    /// `None` where the system refused, so that it is asked only once.
    folders: BTreeMap<PathBuf, Option<RecommendedWatcher>>,
    /// Gathered until no message waits, since one save is many events.
    changed: BTreeSet<PathBuf>,
}

impl Watches {
    pub(super) fn new(worker: Worker<Server>) -> Self {
        Self { worker, folders: BTreeMap::new(), changed: BTreeSet::new() }
    }
}

fn watch(folder: &Path, worker: Worker<Server>) -> notify::Result<RecommendedWatcher> {
    let root = folder.to_owned();
    let report = move |event: notify::Result<notify::Event>| match event {
        Ok(event) if event.need_rescan() => worker.tell({
            let root = root.clone();
            |server| server.disk_changed(vec![root])
        }),
        // Reading a file is an event too.
        Ok(event) if !event.kind.is_access() => worker.tell(|server| server.disk_changed(event.paths)),
        _ => {}
    };
    let mut watcher = RecommendedWatcher::new(report, notify::Config::default().with_follow_symlinks(false))?;
    watcher.watch(folder, RecursiveMode::Recursive)?;
    Ok(watcher)
}

impl Server {
    /// Everything is asked for, because a folder that moves or goes is reported under its own name alone.
    pub(super) fn ask_client_to_watch(&self) {
        if self.abilities.watches_files {
            let (id, method) = ("files".to_owned(), DidChangeWatchedFiles::METHOD.to_owned());
            let register_options = Some(json!({"watchers": [{"globPattern": "**/*"}]}));
            let registrations = vec![Registration { id, method, register_options }];
            self.outbox.request::<RegisterCapability>(RegistrationParams { registrations });
        }
    }

    pub(super) fn disk_changed(&mut self, paths: Vec<PathBuf>) {
        self.watches.changed.extend(paths);
    }

    /// Takes in the changes so far, and watches the projects that there now are.
    pub(super) fn follow_disk(&mut self) {
        let changed = std::mem::take(&mut self.watches.changed);
        self.session.disk_changed(&changed.iter().map(|path| uris::resolve(path)).collect());

        let is_clients = |folder: &Path| self.abilities.watches_files && self.session.is_in_folders(folder);
        let needed: Vec<&Path> = self.session.roots().map(|(folder, _)| folder).filter(|it| !is_clients(it)).collect();
        let Watches { worker, folders, .. } = &mut self.watches;
        folders.retain(|folder, _| needed.contains(&folder.as_path()));
        for folder in needed {
            let complain = |cause: &notify::Error| {
                let message = format!("changes on disk under {} go unnoticed: {cause}", folder.display());
                self.outbox.notify::<LogMessage>(LogMessageParams { typ: MessageType::WARNING, message });
            };
            folders
                .entry(folder.to_owned())
                .or_insert_with(|| watch(folder, worker.clone()).inspect_err(complain).ok());
        }
    }
}
