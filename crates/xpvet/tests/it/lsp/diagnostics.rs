use std::fs;

use serde_json::json;

use super::client::{Editor, capabilities, strings, uri, with_patch};
use crate::sandbox::{Sandbox, claim};

const TYPO: &str = "pubilc: true";

#[test]
fn a_diagnostic_has_its_help_its_other_end_and_its_page() {
    let sandbox = Sandbox::new();
    let mut editor = Editor::new(&sandbox);
    with_patch(&mut editor, "- {fromFieldPath: spec.parameters.regoin, toFieldPath: spec.forProvider.region}");
    let [found] = &editor.diagnostics("composition.yaml")[..] else { panic!() };
    assert_eq!((&found["code"], &found["severity"]), (&json!("unknown-patch-source"), &json!(2)));
    assert!(found["message"].as_str().unwrap().ends_with("did you mean `region`?"));
    assert_eq!(editor.describe(&found["relatedInformation"][0]["location"]), "xrd.yaml:29 region");
    let page = found["codeDescription"]["href"].as_str().unwrap().strip_prefix("file://").unwrap();
    assert!(fs::read_to_string(page).unwrap().starts_with("# unknown-patch-source"));
}

#[test]
fn an_unsaved_xrd_flags_the_closed_files_that_use_it_until_it_is_closed() {
    let sandbox = Sandbox::new();
    sandbox.write("claim.yaml", claim("public: true"));
    let mut editor = Editor::new(&sandbox);
    editor.hear("xpvet/status");
    editor.set("xrd.yaml", &sandbox.read("xrd.yaml").replace("region", "regio"));
    editor.wait_for(&["claim.yaml unknown-field", "composition.yaml unknown-patch-source"]);
    editor.close("xrd.yaml");
    editor.wait_for(&[]);
}

#[test]
fn files_and_folders_on_disk_are_followed_whoever_watches() {
    for client_watches in [true, false] {
        let sandbox = Sandbox::new();
        let mut abilities = capabilities();
        abilities["workspace"]["didChangeWatchedFiles"]["dynamicRegistration"] = client_watches.into();
        let mut editor = Editor::with(&sandbox, json!({"rootUri": uri(&sandbox, ""), "capabilities": abilities}));
        editor.hear("xpvet/status");
        if client_watches {
            assert_eq!(
                editor.hear("client/registerCapability")["registrations"][0]["method"],
                "workspace/didChangeWatchedFiles"
            );
        }
        let mut expect = |changed: &[&str], findings: &[&str]| {
            changed.iter().filter(|_| client_watches).for_each(|name| editor.saw_on_disk(name));
            editor.wait_for(findings);
        };
        sandbox.write("claim.yaml", claim(TYPO));
        expect(&["claim.yaml"], &["claim.yaml unknown-field"]);
        fs::remove_file(sandbox.path("claim.yaml")).unwrap();
        expect(&["claim.yaml"], &[]);
        sandbox.write(".staged/claim.yaml", claim(TYPO));
        fs::rename(sandbox.path(".staged"), sandbox.path("old")).unwrap();
        expect(&["old"], &["old/claim.yaml unknown-field"]);
        fs::rename(sandbox.path("old"), sandbox.path("new")).unwrap();
        expect(&["old", "new"], &["new/claim.yaml unknown-field"]);
        sandbox.write("xpvet.toml", "rules.unknown-field = 'off'");
        expect(&["xpvet.toml"], &[]);
    }
}

#[test]
fn a_faulty_configuration_is_named_and_its_mending_noticed() {
    let sandbox = Sandbox::new();
    sandbox.write("claim.yaml", claim(TYPO)).write("xpvet.toml", "exclud = []");
    let mut editor = Editor::new(&sandbox);
    assert!(editor.hear("window/showMessage")["message"].as_str().unwrap().contains("did you mean `exclude`?"));
    sandbox.write("xpvet.toml", "");
    editor.saw_on_disk("xpvet.toml");
    editor.wait_for(&["claim.yaml unknown-field"]);
}

#[test]
fn each_folder_is_a_project_of_its_own() {
    let sandbox = Sandbox::new();
    for (folder, field) in [("one", "public"), ("two", "visible")] {
        sandbox.write(&format!("{folder}/xrd.yaml"), sandbox.read("xrd.yaml").replace("public", field));
        sandbox.write(&format!("{folder}/claim.yaml"), claim("public: true\n    visible: true"));
    }
    let folder = |name| json!({"uri": uri(&sandbox, name), "name": name});
    let mut editor = Editor::with(&sandbox, json!({"workspaceFolders": [folder("one")], "capabilities": {}}));
    editor.wait_for(&["one/claim.yaml unknown-field"]);
    editor.notify("workspace/didChangeWorkspaceFolders", json!({"event": {"added": [folder("two")], "removed": []}}));
    editor.wait_for(&["one/claim.yaml unknown-field", "two/claim.yaml unknown-field"]);
    editor.notify("workspace/didChangeWorkspaceFolders", json!({"event": {"added": [], "removed": [folder("one")]}}));
    editor.wait_for(&["two/claim.yaml unknown-field"]);
}

