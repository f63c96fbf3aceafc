use crate::sandbox::{Output, Sandbox};

#[test]
fn explain_prints_a_page_a_list_or_a_suggestion() {
    let sandbox = Sandbox::new();
    sandbox.run("explain duplicate-key").assert_prints("# duplicate-key\n").assert_prints("```yaml\n- fromFieldPath");
    sandbox.run("explain").assert_prints("YAML\n  duplicate-key ").assert_prints("  unknown-patch-source ");
    sandbox.run("explain duplicate-kye").assert_fails_with("did you mean `duplicate-key`?");
}

#[test]
fn an_error_gets_its_cause_and_the_lines_behind_it() {
    let sandbox = Sandbox::new();
    sandbox.write("composition.yaml", sandbox.read("composition.yaml").replace("engine:", "engin:"));
    sandbox.write("xpvet.toml", "");
    let described = "Message:  .spec.forProvider.engin: field not\r\n          declared in schema\r\n";
    let output = Output::of(&mut sandbox.command("explain -"), described);
    output
        .assert_prints("  Cause: ")
        .assert_prints("  Cure:  ")
        .assert_prints("composition.yaml:31:19: error[unknown-field]");
    assert_eq!(output.status, 0);
    sandbox.run("explain missing node in tree").assert_prints("No finding in this project explains it");
}

#[test]
fn an_error_that_files_cannot_show_says_nothing_of_them() {
    let output = Sandbox::new().write("xpvet.toml", "").run("explain x509: certificate signed by unknown authority");
    assert!(!output.assert_prints("crossplane-root-ca").stdout.contains("this project"));
}

#[test]
fn an_unknown_error_is_not_recognised() {
    assert_eq!(Sandbox::new().run("explain the moon is full").assert_prints("not recognised").status, 1);
}
