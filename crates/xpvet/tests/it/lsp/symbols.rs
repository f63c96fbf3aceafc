use serde_json::{Value, json};

use super::client::{Editor, strings, uri};
use crate::sandbox::Sandbox;

fn sketch(symbols: &Value) -> String {
    let one = |symbol: &Value| match sketch(&symbol["children"]) {
        children if children.is_empty() => symbol["name"].as_str().unwrap().to_owned(),
        children => format!("{}({children})", symbol["name"].as_str().unwrap()),
    };
    symbols.as_array().into_iter().flatten().map(one).collect::<Vec<_>>().join(" ")
}

fn outline(editor: &mut Editor<'_>, name: &str) -> Value {
    editor.request("textDocument/documentSymbol", json!({"textDocument": {"uri": editor.uri(name)}}))
}

#[test]
fn the_outline_names_steps_resources_and_fields() {
    let sandbox = Sandbox::new();
    let mut editor = Editor::new(&sandbox);
    let composition = outline(&mut editor, "composition.yaml");
    assert_eq!(sketch(&composition), "database-aws(compose(placement instance))");
    assert_eq!(composition[0]["children"][0]["children"][1]["detail"], "Instance");
    let fields = "spec(parameters(region size storageGB public subnets tags)) status(address port)";
    let expected = format!("xdatabases.platform.example.org(XDatabase Database v1alpha1({fields}))");
    assert_eq!(sketch(&outline(&mut editor, "xrd.yaml")), expected);

    editor.set_part("composition.yaml", "engine: postgres", "instanceCl\n                  engine: postgres");
    assert_eq!(sketch(&outline(&mut editor, "composition.yaml")), "database-aws(compose(placement instance))");

    let mut flat = Editor::with(&sandbox, json!({"rootUri": uri(&sandbox, ""), "capabilities": {}}));
    assert_eq!(sketch(&outline(&mut flat, "composition.yaml")), "database-aws compose placement instance");
}

#[test]
fn symbols_are_found_by_their_letters() {
    let sandbox = Sandbox::new();
    let mut editor = Editor::new(&sandbox);
    let found = editor.request("workspace/symbol", json!({"query": "xdb"}));
    assert_eq!(strings(&found, "name"), ["XDatabase", "xdatabases.platform.example.org"]);
    assert_eq!(editor.describe(&found[0]["location"]), "xrd.yaml:8 XDatabase");
}
