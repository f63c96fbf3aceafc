//! An editor, as far as the server can tell.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdout};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

/// Marks the cursor in a test's text.
pub(crate) const CURSOR: &str = "‸";
/// Only a server that never answers takes this long.
const PATIENCE: Duration = Duration::from_secs(120);

pub(crate) struct Editor<'s> {
    pub(crate) sandbox: &'s Sandbox,
    pub(crate) server: Child,
    incoming: Receiver<Value>,
    last_id: u64,
    is_utf8: bool,
    /// The text and version of each open document, by URI.
    documents: BTreeMap<String, (String, i64)>,
    /// The latest `publishDiagnostics` for each URI.
    pub(crate) published: BTreeMap<String, Value>,
    /// Every other message from the server.
    pub(crate) heard: Vec<Value>,
}

pub(crate) fn capabilities() -> Value {
    json!({
        "textDocument": {
            "hover": {"contentFormat": ["markdown"]},
            "documentSymbol": {"hierarchicalDocumentSymbolSupport": true},
        },
        "workspace": {"didChangeWatchedFiles": {"dynamicRegistration": true}, "workspaceEdit": {"documentChanges": true}},
        "window": {"workDoneProgress": true, "showDocument": {"support": true}},
        "experimental": {"xpvetStatus": true},
    })
}

impl<'s> Editor<'s> {
    pub(crate) fn new(sandbox: &'s Sandbox) -> Self {
        Self::with(sandbox, json!({"rootUri": uri(sandbox, ""), "capabilities": capabilities()}))
    }

    pub(crate) fn with(sandbox: &'s Sandbox, initialize: Value) -> Self {
        let mut server = sandbox.command("lsp --stdio").stderr(std::process::Stdio::inherit()).spawn().unwrap();
        let (sender, incoming) = mpsc::channel();
        let mut output = BufReader::new(server.stdout.take().unwrap());
        std::thread::spawn(move || std::iter::from_fn(|| read_message(&mut output)).try_for_each(|it| sender.send(it)));
        let (documents, published, heard) = Default::default();
        let mut editor = Self { sandbox, server, incoming, last_id: 0, is_utf8: false, documents, published, heard };
        editor.is_utf8 = editor.request("initialize", initialize)["capabilities"]["positionEncoding"] == "utf-8";
        editor.notify("initialized", json!({}));
        editor
    }

    fn send(&mut self, mut message: Value) {
        message["jsonrpc"] = "2.0".into();
        message.as_object_mut().unwrap().retain(|key, value| key != "params" || !value.is_null());
        let body = message.to_string();
        write!(self.server.stdin.as_mut().unwrap(), "Content-Length: {}\r\n\r\n{body}", body.len()).unwrap();
    }

    pub(crate) fn notify(&mut self, method: &str, params: Value) {
        self.send(json!({"method": method, "params": params}));
    }

    /// The result, or the error's message.
    pub(crate) fn try_request(&mut self, method: &str, params: Value) -> Result<Value, String> {
        self.last_id += 1;
        self.send(json!({"id": self.last_id, "method": method, "params": params}));
        loop {
            if let Some(mut response) = self.receive().filter(|response| response["id"] == self.last_id) {
                let error = response["error"]["message"].as_str().map(str::to_owned);
                return error.map_or(Ok(response["result"].take()), Err);
            }
        }
    }

    #[track_caller]
    pub(crate) fn request(&mut self, method: &str, params: Value) -> Value {
        self.try_request(method, params).unwrap()
    }

    /// Takes in one message, and gives it back if it is a response.
    fn receive(&mut self) -> Option<Value> {
        let message =
            self.incoming.recv_timeout(PATIENCE).unwrap_or_else(|cause| panic!("{cause}: {:#?}", self.shown()));
        match message["method"].as_str() {
            None => return Some(message),
            Some("textDocument/publishDiagnostics") => {
                self.published.insert(message["params"]["uri"].as_str().unwrap().into(), message["params"].clone());
            }
            Some(_) => {
                if !message["id"].is_null() {
                    self.send(json!({"id": message["id"], "result": null}));
                }
                self.heard.push(message);
            }
        }
        None
    }

