//! `--format pretty`, drawn by miette.

use std::fmt::{self, Display};
use std::io::{self, Write};

use miette::{Diagnostic, GraphicalReportHandler, GraphicalTheme, LabeledSpan, SourceCode};
use xpvet::{Finding, Severity};

use super::excerpt::{Excerpts, Sources};
use super::{Run, summary};
use crate::terminal::{Stream, printable};

/// Wrapping to less than this leaves no room for the text.
const MIN_WIDTH: usize = 40;

pub(super) fn write(out: &mut dyn Write, run: &Run<'_>, stream: Stream) -> io::Result<()> {
    let theme = if stream.has_colour() { GraphicalTheme::unicode() } else { GraphicalTheme::unicode_nocolor() };
    let handler = GraphicalReportHandler::new_themed(theme).without_syntax_highlighting().with_break_words(false);
    let handler = match stream.width() {
        Some(width) => handler.with_width(width.max(MIN_WIDTH)),
        None => handler.with_wrap_lines(false),
    };
    let mut sources = Sources::new(run);
    for finding in &run.report.findings {
        let mut drawing = String::new();
        let shown = Shown { finding, excerpts: sources.excerpts(finding) };
        handler.render_report(&mut drawing, &shown).map_err(io::Error::other)?;
        writeln!(out, "{drawing}")?;
    }
    summary::write(out, run)
}

#[derive(Debug)]
struct Shown<'a> {
    finding: &'a Finding,
    excerpts: Excerpts,
}

impl Display for Shown<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&printable(&self.finding.message))
    }
}

impl std::error::Error for Shown<'_> {}

impl Diagnostic for Shown<'_> {
    fn code(&self) -> Option<Box<dyn Display + '_>> {
        Some(Box::new(format!("{}[{}]", self.finding.severity, self.finding.rule)))
    }

    fn severity(&self) -> Option<miette::Severity> {
        Some(match self.finding.severity {
            Severity::Error => miette::Severity::Error,
            Severity::Warning => miette::Severity::Warning,
            _ => miette::Severity::Advice,
        })
    }

    fn help(&self) -> Option<Box<dyn Display + '_>> {
        let mut lines: Vec<String> = self.finding.help.iter().map(|help| printable(help)).collect();
        if let Some(fix) = self.finding.fixes.first() {
            let title = printable(&fix.title);
            let asked = title.strip_prefix("Change to ").map(|name| format!("did you mean {name}?"));
            let line = lines.pop_if(|help| Some(&*help) == asked.as_ref()).unwrap_or(title);
            lines.push(format!("{line} ({} fix)", if fix.is_safe { "safe" } else { "unsafe" }));
        }
        if lines.is_empty() { None } else { Some(Box::new(lines.join("\n"))) }
    }

    fn source_code(&self) -> Option<&dyn SourceCode> {
        Some(&self.excerpts)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        Some(Box::new(self.excerpts.labels()))
    }
}
