//! LSP over standard input and output. Nothing outside this module knows its types, URIs or positions.

mod backend;
mod call_hierarchy;
mod capabilities;
mod code_actions;
mod diagnostics;
mod documents;
mod features;
mod fetch;
mod lines;
mod markup;
mod preview;
mod semantic_tokens;
mod server;
mod status;
mod symbols;
mod uris;
mod watch;
mod worker;

use std::io;
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use tokio::sync::Notify;
use tower::ServiceExt;
use tower_lsp::jsonrpc::Request;
use tower_lsp::{LspService, Server};

use backend::Backend;

/// Serves until `exit` or the end of input. As the protocol asks, that is a success only after `shutdown`.
pub fn serve() -> io::Result<ExitCode> {
    let runtime = tokio::runtime::Builder::new_current_thread().build()?;
    let (exit, was_shut_down) = (Arc::new(Notify::new()), Arc::new(AtomicBool::new(false)));
    runtime.block_on(async {
        let (service, socket) = LspService::new(Backend::new);
        // tower-lsp itself would go on reading after `exit`.
        let service = service.map_request({
            let (exit, was_shut_down) = (Arc::clone(&exit), Arc::clone(&was_shut_down));
            move |request: Request| {
                match request.method() {
                    "shutdown" => was_shut_down.store(true, Ordering::Relaxed),
                    "exit" => exit.notify_one(),
                    _ => {}
                }
                request
            }
        });
        // One handler at a time, or edits could overtake each other.
        let server = Server::new(tokio::io::stdin(), tokio::io::stdout(), socket).concurrency_level(1);
        tokio::select! {
            () = server.serve(service) => {}
            () = exit.notified() => {}
        }
    });
    // A thread may still be blocked on standard input.
    runtime.shutdown_background();
    Ok(if was_shut_down.load(Ordering::Relaxed) { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
