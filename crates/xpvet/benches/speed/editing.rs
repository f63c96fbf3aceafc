//! The language server's memory over a long run of edits. It is read from `/proc`, so this needs Linux.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{ChildStdin, ChildStdout, Stdio};

use serde_json::{Value as Json, json};

use crate::measure::{Bench, testdata};
use crate::{Arguments, Result};

struct Client {
    input: ChildStdin,
    output: BufReader<ChildStdout>,
}

pub(crate) fn run(bench: &Bench, _: &Arguments) -> Result {
    for entry in fs::read_dir(testdata("platform"))? {
        let entry = entry?;
        bench.write(entry.file_name(), fs::read(entry.path())?)?;
    }
    let mut server = bench.xpvet().arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    let (input, output) = server.stdin.take().zip(server.stdout.take()).ok_or("the server has no pipes")?;
    let mut client = Client { input, output: BufReader::new(output) };
    let root = format!("file://{}", bench.path("").display());
    let (uri, text) = (format!("{root}store.yaml"), fs::read_to_string(bench.path("store.yaml"))?);
    client.request("initialize", json!({"rootUri": root, "capabilities": {}}))?;
    client.send(json!({"method": "initialized", "params": {}}))?;
    let document = json!({"uri": uri, "languageId": "yaml", "version": 0, "text": text});
    client.send(json!({"method": "textDocument/didOpen", "params": {"textDocument": document}}))?;
    for version in 1..=10_000 {
        // A new name each time, so that anything kept by name would pile up.
        let changes = json!([{"text": text.replacen("networkId", &format!("network{version}"), 1)}]);
        let document = json!({"uri": uri, "version": version});
        let params = json!({"textDocument": document, "contentChanges": changes});
        client.send(json!({"method": "textDocument/didChange", "params": params}))?;
        let position = json!({"line": version % text.lines().count(), "character": 12});
        client.request("textDocument/completion", json!({"textDocument": document, "position": position}))?;
        if [100, 1000, 10_000].contains(&version) {
            let status = fs::read_to_string(format!("/proc/{}/status", server.id()))?;
            let resident = status.lines().find_map(|line| line.strip_prefix("VmRSS:")).unwrap_or_default();
            println!("  after {version} edits and completions: {}", resident.trim());
        }
    }
    drop(client);
    server.wait()?;
    Ok(())
}

impl Client {
    fn send(&mut self, mut message: Json) -> Result {
        message["jsonrpc"] = "2.0".into();
        let body = message.to_string();
        Ok(self.input.write_all(format!("Content-Length: {}\r\n\r\n{body}", body.len()).as_bytes())?)
    }

    /// Waits for the answer, and passes over all else.
    fn request(&mut self, method: &str, params: Json) -> Result {
        self.send(json!({"id": 1, "method": method, "params": params}))?;
        loop {
            let mut header = String::new();
            self.output.read_line(&mut header)?;
            let mut body = vec![0; header.trim_start_matches("Content-Length:").trim().parse()?];
            self.output.read_line(&mut header)?;
            self.output.read_exact(&mut body)?;
            let message: Json = serde_json::from_slice(&body)?;
            if message.get("method").is_none() {
                return message.get("error").map_or(Ok(()), |error| Err(error.to_string().into()));
            }
        }
    }
}
