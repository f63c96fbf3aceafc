//! The closing lines: what was checked, what was found, and what was not checked.

use std::collections::BTreeMap;
use std::io::{self, Write};

use xpvet::{Report, Severity, Unchecked};

use super::Run;
use crate::terminal::printable;

const MAX_SUBJECTS: usize = 4;

pub(super) fn write(out: &mut dyn Write, Run { report, fixed, .. }: &Run<'_>) -> io::Result<()> {
    if *fixed > 0 {
        writeln!(out, "Applied {}.", counted(*fixed, "fix", "fixes"))?;
    }
    writeln!(out, "Checked {}: {}.{}", counted(report.files, "file", "files"), found(report), fixable(report))?;
    if report.accepted > 0 {
        writeln!(out, "The baseline accepts {} more; `--no-baseline` shows them.", report.accepted)?;
    }
    write_unchecked(out, report)
}

pub(super) fn write_unchecked(out: &mut dyn Write, report: &Report) -> io::Result<()> {
    let mut groups: BTreeMap<(&str, &str), Vec<&Unchecked>> = BTreeMap::new();
    for gap in &report.unchecked {
        groups.entry((&gap.reason, &gap.remedy)).or_default().push(gap);
    }
    for ((reason, remedy), mut gaps) in groups {
        gaps.sort_by_key(|gap| std::cmp::Reverse(gap.count));
        let subject = |gap: &&Unchecked| match gap.count {
            1 => gap.subject.clone(),
            count => format!("{} ({count} times)", gap.subject),
        };
        let mut subjects = gaps.iter().take(MAX_SUBJECTS).map(subject).collect::<Vec<_>>().join(", ");
        if gaps.len() > MAX_SUBJECTS {
            subjects += &format!(" and {} more", gaps.len() - MAX_SUBJECTS);
        }
        writeln!(out, "Not checked ({reason}): {}; {remedy}.", printable(&subjects))?;
    }
    Ok(())
}

pub(super) fn found(report: &Report) -> String {
    let counts =
        [Severity::Error, Severity::Warning, Severity::Info].map(|severity| (report.count(severity), severity));
    let present = counts.iter().filter(|(count, _)| *count > 0);
    let parts: Vec<_> = present.map(|(count, name)| counted(*count, &name.to_string(), &format!("{name}s"))).collect();
    if parts.is_empty() { "no findings".to_owned() } else { parts.join(", ") }
}

fn fixable(report: &Report) -> String {
    let best = || report.findings.iter().filter_map(|finding| finding.fixes.first());
    match (best().filter(|fix| fix.is_safe).count(), best().count()) {
        (_, 0) => String::new(),
        (0, all) => format!(" `--fix --unsafe-fixes` mends {all}."),
        (safe, all) if safe == all => format!(" `--fix` mends {safe}."),
        (safe, all) => format!(" `--fix` mends {safe}, or {all} with `--unsafe-fixes`."),
    }
}

pub(super) fn counted(count: usize, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}
