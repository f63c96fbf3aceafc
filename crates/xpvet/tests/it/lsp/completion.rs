use serde_json::{Value, json};

use super::client::{Editor, strings, uri, with_patch};
use crate::sandbox::{Sandbox, claim};

const SELECTING: &str = "- {step: a, functionRef: {name: function-environment-configs}, input: {spec: {environmentConfigs: \
    [{type: Selector, selector: {matchLabels: [{key: a, valueFromFieldPath: spec.parameters.‸}]}}]}}}";

fn labels(editor: &mut Editor<'_>, place: Value) -> String {
    strings(&editor.request("textDocument/completion", place), "label").join(" ")
}

/// Accepts an item, and gives the cursor's line.
fn accept(editor: &mut Editor<'_>, place: Value, label: &str) -> String {
    let items = editor.request("textDocument/completion", place.clone());
    let item = items.as_array().unwrap().iter().find(|item| item["label"] == label).unwrap();
    let name = editor.name(&place["textDocument"]["uri"]);
    editor.apply_to(&name, &[item["textEdit"].clone()]);
    editor.text(&name).lines().nth(place["position"]["line"].as_u64().unwrap() as usize).unwrap().trim_start().into()
}

#[test]
fn each_segment_of_a_path_comes_from_the_schema_of_its_end() {
    let sandbox = Sandbox::new();
    let mut editor = Editor::new(&sandbox);
    for (patch, expected) in [
        ("- fromFieldPath: spec.parameters.‸", "region public size storageGB subnets tags"),
        ("- fromFieldPath: \"spec.parameters.si‸", "region public size storageGB subnets tags"),
        ("- {fromFieldPath: spec.parameters.‸", "region public size storageGB subnets tags"),
        ("- {fromFieldPath: \"spec.parameters.‸}", "region public size storageGB subnets tags"),
        ("- fromFieldPath: spec.parameters[‸", "region public size storageGB subnets tags"),
        (
            "- fromFieldPath: spec\n  toFi\n- fromFieldPath: spec.parameters.‸",
            "region public size storageGB subnets tags",
        ),
        ("- fromFieldPath: ‸", "spec apiVersion kind metadata status"),
        ("- fromFieldPath: spec.parameters.size\n  toFieldPath: spec.forProvider.backup.‸", "days"),
        ("- fromFieldPath: spec.parameters.size\n  toFieldPath: spec.forProvider.rules[*].‸", "cidr port"),
        ("- type: ToCompositeFieldPath\n  fromFieldPath: status.atProvider.‸", "address port status"),
        (
            "- type: CombineToComposite\n  combine:\n    variables:\n      - fromFieldPath: status.‸.port",
            "atProvider conditions",
        ),
        (
            "- {type: ToEnvironmentFieldPath, fromFieldPath: spec, toFieldPath: zone}\n- type: FromEnvironmentFieldPath\n  fromFieldPath: ‸",
            "zone",
        ),
        ("- fromFieldPath: spec.nothing.‸", ""),
    ] {
        let place = with_patch(&mut editor, patch);
        assert_eq!(labels(&mut editor, place), expected, "{patch}");
    }
    let place = with_patch(&mut editor, "- fromFieldPath: spec.par‸amters.size # é");
    assert_eq!(accept(&mut editor, place, "parameters"), "- fromFieldPath: spec.parameters.size # é");
}

#[test]
fn keys_and_values_of_a_claim_that_is_half_typed() {
    let sandbox = Sandbox::new();
    let mut editor = Editor::new(&sandbox);
    for (line, expected) in [
        ("‸", "public size storageGB subnets tags"),
        ("st‸\n    public: true", "size storageGB subnets tags"),
        ("size: ‸", "small medium large"),
        ("size: 'm‸", "small medium large"),
        ("public: ‸", "true false"),
        ("# ‸", ""),
    ] {
        for line_end in ["\n", "\r\n"] {
            let place = editor.set("claim.yaml", &claim(line).replace('\n', line_end));
            assert_eq!(labels(&mut editor, place), expected, "{line}");
        }
    }
    for (line, label, expected) in [
        ("si‸", "size", "size: "),
        ("‸", "tags", "tags:"),
        ("s‸zie: large", "size", "size: large"),
        ("size: \"l‸\"", "large", "size: \"large\""),
    ] {
        let place = editor.set("claim.yaml", &claim(line));
        assert_eq!(accept(&mut editor, place, label), expected);
    }
}

