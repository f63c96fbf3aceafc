//! The tokens of Go templates, which to a YAML grammar are one long string.

use xpvet_model::{Project, SourceFile};
use xpvet_syntax::Range;
use xpvet_syntax::template::TokenKind;

/// In order, and each on one line.
pub(crate) fn tokens(project: &Project, host: &SourceFile, file: &SourceFile) -> Vec<(Range, TokenKind)> {
    let (view, mut tokens) = (project.view(host), Vec::new());
    for pipeline in host.objects.iter().filter_map(|object| view.pipeline(object)) {
        for script in pipeline.stages.iter().filter_map(|stage| stage.script.as_ref()) {
            let spans = script.tree.tokens.iter().map(|token| (script.source.span(token.range), token.kind));
            for (span, kind) in spans.filter(|(span, _)| span.file == file.path) {
                tokens.extend(lines_of(&file.text, span.range).map(|range| (range, kind)));
            }
        }
    }
    // One text may serve several steps, through an anchor or a folder.
    tokens.sort_by_key(|(range, _)| *range);
    tokens.dedup_by(|(later, _), (earlier, _)| later.start() < earlier.end());
    tokens
}

fn lines_of(text: &str, range: Range) -> impl Iterator<Item = Range> {
    let lines = range.slice(text).split_inclusive('\n').scan(range.start(), |next, line| {
        let start = std::mem::replace(next, *next + line.len());
        Some(Range::new(start + line.len() - line.trim_start().len(), start + line.trim_end().len()))
    });
    lines.filter(|line| !line.is_empty())
}
