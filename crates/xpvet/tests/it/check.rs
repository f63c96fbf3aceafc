//! Flags, the exit status and standard input.

use crate::sandbox::{Output, Sandbox, claim};

#[test]
fn the_exit_status_follows_fail_on() {
    let sandbox = Sandbox::new();
    let statuses = || {
        ["info", "warning", "error", "never"]
            .map(|least| sandbox.run(&format!("check a.yaml --fail-on {least}")).status)
    };
    sandbox.write("a.yaml", claim("public: true"));
    assert_eq!(statuses(), [0, 0, 0, 0]);
    sandbox.write("a.yaml", claim("public: true # xpvet: ignore[wrong-type]"));
    assert_eq!((statuses(), sandbox.run("check").status), ([1, 0, 0, 0], 0));
    sandbox.write("a.yaml", claim("region: eu-west-2"));
    assert_eq!((statuses(), sandbox.run("check").status), ([1, 1, 0, 0], 1));
    sandbox.write("a.yaml", claim("colour: red"));
    assert_eq!(statuses(), [1, 1, 1, 0]);
}

#[test]
fn a_run_that_cannot_start_names_the_cause() {
    let sandbox = Sandbox::new();
    sandbox.write("inner/a.yaml", "");
    for (arguments, cause) in [
        ("missing", "cannot read missing"),
        ("--root missing", "cannot read missing"),
        ("--schemas missing", "cannot read missing"),
        ("--root inner xrd.yaml", "outside the project's root"),
        ("--crossplane-version 3", "`3` is not a release"),
        ("--format xml", "invalid value 'xml'"),
        ("--unsafe-fixes", "--fix"),
        ("- .", "cannot be given with other paths"),
    ] {
        sandbox.run(&format!("check {arguments}")).assert_fails_with(cause);
    }
}

#[test]
fn standard_input_has_the_project_as_context_only_if_there_is_one() {
    let sandbox = Sandbox::new();
    sandbox.write("bad.yaml", claim("colour: red"));
    let check = |arguments| Output::of(&mut sandbox.command(arguments), &claim("colour: red")).findings();
    assert_eq!(check("check - --format json"), [""; 0]);
    assert_eq!(check("check - --format json --root ."), ["<stdin> unknown-field"]);
    sandbox.write("xpvet.toml", "");
    assert_eq!(check("check - --format json"), ["<stdin> unknown-field"]);
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let sandbox = Sandbox::new();
    sandbox.write("a.yaml", claim("colour: red"));
    for format in ["pretty", "short", "json"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = Output::of(sandbox.command("check --format").arg(format).stdout(writer), "");
        assert_eq!((output.status, output.stderr.as_str()), (1, ""));
    }
}

#[test]
fn rendered_resources_on_standard_input_are_judged_as_composed() {
    let sandbox = Sandbox::new();
    let resource = |policy: &str| {
        let metadata = "metadata: {annotations: {crossplane.io/composition-resource-name: instance}}";
        format!(
            "apiVersion: rds.aws.upbound.io/v1beta1\nkind: Instance\n{metadata}\nspec: {{deletionPolicy: {policy}}}\n"
        )
    };
    let findings =
        |policy| Output::of(&mut sandbox.command("check --format json --root . -"), &resource(policy)).findings();
    assert_eq!(findings("Keep"), ["<stdin> invalid-value"]);
    assert_eq!(findings("<no value>"), [""; 0]);
}

#[test]
fn a_readme_that_installs_a_provider_counts() {
    let sandbox = Sandbox::new();
    sandbox.write("packages.yaml", sandbox.read("packages.yaml").replace("provider-aws-rds", "provider-helm"));
    assert_eq!(sandbox.findings(""), ["composition.yaml undeclared-provider"]);
    sandbox.write(
        "README.md",
        "Run `crossplane xpkg install provider example.org/upbound/provider-aws-rds:v1`.\nkind: x\n",
    );
    assert_eq!(sandbox.findings(""), [""; 0]);
    sandbox.run("check").assert_prints("provider-aws-rds");
}

#[test]
fn a_provider_that_is_not_at_hand_is_named_as_unchecked() {
    let sandbox = Sandbox::new();
    let provider = "apiVersion: pkg.crossplane.io/v1\nkind: Provider\nmetadata: {name: own}\n";
    sandbox.write("own.yaml", format!("{provider}spec: {{package: example.org/acme/provider-own:v1.0.0}}\n"));
    sandbox.run("check").assert_prints("provider that is not at hand): provider-own");
}

#[test]
fn an_empty_stream_is_a_failed_run() {
    Sandbox::new().run("check -").assert_fails_with("before the pipe");
}

#[cfg(unix)]
#[test]
fn a_pipe_with_a_name_is_read_as_a_stream() {
    let output =
        Output::of(&mut Sandbox::new().command("check --format json --root . /dev/stdin"), &claim("pubilc: true"));
    assert_eq!(output.findings(), ["<stdin> unknown-field"]);
}

#[test]
fn a_file_that_cannot_be_read_may_install_what_seems_missing() {
    let sandbox = Sandbox::new();
    let (provider, functions) =
        sandbox.read("packages.yaml").split_once("---\n").map(|(a, b)| (a.to_owned(), b.to_owned())).unwrap();
    let other = "---\napiVersion: pkg.crossplane.io/v1\nkind: Function\nmetadata: {name: a}\nspec: {package: a.example.org/a/b:v1}\n";
    assert_eq!(sandbox.write("packages.yaml", provider + other).findings(""), ["composition.yaml unknown-function"]);
    assert_eq!(sandbox.write("more.yaml", [functions.as_bytes(), b"# caf\xe9\n"].concat()).findings(""), [""; 0]);
}

#[test]
fn a_pattern_may_start_with_a_dot_and_a_slash() {
    let sandbox = Sandbox::new();
    sandbox.write("old/a.yaml", claim("pubilc: true")).write("new/old/a.yaml", claim("pubilc: true"));
    assert_eq!(sandbox.write("xpvet.toml", "exclude = ['./old']").findings(""), ["new/old/a.yaml unknown-field"]);
}
