use serde_json::json;

use crate::sandbox::{ONLY_GRAVE, Sandbox, claim};

const FILE: &str = "a b,é&%.yaml";

/// Two errors, of which the second quotes text that is markup in every format.
fn project() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox
        .write("xpvet.toml", ONLY_GRAVE)
        .write(FILE, claim("pubilc: true\n    \"<a>[b](c){0}%\\n::error::\\e\": 1"))
        .write("##[error].yaml", b"\xff");
    sandbox
}

#[test]
fn sarif_has_places_fixes_pages_and_what_went_unchecked() {
    let run = project().run("check --format sarif").json()["runs"][0].take();
    let place = json!({
        "artifactLocation": {"uri": "a%20b%2C%C3%A9%26%25.yaml"},
        "region": {"startLine": 8, "startColumn": 5, "endLine": 8, "endColumn": 11},
    });
    assert_eq!(run["results"][0]["locations"][0]["physicalLocation"], place);
    assert_eq!(
        run["results"][0]["fixes"][0]["artifactChanges"][0]["replacements"][0]["insertedContent"]["text"],
        "public"
    );
    assert!(run["results"][1]["message"]["text"].as_str().unwrap().contains("[b] (c){{0}}"));
    assert!(run["tool"]["driver"]["rules"][0]["help"]["markdown"].as_str().unwrap().starts_with("# unknown-field"));
    assert_eq!(run["invocations"][0]["toolExecutionNotifications"].as_array().unwrap().len(), 1);
}

#[test]
fn github_gets_one_command_for_each_finding_and_no_other() {
    let output = project().run("check --format github");
    output.assert_prints(
        "::error title=xpvet (unknown-field),file=a b%2Cé&%25.yaml,line=8,endLine=8,col=5,endColumn=10::",
    );
    output.assert_prints("%25%0A::error::␛");
    assert_eq!(output.stdout.lines().filter(|line| line.starts_with("::") || line.contains("##[")).count(), 2);
}

#[test]
fn gitlab_fingerprints_differ_and_survive_a_move() {
    let sandbox = Sandbox::new();
    let fingerprints = |text: String| {
        let issues = sandbox.write("a.yaml", text).run("check --format gitlab").json();
        assert_eq!((&issues[0]["severity"], &issues[0]["location"]["path"]), (&json!("critical"), &json!("a.yaml")));
        [0, 1].map(|position| issues[position]["fingerprint"].as_str().unwrap().to_owned())
    };
    let twice = format!("{0}---\n{0}", claim("pubilc: true"));
    let [first, second] = fingerprints(twice.clone());
    assert_ne!(first, second);
    assert_eq!(fingerprints(format!("\n\n{twice}")), [first, second]);
}

#[test]
fn junit_counts_its_cases_and_escapes_them() {
    let output = project().run("check --format junit");
    output.assert_prints(r#"<testsuite name="xpvet" tests="4" failures="2" errors="0" skipped="1">"#);
    output.assert_prints(r#"classname="a b,é&amp;%.yaml""#).assert_prints("&lt;a&gt;[b](c){0}%␊::error::␛");
    assert_eq!(output.stdout.matches("<testcase ").count(), 4);
}

#[test]
fn completions_know_the_flags() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        Sandbox::new().run(&format!("completions {shell}")).assert_prints("unsafe-fixes");
    }
}
