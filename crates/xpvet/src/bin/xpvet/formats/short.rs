use std::io::{self, Write};

use xpvet::Finding;

use super::{Run, summary};
use crate::terminal::printable;

pub(super) fn write(out: &mut dyn Write, run: &Run<'_>) -> io::Result<()> {
    for Finding { rule, severity, location, message, help, .. } in &run.report.findings {
        let (file, line, column) = (run.names.of(&location.file), location.start.line, location.start.column);
        let help = help.as_ref().map(|help| format!(" ({help})")).unwrap_or_default();
        writeln!(out, "{}", printable(&format!("{file}:{line}:{column}: {severity}[{rule}]: {message}{help}")))?;
    }
    summary::write(out, run)
}
