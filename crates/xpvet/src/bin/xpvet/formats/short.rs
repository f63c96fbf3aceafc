use std::io::{self, Write};

use xpvet::Finding;

use super::{Run, explained, summary};
use crate::terminal::printable;

pub(super) fn write(out: &mut dyn Write, run: &Run<'_>) -> io::Result<()> {
    for finding @ Finding { rule, severity, location, .. } in &run.report.findings {
        let (file, line, column) = (run.names.of(&location.file), location.start.line, location.start.column);
        let message = explained(finding);
        writeln!(out, "{}", printable(&format!("{file}:{line}:{column}: {severity}[{rule}]: {message}")))?;
    }
    summary::write(out, run)
}
