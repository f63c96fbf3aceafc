//! Between offsets and the client's positions.

use tower_lsp::lsp_types as lsp;
use xpvet_syntax::{Encoding, LineIndex, Position, Range};

#[derive(Clone, Copy)]
pub(super) struct Lines<'a> {
    text: &'a str,
    index: &'a LineIndex,
    encoding: Encoding,
    /// The columns that the client gives to a byte order mark.
    mark_width: usize,
}

impl<'a> Lines<'a> {
    /// Editors drop the mark when they read a file. One that sends it counts it.
    pub(super) fn new(text: &'a str, index: &'a LineIndex, encoding: Encoding, is_from_client: bool) -> Self {
        let mark_width = match encoding {
            _ if !is_from_client || !text.starts_with('\u{feff}') => 0,
            Encoding::Utf8 => '\u{feff}'.len_utf8(),
            _ => 1,
        };
        Self { text, index, encoding, mark_width }
    }

    pub(super) fn offset(self, lsp::Position { line, character }: lsp::Position) -> usize {
        let column = (character as usize).checked_sub(if line == 0 { self.mark_width } else { 0 });
        column.map_or(0, |column| self.index.offset(self.text, Position { line: line as usize, column }, self.encoding))
    }

    pub(super) fn offsets(self, range: lsp::Range) -> Range {
        Range::new(self.offset(range.start), self.offset(range.end))
    }

    pub(super) fn position(self, offset: usize) -> lsp::Position {
        let Position { line, column } = self.index.position(self.text, offset, self.encoding);
        lsp::Position::new(line as u32, (column + if line == 0 && offset > 0 { self.mark_width } else { 0 }) as u32)
    }

    pub(super) fn range(self, range: Range) -> lsp::Range {
        lsp::Range::new(self.position(range.start()), self.position(range.end()))
    }
}
