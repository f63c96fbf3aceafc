//! `--format json`. Programs rely on this shape: add to it, and change nothing.

use std::io::{self, Write};

use serde::Serialize;
use xpvet::Severity;

use super::{Names, Run};

#[derive(Serialize)]
struct Document<'a> {
    version: u32,
    diagnostics: Vec<Diagnostic<'a>>,
    summary: Summary<'a>,
}

#[derive(Serialize)]
struct Diagnostic<'a> {
    rule: &'a str,
    severity: String,
    #[serde(flatten)]
    location: Location,
    message: &'a str,
    help: Option<&'a str>,
    related: Vec<Related<'a>>,
    fixes: Vec<Fix<'a>>,
}

#[derive(Serialize)]
struct Location {
    file: String,
    start: Position,
    end: Position,
}

#[derive(Serialize)]
struct Position {
    line: usize,
    column: usize,
}

#[derive(Serialize)]
struct Related<'a> {
    #[serde(flatten)]
    location: Location,
    message: &'a str,
}

#[derive(Serialize)]
struct Fix<'a> {
    title: &'a str,
    safe: bool,
    edits: Vec<Edit<'a>>,
}

#[derive(Serialize)]
struct Edit<'a> {
    #[serde(flatten)]
    location: Location,
    text: &'a str,
}

#[derive(Serialize)]
struct Summary<'a> {
    files: usize,
    errors: usize,
    warnings: usize,
    infos: usize,
    accepted: usize,
    unchecked: Vec<Unchecked<'a>>,
}

#[derive(Serialize)]
struct Unchecked<'a> {
    reason: &'a str,
    subject: &'a str,
    count: usize,
    remedy: &'a str,
}

pub(super) fn write(out: &mut dyn Write, Run { report, names, .. }: &Run<'_>) -> io::Result<()> {
    let unchecked = report.unchecked.iter().map(|gap| Unchecked {
        reason: &gap.reason,
        subject: &gap.subject,
        count: gap.count,
        remedy: &gap.remedy,
    });
    let summary = Summary {
        files: report.files,
        errors: report.count(Severity::Error),
        warnings: report.count(Severity::Warning),
        infos: report.count(Severity::Info),
        accepted: report.accepted,
        unchecked: unchecked.collect(),
    };
    let diagnostics = report.findings.iter().map(|finding| diagnostic(finding, names)).collect();
    serde_json::to_writer(&mut *out, &Document { version: 1, diagnostics, summary })?;
    writeln!(out)
}

fn diagnostic<'a>(finding: &'a xpvet::Finding, names: &Names) -> Diagnostic<'a> {
    let position = |at: xpvet::Position| Position { line: at.line, column: at.column };
    let locate =
        |at: &xpvet::Location| Location { file: names.of(&at.file), start: position(at.start), end: position(at.end) };
    let related =
        |related: &'a xpvet::Related| Related { location: locate(&related.location), message: &related.message };
    let edit = |edit: &'a xpvet::Edit| Edit { location: locate(&edit.location), text: &edit.text };
    let fix =
        |fix: &'a xpvet::Fix| Fix { title: &fix.title, safe: fix.is_safe, edits: fix.edits.iter().map(edit).collect() };
    Diagnostic {
        rule: &finding.rule,
        severity: finding.severity.to_string(),
        location: locate(&finding.location),
        message: &finding.message,
        help: finding.help.as_deref(),
        related: finding.related.iter().map(related).collect(),
        fixes: finding.fixes.iter().map(fix).collect(),
    }
}
