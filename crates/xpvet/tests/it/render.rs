use crate::sandbox::{Sandbox, claim};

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
