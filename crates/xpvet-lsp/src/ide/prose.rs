use std::fmt::Display;

/// Text for a person. It is kept in pieces so that nothing from a user's file is ever taken for markup.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Prose {
    pub(crate) paragraphs: Vec<Vec<Piece>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Piece {
    Text(String),
    Code(String),
}

impl Prose {
    pub(super) fn paragraph(&mut self) -> &mut Self {
        self.paragraphs.push(Vec::new());
        self
    }

    pub(super) fn text(&mut self, text: impl Display) -> &mut Self {
        self.push(Piece::Text(text.to_string()))
    }

    pub(super) fn code(&mut self, code: impl Display) -> &mut Self {
        self.push(Piece::Code(code.to_string()))
    }

    pub(super) fn codes(&mut self, codes: impl IntoIterator<Item = impl Display>) -> &mut Self {
        for (position, code) in codes.into_iter().enumerate() {
            self.text(if position == 0 { "" } else { ", " }).code(code);
        }
        self
    }

    /// A schema's description, whose line breaks are only wrapping unless a line is blank.
    pub(super) fn description(&mut self, description: Option<&str>) -> &mut Self {
        for part in description.into_iter().flat_map(|text| text.split("\n\n")).filter(|part| !part.trim().is_empty()) {
            self.paragraph().text(part.split_whitespace().collect::<Vec<_>>().join(" "));
        }
        self
    }

    fn push(&mut self, piece: Piece) -> &mut Self {
        match self.paragraphs.last_mut() {
            Some(paragraph) => paragraph.push(piece),
            None => self.paragraphs.push(vec![piece]),
        }
        self
    }
}
