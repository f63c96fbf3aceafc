use serde_json::json;

use super::actions::offered;
use super::client::{Editor, strings};
use crate::registry::{Registry, crd, install, meta, object};
use crate::sandbox::Sandbox;

const GROUP: &str = "db.acme.crossplane.io";

fn installing(registry: &Registry, tag: &str) -> String {
    install("Provider", &format!("{}/acme/provider-db:{tag}", registry.host))
}

/// The object's field is known to v2.0.0 alone, and the project installs v1.0.0.
fn rig() -> (Registry, Sandbox) {
    let (registry, sandbox) = (Registry::start(), Sandbox::empty());
    for (tag, field) in [("v1.0.0", "rows"), ("v2.0.0", "shards")] {
        registry.push("provider-db", tag, &(meta("Provider", "") + &crd(GROUP, "Table", field)));
    }
    sandbox
        .write("table.yaml", object(GROUP, "Table", "shards"))
        .write("packages.yaml", installing(&registry, "v1.0.0"));
    (registry, sandbox)
}

#[test]
fn the_download_is_an_action_with_progress_and_a_recheck() {
    let (registry, sandbox) = rig();
    let mut editor = Editor::new(&sandbox);
    let place = editor.point("table.yaml", "Ta‸ble");
    let actions = offered(&mut editor, &place, "quickfix");
    assert!(registry.requests().is_empty());
    editor.request("workspace/executeCommand", json!({"command": actions[0]["command"]["command"]}));
    let progress = json!([(); 3].map(|()| editor.hear("$/progress")["value"].take()));
    assert_eq!(strings(&progress, "kind"), ["begin", "report", "end"]);
    editor.wait_for(&["table.yaml unknown-field"]);
    assert_eq!(offered(&mut editor, &place, "quickfix"), json!([]));
}

#[test]
fn a_package_that_does_not_come_is_named() {
    let (registry, sandbox) = rig();
    let mut editor = Editor::new(&sandbox);
    editor.set("packages.yaml", &installing(&registry, "v9.0.0"));
    editor.request("workspace/executeCommand", json!({"command": "xpvet.fetch"}));
    assert!(editor.hear("window/showMessage")["message"].as_str().unwrap().contains("provider-db:v9.0.0"));
}

#[test]
fn a_fetch_in_a_terminal_and_an_unsaved_pin_are_followed() {
    let (registry, sandbox) = rig();
    let mut editor = Editor::new(&sandbox);
    editor.hear("xpvet/status");
    sandbox.run("fetch");
    editor.wait_for(&["table.yaml unknown-field"]);
    editor.set("packages.yaml", &installing(&registry, "v2.0.0"));
    editor.wait_for(&[]);
}
