use serde_json::{Value, json};

use super::client::{Editor, strings, with_patch};
use crate::sandbox::{Sandbox, claim};

pub(super) fn offered(editor: &mut Editor<'_>, place: &Value, only: &str) -> Value {
    let range = json!({"start": place["position"], "end": place["position"]});
    let context = json!({"diagnostics": [], "only": [only]});
    editor.request(
        "textDocument/codeAction",
        json!({"textDocument": place["textDocument"], "range": range, "context": context}),
    )
}

/// Applies the quick fix whose title starts so, after which the file must be clean.
fn mend(editor: &mut Editor<'_>, place: &Value, title: &str) {
    let actions = offered(editor, place, "quickfix");
    let action = actions.as_array().unwrap().iter().find(|action| action["title"].as_str().unwrap().starts_with(title));
    editor.apply(&action.unwrap_or_else(|| panic!("{:?}", strings(&actions, "title")))["edit"]);
    let name = editor.name(&place["textDocument"]["uri"]);
    editor.set(&name, &editor.text(&name));
    assert_eq!(editor.diagnostics(&name), [] as [Value; 0]);
}

#[test]
fn the_fix_of_a_finding_comes_first() {
    let sandbox = Sandbox::new();
    let mut editor = Editor::new(&sandbox);
    let place = editor.set("claim.yaml", &claim("pub‸ilc: true"));
    let actions = offered(&mut editor, &place, "quickfix");
    let titles = ["Change to `public`", "Add `pubilc` to the XRD in xrd.yaml", "Ignore `unknown-field` here"];
    assert_eq!(strings(&actions, "title"), titles);
    assert_eq!(
        (&actions[0]["isPreferred"], &actions[0]["diagnostics"][0]["code"]),
        (&json!(true), &json!("unknown-field"))
    );
    mend(&mut editor, &place, "Change");
    assert_eq!(editor.text("claim.yaml"), claim("public: true"));
}

#[test]
fn a_missing_provider_is_added_in_another_file() {
    let sandbox = Sandbox::new();
    let mut editor = Editor::new(&sandbox);
    let resource = "- {name: nop, base: {apiVersion: nop.crossplane.io/v1alpha1, kind: Nop‸Resource}}";
    let place = editor.set_part("composition.yaml", "# <resource>", resource);
    mend(&mut editor, &place, "Add `");
    assert!(editor.text("packages.yaml").contains("provider-nop"));
}

#[test]
fn an_unknown_field_is_added_to_the_xrd_with_the_type_of_its_use() {
    let sandbox = Sandbox::new();
    let mut editor = Editor::new(&sandbox);
    let flat = |text: String| text.split_whitespace().collect::<Vec<_>>().join(" ");
    let place = with_patch(
        &mut editor,
        "- fromFieldPath: spec.parameters.ke‸ep.days\n  toFieldPath: spec.forProvider.backup.days",
    );
    mend(&mut editor, &place, "Add `keep`");
    assert!(flat(editor.text("xrd.yaml")).contains("keep: type: object properties: days: type: integer"));

    let place = editor.set("claim.yaml", &claim("zon‸es: [{spot: true, weight: 1}, {weight: 0.5}]"));
    mend(&mut editor, &place, "Add `zones`");
    assert!(
        flat(editor.text("xrd.yaml"))
            .contains("zones: type: array items: type: object properties: spot: type: boolean weight: type: number")
    );
}

#[test]
fn a_status_that_the_xrd_lacks_is_added_with_the_field() {
    let sandbox = Sandbox::new();
    sandbox.write("xrd.yaml", sandbox.read("xrd.yaml").split("            status:").next().unwrap());
    let mut editor = Editor::new(&sandbox);
    let place = with_patch(
        &mut editor,
        "- {type: ToCompositeFieldPath, fromFieldPath: status.atProvider.address, toFieldPath: status.ho‸st}",
    );
    mend(&mut editor, &place, "Add `host`");
}

#[test]
fn required_fields_are_filled_in_at_any_depth() {
    let sandbox = Sandbox::new();
    let mut editor = Editor::new(&sandbox);
    let head = claim("").split("spec:").next().unwrap().to_owned();
    let place = editor.set("claim.yaml", &format!("{head}sp‸ec:\n  compositeDeletePolicy: Foreground\n"));
    mend(&mut editor, &place, "Add the required `parameters`");
    assert!(editor.text("claim.yaml").ends_with("Foreground\n  parameters:\n    region: \"\"\n"));
    let place = editor.set("claim.yaml", &format!("{head}sp‸ec:\n  parameters:\n"));
    mend(&mut editor, &place, "Add the required `parameters`");
}

#[test]
fn a_comment_silences_a_finding() {
    let sandbox = Sandbox::new();
    let mut editor = Editor::new(&sandbox);
    let place = editor.set("claim.yaml", &claim("pub‸ilc: true"));
    mend(&mut editor, &place, "Ignore");
    assert_eq!(editor.text("claim.yaml"), claim("# xpvet: ignore[unknown-field]\n    pubilc: true"));
}

#[test]
fn fix_all_applies_the_safe_fixes_alone() {
    let sandbox = Sandbox::new();
    let mut editor = Editor::new(&sandbox);
    let place = editor.set("claim.yaml", &claim("storageGB: '20' # é\n    sise: large\n    public: 'true'"));
    let actions = offered(&mut editor, &place, "source.fixAll");
    assert_eq!(strings(&actions, "kind"), ["source.fixAll.xpvet"]);
    assert_eq!(editor.diagnostics("claim.yaml").len(), 3);
    editor.apply(&actions[0]["edit"]);
    assert_eq!(editor.text("claim.yaml"), claim("storageGB: 20 # é\n    sise: large\n    public: true"));
    assert_eq!(offered(&mut editor, &place, "source.fixAll"), json!([]));
}
