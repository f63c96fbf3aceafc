//! Each file of `testdata/conversion` holds a project, and under `%% after PATH` what its files must become.

use std::fs;

use xpvet_lint::{Config, Severity, fix};

use crate::fixture::{read_cases, testdata};

#[test]
fn native_compositions_become_the_expected_pipelines() {
    let windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    for path in fs::read_dir(testdata("conversion")).unwrap().map(|entry| entry.unwrap().path()) {
        let text = fs::read_to_string(&path).unwrap();
        let mut sections = text.split("%% after ");
        let project = read_cases(sections.next().unwrap()).remove(0);
        let expected: Vec<_> = sections.map(|section| section.split_once('\n').unwrap()).collect();
        for saved in [str::to_owned, windows] {
            let mut fixture = project.clone();
            fixture.files.values_mut().for_each(|text| *text = saved(text));
            let mut loaded = fixture.load();
            let repair = fix::converge(&mut loaded.project, true, |project| {
                xpvet_lint::check(project, &Config::default(), |_| true).findings
            });
            assert_eq!(repair.originals.len(), expected.len(), "{path:?}: {:#?}", loaded.check().findings);
            for (name, text) in &expected {
                let found = &loaded.project.file(name).unwrap().text;
                assert!(*found == saved(text), "{path:?}: {name} became\n{found}");
            }
            let left = loaded.check().findings.into_iter().filter(|found| found.severity > Severity::Info);
            assert_eq!(left.map(|found| loaded.describe(&found)).collect::<Vec<_>>(), [""; 0], "{path:?}");
        }
    }
}
