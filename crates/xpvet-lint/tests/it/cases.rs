//! Runs `testdata/rules`. Set `CASES` to a part of a file's name to run only that.

use std::fs;

use xpvet_lint::{Severity, all_rules, fix};

use crate::fixture::{Fixture, read_cases, testdata};
use crate::laws;

#[test]
fn cases_give_the_findings_that_they_expect() {
    let filter = std::env::var("CASES").unwrap_or_default();
    let mut failures = Vec::new();
    for (name, text) in case_files().iter().filter(|(name, _)| name.contains(&filter)) {
        for fixture in read_cases(text) {
            let title = fixture.title.clone();
            failures.extend(run(fixture, text).into_iter().map(|failure| format!("{name}: {title}\n    {failure}")));
        }
    }
    assert!(failures.is_empty(), "\n{}", failures.join("\n"));
}

#[test]
fn every_rule_fires_in_some_case() {
    let all: String = case_files().into_iter().map(|(_, text)| text).collect();
    let untested: Vec<_> = all_rules().iter().filter(|rule| !is_expected_in(&all, rule.name)).collect();
    assert!(untested.is_empty(), "no case in testdata/rules expects {untested:?}");
}

pub(crate) fn case_files() -> Vec<(String, String)> {
    let paths = fs::read_dir(testdata("rules")).unwrap().map(|entry| entry.unwrap().path());
    let mut files: Vec<_> = paths
        .map(|path| (path.file_name().unwrap().to_string_lossy().into_owned(), fs::read_to_string(path).unwrap()))
        .collect();
    files.sort();
    files
}

fn is_expected_in(text: &str, rule: &str) -> bool {
    ["error", "warning", "info"].iter().any(|severity| text.contains(&format!("#~ {severity} {rule}")))
}

fn run(mut fixture: Fixture, whole_file: &str) -> Vec<String> {
    let mut expectations = fixture.take_expectations();
    let loaded = fixture.load();
    let mut failures = Vec::new();
    for finding in loaded.check().findings {
        let (described, heading) = (loaded.describe(&finding), format!("{} {}", finding.severity, finding.rule.name));
        let matching = expectations.iter().position(|expected| {
            (expected.file.as_str(), expected.line, &expected.heading)
                == (&finding.span.file, loaded.line_of(&finding), &heading)
                && described.contains(&expected.message)
        });
        match matching.map(|position| expectations.remove(position).fixed) {
            Some(Some(fixed)) => {
                let texts = fix::rewrite(&loaded.project, &finding.fixes.iter().take(1).collect::<Vec<_>>());
                let unindented = |text: &str| text.lines().map(str::trim_start).collect::<Vec<_>>().join("\n");
                if !texts.values().any(|text| unindented(text).contains(&unindented(&fixed))) {
                    failures.push(format!("the fix of {described} does not give {fixed:?}: {:?}", finding.fixes));
                }
            }
            None if finding.severity > Severity::Info || is_expected_in(whole_file, finding.rule.name) => {
                failures.push(format!("unexpected {described}"));
            }
            _ => {}
        }
    }
    failures.extend(
        expectations
            .iter()
            .map(|missed| format!("missed {}:{} {}: {}", missed.file, missed.line + 1, missed.heading, missed.message)),
    );
    failures.extend(laws::broken_by(&fixture));
    failures
}
