use std::collections::BTreeMap;
use std::fs;

use xpvet_lint::{Config, all_rules, cluster_errors, page};

use crate::sandbox::repository;

#[test]
fn the_rules_pages_are_current() {
    let mut pages = BTreeMap::from([(repository("docs/rules.md"), Some(page::index()))]);
    pages.insert(repository("docs/cluster-errors.md"), Some(cluster_errors::page()));
    pages.extend(fs::read_dir(repository("docs/rules")).into_iter().flatten().map(|old| (old.unwrap().path(), None)));
    for rule in all_rules() {
        pages.insert(repository(&format!("docs/rules/{}.md", rule.name)), Some(page::of_rule(rule)));
    }
    pages.insert(repository("docs/xpvet.schema.json"), Some(format!("{:#}\n", xpvet_lint::config_schema())));
    pages.retain(|path, page| fs::read_to_string(path).ok().map(|text| text.replace("\r\n", "\n")) != *page);
    if std::env::var_os("UPDATE_DOCS").is_none() {
        let stale: Vec<_> = pages.keys().filter_map(|path| path.file_name()).collect();
        assert!(stale.is_empty(), "stale pages: {stale:?}\nrun `UPDATE_DOCS=1 cargo test -p xpvet --test it docs`");
    }
    fs::create_dir_all(repository("docs/rules")).unwrap();
    for (path, page) in pages {
        page.map_or_else(|| fs::remove_file(&path), |page| fs::write(&path, page)).unwrap();
    }
}

#[test]
fn the_example_configuration_is_valid() {
    let page = fs::read_to_string(repository("docs/configuration.md")).unwrap();
    let (example, _) = page.split_once("```toml").unwrap().1.split_once("```").unwrap();
    let settings = Config::parse(example).unwrap().settings;
    assert!(settings.releases.is_some_and(|releases| releases.is_v2()));
    assert_eq!((settings.provided_packages.len(), settings.provided_groups.len()), (1, 2));
}

#[test]
fn the_json_schema_has_the_keys_that_the_configuration_has() {
    let schema = xpvet_lint::config_schema();
    let keys: Vec<String> = schema["properties"].as_object().unwrap().keys().map(|key| format!("`{key}`")).collect();
    let (last, others) = keys.split_last().unwrap();
    assert_eq!(
        Config::parse("zzz = 1").unwrap_err().message,
        format!("unknown key `zzz`; use {} or {last}", others.join(", "))
    );
}