#[test]
fn required_fields_come_first_with_their_types_and_descriptions() {
    let sandbox = Sandbox::new();
    let mut editor = Editor::new(&sandbox);
    let place = editor.set_part("composition.yaml", "engine: postgres", "‸");
    let items = editor.request("textDocument/completion", place);
    assert_eq!((&items[0]["label"], &items[0]["detail"]), (&"region".into(), &"string, required".into()));
    assert!(items[0]["documentation"]["value"].as_str().unwrap().contains("Where the instance runs."));
    assert!(strings(&items, "sortText").is_sorted());
}

#[test]
fn keys_values_and_names_in_xrds_and_compositions() {
    let sandbox = Sandbox::new();
    sandbox.write("claim.yaml", claim("# here"));
    let mut editor = Editor::new(&sandbox);
    // The offer must have the first names, and lack those after a `!`.
    for (file, old, new, expected) in [
        ("xrd.yaml", "minimum: 20", "‸", "minimum maximum default !type"),
        ("xrd.yaml", "type: integer", "type: ‸", "string object"),
        ("xrd.yaml", "required: [region, size]", "required: [region, ‸]", "size public !region"),
        ("xrd.yaml", "required: [parameters]", "required:\n                - ‸", "parameters"),
        ("xrd.yaml", "default: small", "default: ‸", "medium"),
        ("xrd.yaml", "served: true", "‸", "served deprecated !name"),
        ("xrd.yaml", "  claimNames:", "  defaultCompositionRef:\n    name: ‸\n  claimNames:", "database-aws"),
        ("claim.yaml", "  parameters:", "  compositionRef:\n    name: ‸\n  parameters:", "database-aws"),
        ("claim.yaml", "kind: Database", "kind: ‸", "XDatabase Database"),
        (
            "claim.yaml",
            "platform.example.org/v1alpha1",
            "‸",
            "platform.example.org/v1alpha1 !rds.aws.upbound.io/v1beta1",
        ),
        ("composition.yaml", "mode: Pipeline", "mode: ‸", "Pipeline"),
        ("composition.yaml", "kind: XDatabase", "kind: ‸", "XDatabase !Database"),
        ("composition.yaml", "kind: Instance", "kind: Su‸", "Instance SubnetGroup"),
        ("composition.yaml", "rds.aws.upbound.io/v1beta1", "rds.‸", "rds.aws.upbound.io/v1beta1 !apps/v1"),
        ("composition.yaml", "kind: Resources", "kind: ‸", "Resources"),
        ("composition.yaml", "pt.fn.crossplane.io/v1beta1", "‸", "pt.fn.crossplane.io/v1beta1"),
        ("composition.yaml", "name: function-patch-and-transform", "name: ‸", "function-patch-and-transform"),
        ("composition.yaml", "patchSetName: placement", "patchSetName: ‸", "placement"),
        ("claim.yaml", "kind: Database", "‸", "kind"),
        ("composition.yaml", "- cidr: 10.0.0.0/8", "‸", "cidr port"),
        ("composition.yaml", "# <resource>", "- {name: a, base: {kind: ‸", "Instance Deployment"),
        ("composition.yaml", "# <step>", SELECTING, "region size"),
        ("composition.yaml", "# <patch>", "- ‸", "fromFieldPath transforms"),
        ("composition.yaml", "# <patch>", "- type: ‸", "ToCompositeFieldPath PatchSet"),
        ("composition.yaml", "- cidr: 10.0.0.0/8", "- ‸", "cidr port"),
        ("composition.yaml", "# <resource>", "- base:\n              ‸", "apiVersion kind"),
        (
            "composition.yaml",
            "# <resource>",
            "- base:\n              apiVersion: ‸",
            "apps/v1 rds.aws.upbound.io/v1beta1",
        ),
    ] {
        let place = editor.set_part(file, old, new);
        let offered = labels(&mut editor, place);
        for name in expected.split(' ') {
            let is_offered = offered.split(' ').any(|label| label == name.trim_start_matches('!'));
            assert_eq!(is_offered, !name.starts_with('!'), "{new}: {name} in {offered}");
        }
        editor.close(file);
    }
}

#[test]
fn a_client_that_can_chooses_whether_the_rest_of_the_word_stays() {
    let sandbox = Sandbox::new();
    let abilities = json!({"textDocument": {"completion": {"completionItem": {"insertReplaceSupport": true}}}});
    let mut editor = Editor::with(&sandbox, json!({"rootUri": uri(&sandbox, ""), "capabilities": abilities}));
    let place = editor.set("claim.yaml", &claim("si‸public: true"));
    let edit = editor.request("textDocument/completion", place)[0]["textEdit"].take();
    let text = editor.text("claim.yaml");
    assert_eq!(["insert", "replace"].map(|range| &text[editor.offsets(&text, &edit[range])]), ["si", "sipublic"]);
}
