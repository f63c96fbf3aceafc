//! Fixing in rounds, with fixes that no rule would make.

use xpvet_lint::{Config, FileEdit, Finding, Fix, fix};
use xpvet_model::Project;
use xpvet_syntax::Range;
use xpvet_syntax::edit::Edit;

use crate::fixture::Fixture;

const OBJECT: &str = "apiVersion: pkg.crossplane.io/v1\nkind: Provider\nfirst: &a A\nsecond: B\n";

/// The text after fixes that replace each old text with a new one.
fn repaired(replacements: &[(&str, &str)]) -> String {
    let mut fixture = Fixture::default();
    fixture.add("file", "a.yaml", OBJECT);
    let mut project = fixture.load().project;
    let model = xpvet_lint::check(&project, &Config::default(), |_| true).findings.remove(0);
    let text_of = |project: &Project| project.file("a.yaml").unwrap().text.clone();
    fix::converge(&mut project, false, |project| {
        let finding = |&(old, new): &(&str, &str)| -> Option<Finding> {
            let start = text_of(project).find(old)?;
            let edit =
                FileEdit { file: "a.yaml".into(), edit: Edit::replace(Range::new(start, start + old.len()), new) };
            let mut finding = model.clone();
            finding.fixes = vec![Fix { title: String::new(), is_safe: true, edits: vec![edit] }];
            Some(finding)
        };
        replacements.iter().filter_map(finding).collect()
    });
    text_of(&project)
}

#[test]
fn a_fix_that_breaks_the_yaml_is_dropped_and_the_others_apply() {
    assert_eq!(repaired(&[("A", "[a"), ("B", "b")]), OBJECT.replace('B', "b"));
}

#[test]
fn of_two_fixes_that_break_it_only_together_one_applies() {
    assert_eq!(repaired(&[("&a A", "D"), ("B", "*a")]), OBJECT.replace("&a A", "D"));
}

#[test]
fn fixes_that_undo_each_other_come_to_an_end() {
    assert_eq!(repaired(&[("A", "C"), ("C", "A")]), OBJECT);
}
