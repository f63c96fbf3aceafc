use serde_json::{Value, json};

use super::client::Editor;
use crate::sandbox::{Sandbox, claim};

fn places(editor: &mut Editor<'_>, method: &str, params: Value) -> Vec<String> {
    let locations = editor.request(&format!("textDocument/{method}"), params);
    locations.as_array().unwrap().iter().map(|location| editor.describe(location)).collect()
}

fn project() -> Sandbox {
    let sandbox = Sandbox::new();
    let nested = "- {name: inner, base: {apiVersion: platform.example.org/v1alpha1, kind: XDatabase}}";
    sandbox.write("composition.yaml", sandbox.read("composition.yaml").replace("# <resource>", nested));
    sandbox.write("claim.yaml", claim("size: large") + "  compositionRef: {name: database-aws}\n");
    sandbox
}

#[test]
fn every_name_leads_to_its_definition() {
    let sandbox = project();
    let mut editor = Editor::new(&sandbox);
    for (file, marked, expected) in [
        ("composition.yaml", "spec.parameters.‸region", "xrd.yaml:29 region"),
        ("composition.yaml", "spec.param‸eters.region", "xrd.yaml:25 parameters"),
        ("composition.yaml", "eng‸ine", "crds.yaml:37 engine"),
        ("composition.yaml", "kind: XData‸base\n", "xrd.yaml:8 XDatabase"),
        ("composition.yaml", "kind: XData‸base}", "xrd.yaml:8 XDatabase"),
        ("composition.yaml", "name: func‸tion", "packages.yaml:32 function-patch-and-transform"),
        ("composition.yaml", "patchSetName: pla‸cement", "composition.yaml:20 placement"),
        ("claim.yaml", "size‸", "xrd.yaml:31 size"),
        ("claim.yaml", "Data‸base", "xrd.yaml:11 Database"),
        ("claim.yaml", "database-‸aws", "composition.yaml:4 database-aws"),
    ] {
        let place = editor.point(file, marked);
        assert_eq!(places(&mut editor, "definition", place), [expected], "{marked}");
    }
}

#[test]
fn references_cross_files_and_leave_out_namesakes() {
    let sandbox = project();
    sandbox.write("copy/xrd.yaml", sandbox.read("xrd.yaml")).write("copy/claim.yaml", claim("size: large"));
    let mut editor = Editor::new(&sandbox);
    for (file, marked, with_definition, expected) in [
        (
            "xrd.yaml",
            "reg‸ion:",
            false,
            &["claim.yaml:7 region", "composition.yaml:22 region", "xrd.yaml:27 region"][..],
        ),
        ("claim.yaml", "si‸ze", true, &["claim.yaml:8 size", "xrd.yaml:27 size", "xrd.yaml:31 size"]),
        ("xrd.yaml", "kind: XData‸base", false, &["composition.yaml:10 XDatabase", "composition.yaml:38 XDatabase"]),
        ("packages.yaml", "name: func‸tion-patch", false, &["composition.yaml:15 function-patch-and-transform"]),
        ("composition.yaml", "name: pla‸cement", false, &["composition.yaml:36 placement"]),
    ] {
        let mut params = editor.point(file, marked);
        params["context"] = json!({"includeDeclaration": with_definition});
        assert_eq!(places(&mut editor, "references", params), expected, "{marked}");
    }
}
