//! From the internal types, which count bytes, to the public ones, which count lines and columns.

use xpvet_lint as lint;
use xpvet_model::Project;
use xpvet_syntax::{Encoding, Range};

use crate::{Edit, Finding, Fix, Location, Position, Related, Report, Severity, Unchecked};

pub(crate) fn report(project: &Project, outcome: lint::Outcome) -> Report {
    let unchecked = outcome.gaps.into_iter().map(|(gap, count)| Unchecked {
        reason: gap.reason.to_owned(),
        subject: gap.subject,
        count,
        remedy: gap.remedy.to_owned(),
    });
    Report {
        findings: outcome.findings.into_iter().map(|found| finding(project, found)).collect(),
        unchecked: unchecked.collect(),
        files: outcome.files,
        accepted: outcome.accepted,
    }
}

fn finding(project: &Project, found: lint::Finding) -> Finding {
    let related =
        |lint::Label { span, message }| Related { location: location(project, &span.file, span.range), message };
    Finding {
        rule: found.rule.name.to_owned(),
        severity: match found.severity {
            lint::Severity::Info => Severity::Info,
            lint::Severity::Warning => Severity::Warning,
            lint::Severity::Error => Severity::Error,
        },
        location: location(project, &found.span.file, found.span.range),
        message: found.message,
        help: found.help,
        related: found.related.into_iter().map(related).collect(),
        fixes: found.fixes.into_iter().map(|one| fix(project, one)).collect(),
    }
}

fn fix(project: &Project, fix: lint::Fix) -> Fix {
    let edit = |lint::FileEdit { file, edit }| Edit { location: location(project, &file, edit.range), text: edit.text };
    Fix { title: fix.title, is_safe: fix.is_safe, edits: fix.edits.into_iter().map(edit).collect() }
}

fn location(project: &Project, path: &str, range: Range) -> Location {
    let position = |offset| {
        let found = project.file(path).map(|file| file.line_index().position(&file.text, offset, Encoding::Chars));
        let (line, column) = found.map_or((0, 0), |found| (found.line, found.column));
        Position { line: line + 1, column: column + 1 }
    };
    Location { file: path.to_owned(), start: position(range.start()), end: position(range.end()) }
}