#[test]
fn a_lone_file_has_its_folder_as_context_and_is_all_that_is_reported() {
    let sandbox = Sandbox::new();
    sandbox.write("other.yaml", claim(TYPO));
    let mut editor = Editor::with(&sandbox, json!({"rootUri": null, "capabilities": capabilities()}));
    editor.hear("xpvet/status");
    editor.set("claim.yaml", &claim(TYPO));
    editor.wait_for(&["claim.yaml unknown-field"]);
    editor.close("claim.yaml");
    editor.wait_for(&[]);
}

#[test]
fn an_untitled_document_is_checked_in_the_first_folder() {
    let sandbox = Sandbox::new();
    let mut editor = Editor::new(&sandbox);
    editor.set("untitled:Untitled-1", &claim(TYPO));
    editor.wait_for(&["untitled:Untitled-1 unknown-field"]);
    editor.close("untitled:Untitled-1");
    editor.wait_for(&[]);
}

#[cfg(unix)]
#[test]
fn a_folder_behind_a_link_keeps_the_editors_spelling() {
    let sandbox = Sandbox::new();
    sandbox.write("real/xrd.yaml", sandbox.read("xrd.yaml")).write("real/claim.yaml", claim(TYPO));
    std::os::unix::fs::symlink("real", sandbox.path("link")).unwrap();
    Editor::with(&sandbox, json!({"rootUri": uri(&sandbox, "link"), "capabilities": {}}))
        .wait_for(&["link/claim.yaml unknown-field"]);
}

#[test]
fn other_yaml_and_excluded_files_are_left_alone() {
    let sandbox = Sandbox::new();
    sandbox.write("xpvet.toml", "exclude = ['old.yaml']").write("old.yaml", claim(TYPO));
    let mut editor = Editor::new(&sandbox);
    let others = [
        ("old.yaml", claim("pub‸ilc: true")),
        ("ci.yaml", "jobs: [‸".into()),
        ("app.yaml", "apiVersion: apps/v1\nkind: Deployment\nspe‸k: 1".into()),
    ];
    for (name, text) in others {
        let place = editor.set(name, &text);
        assert!(editor.diagnostics(name).is_empty());
        assert!(editor.request("textDocument/completion", place.clone()).is_null());
        assert!(editor.request("textDocument/hover", place).is_null());
    }
}

#[test]
fn positions_are_right_beyond_ascii() {
    for (encoding, mark) in [("utf-8", ""), ("utf-16", ""), ("utf-16", "\u{feff}"), ("utf-8", "\u{feff}")] {
        let sandbox = Sandbox::new();
        let abilities = json!({"general": {"positionEncodings": [encoding]}});
        let mut editor = Editor::with(&sandbox, json!({"rootUri": uri(&sandbox, ""), "capabilities": abilities}));
        let spec = "spec: {parameters: {region: é🦀, public: true}}";
        let text = format!(
            "{mark}{{{spec}, apiVersion: platform.example.org/v1alpha1, kind: Database, metadata: {{name: a}}}}\r\n"
        );
        editor.set("claim.yaml", &text);
        let start = text.find("blic").unwrap();
        editor.splice("claim.yaml", start..start + 1, "🦀");
        let range = editor.diagnostics("claim.yaml")[0]["range"].clone();
        assert_eq!(editor.describe(&json!({"uri": editor.uri("claim.yaml"), "range": range})), "claim.yaml:1 pu🦀lic");
    }
}

#[test]
fn the_status_tells_what_went_unchecked_until_settings_supply_it() {
    let sandbox = Sandbox::new();
    sandbox.write(".vendor/crds.yaml", sandbox.read("crds.yaml"));
    fs::remove_file(sandbox.path("crds.yaml")).unwrap();
    let mut editor = Editor::new(&sandbox);
    assert_eq!(strings(&editor.hear("xpvet/status")["unchecked"], "subject"), ["rds.aws.upbound.io"]);
    editor.notify("workspace/didChangeConfiguration", json!({"settings": {"xpvet": {"schemas": [".vendor"]}}}));
    assert_eq!(editor.hear("xpvet/status")["unchecked"], json!([]));

    let options = json!({"schemas": [sandbox.path(".vendor")]});
    let initialize =
        json!({"rootUri": uri(&sandbox, ""), "capabilities": capabilities(), "initializationOptions": options});
    assert_eq!(Editor::with(&sandbox, initialize).hear("xpvet/status")["unchecked"], json!([]));
}

#[test]
fn schemas_that_go_and_come_back_are_noticed() {
    let sandbox = Sandbox::new();
    sandbox.write("claim.yaml", claim(TYPO)).write("xpvet.toml", "schemas = ['vendor']");
    let mut editor = Editor::new(&sandbox);
    editor.hear("window/showMessage");
    sandbox.write("vendor/crds.yaml", sandbox.read("crds.yaml"));
    editor.saw_on_disk("vendor");
    editor.wait_for(&["claim.yaml unknown-field"]);
}

#[test]
fn a_nested_configuration_holds_for_closed_files_too() {
    let sandbox = Sandbox::new();
    sandbox
        .write("claim.yaml", claim(TYPO))
        .write("team/claim.yaml", claim(TYPO))
        .write("team/xrd.yaml", sandbox.read("xrd.yaml"));
    let mut editor = Editor::new(&sandbox);
    editor.wait_for(&["claim.yaml unknown-field", "team/claim.yaml unknown-field"]);
    sandbox.write("team/xpvet.toml", "exclude = ['claim.yaml']");
    editor.saw_on_disk("team/xpvet.toml");
    editor.wait_for(&["claim.yaml unknown-field"]);
}
