use std::fs;

use super::Rig;
use crate::registry::install;

#[test]
fn the_lock_file_holds_a_version_until_it_is_updated() {
    let rig = Rig::new();
    let digest = rig.push("v1.1.0");
    rig.depend_on(">=v1.0.0");
    rig.fetch("");
    assert!(!rig.project.path("xpvet.lock").exists());
    rig.fetch("--lock");
    let entry = format!(
        "reference = \"{}\"\nconstraint = \">=v1.0.0\"\ntag = \"v1.1.0\"\ndigest = \"{digest}\"",
        rig.source("provider-db")
    );
    let written = format!("# Written by `xpvet fetch --lock`.\nversion = 1\n\n[[package]]\n{entry}\n");
    assert_eq!(rig.project.read("xpvet.lock"), written);

    rig.push("v1.2.0");
    rig.registry.push("provider-db", "v1.1.0", "the tag has been moved");
    fs::remove_dir_all(rig.project.cache()).unwrap();
    rig.fetch("--locked");
    rig.assert_judged_by("v1.1.0");
    rig.fetch("--update");
    rig.assert_judged_by("v1.2.0");

    // The cache now knows of a newer answer, but the lock file wins.
    rig.project.write("xpvet.lock", format!("\u{feff}{}", written.replace('\n', "\r\n")));
    rig.assert_judged_by("v1.1.0");
}

#[test]
fn without_a_lock_file_a_range_follows_new_releases() {
    let rig = Rig::new();
    rig.depend_on(">=v1.0.0");
    rig.fetch("");
    rig.push("v1.1.0");
    rig.assert_judged_by("v1.0.0");
    rig.fetch("");
    rig.assert_judged_by("v1.1.0");
}

#[test]
fn a_stale_lock_file_fails_only_under_locked_and_changes_only_on_request() {
    let rig = Rig::new();
    rig.project.run("fetch --locked").assert_fails_with("there is no xpvet.lock");
    rig.fetch("--lock");
    let before = rig.project.read("xpvet.lock");
    rig.push("v1.1.0");
    rig.install(":v1.1.0");
    assert!(rig.fetch("").stderr.contains("warning: xpvet.lock does not match"));
    assert_eq!(rig.project.run("fetch --locked").status, 1);
    rig.project.write("gone.yaml", install("Provider", &rig.source("provider-gone:v1.0.0")));
    assert_eq!(rig.project.run("fetch --lock").status, 1);
    assert_eq!(rig.project.read("xpvet.lock"), before);
    rig.project.write("gone.yaml", "");
    rig.fetch("--lock");
    assert!(!rig.project.read("xpvet.lock").contains("v1.0.0"));
    rig.fetch("--locked");
}

#[test]
fn a_lock_file_that_cannot_be_read_stops_the_run() {
    let rig = Rig::new();
    let bad_digest = "version = 1\n[[package]]\nreference = 'a/b'\ndigest = '../x'";
    for (text, cause) in
        [("version = 2", "it has version 2"), ("<<<<<<< HEAD", "mend it"), (bad_digest, "not a digest")]
    {
        rig.project.write("xpvet.lock", text).run("check").assert_fails_with(cause);
    }
}