    pub(crate) fn wait_until(&mut self, is_there: impl Fn(&Self) -> bool) {
        while !is_there(self) {
            self.receive();
        }
    }

    /// The parameters of the first message of this method that is still unread.
    pub(crate) fn hear(&mut self, method: &str) -> Value {
        let position = |editor: &Self| editor.heard.iter().position(|message| message["method"] == method);
        self.wait_until(|editor| position(editor).is_some());
        self.heard.remove(position(self).unwrap())["params"].take()
    }

    pub(crate) fn uri(&self, name: &str) -> String {
        if name.contains(':') { name.to_owned() } else { uri(self.sandbox, name) }
    }

    pub(crate) fn name(&self, uri: &Value) -> String {
        uri.as_str().unwrap().trim_start_matches(&self.uri("")).to_owned()
    }

    pub(crate) fn text(&self, name: &str) -> String {
        self.documents.get(&self.uri(name)).map_or_else(|| self.sandbox.read(name), |(text, _)| text.clone())
    }

    /// Opens a document with this text, or gives it to an open one. Tells where the cursor's mark was.
    pub(crate) fn set(&mut self, name: &str, marked: &str) -> Value {
        let (uri, text) = (self.uri(name), marked.replace(CURSOR, ""));
        let version = self.documents.get(&uri).map_or(1, |(_, version)| version + 1);
        let (method, params) = match version {
            1 => ("didOpen", json!({"textDocument": {"uri": uri, "languageId": "yaml", "version": 1, "text": text}})),
            _ => (
                "didChange",
                json!({"textDocument": {"uri": uri, "version": version}, "contentChanges": [{"text": text}]}),
            ),
        };
        self.notify(&format!("textDocument/{method}"), params);
        let position = self.position(&text, marked.find(CURSOR).unwrap_or_default());
        self.documents.insert(uri.clone(), (text, version));
        json!({"textDocument": {"uri": uri}, "position": position})
    }

    /// The same, with the disk's text in which `old` is replaced.
    #[track_caller]
    pub(crate) fn set_part(&mut self, name: &str, old: &str, new: &str) -> Value {
        let text = self.sandbox.read(name);
        assert!(text.contains(old), "{name} has no {old:?}");
        self.set(name, &text.replacen(old, new, 1))
    }

    /// Puts the cursor into a file's own text.
    #[track_caller]
    pub(crate) fn point(&mut self, name: &str, marked: &str) -> Value {
        self.set_part(name, &marked.replace(CURSOR, ""), marked)
    }

    /// An incremental change of an open document.
    pub(crate) fn splice(&mut self, name: &str, range: std::ops::Range<usize>, new: &str) {
        let uri = self.uri(name);
        let (mut text, version) = self.documents.remove(&uri).unwrap();
        let span = json!({"start": self.position(&text, range.start), "end": self.position(&text, range.end)});
        let document = json!({"uri": uri, "version": version + 1});
        self.notify(
            "textDocument/didChange",
            json!({"textDocument": document, "contentChanges": [{"range": span, "text": new}]}),
        );
        text.replace_range(range, new);
        self.documents.insert(uri, (text, version + 1));
    }

    pub(crate) fn close(&mut self, name: &str) {
        self.documents.remove(&self.uri(name));
        self.notify("textDocument/didClose", json!({"textDocument": {"uri": self.uri(name)}}));
    }

    pub(crate) fn saw_on_disk(&mut self, name: &str) {
        self.notify("workspace/didChangeWatchedFiles", json!({"changes": [{"uri": self.uri(name), "type": 2}]}));
    }

    /// Those of an open document's latest version.
    pub(crate) fn diagnostics(&mut self, name: &str) -> Vec<Value> {
        let uri = self.uri(name);
        let version = self.documents[&uri].1;
        self.wait_until(|editor| editor.published.get(&uri).is_some_and(|params| params["version"] == version));
        self.published[&uri]["diagnostics"].as_array().unwrap().clone()
    }

    pub(crate) fn is_latest(&self, published: &Value) -> bool {
        let open = self.documents.get(published["uri"].as_str().unwrap());
        published["version"].as_i64() == open.map(|(_, version)| *version)
    }

