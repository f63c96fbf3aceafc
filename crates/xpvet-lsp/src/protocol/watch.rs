//! Changes on disk. The client reports those in its folders if it can; the server watches the rest itself.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use notify::{RecommendedWatcher, RecursiveMode, Watcher};
use serde_json::json;
use tower_lsp::lsp_types::notification::{DidChangeWatchedFiles, Notification};
use tower_lsp::lsp_types::request::RegisterCapability;
use tower_lsp::lsp_types::{Registration, RegistrationParams};

use super::server::Server;
use super::uris;
use super::worker::Worker;

#[derive(Default)]
pub(super) struct Watches {
    /// So that `xpvet fetch` in a terminal shows in the editor.
    cache: Option<RecommendedWatcher>,
    /// `None` where the system refused, so that it is asked only once.
    folders: BTreeMap<PathBuf, Option<RecommendedWatcher>>,
    /// Gathered until no message waits, since one save is many events.
    changed: BTreeSet<PathBuf>,
}

fn watch(
    folder: &Path,
    worker: &Worker<Server>,
    tell: fn(&mut Server, Vec<PathBuf>),
) -> notify::Result<RecommendedWatcher> {
    let (worker, whole) = (worker.clone(), vec![folder.to_owned()]);
    let report = move |event: notify::Result<notify::Event>| {
        // Reading a file is an event too.
        if let Some(event) = event.ok().filter(|event| !event.kind.is_access()) {
            let paths = if event.need_rescan() { whole.clone() } else { event.paths };
            worker.tell(move |server| tell(server, paths));
        }
    };
    let mut watcher = RecommendedWatcher::new(report, notify::Config::default().with_follow_symlinks(false))?;
    watcher.watch(folder, RecursiveMode::Recursive)?;
    Ok(watcher)
}

impl Server {
    pub(super) fn start_watching(&mut self) {
        let cache = xpvet_workspace::cache_dir().filter(|folder| std::fs::create_dir_all(folder).is_ok());
        self.watches.cache =
            cache.and_then(|folder| watch(&folder, &self.worker, |server, _| server.session.cache_changed()).ok());
        // Everything is asked for, because a folder that moves or goes is reported under its own name alone.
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
        let folders = &mut self.watches.folders;
        folders.retain(|folder, _| needed.contains(&folder.as_path()));
        for folder in needed {
            let complain = |cause: &notify::Error| {
                self.outbox.log(format_args!("changes on disk under {} go unnoticed: {cause}", folder.display()));
            };
            folders
                .entry(folder.to_owned())
                .or_insert_with(|| watch(folder, &self.worker, Self::disk_changed).inspect_err(complain).ok());
        }
    }
}
