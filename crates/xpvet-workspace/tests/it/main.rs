use std::fs;
use std::path::Path;

use xpvet_workspace::{Error, Overrides, Workspace, replace_file};

/// Each file, and the text that the project has for it.
const FILES: &[(&str, Option<&str>)] = &[
    ("a.yaml", Some("x")),
    ("deep/.b.yml", Some("x")),
    ("templates/c.gotmpl", Some("x")),
    ("functions/compose/main.k", Some("")),
    ("functions/compose/model/nested.k", None),
    ("README.md", None),
    (".hidden/a.yaml", None),
    ("ignored/deep/a.yaml", None),
    ("deep/local.yaml", None),
    ("vendor/a.yaml", None),
    ("crds/a.yaml", None),
];

fn write(root: &Path, name: &str, text: &str) {
    fs::create_dir_all(root.join(name).parent().unwrap()).unwrap();
    fs::write(root.join(name), text).unwrap();
}

#[test]
fn the_walk_and_the_question_about_one_file_agree() {
    let (folder, cache) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    FILES.iter().for_each(|(name, _)| write(folder.path(), name, "x"));
    write(folder.path(), ".gitignore", "ignored/");
    write(folder.path(), "deep/.gitignore", "local.*");
    write(folder.path(), "xpvet.toml", "exclude = ['vendor']\nschemas = ['crds']");
    let overrides = Overrides { cache_dir: Some(cache.path().into()), ..Overrides::default() };
    let workspace = Workspace::open(&[folder.path().join("deep")], &overrides).unwrap();
    let project = workspace.load().project;
    for &(name, expected) in FILES.iter().chain(&[("gone.yaml", None)]) {
        assert_eq!(project.file(name).map(|file| file.text.as_str()), expected, "{name}");
        let answer = workspace.read(&workspace.root.join(name)).map(|(path, text)| (path, text.unwrap()));
        assert_eq!(answer, expected.map(|text| (name.into(), text.to_owned())), "{name}");
    }
}

#[test]
fn a_file_that_changed_since_it_was_read_is_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    write(folder.path(), "a.yaml", "edited");
    let path = folder.path().join("a.yaml");
    assert!(matches!(replace_file(&path, "read", "fixed"), Err(Error::Changed { .. })));
    assert_eq!(fs::read_to_string(path).unwrap(), "edited");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}