    /// `file rule` for each error and warning that is showing.
    pub(crate) fn shown(&self) -> Vec<String> {
        let of_file = |params: &Value| {
            let grave = params["diagnostics"].as_array().unwrap().iter().filter(|it| it["severity"] != 3);
            grave
                .map(|it| format!("{} {}", self.name(&params["uri"]), it["code"].as_str().unwrap()))
                .collect::<Vec<_>>()
        };
        self.published.values().flat_map(of_file).collect()
    }

    pub(crate) fn wait_for(&mut self, findings: &[&str]) {
        self.wait_until(|editor| editor.shown() == findings);
    }

    fn width(&self, text: &str) -> usize {
        if self.is_utf8 { text.len() } else { text.encode_utf16().count() }
    }

    fn position(&self, text: &str, offset: usize) -> Value {
        let line = text[..offset].rsplit('\n').next().unwrap();
        json!({"line": text[..offset].matches('\n').count(), "character": self.width(line)})
    }

    pub(crate) fn offsets(&self, text: &str, range: &Value) -> std::ops::Range<usize> {
        let offset = |position: &Value| {
            let number = |key: &str| position[key].as_u64().unwrap() as usize;
            let start: usize = text.split_inclusive('\n').take(number("line")).map(str::len).sum();
            let mut ends = (start..=text.len()).filter(|&end| text.is_char_boundary(end));
            ends.find(|&end| self.width(&text[start..end]) == number("character")).unwrap()
        };
        offset(&range["start"])..offset(&range["end"])
    }

    /// `file:line text` of a location.
    pub(crate) fn describe(&self, location: &Value) -> String {
        let (name, range) = (self.name(&location["uri"]), &location["range"]);
        let text = self.text(&name);
        format!("{name}:{} {}", range["start"]["line"].as_u64().unwrap() + 1, &text[self.offsets(&text, range)])
    }

    pub(crate) fn apply_to(&mut self, name: &str, edits: &[Value]) {
        let mut text = self.text(name);
        let mut edits: Vec<_> =
            edits.iter().map(|it| (self.offsets(&text, &it["range"]), it["newText"].as_str().unwrap())).collect();
        edits.sort_by_key(|(range, _)| range.start);
        edits.into_iter().rev().for_each(|(range, new)| text.replace_range(range, new));
        self.set(name, &text);
    }

    pub(crate) fn apply(&mut self, workspace_edit: &Value) {
        for change in workspace_edit["documentChanges"].as_array().unwrap() {
            let document = &change["textDocument"];
            let open = self.documents.get(document["uri"].as_str().unwrap());
            assert_eq!(document["version"].as_i64(), open.map(|(_, version)| *version));
            self.apply_to(&self.name(&document["uri"]), change["edits"].as_array().unwrap());
        }
    }
}

impl Drop for Editor<'_> {
    fn drop(&mut self) {
        _ = self.server.kill();
        _ = self.server.wait();
    }
}

pub(crate) fn uri(sandbox: &Sandbox, name: &str) -> String {
    format!("file://{}", sandbox.path(name).display())
}

/// Anything on standard output that is not a message fails here, and so fails the test.
fn read_message(output: &mut BufReader<ChildStdout>) -> Option<Value> {
    let mut header = String::new();
    output.read_line(&mut header).ok().filter(|&length| length > 0)?;
    let mut body = vec![0; header.strip_prefix("Content-Length: ").unwrap().trim().parse::<usize>().unwrap() + 2];
    output.read_exact(&mut body).ok()?;
    Some(serde_json::from_slice(&body).unwrap())
}

/// The sample's Composition, with one more patch on line 37.
pub(crate) fn with_patch(editor: &mut Editor<'_>, patch: &str) -> Value {
    editor.set_part("composition.yaml", "# <patch>", &patch.replace('\n', "\n              "))
}

pub(crate) fn strings(list: &Value, key: &str) -> Vec<String> {
    list.as_array().into_iter().flatten().map(|item| item[key].as_str().unwrap().to_owned()).collect()
}
