//! Which files are read, and which are reported on.

use std::fs;

use crate::sandbox::{Output, Sandbox, claim};

#[test]
fn the_root_is_marked_by_the_configuration_then_by_git() {
    let sandbox = Sandbox::new();
    sandbox.write("team/a.yaml", claim("colour: red")).write("other/b.yaml", claim("colour: red"));
    assert_eq!(sandbox.findings("team"), [""; 0], "the XRD is out of sight");
    assert_eq!(sandbox.findings("team --root ."), ["team/a.yaml unknown-field"]);
    sandbox.write(".git/HEAD", "");
    assert_eq!(sandbox.findings("team"), ["team/a.yaml unknown-field"]);
    let from_inside = Output::of(sandbox.command("check --format json ..").current_dir(sandbox.path("team")), "");
    assert_eq!(from_inside.findings(), ["../other/b.yaml unknown-field", "a.yaml unknown-field"]);
    sandbox.write("team/xpvet.toml", "");
    assert_eq!(sandbox.findings("team"), [""; 0]);
}

#[test]
fn what_is_skipped_is_checked_when_it_is_named() {
    let sandbox = Sandbox::new();
    sandbox.write(".gitignore", "out/").write("xpvet.toml", "exclude = ['/old']");
    for folder in [".hidden", "out", "old"] {
        let file = format!("{folder}/a.yaml");
        sandbox.write(&file, claim("colour: red"));
        assert_eq!(sandbox.findings(""), [""; 0]);
        assert_eq!(sandbox.findings(&file), [format!("{file} unknown-field")]);
        assert_eq!(sandbox.findings(folder), [format!("{file} unknown-field")]);
    }
}

#[test]
fn schemas_inside_the_root_supply_schemas_and_are_not_linted() {
    let sandbox = Sandbox::new();
    sandbox.write("vendor/crds.yaml", sandbox.read("crds.yaml")).write("crds.yaml", "");
    sandbox.write("vendor/a.yaml", claim("colour: red"));
    sandbox.write("composition.yaml", sandbox.read("composition.yaml").replace("engine:", "enigne:"));
    assert_eq!(sandbox.findings("--schemas vendor"), ["composition.yaml unknown-field"]);
}

#[test]
fn files_that_cannot_be_read_are_counted_with_their_cause() {
    let sandbox = Sandbox::new();
    sandbox.write("latin.yaml", b"name: caf\xe9\n");
    fs::File::create(sandbox.path("huge.yaml")).unwrap().set_len(xpvet_workspace::MAX_FILE_BYTES + 1).unwrap();
    let output = sandbox.run("check --fix");
    output.assert_prints("Not checked (not UTF-8): latin.yaml; save the file as UTF-8.");
    output.assert_prints("Not checked (file too large): huge.yaml");
    assert_eq!((output.status, fs::read(sandbox.path("latin.yaml")).unwrap()), (0, b"name: caf\xe9\n".to_vec()));
}

#[cfg(unix)]
#[test]
fn loops_and_broken_links_are_not_fatal() {
    let sandbox = Sandbox::new();
    for (target, link) in [(".", "loop"), ("self.yaml", "self.yaml"), ("gone", "broken.yaml")] {
        std::os::unix::fs::symlink(target, sandbox.path(link)).unwrap();
    }
    let output = sandbox.run("check");
    output.assert_prints("(file not found): broken.yaml;").assert_prints("(unreadable): self.yaml;");
    assert_eq!(output.status, 0);
}
