use std::sync::Arc;

use xpvet_lint::{Config, Finding, Fix, fix};
use xpvet_model::{Project, SourceFile};
use xpvet_syntax::Range;
use xpvet_syntax::edit::Edit;

use super::single;

/// What `check --fix` would do to one file, leaving out fixes that edit another. The project ends as it began.
pub(crate) fn fix_all(project: &mut Project, config: &Config, file: &Arc<SourceFile>) -> Option<Fix> {
    let stays_here =
        |finding: &Finding| finding.fixes.iter().take(1).flat_map(|it| &it.edits).all(|it| it.file == file.path);
    let find = |project: &Project| {
        let findings = xpvet_lint::check(project, config, |path| *path == *file.path).findings;
        findings.into_iter().filter(stays_here).collect()
    };
    let original = fix::converge(project, false, find).originals.remove(&file.path)?;
    let fixed = Arc::clone(project.file(&file.path)?);
    project.set_file(&file.path, Some(original));
    Some(single("Apply all safe fixes".to_owned(), file, difference(&file.text, &fixed.text)))
}

/// One edit of whole lines, from the first that differs to the last.
fn difference(old: &str, new: &str) -> Edit {
    let same = |(one, other): (&str, &str)| (one == other).then_some(one.len());
    let start: usize = old.split_inclusive('\n').zip(new.split_inclusive('\n')).map_while(same).sum();
    let from_end = old[start..].split_inclusive('\n').rev().zip(new[start..].split_inclusive('\n').rev());
    let kept: usize = from_end.map_while(same).sum();
    Edit::replace(Range::new(start, old.len() - kept), &new[start..new.len() - kept])
}
