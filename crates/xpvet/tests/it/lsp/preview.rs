use std::fs;

use serde_json::json;

use super::actions::offered;
use super::client::{Editor, with_patch};
use crate::sandbox::{Sandbox, claim};

#[test]
fn a_composition_is_rendered_with_an_unsaved_example() {
    let sandbox = Sandbox::new();
    let mut editor = Editor::new(&sandbox);
    editor.set("claim.yaml", &claim("size: large").replace("eu-west-1", "mars-1"));
    let place = editor.point("composition.yaml", "mode‸");
    let command = offered(&mut editor, &place, "source")[0]["command"].take();
    assert_eq!(command["title"], "Preview rendered resources");
    editor.request("workspace/executeCommand", command);
    let uri = editor.hear("window/showDocument")["uri"].as_str().unwrap().to_owned();
    let rendered = fs::read_to_string(uri.strip_prefix("file://").unwrap()).unwrap();
    assert!(rendered.contains("kind: Instance") && rendered.contains("region: mars-1"), "{rendered}");
    editor.set(&uri, &rendered);
    assert!(editor.diagnostics(&uri).is_empty());
}

#[test]
fn a_failure_names_its_line() {
    let sandbox = Sandbox::new();
    sandbox.write("claim.yaml", claim("size: large"));
    let mut editor = Editor::new(&sandbox);
    let place =
        with_patch(&mut editor, "- {fromFieldPath: spec.parameters.size, transforms: [{type: map, map: {a: b}}]}");
    let failure =
        editor.try_request("workspace/executeCommand", json!({"command": "xpvet.preview", "arguments": [place]}));
    assert!(failure.unwrap_err().starts_with("cannot render: composition.yaml:37: "));
}
