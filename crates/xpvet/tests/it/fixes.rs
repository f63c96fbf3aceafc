use crate::sandbox::{Output, Sandbox, claim};

const WRONG: &str = "storagGB: '20' # keep me";
const RIGHT: &str = "storageGB: 20 # keep me";

#[test]
fn unsafe_fixes_wait_to_be_asked_for_and_then_converge() {
    let windows = |text: String| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let sandbox = Sandbox::new();
    sandbox.write("a.yaml", windows(claim(WRONG)));
    assert_eq!((sandbox.run("check --fix").status, sandbox.read("a.yaml")), (1, windows(claim(WRONG))));
    assert_eq!(sandbox.run("check a.yaml --fix --unsafe-fixes").assert_prints("Applied 2 fixes.").status, 0);
    assert_eq!(sandbox.read("a.yaml"), windows(claim(RIGHT)));
}

#[test]
fn only_findings_under_the_path_are_fixed() {
    let sandbox = Sandbox::new();
    sandbox.write("a.yaml", claim(WRONG)).write("b.yaml", claim(WRONG)).run("check a.yaml --fix --unsafe-fixes");
    assert_eq!([sandbox.read("a.yaml"), sandbox.read("b.yaml")], [claim(RIGHT), claim(WRONG)]);
}

#[test]
fn diff_writes_nothing() {
    let sandbox = Sandbox::new();
    let output = sandbox.write("a.yaml", claim(WRONG)).run("check a.yaml --fix --diff --unsafe-fixes");
    let context = " spec:\n   parameters:\n     region: eu-west-1\n";
    assert_eq!(
        output.stdout,
        format!("--- a.yaml\n+++ a.yaml\n@@ -5,4 +5,4 @@\n{context}-    {WRONG}\n+    {RIGHT}\n")
    );
    assert_eq!((output.status, sandbox.read("a.yaml")), (1, claim(WRONG)));
}

#[test]
fn standard_input_is_printed_with_its_fixes() {
    let sandbox = Sandbox::new();
    for input in [WRONG, RIGHT] {
        let output = Output::of(&mut sandbox.command("check - --root . --fix --unsafe-fixes"), &claim(input));
        assert_eq!((output.status, output.stdout), (0, claim(RIGHT)));
        assert!(output.stderr.contains("Checked 1 file: no findings."), "{}", output.stderr);
    }
}

#[cfg(unix)]
#[test]
fn links_and_permissions_stay_and_a_read_only_file_is_refused() {
    use std::fs::{self, Permissions};
    use std::os::unix::fs::{PermissionsExt, symlink};

    let sandbox = Sandbox::new();
    for (name, mode) in [("a-locked.yaml", 0o444), ("target.yaml", 0o640)] {
        fs::set_permissions(sandbox.write(name, claim(WRONG)).path(name), Permissions::from_mode(mode)).unwrap();
    }
    symlink("target.yaml", sandbox.path("link.yaml")).unwrap();
    sandbox.run("check --fix --unsafe-fixes").assert_fails_with("a-locked.yaml: it is read-only\n");
    assert_eq!([sandbox.read("a-locked.yaml"), sandbox.read("target.yaml")], [claim(WRONG), claim(RIGHT)]);
    assert!(sandbox.path("link.yaml").is_symlink());
    assert_eq!(sandbox.path("target.yaml").metadata().unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn two_typos_of_one_name_do_not_become_one_key() {
    let sandbox = Sandbox::new();
    sandbox.write("a.yaml", claim("pubilc: true\n    publci: false")).run("check --fix --unsafe-fixes");
    assert_eq!(sandbox.read("a.yaml"), claim("public: true\n    publci: false"));
}

#[test]
fn a_move_to_crossplane_2_does_not_switch_on_what_was_pruned() {
    let sandbox = Sandbox::new();
    let native = std::fs::read_to_string(crate::sandbox::repository("testdata/sample/native.yaml")).unwrap();
    let base = "{apiVersion: rds.aws.upbound.io/v1beta1, kind: Instance, spec: {forProvider: {region: eu, engine: a}}}";
    let native = native.replace("# <native-resource>", &format!("- name: instance\n      base: {base}"));
    let flawed = native.replace("engine:", "engien:");
    sandbox.write("composition.yaml", &flawed).run("check --crossplane-version 2 --fix --unsafe-fixes");
    assert_eq!(sandbox.read("composition.yaml"), flawed);
    sandbox.run("check --fix --unsafe-fixes");
    assert_eq!(sandbox.read("composition.yaml"), native);
}

#[test]
fn a_comment_in_an_action_is_not_cut_out_of_it() {
    let (sandbox, template) = (Sandbox::new(), "{{/* xpvet: ignore[zzz] */}}{{ $kept := 1 }}\n");
    sandbox.write("a.gotmpl", template).run("check --fix --unsafe-fixes").assert_prints("no rule is named");
    assert_eq!(sandbox.read("a.gotmpl"), template);
}
