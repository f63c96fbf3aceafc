use crate::sandbox::{ONLY_GRAVE, Sandbox, claim};

const FLAWED: &str = "pubilc: true";

fn accepted() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("xpvet.toml", ONLY_GRAVE).write("a.yaml", claim(FLAWED)).write("b.yaml", claim(FLAWED));
    assert_eq!(sandbox.run("check --update-baseline").assert_prints("accepts 2 more").status, 0);
    sandbox
}

#[test]
fn accepted_findings_stay_so_when_lines_move() {
    let sandbox = accepted();
    let moved = claim(&format!("size: large\n    {FLAWED} # soon")).replace("  ", "   ").replace('\n', "\r\n");
    sandbox.write("a.yaml", format!("\u{feff}# New\r\n{moved}"));
    assert_eq!(sandbox.findings(""), [""; 0]);
    assert_eq!(sandbox.run("check --format json").json()["summary"]["accepted"], 2);
    assert_eq!(sandbox.findings("--no-baseline"), ["a.yaml unknown-field", "b.yaml unknown-field"]);
}

#[test]
fn the_same_mistake_made_again_is_new() {
    let sandbox = accepted();
    sandbox.write("a.yaml", format!("{}---\n{}", claim(FLAWED).replace("orders", "stock"), claim(FLAWED)));
    sandbox.write("b.yaml", format!("{0}---\n{0}", claim(FLAWED)));
    let output = sandbox.run("check --format short");
    output.assert_prints("a.yaml:8:5").assert_prints("b.yaml:17:5").assert_prints("2 errors");
}

#[test]
fn an_update_of_some_paths_keeps_the_others() {
    let sandbox = accepted();
    sandbox.write("a.yaml", claim("")).run("check a.yaml --update-baseline");
    let stored = r#"{"version": 1, "findings": [
  {"file":"b.yaml","rule":"unknown-field","object":"orders","text":"pubilc","before":"","count":1}
]}
"#;
    assert_eq!(sandbox.read("xpvet.baseline"), stored);
}

#[test]
fn one_that_cannot_be_read_stops_the_run_and_is_kept() {
    let sandbox = Sandbox::new();
    for (text, cause) in [("<<<<<<< HEAD", "line 1"), (r#"{"version": 2}"#, "it has version 2")] {
        sandbox.write("xpvet.baseline", text).run("check --update-baseline").assert_fails_with(cause);
        assert_eq!(sandbox.read("xpvet.baseline"), text);
    }
}

#[test]
fn a_merge_conflict_is_named_and_does_not_stop_a_run_without_the_baseline() {
    let sandbox = accepted();
    sandbox.write("xpvet.baseline", "<<<<<<< HEAD\n".to_owned() + &sandbox.read("xpvet.baseline"));
    sandbox.run("check").assert_fails_with("merge conflict");
    assert_eq!(sandbox.findings("--no-baseline").len(), 2);
}

#[test]
fn quotes_do_not_make_a_finding_new() {
    assert_eq!(accepted().write("a.yaml", claim("'pubilc': true")).findings(""), [""; 0]);
}
