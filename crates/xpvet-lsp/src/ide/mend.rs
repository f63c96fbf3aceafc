//! One half-typed line breaks a whole document. With that line blanked, the rest has its meaning and its offsets.

use xpvet_model::SourceFile;
use xpvet_syntax::Range;

const MAX_BLANKED_LINES: usize = 4;

/// `None` if nothing is broken, or nothing helps. The line at `kept` is left alone.
pub(crate) fn mend(file: &SourceFile, kept: Option<usize>) -> Option<SourceFile> {
    let mut mended: Option<SourceFile> = None;
    for _ in 0..MAX_BLANKED_LINES {
        let current = mended.as_ref().unwrap_or(file);
        let mut errors = current.broken.iter().filter_map(|document| document.error.as_ref());
        let Some(line) = errors.find_map(|error| culprit(&current.text, error.range.start(), kept)) else { break };
        let mut text = current.text.clone();
        text.replace_range(line.start()..line.end(), &" ".repeat(line.len()));
        mended = Some(SourceFile::parse(file.path.clone(), text, false));
    }
    mended.filter(|mended| mended.objects.len() > file.objects.len())
}

/// A word with no colon runs on into the next line, and is blamed there.
fn culprit(text: &str, error: usize, kept: Option<usize>) -> Option<Range> {
    let line_at = |offset: usize| {
        let start = text[..offset].rfind('\n').map_or(0, |at| at + 1);
        Range::new(start, text[offset..].find(['\r', '\n']).map_or(text.len(), |length| offset + length))
    };
    let blamed = line_at(error);
    let previous = line_at(text[..blamed.start()].trim_end().len());
    let is_bare = |line: &Range| !line.slice(text).contains([':', '#']) && !line.slice(text).starts_with("---");
    let line = [blamed, previous].into_iter().find(is_bare).unwrap_or(blamed);
    kept.is_none_or(|offset| !line.touches(offset)).then_some(line)
}
