//! `--render`: what only shows when a project's example claims and composites are rendered.

use std::collections::BTreeMap;

use xpvet_model::{FilePath, Found, Project, SourceFile, Span};
use xpvet_render::{Cause, Failure, Job, example_jobs};
use xpvet_syntax::Range;
use xpvet_syntax::yaml::Node;

use super::{FileReport, check_file, check_rendered};
use crate::rules::RENDER_FAILURE;
use crate::{Finding, Gap, Severity};

/// Renders the examples of one file. What the rules say without rendering is not said again.
pub(crate) fn check_examples(project: &Project, file: &SourceFile) -> FileReport {
    let view = project.view(file);
    let mut report = FileReport::default();
    let mut known = Known { project, by_file: BTreeMap::new() };
    for job in file.objects.iter().filter(|_| !view.is_patch(file)).flat_map(|object| example_jobs(&view, object)) {
        let Some(composition) = job.composition else { continue };
        let first = report.findings.len();
        if [job.subject, composition].iter().any(|found| is_changed_later(project, *found)) {
            report.gaps.push(gap(
                "not rendered",
                "an example or Composition that another tool changes",
                "render it with that tool first",
            ));
            continue;
        }
        match (Job { is_recursive: true, ..job.clone() }).run() {
            Ok(rendered) => {
                for outcome in rendered.all() {
                    match outcome {
                        Ok(rendered) => {
                            let findings = check_rendered(project, rendered).findings.into_iter();
                            report
                                .findings
                                .extend(findings.filter(|finding| !known.explains(finding, rendered.composition)));
                        }
                        Err(failure) => note_failure(&mut report, &mut known, failure, composition),
                    }
                }
            }
            Err(failure) => note_failure(&mut report, &mut known, &failure, composition),
        }
        // An example that the API server refuses never reaches its Composition.
        let example = job.subject.object;
        let is_refused = |finding: &Finding| finding.severity == Severity::Error && is_within(finding, job.subject);
        if report.findings.len() > first && known.of(file).iter().any(is_refused) {
            report.findings.truncate(first);
        }
        let name = example.node.at(&["metadata", "name"]).map_or(example.node.head, Node::focus);
        for finding in &mut report.findings[first..] {
            finding.related(file.span(name), "when this is rendered");
        }
    }
    report
}

fn is_changed_later(project: &Project, Found { file, object }: Found<'_>) -> bool {
    let is_variable = |word: &str| word.starts_with(|first: char| first.is_ascii_uppercase() || first == '{');
    let has_variable = object.node.range.slice(&file.text).split('$').skip(1).any(is_variable);
    let is_template = object.as_composition().is_none() && (has_variable || !object.node.is_fully_known());
    is_template || project.view(file).is_partial(file, object)
}

fn gap(reason: &'static str, subject: &str, remedy: &'static str) -> Gap {
    Gap { reason, subject: subject.to_owned(), remedy }
}

fn note_failure(report: &mut FileReport, known: &mut Known<'_>, failure: &Failure, composition: Found<'_>) {
    let span = failure.span.clone().unwrap_or_else(|| composition.file.span(composition.object.node.head));
    let file = known.project.file(&span.file);
    let has_placeholder = failure.message.contains("${");
    let remedy = match failure.cause {
        Cause::Fatal | Cause::Malformed if !has_placeholder => {
            let message = format!("the pipeline fails for an example: {failure}");
            let finding = Finding::new(&RENDER_FAILURE, Severity::Error, span, message);
            let has_error = |it: &Finding| it.severity == Severity::Error && is_within(it, composition);
            let is_known = known.explains(&finding, composition)
                || file.is_some_and(|file| known.explains_in(&finding, file))
                || (failure.cause == Cause::Malformed && known.of(composition.file).iter().any(has_error));
            if !is_known {
                report.findings.push(finding);
            }
            return;
        }
        Cause::Input => "run `xpvet render --check` with what it needs",
        _ => "pipe `crossplane render` into `xpvet check -`",
    };
    report.gaps.push(gap("not rendered", &failure.message, remedy));
}

/// The findings that each file gives without rendering, suppressed or not.
struct Known<'p> {
    project: &'p Project,
    by_file: BTreeMap<FilePath, Vec<Finding>>,
}

impl Known<'_> {
    fn of(&mut self, file: &SourceFile) -> &[Finding] {
        self.by_file.entry(file.path.clone()).or_insert_with(|| check_file(&self.project.view(file)).findings)
    }

    /// A misspelt name anywhere in a Composition may be why a field is missing.
    fn explains(&mut self, finding: &Finding, composition: Found<'_>) -> bool {
        let is_misspelt =
            |known: &Finding| known.is_typo && (is_within(known, composition) || known.span.file == finding.span.file);
        (finding.rule.name == "missing-field" && self.of(composition.file).iter().any(is_misspelt))
            || self.explains_in(finding, composition.file)
    }

    /// Whether checking `loader` says something of the same patch or, elsewhere, of the same line.
    fn explains_in(&mut self, finding: &Finding, loader: &SourceFile) -> bool {
        let Some(file) = self.project.file(&finding.span.file) else { return false };
        let range = finding.span.range;
        let patch = file.objects.iter().find_map(|object| enclosing_patch(&object.node, range));
        let line = |span: &Span| file.line_index().line_of(span.range.start());
        let is_near = |known: &Finding| match patch {
            Some(patch) => patch.contains(known.span.range),
            None => known.severity > Severity::Info && line(&known.span) == line(&finding.span),
        };
        self.of(loader).iter().any(|known| known.span.file == file.path && is_near(known))
    }
}

fn enclosing_patch(node: &Node, range: Range) -> Option<Range> {
    let patch = node.items_at(&["patches"]).iter().map(|patch| patch.range).find(|patch| patch.contains(range));
    patch.or_else(|| enclosing_patch(node.children().find(|child| child.range.contains(range))?, range))
}

fn is_within(finding: &Finding, found: Found<'_>) -> bool {
    finding.span.file == found.file.path && found.object.node.range.contains(finding.span.range)
}
