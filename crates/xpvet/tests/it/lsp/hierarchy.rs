use serde_json::{Value, json};

use super::client::Editor;
use crate::graph::platform;

/// The items one level down or up, and their names.
fn calls(editor: &mut Editor<'_>, direction: &str, item: &Value) -> (Vec<Value>, String) {
    let calls = editor.request(&format!("callHierarchy/{direction}Calls"), json!({"item": item}));
    let items: Vec<Value> =
        calls.as_array().unwrap().iter().map(|call| call.get("to").unwrap_or(&call["from"]).clone()).collect();
    let names = items.iter().map(|item| item["name"].as_str().unwrap()).collect::<Vec<_>>().join(" ");
    (items, names)
}

#[test]
fn a_claim_opens_down_through_nested_composites() {
    let sandbox = platform();
    let mut editor = Editor::new(&sandbox);
    let place = editor.point("site.yaml", "kind: Si‸te");
    let mut item = editor.request("textDocument/prepareCallHierarchy", place)[0].take();
    for (expected, next) in [("XSite", 0), ("site", 0), ("network store alerts", 1)] {
        let (mut items, names) = calls(&mut editor, "outgoing", &item);
        assert_eq!(names, expected);
        item = items.remove(next);
    }
    assert_eq!(item["detail"], "XStore, waits for status.networkId from network");
    let (nested, _) = calls(&mut editor, "outgoing", &item);
    assert_eq!(editor.name(&nested[0]["uri"]), "store.yaml");
}

#[test]
fn a_nested_composition_opens_up_to_the_claim() {
    let sandbox = platform();
    let mut editor = Editor::new(&sandbox);
    let place = editor.point("store.yaml", "mode‸");
    let mut item = editor.request("textDocument/prepareCallHierarchy", place)[0].take();
    for expected in ["XStore", "store", "site", "XSite", "Site"] {
        let (mut items, names) = calls(&mut editor, "incoming", &item);
        assert_eq!(names, expected);
        item = items.remove(0);
    }
}
