use std::collections::BTreeMap;

use rayon::prelude::*;
use xpvet_model::{Project, SourceFile};

use crate::{FileReport, Finding, Gap, check_file};

/// What a check of a project found, and what it could not look at.
#[derive(Debug, Default)]
pub struct Outcome {
    /// In order of file and place.
    pub findings: Vec<Finding>,
    pub gaps: BTreeMap<Gap, usize>,
    /// How many files hold something that was checked.
    pub files: usize,
}

/// Checks the files that `is_wanted` picks, with the whole project as their context.
pub fn check(project: &Project, is_wanted: impl Fn(&str) -> bool) -> Outcome {
    let files: Vec<&SourceFile> = project.files().map(|file| &**file).filter(|file| is_wanted(&file.path)).collect();
    let reports: Vec<FileReport> = files.par_iter().map(|file| check_file(&project.view(file))).collect();
    let mut outcome = Outcome::default();
    for report in reports {
        outcome.files += usize::from(report.objects > 0 || !report.findings.is_empty());
        outcome.findings.extend(report.findings);
        report.gaps.into_iter().for_each(|gap| *outcome.gaps.entry(gap).or_default() += 1);
    }
    outcome.findings.sort_by(|left, right| (&left.span, left.rule.name).cmp(&(&right.span, right.rule.name)));
    outcome
}
