use super::{Node, Style};
use crate::Range;

/// Maps places in a string's decoded text back to the file, through quotes, escapes, folding and indentation.
///
/// It is exact for every character that is not white space.
#[derive(Clone, Debug)]
pub struct ScalarMap {
    /// Pairs of a decoded offset and a file offset, from which both texts advance together until the next pair.
    starts: Vec<(usize, usize)>,
    /// The same for the ends of characters, which differ after skipped text such as indentation.
    ends: Vec<(usize, usize)>,
    limit: Range,
}

impl ScalarMap {
    pub fn new(node: &Node, file: &str) -> Self {
        let is_quoted = matches!(node.style, Style::SingleQuoted | Style::DoubleQuoted) && node.range.len() >= 2;
        let quote = usize::from(is_quoted);
        let limit = Range::new(node.range.start() + quote, node.range.end() - quote);
        let origin = (0, limit.start());
        let mut map = Self { starts: vec![origin], ends: vec![origin], limit };
        let (decoded, mut rest) = (node.as_text().unwrap_or_default(), limit.slice(file));
        if decoded == rest {
            return map;
        }
        let mut at = 0;
        while let Some(character) = decoded[at..].chars().next() {
            let width;
            (rest, width) = locate(character, rest, node.style);
            let start = limit.end() - rest.len();
            record(&mut map.starts, at, start);
            at += character.len_utf8();
            record(&mut map.ends, at, start + width);
            rest = &rest[width..];
            if width == character.len_utf8() {
                let same = verbatim(&decoded[at..], rest, node.style);
                (at, rest) = (at + same, &rest[same..]);
            }
        }
        map
    }

    /// The file's text for a range of the decoded text.
    pub fn to_file(&self, decoded: Range) -> Range {
        let start = translate(&self.starts, decoded.start()).min(self.limit.end());
        let end = if decoded.is_empty() { start } else { translate(&self.ends, decoded.end()) };
        Range::new(start, end.min(self.limit.end()))
    }

    /// The decoded offset of a cursor in the file. It may lie past the end of the decoded text.
    pub fn to_decoded(&self, offset: usize) -> usize {
        let next = self.starts.partition_point(|&(_, file)| file <= offset);
        let (decoded, file) = self.starts[next.saturating_sub(1)];
        let limit = self.starts.get(next).map_or(usize::MAX, |&(decoded, _)| decoded);
        (decoded + offset.saturating_sub(file)).min(limit)
    }
}

fn translate(pairs: &[(usize, usize)], offset: usize) -> usize {
    let (decoded, file) = pairs[pairs.partition_point(|&(decoded, _)| decoded <= offset).saturating_sub(1)];
    file + offset - decoded
}

fn record(pairs: &mut Vec<(usize, usize)>, decoded: usize, file: usize) {
    if pairs.last().is_none_or(|&(last_decoded, last_file)| last_file + decoded - last_decoded != file) {
        pairs.push((decoded, file));
    }
}

/// How far both texts go on alike, with no line break, quote or escape.
fn verbatim(decoded: &str, written: &str, style: Style) -> usize {
    let is_special = |byte: u8| byte == b'\n' || (style != Style::Block && matches!(byte, b'\'' | b'\\'));
    let alike = decoded.bytes().zip(written.bytes()).take_while(|&(ours, theirs)| ours == theirs && !is_special(ours));
    decoded.floor_char_boundary(alike.count())
}

/// Skips to the text that wrote `character`, and measures it. White space that nothing wrote has no width.
fn locate(character: char, mut rest: &str, style: Style) -> (&str, usize) {
    loop {
        let mut source = rest.chars();
        let Some(first) = source.next() else { return (rest, 0) };
        let width = match (style, first, source.next()) {
            (Style::SingleQuoted, '\'', Some('\'')) if character == '\'' => 2,
            (Style::DoubleQuoted, '\\', Some('\n' | '\r')) => {
                rest = rest[1..].trim_start();
                continue;
            }
            (Style::DoubleQuoted, '\\', Some(escape)) => {
                let (width, may_be_blank) = match escape {
                    'x' => (4, true),
                    'u' if character.len_utf16() == 2 => (12, false),
                    'u' => (6, true),
                    'U' => (10, true),
                    other => (
                        1 + other.len_utf8(),
                        matches!((other, character), ('n', '\n') | (' ', ' ') | ('t' | '\t', '\t')),
                    ),
                };
                if matches!(character, ' ' | '\n' | '\t') && !may_be_blank { 0 } else { width }
            }
            // Outside a block, a line break and the indentation after it fold into one character.
            (Style::Plain | Style::SingleQuoted | Style::DoubleQuoted, '\n', _) if matches!(character, ' ' | '\n') => {
                rest.len() - rest.trim_start().len()
            }
            _ if first == character || (first, character) == ('\n', ' ') => first.len_utf8(),
            _ if first.is_ascii_whitespace() => {
                rest = &rest[1..];
                continue;
            }
            _ => 0,
        };
        return (rest, rest.floor_char_boundary(width));
    }
}
