//! The expected lines are those that `crossplane resource validate` prints, apart from the places.

use serde_json::json;

use crate::registry::{Registry, crd, install, meta, object};
use crate::sandbox::{Output, Sandbox, claim};

const GROUP: &str = "db.example.org";
const TABLE: &str = "db.example.org/v1, Kind=Table";
const DEFINITION: &str = "
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
spec:
  group: db.example.org
  names: {kind: Table, plural: tables}
  versions:
    - name: v1
      served: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              required: [engine, rows]
              x-kubernetes-validations: [{rule: '!has(self.rows) || self.rows != 13', message: unlucky}]
              properties:
                engine: {type: string, default: heap, enum: [heap, log]}
                rows: {type: integer}
                tags: {type: array, x-kubernetes-list-type: set, items: {type: string}}
";

fn table(spec: &str) -> String {
    format!("---\napiVersion: {GROUP}/v1\nkind: Table\nmetadata: {{name: one}}\nspec: {{{spec}}}\n")
}

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::empty();
    sandbox.write("schemas/table.yaml", DEFINITION);
    sandbox
}

fn piped(sandbox: &Sandbox, arguments: &str, input: &str) -> Output {
    Output::of(&mut sandbox.command(&format!("validate {arguments}")), input)
}

#[test]
fn prints_the_originals_lines_with_places() {
    let sandbox = sandbox();
    sandbox.write("in/b.yml", table("size: 1") + &object("other.example.org", "Thing", "a"));
    sandbox.write("in/.a/a.yaml", table("rows: 1, tags: [twice, twice]") + "---\n# empty\n").write("in/c.json", "{");
    let output = piped(&sandbox, "schemas in,-", &(table("rows: 13") + &table("rows: 1, engine: '${x}'")));
    let expected = format!(
        r#"[✓] {TABLE}, one validated successfully
[x] schema validation error {TABLE}, one : spec.rows: Required value (in/b.yml:5:1)
[x] schema validation error {TABLE}, one : spec.size: Invalid value: "size": unknown field: "size" (in/b.yml:5:8)
[!] could not find CRD/XRD for: other.example.org/v1, Kind=Thing
[x] CEL validation error {TABLE}, one : spec: Invalid value: unlucky (<stdin>:5:1)
[x] schema validation error {TABLE}, one : spec.engine: Unsupported value: "${{x}}": supported values: "heap", "log" (<stdin>:10:25)
Total 5 resources: 1 missing schemas, 1 success cases, 3 failure cases
"#
    );
    assert_eq!((output.status, output.stdout), (1, expected));
    assert_eq!(output.stderr, "error: could not validate all resources\n");
    piped(&sandbox, "schemas -", &table("rows: 1, tags: [2]")).assert_prints(r#"must be of type string: "number" ("#);
}

#[test]
fn flags_work_as_the_originals_do() {
    let (sandbox, input) = (sandbox(), table("rows: 1") + &object("other.example.org", "Thing", "a"));
    for (flags, status, lines) in [
        ("--crossplane-image xpkg.example.org/crossplane:v2.0.0 --clean-cache --update-cache", 0, 3),
        ("--error-on-missing-schemas", 1, 3),
        ("--error-on-missing-schemas=false --skip-success-results=true", 0, 2),
    ] {
        let output = piped(&sandbox, &format!("{flags} schemas -"), &input);
        assert_eq!((output.status, output.stdout.lines().count()), (status, lines), "{flags}: {}", output.stderr);
    }
}

#[test]
fn json_and_yaml_have_the_originals_fields() {
    let (sandbox, input) = (sandbox(), table("rows: 1, engine: 'on'"));
    let message = r#"spec.engine: Unsupported value: "on": supported values: "heap", "log""#;
    let error = json!({
        "type": "schema", "field": "spec.engine", "message": message, "value": "on", "file": "<stdin>", "line": 5, "column": 25,
    });
    let expected = json!({
        "summary": {"total": 1, "valid": 0, "invalid": 1, "missingSchemas": 0},
        "resources": [{"apiVersion": "db.example.org/v1", "kind": "Table", "name": "one", "status": "invalid", "errors": [error]}],
    });
    assert_eq!(piped(&sandbox, "schemas - -o json", &input).json(), expected);
    let yaml = piped(&sandbox, "schemas - --output=yaml", &input).stdout;
    assert_eq!(xpvet_syntax::yaml::parse(&yaml).remove(0).root.unwrap().to_json(), expected);
}

#[test]
fn knows_claims_function_inputs_and_built_in_kinds() {
    let sandbox = Sandbox::new();
    let config_map = "---\napiVersion: v1\nkind: ConfigMap\ndatta: {}\nmetadata:\n  annotations: {crossplane.io/composition-resource-name: notes}\n";
    piped(&sandbox, "xrd.yaml composition.yaml,-", &(claim("") + config_map))
        .assert_prints("[!] could not find CRD/XRD for: pt.fn.crossplane.io/v1beta1, Kind=Resources\n")
        .assert_prints("[✓] apiextensions.crossplane.io/v1, Kind=Composition, ")
        .assert_prints("[✓] platform.example.org/v1alpha1, Kind=Database, orders ")
        .assert_prints("[x] schema validation error v1, Kind=ConfigMap, notes : unknown field \"datta\"");
    assert_eq!(sandbox.run("validate xrd.yaml xrd.yaml --error-on-missing-schemas").status, 0);
}

#[test]
fn a_secret_holds_base64() {
    let secret = |value| format!("---\napiVersion: v1\nkind: Secret\ndata: {{key: \"{value}\"}}\n");
    piped(&sandbox(), "schemas -", &["YQ==", "YW\\nJj", "not base64", "YWJjZA"].map(secret).concat())
        .assert_prints("illegal base64 data at input byte 3 (<stdin>:12:13)")
        .assert_prints("illegal base64 data at input byte 4 (<stdin>:16:13)")
        .assert_prints("2 success cases");
}

#[test]
fn input_that_cannot_be_read_fails_with_status_1() {
    let sandbox = sandbox();
    sandbox.write("broken.yaml", "a: [").write("values.yaml", "# no object\nreplicas: 1");
    for (arguments, cause) in [
        ("- -", "cannot use stdin for both"),
        ("schemas gone.yaml", "cannot load resources: gone.yaml"),
        ("broken.yaml schemas", "cannot load extensions: broken.yaml:1:"),
        ("schemas values.yaml", "values.yaml:2:1: this document has no `kind`"),
    ] {
        let Output { status, stdout, stderr } = sandbox.run(&format!("validate {arguments}"));
        assert!(status == 1 && stdout.is_empty() && stderr.contains(cause), "{stderr}");
    }
}

#[test]
fn downloads_packages_once_unless_offline() {
    let (sandbox, registry) = (Sandbox::empty(), Registry::start());
    let source = |name: &str| format!("{}/acme/{name}", registry.host);
    let entry = |name: &str| format!("{{provider: '{}', version: '>=v1.0.0'}}", source(name));
    let push = |tag, field| {
        registry.push("provider-db", tag, &(meta("Provider", &entry("gone")) + &crd(GROUP, "Table", field)))
    };
    push("v1.0.0", "rows");
    registry.push("platform", "v1.0.0", &meta("Configuration", &entry("provider-db")));
    sandbox
        .write("schemas.yaml", install("Configuration", &source("platform:v1.0.0")))
        .write("table.yaml", table("rows: 1"));
    let run = |flags: &str| sandbox.run(&format!("validate schemas.yaml table.yaml {flags}"));

    assert_eq!(run("--offline").assert_prints("1 missing schemas").status, 0);
    assert!(registry.requests().is_empty());
    assert!(run("").assert_prints("1 success cases").stderr.contains("warning: cannot fetch"));
    push("v1.1.0", "columns");
    run("").assert_prints("1 success cases");
    run("--offline").assert_prints("1 success cases");
    run("--update-cache").assert_prints("1 failure cases");

    sandbox.write("schemas.yaml", meta("Configuration", &entry("gone")));
    let output = run("");
    assert!(output.status == 1 && output.stdout.is_empty() && output.stderr.contains("error: cannot fetch"));
}

#[test]
fn reads_the_originals_cache_and_leaves_it_alone() {
    let (sandbox, registry) = (Sandbox::empty(), Registry::start());
    let entry = format!("theirs/{}/acme/provider-db@v1.2.0/package.yaml", registry.host.replace(':', "@"));
    sandbox.write(&entry, crd(GROUP, "Table", "rows")).write("table.yaml", table("rows: 1"));
    let provider = install("Provider", &format!("{}/acme/provider-db:>=v1.0.0", registry.host));
    piped(&sandbox, "- table.yaml --cache-dir theirs", &provider).assert_prints("1 success cases");
    assert!(registry.requests().is_empty());
    registry.push("provider-db", "v1.2.0", &(meta("Provider", "") + &crd(GROUP, "Table", "columns")));
    piped(&sandbox, "- table.yaml --cache-dir theirs --clean-cache", &provider).assert_prints("1 failure cases");
    assert!(sandbox.path(&entry).exists() && sandbox.path("theirs/.xpvet").exists());
}
