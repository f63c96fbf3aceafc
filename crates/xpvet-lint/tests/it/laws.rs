//! What must hold for every fixture, whatever it is about.

use xpvet_lint::fix;

use crate::fixture::{Fixture, Loaded};

pub(crate) fn broken_by(fixture: &Fixture) -> Vec<String> {
    let mut windows = fixture.clone();
    windows.files.values_mut().for_each(|text| *text = format!("\u{feff}{}", text.replace('\n', "\r\n")));
    let (plain, windows) = (fixture.load(), windows.load());
    let results =
        [same_findings(&plain, &windows), each_fix_mends(&plain), fixes_converge(plain), fixes_converge(windows)];
    results.into_iter().filter_map(Result::err).collect()
}

fn same_findings(plain: &Loaded, windows: &Loaded) -> Result<(), String> {
    let describe =
        |loaded: &Loaded| loaded.check().findings.iter().map(|finding| loaded.describe(finding)).collect::<Vec<_>>();
    let (expected, found) = (describe(plain), describe(windows));
    if expected == found { Ok(()) } else { Err(format!("with a BOM and CRLF the findings are {found:?}")) }
}

/// Every fix changes something, and leaves YAML that parses.
fn each_fix_mends(loaded: &Loaded) -> Result<(), String> {
    let errors = |text: &str| xpvet_syntax::yaml::parse(text).iter().filter(|document| document.root.is_err()).count();
    for finding in loaded.check().findings {
        for (path, new) in finding.fixes.iter().flat_map(|one| fix::rewrite(&loaded.project, &[one])) {
            let old = &loaded.project.file(&path).unwrap().text;
            if new == *old || errors(&new) > errors(old) {
                return Err(format!("a fix of {} gives\n{new}", loaded.describe(&finding)));
            }
        }
    }
    Ok(())
}

fn fixes_converge(mut loaded: Loaded) -> Result<(), String> {
    for _ in 0..fix::MAX_ROUNDS {
        let findings = loaded.check().findings;
        let texts = fix::rewrite(&loaded.project, &fix::select(&findings, true));
        if texts.is_empty() {
            return Ok(());
        }
        for (path, text) in texts {
            if text.contains('\r') && text.replace("\r\n", "").contains(['\r', '\n']) {
                return Err(format!("fixes mix the line ends of {path}"));
            }
            loaded.project.set_file(&path, Some(text));
        }
    }
    Err("the fixes do not converge".to_owned())
}
