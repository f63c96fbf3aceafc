use serde_json::Value;

use super::client::Editor;
use crate::sandbox::{Sandbox, claim};

fn rename(editor: &mut Editor<'_>, file: &str, marked: &str, new: &str) -> Result<(), String> {
    let mut params = editor.point(file, marked);
    let range: Value = editor.try_request("textDocument/prepareRename", params.clone())?;
    assert_eq!(range["start"]["line"], params["position"]["line"]);
    params["newName"] = new.into();
    editor.try_request("textDocument/rename", params).map(|edit| editor.apply(&edit))
}

fn edit(sandbox: &Sandbox, file: &str, old: &str, new: &str) {
    sandbox.write(file, sandbox.read(file).replacen(old, new, 1));
}

#[test]
fn a_field_is_renamed_in_the_xrd_in_patches_and_in_claims() {
    let sandbox = Sandbox::new();
    sandbox.write("claim.yaml", claim("size: large").replace("region", "'region'"));
    let wrapper =
        "apiVersion: kubernetes.crossplane.io/v1alpha2\nkind: Object\nspec:\n  forProvider:\n    manifest:\n      ";
    sandbox.write("wrapped.yaml", wrapper.to_owned() + &claim("").replace('\n', "\n      "));
    let column =
        "served: true\n      additionalPrinterColumns: [{name: R, type: string, jsonPath: .spec.parameters.region}]";
    edit(&sandbox, "xrd.yaml", "served: true", column);
    edit(
        &sandbox,
        "xrd.yaml",
        "required: [region, size]",
        "required: [region, size]\n                  default: {region: a}",
    );
    let mut editor = Editor::new(&sandbox);
    rename(&mut editor, "claim.yaml", "reg‸ion", "location").unwrap();
    for file in ["xrd.yaml", "claim.yaml", "wrapped.yaml"] {
        assert_eq!(editor.text(file), sandbox.read(file).replace("region", "location"));
    }
    assert_eq!(
        editor.text("composition.yaml"),
        sandbox.read("composition.yaml").replace("parameters.region", "parameters.location")
    );
    assert_eq!(editor.text("crds.yaml"), sandbox.read("crds.yaml"));
}

#[test]
fn a_patch_with_no_target_keeps_the_one_that_it_had() {
    let sandbox = Sandbox::new();
    edit(
        &sandbox,
        "xrd.yaml",
        "                parameters:",
        "                deletionPolicy: {type: string}\n                parameters:",
    );
    edit(&sandbox, "composition.yaml", "# <patch>", "- fromFieldPath: spec.deletionPolicy");
    let mut editor = Editor::new(&sandbox);
    rename(&mut editor, "xrd.yaml", "deletion‸Policy", "onDelete").unwrap();
    assert!(
        editor
            .text("composition.yaml")
            .contains("- fromFieldPath: spec.onDelete\n                toFieldPath: spec.deletionPolicy\n")
    );
}

#[test]
fn uses_that_cannot_be_rewritten_are_named() {
    let sandbox = Sandbox::new();
    let step =
        "- {step: kcl, functionRef: {name: function-kcl}, input: {spec: {source: 'a = oxr.spec.parameters.public'}}}";
    edit(&sandbox, "composition.yaml", "# <step>", step);
    edit(
        &sandbox,
        "composition.yaml",
        "# <patch>",
        "- {fromFieldPath: spec.parameters, toFieldPath: spec.forProvider}",
    );
    edit(&sandbox, "xrd.yaml", "required: [region, size]", "x-kubernetes-validations: [{rule: self.public}]");
    sandbox
        .write("broken.yaml", claim("public: ["))
        .write("overlay/patch.yaml", "- {op: remove, path: /spec/parameters/public}");
    sandbox.write("overlay/kustomization.yaml", "patches: [{path: patch.yaml, target: {kind: Database}}]");
    let mut editor = Editor::new(&sandbox);
    rename(&mut editor, "xrd.yaml", "pub‸lic:", "visible").unwrap();
    let expected = "Not renamed, so look at each: composition.yaml:39 (it is in code that xpvet cannot read); \
        xrd.yaml:27 (it is in a CEL rule); overlay/patch.yaml:1 (it is in a kustomize patch); \
        broken.yaml:8 (it is in a template, or in YAML that does not parse); \
        composition.yaml:37 (this copies the object that holds it)";
    assert_eq!(editor.hear("window/showMessage")["message"], expected);
}

#[test]
fn what_cannot_be_renamed_is_refused_with_the_reason() {
    let sandbox = Sandbox::new();
    let mut editor = Editor::new(&sandbox);
    for (file, marked, new, reason) in [
        ("composition.yaml", "eng‸ine", "motor", "only a field that an XRD"),
        ("composition.yaml", "sp‸ec.parameters", "wish", "only a field that an XRD"),
        ("xrd.yaml", "pub‸lic", "size", "there is a field `size` already"),
        ("xrd.yaml", "param‸eters:", "resourceRef", "there is a field `resourceRef` already"),
        ("xrd.yaml", "pub‸lic", "on", "would need quoting"),
        ("xrd.yaml", "pub‸lic", "a.b", "would need quoting"),
    ] {
        let refusal = rename(&mut editor, file, marked, new).unwrap_err();
        assert!(refusal.contains(reason), "{marked}: {refusal}");
    }
}
