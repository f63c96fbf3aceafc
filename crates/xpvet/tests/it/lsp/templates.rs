//! Every feature inside Go templates, inline and in files.

use serde_json::{Value, json};

use super::client::{Editor, strings};
use crate::sandbox::{Sandbox, claim, repository};

const TEMPLATE: &str = r#"{{- $xr := .observed.composite.resource }}
{{- define "zone" }}a{{ end }}
apiVersion: rds.aws.upbound.io/v1beta1
kind: Instance
metadata:
  annotations:
    gotemplating.fn.crossplane.io/composition-resource-name: main
spec:
  forProvider:
    region: {{ $xr.spec.parameters.region | lower }}{{ include "zone" . }}
    # here
"#;

/// A project with the template, and the file that holds it.
struct Rig {
    sandbox: Sandbox,
    file: &'static str,
    indent: &'static str,
}

fn rigs() -> [Rig; 2] {
    let indent = "            ";
    let inline = format!(
        "Inline\n        inline:\n          template: |\n{indent}{}",
        TEMPLATE.replace('\n', &format!("\n{indent}"))
    );
    let sources = [
        ("composition.yaml", indent, inline),
        ("templates/main.gotmpl", "", "FileSystem\n        fileSystem: {dirPath: /templates}".into()),
    ];
    sources.map(|(file, indent, source)| {
        let sandbox = Sandbox::new();
        let head = sandbox.read("composition.yaml").split("  pipeline:").next().unwrap().to_owned();
        let pipeline = "  pipeline:\n    - step: compose\n      functionRef: {name: function-go-templating}\n      input:\n        \
            apiVersion: gotemplating.fn.crossplane.io/v1beta1\n        kind: GoTemplate\n        source: ";
        let ready = "    - {step: ready, functionRef: {name: function-auto-ready}}\n";
        sandbox.write(file, TEMPLATE).write("composition.yaml", format!("{head}{pipeline}{}\n{ready}", source.trim_end()));
        sandbox.write("functions.yaml", std::fs::read(repository("testdata/sample/templating.yaml")).unwrap());
        Rig { sandbox, file, indent }
    })
}

impl Rig {
    fn type_in(&self, editor: &mut Editor<'_>, lines: &str) -> Value {
        editor.set_part(self.file, "# here", &lines.replace('\n', &format!("\n{}    ", self.indent)))
    }
}

#[test]
fn a_typo_is_flagged_where_it_is_typed() {
    for rig in rigs() {
        let mut editor = Editor::new(&rig.sandbox);
        rig.type_in(&mut editor, "engine: {{ $xr.spec.parameters.sise }}");
        let range = editor.diagnostics(rig.file)[0]["range"].take();
        assert!(editor.describe(&json!({"uri": editor.uri(rig.file), "range": range})).ends_with(" sise"));
        rig.type_in(&mut editor, "engine: {{ $xr.spec.parameters.size }}");
        assert_eq!(editor.diagnostics(rig.file), [] as [Value; 0]);
    }
}

#[test]
fn fields_variables_functions_and_provider_keys_are_completed() {
    for rig in rigs() {
        let mut editor = Editor::new(&rig.sandbox);
        for (typed, wanted) in [
            ("engine: {{ $xr.spec.parameters.‸ }}", "storageGB"),
            ("engine: {{ $xr.spec.parameters.si‸", "size"),
            ("engine: {{ .‸ }}", "observed"),
            ("{{ with $xr.spec }}\nengine: {{ .‸ }}\n{{ end }}", "parameters"),
            ("engine: {{ index $xr.spec \"‸\" }}", "parameters"),
            ("engine: {{ .observed.resources.‸ }}", "main"),
            ("engine: {{ .observed.resources.main.resource.status.atProvider.‸ }}", "address"),
            ("engine: {{ $‸ }}", "$xr"),
            ("engine: {{ 1 | to‸ }}", "toYaml"),
            ("engine: {{ include \"‸\" . }}", "zone"),
            ("‸", "engineVersion"),
            ("{{- if true }}\neng‸\n{{- end }}", "engineVersion"),
            ("publiclyAccessible: ‸", "true"),
        ] {
            let place = rig.type_in(&mut editor, typed);
            let labels = strings(&editor.request("textDocument/completion", place), "label");
            assert!(labels.iter().any(|label| label == wanted), "{}: {typed}: {labels:?}", rig.file);
        }
    }
}

#[test]
fn hover_and_definition_work_in_actions() {
    for rig in rigs() {
        let mut editor = Editor::new(&rig.sandbox);
        for (marked, shown, defined) in [
            ("parameters.reg‸ion", "`region`: string, required", Some("xrd.yaml:29 region")),
            ("$x‸r.spec", "`$xr`: XDatabase", Some(" $xr")),
            ("low‸er", "`lower(", None),
            ("include \"zo‸ne", "", Some(" zone")),
            ("reg‸ion:", "Where the instance runs.", Some("crds.yaml:36 region")),
        ] {
            let place = editor.point(rig.file, marked);
            let hover = editor.request("textDocument/hover", place.clone());
            assert!(hover["contents"]["value"].as_str().unwrap_or_default().contains(shown), "{marked}: {hover}");
            let found =
                editor.request("textDocument/definition", place).get(0).map(|location| editor.describe(location));
            assert!(
                found
                    .as_ref()
                    .zip(defined)
                    .map_or(found.is_none() == defined.is_none(), |(found, end)| found.ends_with(end)),
                "{marked}: {found:?}"
            );
        }
    }
}

#[test]
fn a_rename_reaches_templates() {
    for rig in rigs() {
        rig.sandbox.write("claim.yaml", claim("size: large"));
        let mut editor = Editor::new(&rig.sandbox);
        let mut params = editor.point("claim.yaml", "reg‸ion");
        params["newName"] = "location".into();
        let edit = editor.request("textDocument/rename", params);
        editor.apply(&edit);
        assert_eq!(
            editor.text(rig.file),
            rig.sandbox.read(rig.file).replace("parameters.region", "parameters.location")
        );
        assert!(editor.heard.iter().all(|message| message["method"] != "window/showMessage"));
    }
}

#[test]
fn actions_are_coloured() {
    for rig in rigs() {
        let mut editor = Editor::new(&rig.sandbox);
        let place = rig.type_in(&mut editor, "{{/* é\n🦀 */}}");
        let (data, text) =
            (editor.request("textDocument/semanticTokens/full", place)["data"].take(), editor.text(rig.file));
        let numbers: Vec<u64> = serde_json::from_value(data).unwrap();
        let (mut line, mut character, mut coloured) = (0, 0, Vec::new());
        for token in numbers.chunks(5) {
            (line, character) = (line + token[0], token[1] + if token[0] == 0 { character } else { 0 });
            let range = json!({"start": {"line": line, "character": character}, "end": {"line": line, "character": character + token[2]}});
            coloured.push(format!("{} {}", &text[editor.offsets(&text, &range)], token[3]));
        }
        assert_eq!(coloured[..4], ["{{- 0", "$xr 2", ":= 6", ".observed 3"]);
        assert_eq!(coloured[coloured.len() - 3..], ["/* é 7", "🦀 */ 7", "}} 0"]);
    }
}
