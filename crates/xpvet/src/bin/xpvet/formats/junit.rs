//! JUnit XML: a failure for each error and warning, and a skipped test for whatever went unchecked.

use std::io::{self, Write};

use xpvet::{Severity, Unchecked};

use super::{Run, explained, summary};
use crate::terminal::printable;

pub(super) fn write(out: &mut dyn Write, Run { report, names, .. }: &Run<'_>) -> io::Result<()> {
    let (failures, skipped) = (report.findings.len() - report.count(Severity::Info), report.unchecked.len());
    let counts = format!(r#"tests="{}" failures="{failures}" errors="0""#, report.findings.len() + skipped + 1);
    writeln!(out, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
    writeln!(out, "<testsuites {counts}>\n  <testsuite name=\"xpvet\" {counts} skipped=\"{skipped}\">")?;
    // Some services take a report without a test for a broken one.
    case(out, "xpvet", &format!("checked {}", summary::counted(report.files, "file", "files")), "")?;
    for finding in &report.findings {
        let (file, start, text) =
            (names.of(&finding.location.file), finding.location.start, escaped(&explained(finding)));
        let body = match finding.severity {
            Severity::Info => format!("<system-out>{text}</system-out>"),
            severity => {
                format!(r#"<failure type="{severity}" message="{}">{text}</failure>"#, escaped(&finding.message))
            }
        };
        case(out, &file, &format!("{} at {file}:{}:{}", finding.rule, start.line, start.column), &body)?;
    }
    for Unchecked { reason, subject, remedy, .. } in &report.unchecked {
        case(
            out,
            "unchecked",
            &format!("{subject} ({reason})"),
            &format!(r#"<skipped message="{}"/>"#, escaped(remedy)),
        )?;
    }
    writeln!(out, "  </testsuite>\n</testsuites>")
}

fn case(out: &mut dyn Write, class: &str, name: &str, body: &str) -> io::Result<()> {
    writeln!(out, r#"    <testcase classname="{}" name="{}">{body}</testcase>"#, escaped(class), escaped(name))
}

/// XML has no way to hold most control characters, nor the last two of the basic plane.
fn escaped(text: &str) -> String {
    let legal = printable(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
    legal.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
