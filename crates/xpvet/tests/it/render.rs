use std::fs;

use crate::sandbox::{Output, Sandbox, claim, repository};

/// The rendered documents, as JSON.
fn documents(sandbox: &Sandbox, arguments: &str) -> Vec<serde_json::Value> {
    let output = sandbox.run(&format!("render {arguments}"));
    assert_eq!(output.status, 0, "{}", output.stderr);
    xpvet_syntax::yaml::parse(&output.stdout).iter().map(|document| document.root.as_ref().unwrap().to_json()).collect()
}

#[test]
fn a_claim_finds_its_xrd_and_composition() {
    let sandbox = Sandbox::new();
    sandbox.write("examples/orders.yaml", claim("storageGB: 30"));
    let rendered = documents(&sandbox, "examples/orders.yaml");
    assert_eq!(rendered[0]["kind"], "XDatabase");
    assert_eq!(rendered[1]["spec"]["forProvider"]["region"], "eu-west-1");
    assert_eq!(rendered[1]["metadata"]["labels"]["crossplane.io/claim-name"], "orders");
}

#[test]
fn a_preview_finds_the_example_or_the_composition() {
    let sandbox = Sandbox::new();
    sandbox.write("examples/orders.yaml", claim("storageGB: 30"));
    let project = xpvet::Project::load([sandbox.path("")], &xpvet::Options::default()).unwrap();
    let preview = |file| xpvet_render::preview(project.model(), file, 0);
    assert!(preview("composition.yaml").unwrap().contains("region: eu-west-1"));
    assert_eq!(preview("composition.yaml"), preview("examples/orders.yaml"));
    assert_eq!(preview("xrd.yaml").unwrap_err().message, "there is no Composition, claim or composite here");
}

/// Events about resources come in Go's map order, so they are compared as a set.
fn with_sorted_results(yaml: &str) -> Vec<String> {
    let (mut results, mut others): (Vec<_>, Vec<_>) = yaml
        .replace("\r\n", "\n")
        .split("---\n")
        .map(str::to_owned)
        .partition(|text| text.contains("\nkind: Result\n"));
    results.sort();
    others.append(&mut results);
    others
}

#[test]
fn the_output_is_what_the_real_functions_gave() {
    let folders = fs::read_dir(repository("testdata/render")).unwrap().map(|entry| entry.unwrap().path());
    let (sandbox, mut count) = (Sandbox::new(), 0);
    for folder in folders.filter(|path| path.is_dir()) {
        let mut command = sandbox.command("render xr.yaml composition.yaml ../functions.yaml -r -c");
        let options = [
            ("--xrd", "xrd.yaml"),
            ("-o", "observed.yaml"),
            ("-e", "required.yaml"),
            ("--function-credentials", "credentials.yaml"),
        ];
        command
            .args(options.iter().filter(|(_, file)| folder.join(file).exists()).flat_map(|(flag, file)| [flag, file]));
        let output = Output::of(command.current_dir(&folder), "");
        let recorded = fs::read_to_string(folder.join("recorded.yaml")).unwrap();
        assert_eq!(with_sorted_results(&output.stdout), with_sorted_results(&recorded), "{folder:?} {}", output.stderr);
        count += 1;
    }
    assert!(count > 0);
}

fn with_patch(sandbox: &Sandbox, patch: &str) {
    sandbox.write("composition.yaml", sandbox.read("composition.yaml").replace("# <patch>", patch));
}

#[test]
fn the_official_command_line_uses_no_xrd_that_it_is_not_given() {
    let sandbox = Sandbox::new();
    sandbox.write("xr.yaml", claim("").replace("kind: Database", "kind: XDatabase"));
    let size = |arguments: &str| documents(&sandbox, arguments)[0]["spec"]["parameters"]["size"].clone();
    assert!(
        size("xr.yaml composition.yaml packages.yaml -x --timeout 1m -a a=b --crossplane-version v2.3.4").is_null()
    );
    assert_eq!(size("xr.yaml composition.yaml packages.yaml -x --xrd xrd.yaml"), "small");
    assert_eq!(size("xr.yaml composition.yaml -x"), "small");
}

