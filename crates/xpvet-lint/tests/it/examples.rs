//! Runs the example on each rule's page.

use xpvet_lint::{Place, Rule, Severity, all_rules};

use crate::fixture::Fixture;
use crate::laws;

fn fixture(place: Place, snippet: &str) -> Fixture {
    let mut fixture = Fixture::default();
    let (directive, argument) = match place {
        Place::Patch => ("patch", ""),
        Place::Resource => ("resource", ""),
        Place::NativeResource => ("native-resource", ""),
        Place::Step => ("step", ""),
        Place::TemplateStep => ("template-step", ""),
        Place::Template => ("template", ""),
        Place::Property => ("property", ""),
        Place::Document => ("file", "example.yaml"),
        Place::Alone(name) => ("file", name),
        Place::OnV2(name) => {
            fixture.add("crossplane", "2", "");
            ("file", name)
        }
        Place::Changed(before) => {
            fixture.add("before", "example.yaml", before);
            ("file", "example.yaml")
        }
    };
    if !matches!(place, Place::Alone(_) | Place::OnV2(_) | Place::Changed(_)) {
        fixture.add("sample", "", "");
    }
    fixture.add(directive, argument, snippet);
    fixture
}

/// The rule's own findings, and every other rule's errors and warnings.
fn findings(rule: &Rule, snippet: &str) -> Vec<String> {
    let mut fixture = fixture(rule.example.place, snippet);
    if rule.name == "render-failure" {
        fixture.add("render", "", "");
    }
    let loaded = fixture.load();
    let relevant =
        loaded.check().findings.into_iter().filter(|found| found.rule == rule || found.severity > Severity::Info);
    relevant.map(|found| loaded.describe(&found)).collect()
}

#[test]
fn a_bad_example_gives_one_finding_and_a_good_one_none() {
    let mut failures = Vec::new();
    for rule in all_rules() {
        let (bad, good) = (findings(rule, rule.example.bad), findings(rule, rule.example.good));
        if bad.len() != 1 || !bad[0].contains(&format!(" {} {}: ", rule.severity, rule.name)) || !good.is_empty() {
            failures.push(format!("{}: the bad example gives {bad:#?} and the good one {good:#?}", rule.name));
        }
        let broken = laws::broken_by(&fixture(rule.example.place, rule.example.bad));
        failures.extend(broken.into_iter().map(|law| format!("{}: {law}", rule.name)));
    }
    assert!(failures.is_empty(), "\n{}", failures.join("\n"));
}

#[test]
fn rule_names_are_unique() {
    let names: std::collections::BTreeSet<_> = all_rules().iter().map(|rule| rule.name).collect();
    assert_eq!(names.len(), all_rules().len());
}
