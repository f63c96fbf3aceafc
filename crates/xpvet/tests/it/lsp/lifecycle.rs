use serde_json::{Value, json};

use super::client::Editor;
use crate::sandbox::{Sandbox, claim};

#[test]
fn it_ends_on_exit_with_its_input_still_open() {
    let sandbox = Sandbox::new();
    for (is_shut_down, status) in [(true, 0), (false, 1)] {
        let mut editor = Editor::new(&sandbox);
        if is_shut_down {
            editor.request("shutdown", Value::Null);
        }
        editor.notify("exit", Value::Null);
        let _input = editor.server.stdin.take();
        assert_eq!(editor.server.wait().unwrap().code(), Some(status));
    }
}

#[test]
fn it_ends_when_its_input_does() {
    let sandbox = Sandbox::new();
    let mut editor = Editor::new(&sandbox);
    drop(editor.server.stdin.take());
    assert_eq!(editor.server.wait().unwrap().code(), Some(1));
}

#[test]
fn odd_messages_get_an_answer_and_do_no_harm() {
    let sandbox = Sandbox::new();
    let mut editor = Editor::new(&sandbox);
    let mut place = editor.set("claim.yaml", &claim("pubilc: true"));
    place["position"] = json!({"line": 9999, "character": 9999});
    assert_eq!(editor.request("textDocument/hover", place.clone()), Value::Null);
    place["textDocument"]["uri"] = "https://example.org/a.yaml".into();
    assert_eq!(editor.request("textDocument/completion", place), Value::Null);
    assert!(editor.try_request("textDocument/hover", json!({"position": 1})).is_err());
    assert!(editor.try_request("no/such", json!({})).is_err());
    let unopened = json!({"uri": editor.uri("xrd.yaml"), "version": 2});
    editor.notify("textDocument/didChange", json!({"textDocument": unopened, "contentChanges": [{"text": ""}]}));
    editor.wait_for(&["claim.yaml unknown-field"]);
}

#[test]
fn a_burst_of_edits_is_applied_in_order() {
    let sandbox = Sandbox::new();
    let mut editor = Editor::new(&sandbox);
    editor.set("claim.yaml", &claim("x: 1"));
    let start = editor.text("claim.yaml").find("x: 1").unwrap() + 1;
    let name: String = ('a'..='z').cycle().take(200).collect();
    for (position, letter) in name.char_indices() {
        editor.splice("claim.yaml", start + position..start + position, &letter.to_string());
    }
    assert!(editor.diagnostics("claim.yaml")[0]["message"].as_str().unwrap().contains(&format!("x{name}")));
}
