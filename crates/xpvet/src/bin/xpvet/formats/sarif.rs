//! SARIF 2.1.0, for code scanning services.

use std::collections::BTreeSet;
use std::io::{self, Write};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};
use xpvet::{Finding, Fix, Location, Severity, Unchecked};
use xpvet_lint::{page, rule_named};

use super::{Names, Run, explained};

const IN_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

pub(super) fn write(out: &mut dyn Write, Run { report, names, .. }: &Run<'_>) -> io::Result<()> {
    let used: BTreeSet<&str> = report.findings.iter().map(|finding| finding.rule.as_str()).collect();
    let rules = used.into_iter().filter_map(rule_named).map(|rule| {
        json!({
            "id": rule.name,
            "shortDescription": {"text": rule.summary},
            "help": {"text": rule.explanation, "markdown": page::of_rule(rule)},
        })
    });
    let run = json!({
        "tool": {"driver": {"name": "xpvet", "version": env!("CARGO_PKG_VERSION"), "rules": Value::from_iter(rules)}},
        "columnKind": "unicodeCodePoints",
        "results": Value::from_iter(report.findings.iter().map(|finding| result(finding, names))),
        "invocations": [{
            "executionSuccessful": true,
            "toolExecutionNotifications": Value::from_iter(report.unchecked.iter().map(notification)),
        }],
    });
    let schema = "https://json.schemastore.org/sarif-2.1.0.json";
    serde_json::to_writer(&mut *out, &json!({"$schema": schema, "version": "2.1.0", "runs": [run]}))?;
    writeln!(out)
}

fn result(finding: &Finding, names: &Names) -> Value {
    let place = |at: &Location| json!({"artifactLocation": artifact(at, names), "region": region(at)});
    let related = finding.related.iter().enumerate().map(|(id, related)| {
        json!({"id": id, "physicalLocation": place(&related.location), "message": message(&related.message)})
    });
    json!({
        "ruleId": finding.rule,
        "level": match finding.severity {
            Severity::Error => "error",
            Severity::Warning => "warning",
            _ => "note",
        },
        "message": message(&explained(finding)),
        "locations": [{"physicalLocation": place(&finding.location)}],
        "relatedLocations": Value::from_iter(related),
        "fixes": Value::from_iter(finding.fixes.iter().map(|one| fix(one, names))),
    })
}

fn fix(fix: &Fix, names: &Names) -> Value {
    let mut edits: Vec<_> = fix.edits.iter().collect();
    edits.sort_by_key(|edit| &edit.location.file);
    let changes = edits.chunk_by(|one, next| one.location.file == next.location.file).map(|edits| {
        let replacements = edits
            .iter()
            .map(|edit| json!({"deletedRegion": region(&edit.location), "insertedContent": {"text": edit.text}}));
        json!({"artifactLocation": artifact(&edits[0].location, names), "replacements": Value::from_iter(replacements)})
    });
    json!({"description": message(&fix.title), "artifactChanges": Value::from_iter(changes)})
}

fn notification(Unchecked { reason, subject, remedy, .. }: &Unchecked) -> Value {
    json!({"level": "note", "message": message(&format!("Not checked ({reason}): {subject}; {remedy}."))})
}

fn artifact(at: &Location, names: &Names) -> Value {
    json!({"uri": utf8_percent_encode(&names.of(&at.file), IN_PATH).to_string()})
}

fn region(Location { start, end, .. }: &Location) -> Value {
    json!({"startLine": start.line, "startColumn": start.column, "endLine": end.line, "endColumn": end.column})
}

/// Even in plain text, `[a](b)` would be a link and `{0}` a placeholder.
fn message(text: &str) -> Value {
    json!({"text": text.replace("](", "] (").replace('{', "{{").replace('}', "}}")})
}
