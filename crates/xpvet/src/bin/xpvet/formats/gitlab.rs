//! GitLab's Code Quality report.

use std::collections::HashMap;
use std::io::{self, Write};

use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use xpvet::Severity;

use super::{Run, explained};

pub(super) fn write(out: &mut dyn Write, Run { report, names, .. }: &Run<'_>) -> io::Result<()> {
    let mut repeats: HashMap<String, usize> = HashMap::new();
    let issues = report.findings.iter().map(|finding| {
        let (path, at) = (names.of(&finding.location.file), &finding.location);
        // GitLab compares branches by fingerprint, so it holds no line; and it drops a second one that is equal.
        let identity = format!("{path}\0{}\0{}", finding.rule, finding.message);
        let repeat = repeats.entry(identity.clone()).and_modify(|count| *count += 1).or_default();
        let digest = Sha256::digest(format!("{identity}\0{repeat}"));
        json!({
            "check_name": finding.rule,
            "description": explained(finding),
            "fingerprint": String::from_iter(digest.iter().map(|byte| format!("{byte:02x}"))),
            "severity": match finding.severity {
                Severity::Error => "critical",
                Severity::Warning => "major",
                _ => "info",
            },
            "location": {"path": path, "lines": {"begin": at.start.line, "end": at.end.line}},
        })
    });
    serde_json::to_writer(&mut *out, &Value::from_iter(issues))?;
    writeln!(out)
}
