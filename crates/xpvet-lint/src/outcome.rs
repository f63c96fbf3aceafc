use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;
use xpvet_model::{FilePath, Project, SourceFile};
use xpvet_render::Rendered;

use crate::driver::{check_examples, check_rendered};
use crate::{Config, FileReport, Finding, Gap, check_file, suppression};

/// What a check of a project found, and what it could not look at.
#[derive(Debug, Default)]
pub struct Outcome {
    /// In order of file and place.
    pub findings: Vec<Finding>,
    pub gaps: BTreeMap<Gap, usize>,
    /// How many files hold something that was checked.
    pub files: usize,
    /// How many findings the baseline took out.
    pub accepted: usize,
}

impl Outcome {
    fn count_gaps(&mut self, gaps: Vec<Gap>) {
        for gap in gaps {
            *self.gaps.entry(gap).or_default() += 1;
        }
    }
}

/// Checks the files that `is_wanted` picks, with the whole project as their context.
pub fn check(project: &Project, config: &Config, is_wanted: impl Fn(&str) -> bool) -> Outcome {
    let (wanted, mut loaders): (Vec<&SourceFile>, Vec<_>) =
        project.files().map(|file| &**file).partition(|file| is_wanted(&file.path));
    // A template file's findings come from the Composition that loads it, wherever that is.
    let wants_template = wanted.iter().any(|file| file.may_be_loaded());
    loaders.retain(|file| wants_template && file.may_load());
    let mut reports: Vec<FileReport> =
        wanted.par_iter().chain(&loaders).map(|file| check_file(&project.view(file))).collect();

    if config.renders_examples {
        // An example's findings are in its Composition, so every example counts, but not every one's gaps.
        let files: Vec<&SourceFile> = project.files().map(|file| &**file).collect();
        let mut rendered: Vec<FileReport> = files.par_iter().map(|file| check_examples(project, file)).collect();
        for (position, file) in wanted.iter().enumerate() {
            if let Ok(at) = files.binary_search_by(|other| other.path.cmp(&file.path)) {
                reports[position].gaps.append(&mut rendered[at].gaps);
            }
        }
        reports.extend(rendered);
    }

    let mut located: BTreeMap<FilePath, Vec<Finding>> = BTreeMap::new();
    for finding in reports.iter_mut().flat_map(|report| report.findings.drain(..)) {
        located.entry(finding.span.file.clone()).or_default().push(finding);
    }
    let loaded: BTreeSet<FilePath> = reports.iter_mut().flat_map(|report| report.templates.drain(..)).collect();
    let mut outcome = Outcome::default();
    for (file, report) in wanted.into_iter().zip(reports) {
        let raw = located.remove(&file.path).unwrap_or_default();
        let is_loaded = loaded.contains(&file.path);
        let was_checked = is_loaded || report.objects > 0 || !raw.is_empty();
        let mut findings = final_findings(file, raw, config);
        outcome.files += usize::from(was_checked || !findings.is_empty());
        outcome.accepted += config.baseline.remove_accepted(file, &mut findings);
        outcome.findings.extend(findings);
        if !is_loaded {
            outcome.count_gaps(report.gaps);
        }
    }
    let gone = project.gone().iter().filter(|(path, _)| is_wanted(path)).map(|(_, name)| Gap {
        reason: "gone from the project",
        subject: name.clone(),
        remedy: "make sure that no composite uses it, or that another package now holds it",
    });
    outcome.gaps.extend(gone.map(|gap| (gap, 1)));
    outcome
}

/// Checks every resource of a render, and of those nested in it.
pub fn check_render(project: &Project, config: &Config, rendered: &Rendered<'_>) -> Outcome {
    let mut outcome = Outcome::default();
    let mut located: BTreeMap<FilePath, Vec<Finding>> = BTreeMap::new();
    for render in rendered.all().into_iter().flatten() {
        let report = check_rendered(project, render);
        located.entry(render.composition.file.path.clone()).or_default();
        report.findings.into_iter().for_each(|it| located.entry(it.span.file.clone()).or_default().push(it));
        outcome.count_gaps(report.gaps);
    }
    for (file, raw) in located.into_iter().filter_map(|(path, raw)| Some((project.file(&path)?, raw))) {
        // Most rules did not run, so their suppressions only seem unused.
        let findings = final_findings(file, raw, config).into_iter();
        outcome.findings.extend(findings.filter(|finding| finding.rule.name != "unused-suppression"));
        outcome.files += 1;
    }
    outcome
}

/// What the user sees of the findings located in one file, from whichever [`FileReport`] they come: each once, in
/// order, after suppression comments and configuration.
pub fn final_findings(file: &SourceFile, mut findings: Vec<Finding>, config: &Config) -> Vec<Finding> {
    suppression::apply(file, &mut findings, config);
    findings.retain_mut(|finding| {
        let Some(severity) = config.severity(&file.path, finding.rule, finding.severity) else { return false };
        finding.severity = severity;
        true
    });
    let place = |finding: &Finding| (finding.span.range, finding.rule.name);
    findings.sort_by_key(place);
    findings.dedup_by_key(|finding| place(finding));
    findings
}
