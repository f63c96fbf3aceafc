/// What a column counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    Utf8,
    Utf16,
    Chars,
}

impl Encoding {
    fn width(self, character: char) -> usize {
        match self {
            Self::Utf8 => character.len_utf8(),
            Self::Utf16 => character.len_utf16(),
            Self::Chars => 1,
        }
    }
}

/// A line and a column, both from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

/// Converts between byte offsets and positions. Like an editor, it gives a byte order mark no column.
#[derive(Debug)]
pub struct LineIndex {
    starts: Vec<usize>,
    is_ascii: bool,
}

impl LineIndex {
    pub fn new(text: &str) -> Self {
        let first = text.len() - text.trim_start_matches('\u{feff}').len();
        let ends_line = |&at: &usize| !text[at..].starts_with("\r\n");
        let rest = memchr::memchr2_iter(b'\n', b'\r', text.as_bytes()).filter(ends_line).map(|at| at + 1);
        Self { starts: std::iter::once(first).chain(rest).collect(), is_ascii: text.is_ascii() }
    }

    pub fn line_of(&self, offset: usize) -> usize {
        self.starts.partition_point(|&start| start <= offset).saturating_sub(1)
    }

    pub fn position(&self, text: &str, offset: usize, encoding: Encoding) -> Position {
        let line = self.line_of(offset);
        let before = text.get(self.starts[line]..text.floor_char_boundary(offset)).unwrap_or_default();
        let column = match encoding {
            Encoding::Chars if !self.is_ascii => before.chars().count(),
            Encoding::Utf16 if !self.is_ascii => before.encode_utf16().count(),
            _ => before.len(),
        };
        Position { line, column }
    }

    /// A position past the end of its line, or of the text, means that end.
    pub fn offset(&self, text: &str, position: Position, encoding: Encoding) -> usize {
        let Some(&start) = self.starts.get(position.line) else { return text.len() };
        let mut column = 0;
        let stop = text[start..].char_indices().find(|&(_, character)| {
            column += encoding.width(character);
            column > position.column || matches!(character, '\n' | '\r')
        });
        stop.map_or(text.len(), |(at, _)| start + at)
    }
}
