use serde_json::json;

use crate::sandbox::{Output, Sandbox, claim};

#[test]
fn json_has_its_promised_shape_and_counts_characters() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "a.yaml",
        claim("size: small").replace("region: eu-west-1\n    size: small", "{region: é, pubilc: true}"),
    );
    sandbox.write("b.yaml", b"\xff");
    let found = sandbox.run("check a.yaml b.yaml --format json").json();
    let (start, end) = (json!({"line": 7, "column": 17}), json!({"line": 7, "column": 23}));
    let expected = json!({
        "version": 1,
        "diagnostics": [{
            "rule": "unknown-field", "severity": "error", "file": "a.yaml", "start": start, "end": end,
            "message": found["diagnostics"][0]["message"].as_str().unwrap(),
            "help": "did you mean `public`?",
            "related": [{
                "file": "xrd.yaml", "start": {"line": 38, "column": 21}, "end": {"line": 38, "column": 27},
                "message": found["diagnostics"][0]["related"][0]["message"].as_str().unwrap()}],
            "fixes": [{"title": "Change to `public`", "safe": false, "edits": [
                {"file": "a.yaml", "start": start, "end": end, "text": "public"}]}]}],
        "summary": {"files": 1, "errors": 1, "warnings": 0, "infos": 0, "accepted": 0, "unchecked": [
            {"reason": "not UTF-8", "subject": "b.yaml", "count": 1, "remedy": "save the file as UTF-8"}]}});
    assert_eq!(found, expected);
}

#[test]
fn short_is_one_line_a_finding_and_a_closing_line() {
    let output = Sandbox::new().write("a.yaml", claim("pubilc: true")).run("check a.yaml --format short");
    assert!(output.stdout.starts_with("a.yaml:8:5: error[unknown-field]: "), "{}", output.stdout);
    output.assert_prints("(did you mean `public`?)\nChecked 1 file: 1 error. `--fix --unsafe-fixes` mends 1.\n");
}

#[test]
fn pretty_labels_both_ends_across_files() {
    let output = Sandbox::new().write("a.yaml", claim("pubilc: true")).run("check a.yaml");
    output.assert_prints("[a.yaml:8:5]\n 7 │     region: eu-west-1\n 8 │     pubilc: true\n   ·     ──────\n");
    output.assert_prints("[xrd.yaml:38:21]").assert_prints(" 38 │                     public:\n");
    output.assert_prints("did you mean `public`? (unsafe fix)");
}

#[test]
fn pretty_shows_only_a_part_of_a_very_long_line() {
    let long = "é".repeat(5000);
    let text = claim("").replace("region: eu-west-1", &format!("{{region: {long}, pubilc: true, subnets: [{long}]}}"));
    let output = Sandbox::new().write("a.yaml", text).run("check a.yaml");
    output.assert_prints("[a.yaml:7:5016]").assert_prints(&format!("· {}──────\n", " ".repeat(41)));
    assert!(output.stdout.lines().all(|line| line.chars().count() < 200), "{}", output.stdout);
}

#[test]
fn control_characters_never_reach_the_terminal() {
    let sandbox = Sandbox::new();
    sandbox.write("a.yaml", claim("\"\\e[2J\\r\\u009b\": 1 # \u{202e}")).write("b.yaml", claim("colour: \u{1b}[2J"));
    for format in ["pretty", "short"] {
        let output = sandbox.run(&format!("check --format {format}"));
        assert!(!output.assert_prints("␛[2J").stdout.contains(['\u{1b}', '\r', '\u{9b}', '\u{202e}']));
    }
}

#[test]
fn no_color_wins() {
    let sandbox = Sandbox::new();
    let mut command = sandbox.write("a.yaml", claim("pubilc: true")).command("check");
    assert!(Output::of(command.env("CLICOLOR_FORCE", "1"), "").stdout.contains('\u{1b}'));
    assert!(!Output::of(command.env("NO_COLOR", "1"), "").stdout.contains('\u{1b}'));
}
