use std::fs;
use std::process::Command;

use crate::sandbox::{Output, Sandbox};

fn git(sandbox: &Sandbox, arguments: &str) {
    let mut git = Command::new("git");
    git.current_dir(sandbox.path("")).env("GIT_CONFIG_GLOBAL", sandbox.path("none")).env("GIT_CONFIG_NOSYSTEM", "1");
    git.env_remove("GIT_DIR").env_remove("GIT_INDEX_FILE").env_remove("GIT_WORK_TREE");
    git.args(["-c", "user.name=test", "-c", "user.email=test@example.org"]).args(arguments.split(' '));
    let output = git.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

fn commit(sandbox: &Sandbox) {
    ["init", "add --all", "commit --message=first"].iter().for_each(|arguments| git(sandbox, arguments));
}

fn renamed(composition: &str) -> String {
    composition.replace("- name: instance", "- name: server")
}

#[test]
fn a_change_is_found_through_a_move_and_nothing_is_touched() {
    let sandbox = Sandbox::new();
    commit(sandbox.write("a binary.yaml", [0xff, b'\n']).write("empty.yaml", ""));
    let (composition, index) = (sandbox.read("composition.yaml"), fs::read(sandbox.path(".git/index")).unwrap());
    fs::remove_file(sandbox.path("composition.yaml")).unwrap();
    assert!(sandbox.write("apis/db.yaml", &composition).findings("--since HEAD").is_empty());

    sandbox.write("apis/db.yaml", renamed(&composition));
    assert_eq!(sandbox.findings("--since HEAD"), ["apis/db.yaml deleted-resource"]);
    assert!(sandbox.findings("").is_empty());
    assert_eq!(fs::read(sandbox.path(".git/index")).unwrap(), index);
    assert!(!sandbox.path("composition.yaml").exists());
}

#[test]
fn a_project_below_the_top_of_the_repository_is_compared_in_a_hook_too() {
    let sandbox = Sandbox::new();
    let composition = sandbox.read("composition.yaml");
    commit(sandbox.write("team é/xpvet.toml", "").write("team é/db.yaml", &composition));
    sandbox.write("team é/db.yaml", renamed(&composition));
    let mut command = sandbox.command("check --format json --since HEAD");
    let output = Output::of(command.arg("team é").env("GIT_DIR", ".git"), "");
    assert_eq!(output.findings(), ["team é/db.yaml deleted-resource"]);
}

#[test]
fn what_was_excluded_or_hidden_is_no_past() {
    let sandbox = Sandbox::new();
    let other = sandbox.read("composition.yaml").replace("database-aws", "other");
    sandbox.write("xpvet.toml", "exclude = ['vendor']");
    commit(sandbox.write("vendor/a.yaml", &other).write(".old/a.yaml", &other));
    ["vendor", ".old"].iter().for_each(|folder| fs::remove_dir_all(sandbox.path(folder)).unwrap());
    assert!(sandbox.write("other.yaml", renamed(&other)).findings("--since HEAD").is_empty());
}

#[test]
fn an_object_that_is_gone_is_listed() {
    let sandbox = Sandbox::new();
    commit(&sandbox);
    fs::remove_file(sandbox.path("composition.yaml")).unwrap();
    sandbox.run("check --since HEAD").assert_prints("Not checked (gone from the project): Composition database-aws;");
}

#[test]
fn a_past_that_cannot_be_read_fails_the_run() {
    let sandbox = Sandbox::new();
    commit(&sandbox);
    sandbox.run("check --since nowhere").assert_fails_with("as it was at `nowhere`: git says: ");
    sandbox.run("check --since=--help").assert_fails_with("as it was at `--help`: git says: ");
    Output::of(sandbox.command("check --since HEAD").env("PATH", sandbox.path("none")), "")
        .assert_fails_with("git cannot be run");
}
