//! `--diff`: a unified diff that `patch -p0` applies.

use std::io;

use similar::TextDiff;
use xpvet::{Change, Repair, Report};

use super::Names;
use super::summary::{self, counted};
use crate::terminal::Stream;

/// `report` is that of the files as they are.
pub(crate) fn print(report: &Report, repair: &Repair, names: &Names) -> io::Result<()> {
    for Change { file, before, after, .. } in &repair.changes {
        let name = names.of(file);
        // The tab tells `patch` that a space is part of the name.
        let header = if name.contains(' ') { name + "\t" } else { name };
        // To `patch`, a lone CR ends no line.
        let [before, after] = [before, after].map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
        let diff = TextDiff::configure()
            .newline_terminated(true)
            .diff_slices(&before, &after)
            .unified_diff()
            .header(&header, &header)
            .to_string();
        Stream::Output.print_verbatim(&diff)?;
    }
    Stream::Error.print(|out| {
        let (files, fixes) = (counted(report.files, "file", "files"), counted(repair.fixes, "fix", "fixes"));
        writeln!(out, "Checked {files}: {}. Would apply {fixes}.", summary::found(report))?;
        summary::write_unchecked(out, report)
    })
}
