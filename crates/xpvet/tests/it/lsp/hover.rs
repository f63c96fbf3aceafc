use std::fs;

use serde_json::{Value, json};

use super::client::{Editor, capabilities, uri};
use crate::sandbox::{Sandbox, claim};

fn hover(editor: &mut Editor<'_>, place: Value) -> String {
    editor.request("textDocument/hover", place)["contents"]["value"].as_str().unwrap_or_default().replace("\n\n", " | ")
}

#[test]
fn fields_kinds_and_functions_say_what_they_are() {
    let sandbox = Sandbox::new();
    sandbox.write("claim.yaml", claim("size: large"));
    let mut editor = Editor::new(&sandbox);
    for (file, marked, expected) in [
        (
            "claim.yaml",
            "si‸ze",
            "`size`: string | Default: `\"small\"` | One of: `small`, `medium`, `large` | Field of Database, from xrd.yaml",
        ),
        ("composition.yaml", "spec.parameters.re‸gion", "`region`: string, required | Field of XDatabase"),
        ("xrd.yaml", "stor‸ageGB", "integer | `minimum: 20`"),
        ("xrd.yaml", "mini‸mum", "The least value"),
        (
            "claim.yaml",
            "Data‸base",
            "The claim of the XRD `xdatabases.platform.example.org`, whose composite is `XDatabase`",
        ),
        ("composition.yaml", "XData‸base", "whose claim is `Database` | Composed by `database-aws`"),
        (
            "composition.yaml",
            "Inst‸ance",
            "Served by provider-aws-rds: `xpkg.crossplane.io/crossplane-contrib/provider-aws-rds:v1.23.0`",
        ),
        ("composition.yaml", "name: func‸tion", "function-patch-and-transform:v0.10.0`, in packages.yaml"),
    ] {
        let place = editor.point(file, marked);
        let shown = hover(&mut editor, place);
        assert!(shown.contains(expected), "{marked}: {shown}");
    }
}

#[test]
fn a_providers_field_names_the_version_of_its_package() {
    let sandbox = Sandbox::new();
    sandbox.write(".vendor/provider-aws-rds@v1.23.0.yaml", sandbox.read("crds.yaml"));
    fs::remove_file(sandbox.path("crds.yaml")).unwrap();
    let options = json!({"schemas": [".vendor"]});
    let initialize =
        json!({"rootUri": uri(&sandbox, ""), "capabilities": capabilities(), "initializationOptions": options});
    let mut editor = Editor::with(&sandbox, initialize);
    let place = editor.point("composition.yaml", "forProvider.re‸gion");
    let expected =
        "`region`: string, required | Where the instance runs. | Field of Instance, from provider-aws-rds v1.23.0";
    assert_eq!(hover(&mut editor, place), expected);
}

#[test]
fn a_users_text_is_never_markup() {
    let sandbox = Sandbox::new();
    let field = "zone: {type: string, description: '# [a](b) <i>*c*', enum: ['`']}";
    sandbox.write("xrd.yaml", sandbox.read("xrd.yaml").replace("# <property>", field));
    let mut editor = Editor::new(&sandbox);
    let place = editor.set("claim.yaml", &claim("zo‸ne: a"));
    assert!(hover(&mut editor, place).contains(r"| \# \[a\](b) \<i\>\*c\* | One of: `` ` `` |"));

    let mut plain = Editor::with(&sandbox, json!({"rootUri": uri(&sandbox, ""), "capabilities": {}}));
    let place = plain.set("claim.yaml", &claim("zo‸ne: a"));
    assert!(hover(&mut plain, place).starts_with("zone: string | # [a](b) <i>*c* |"));
}
