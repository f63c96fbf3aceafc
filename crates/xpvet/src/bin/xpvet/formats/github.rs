//! Workflow commands, which GitHub Actions shows as annotations.

use std::io::{self, Write};

use xpvet::{Location, Severity};

use super::{Run, explained, summary};
use crate::terminal::printable;

pub(super) fn write(out: &mut dyn Write, run: &Run<'_>) -> io::Result<()> {
    for finding in &run.report.findings {
        let level = match finding.severity {
            Severity::Error => "error",
            Severity::Warning => "warning",
            _ => "notice",
        };
        let Location { file, start, end, .. } = &finding.location;
        let file = data(&run.names.of(file)).replace(':', "%3A").replace(',', "%2C");
        // GitHub takes columns only within one line, and counts the last one in.
        let last = (end.column - 1).max(start.column);
        let columns =
            if start.line == end.line { format!(",col={},endColumn={last}", start.column) } else { String::new() };
        let place = format!("file={file},line={},endLine={}{columns}", start.line, end.line);
        writeln!(out, "::{level} title=xpvet ({}),{place}::{}", finding.rule, data(&explained(finding)))?;
    }
    // The runner obeys `##[command]` anywhere in a line, and these lines hold names from the project.
    let mut closing = Vec::new();
    summary::write(&mut closing, run)?;
    out.write_all(String::from_utf8_lossy(&closing).replace("##[", "## [").as_bytes())
}

fn data(text: &str) -> String {
    printable(&text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A"))
}
