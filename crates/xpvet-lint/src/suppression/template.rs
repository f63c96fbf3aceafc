//! Suppression in Go templates, which have no YAML tree to go by.

use xpvet_syntax::Range;

/// A `{{/* ... */}}` on the line: the code before it, and the text from its `/*`.
pub(super) fn comment(line: &str) -> Option<(&str, &str)> {
    line.match_indices("/*").find_map(|(at, _)| {
        let before = line[..at].strip_suffix("{{").or(line[..at].strip_suffix("{{- "))?;
        Some((before, &line[at..]))
    })
}

/// A line, with the lines after it that are indented further.
pub(super) fn with_deeper_lines(text: &str, line: Range) -> Range {
    let indent = |line: &str| line.len() - line.trim_start().len();
    let depth = indent(line.slice(text));
    let mut lines = text[line.end()..].split_inclusive('\n');
    let line_break = lines.next().map_or(0, str::len);
    let deeper = lines.take_while(|next| next.trim().is_empty() || indent(next) > depth);
    Range::new(line.start(), (line.end() + line_break + deeper.map(str::len).sum::<usize>() - 1).max(line.end()))
}
