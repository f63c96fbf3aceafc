use std::fs;

use serde_json::json;

use crate::sandbox::{Sandbox, repository};

/// Holds `testdata/platform` alone.
pub(crate) fn platform() -> Sandbox {
    let sandbox = Sandbox::new();
    for name in ["xrd.yaml", "composition.yaml", "packages.yaml", "crds.yaml"] {
        fs::remove_file(sandbox.path(name)).unwrap();
    }
    for name in ["site.yaml", "network.yaml", "store.yaml"] {
        sandbox.write(name, fs::read(repository("testdata/platform").join(name)).unwrap());
    }
    sandbox
}

fn edit(sandbox: &Sandbox, name: &str, old: &str, new: &str) {
    assert!(sandbox.read(name).contains(old), "{name} does not hold {old:?}");
    sandbox.write(name, sandbox.read(name).replace(old, new));
}

#[test]
fn the_manual_shows_what_is_printed() {
    let page = fs::read_to_string(repository("docs/graph.md")).unwrap().replace("\r\n", "\n");
    let sessions: Vec<&str> = page.split("```console\n$ xpvet ").skip(1).collect();
    assert!(!sessions.is_empty());
    for session in sessions {
        let (arguments, shown) = session.split_once("```").unwrap().0.split_once('\n').unwrap();
        assert_eq!(platform().run(arguments).stdout, shown);
    }
}

#[test]
fn a_kind_is_named_in_any_case_or_with_its_group() {
    let sandbox = platform();
    assert_eq!(sandbox.run("graph site").stdout, sandbox.run("graph").stdout);
    assert!(sandbox.run("graph XStore.example.org").stdout.starts_with("composite XStore"));
    sandbox.run("graph XStore.example.com").assert_fails_with("no claim or composite");
    sandbox.run("graph Stie").assert_fails_with("did you mean `Site`?");
}

#[test]
fn json_links_a_wait_to_the_resource_that_ends_it() {
    let graph = platform().run("graph --format json").json();
    let site = &graph["compositions"][0];
    assert_eq!((&graph["version"], &site["name"]), (&json!(1), &json!("site")));
    let expected = json!([{
        "by": "patch",
        "certain": true,
        "field": "status.networkId",
        "location": {"file": "site.yaml", "line": 48},
        "sources": [{"resource": 0, "until": "field", "field": "status.id"}],
    }]);
    assert_eq!(site["resources"][1]["waits"], expected);
    assert_eq!(site["resources"][2]["package"], "provider-aws-sns");
}

#[test]
fn a_platform_that_nests_in_a_circle_is_shown_once() {
    let sandbox = platform();
    edit(&sandbox, "network.yaml", "ec2.aws.upbound.io/v1beta1, kind: VPC", "example.org/v1, kind: XSite");
    sandbox.run("graph").assert_prints("Composition network, as above");
}

#[test]
fn names_stay_text_in_every_format() {
    let sandbox = platform();
    edit(&sandbox, "network.yaml", "name: vpc", r#"name: "a\"]<b>&amp;\\\e""#);
    sandbox.run("graph").assert_prints("a\"]<b>&amp;\\␛: VPC");
    sandbox.run("graph --format dot").assert_prints(r#"[label="a\"]<b>&amp;amp;\\␛\nVPC"#);
    sandbox.run("graph --format mermaid").assert_prints(r#"("a#34;#93;#60;b#62;#38;amp#59;#92;#9243;<br>VPC"#);
}

#[test]
fn install_objects_satisfy_the_check_and_declared_packages_are_kept() {
    let sandbox = platform();
    sandbox.write("install.yaml", sandbox.run("graph --packages install").stdout);
    assert_eq!(sandbox.run("check --format json").json()["diagnostics"], json!([]));
    let declared = sandbox.read("install.yaml");
    let public = declared.split_whitespace().find(|word| word.contains("/function-sequencer:")).unwrap();
    edit(&sandbox, "install.yaml", public, "registry.example.org:5000/mirror/function-sequencer:v0.2.1");
    let entry = "function: registry.example.org:5000/mirror/function-sequencer\n    version: \"v0.2.1\"";
    sandbox.run("graph --packages depends-on").assert_prints(entry);
}