#[test]
fn context_values_win_over_files() {
    let sandbox = Sandbox::new();
    sandbox.write("claim.yaml", claim("")).write("context.json", "[1]");
    let arguments = "claim.yaml -c --context-files a=context.json;b=context.json --context-values b={\"c\":2}";
    let context = documents(&sandbox, arguments).pop().unwrap();
    assert_eq!((&context["fields"]["a"][0], &context["fields"]["b"]["c"]), (&1.into(), &2.into()));
}

#[test]
fn recursion_follows_nested_composites_up_to_a_limit() {
    let sandbox = Sandbox::new();
    let nested = "- {name: nested, base: {apiVersion: platform.example.org/v1alpha1, kind: XDatabase, \
        spec: {compositionRef: {name: database-aws}, parameters: {region: inner}}}}";
    let outer =
        sandbox.read("composition.yaml").replace("name: database-aws", "name: outer").replace("# <resource>", nested);
    sandbox.write("outer.yaml", &outer).write("claim.yaml", claim(""));
    sandbox.run("render claim.yaml").assert_fails_with("may select any of `database-aws` in composition.yaml, `outer`");
    assert_eq!(documents(&sandbox, "claim.yaml outer.yaml").len(), 3);
    let rendered = documents(&sandbox, "claim.yaml outer.yaml --recursive");
    assert_eq!(rendered[3]["spec"]["forProvider"]["region"], "inner");
    assert_eq!(rendered[3]["metadata"]["ownerReferences"][0]["name"], rendered[2]["metadata"]["name"]);
    sandbox.write("outer.yaml", outer.replace("name: database-aws", "name: outer"));
    sandbox.run("render claim.yaml outer.yaml --recursive").assert_fails_with("composites nest past the limit");
}

#[test]
fn a_failure_points_at_its_line() {
    let sandbox = Sandbox::new();
    with_patch(sandbox.write("claim.yaml", claim("")), "- fromFieldPath: spec.parameters.region.name");
    let output = sandbox.run("render claim.yaml");
    assert_eq!((output.status, &*output.stdout), (1, ""));
    assert!(output.stderr.contains("--> composition.yaml:37:32"), "{}", output.stderr);
}

#[test]
fn another_function_is_named_with_the_command_to_run() {
    let sandbox = Sandbox::new();
    sandbox.write("claim.yaml", claim(""));
    sandbox.write(
        "packages.yaml",
        sandbox.read("packages.yaml").replace("/function-patch-and-transform", "/function-kcl"),
    );
    let output = sandbox.run("render claim.yaml composition.yaml");
    output.assert_fails_with("the function `function-kcl` is not built in");
    output.assert_fails_with("`crossplane render claim.yaml composition.yaml FUNCTIONS | xpvet check -`");
    sandbox.run("check --render").assert_prints("Not checked (not rendered): the function `function-kcl`");
}

#[test]
fn check_reports_at_the_line_that_produced_the_field() {
    let sandbox = Sandbox::new();
    sandbox.write("claim.yaml", claim(""));
    assert_eq!(sandbox.run("render claim.yaml --check").status, 0);
    with_patch(&sandbox, "- {fromFieldPath: spec.parameters.region, toFieldPath: spec.deletionPolicy}");
    let output = sandbox.run("render claim.yaml --check --format short");
    assert!(
        output.status == 1 && output.stderr.starts_with("composition.yaml:37:70: error[invalid-value]"),
        "{}",
        output.stderr
    );
    output.assert_prints("deletionPolicy: eu-west-1");
    assert_eq!(sandbox.findings(""), [""; 0]);
    assert_eq!(sandbox.findings("--render"), ["composition.yaml invalid-value"]);
}
