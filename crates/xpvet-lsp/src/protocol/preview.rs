//! The command `xpvet.preview`: renders the object at a position, and has the client show the result.

use std::path::PathBuf;
use std::{fs, io};

use tower_lsp::lsp_types::request::ShowDocument;
use tower_lsp::lsp_types::*;

use super::server::Server;

pub(super) const COMMAND: &str = "xpvet.preview";
pub(super) const TITLE: &str = "Preview rendered resources";

impl Server {
    pub(super) fn preview(&mut self, place: &TextDocumentPositionParams) -> Result<(), String> {
        let written = self.at(place, |server, root, cursor| {
            let rendered = xpvet_render::preview(cursor.project, &cursor.host.path, cursor.offset).map_err(|failure| {
                let place = failure.span.as_ref().and_then(|span| server.file_and_line(root, span));
                format!("cannot render: {}{failure}", place.map(|place| place + ": ").unwrap_or_default())
            });
            let write = |text: String| {
                save(&cursor.host.path.replace(['/', '<', '>'], "-"), &text)
                    .map_err(|cause| format!("cannot save the preview: {cause}"))
            };
            Some(rendered.and_then(write))
        });
        let path = written.ok_or("this file is in no project")??;
        match Url::from_file_path(&path).ok().filter(|_| self.abilities.shows_documents) {
            Some(uri) => {
                let params = ShowDocumentParams { uri, external: None, take_focus: Some(false), selection: None };
                self.outbox.request::<ShowDocument>(params);
            }
            None => self.outbox.show(MessageType::INFO, format_args!("The preview is in {}", path.display())),
        }
        Ok(())
    }
}

/// A file in the cache, since any editor can show one.
fn save(source: &str, text: &str) -> io::Result<PathBuf> {
    let folder = std::path::absolute(xpvet_workspace::cache_dir().ok_or(io::ErrorKind::NotFound)?.join("previews"))?;
    let path = folder.join(source).with_extension("rendered.yaml");
    fs::create_dir_all(&folder)?;
    // Or the server would check its own output, with none of the project around it.
    fs::write(folder.join(".gitignore"), "*\n")?;
    fs::write(&path, text).map(|()| path)
}
