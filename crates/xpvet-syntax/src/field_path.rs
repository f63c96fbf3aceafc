//! Crossplane's field paths, such as `spec.rules[0].tags[example.org/team]`.

use std::fmt;

use smol_str::SmolStr;

use crate::Range;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Step {
    Field(SmolStr),
    Index(u32),
}

impl Step {
    pub fn field(&self) -> Option<&str> {
        match self {
            Self::Field(name) => Some(name),
            Self::Index(_) => None,
        }
    }

    /// `*` is an ordinary key, except in the paths where Crossplane expands it.
    pub fn is_star(&self) -> bool {
        self.field() == Some("*")
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Segment {
    pub step: Step,
    /// The name or number within the path's text, without brackets and quotes.
    pub range: Range,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct FieldPath {
    pub segments: Vec<Segment>,
}

/// Displays as Crossplane's own message.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum PathError {
    #[error("unexpected '{character}' at position {offset}")]
    Unexpected { character: char, offset: usize },
    #[error("unterminated '[' at position {offset}")]
    Unterminated { offset: usize },
}

impl PathError {
    pub fn range(self) -> Range {
        let (Self::Unexpected { offset, .. } | Self::Unterminated { offset }) = self;
        Range::new(offset, offset + 1)
    }
}

impl FieldPath {
    pub fn parse(text: &str) -> Result<Self, PathError> {
        let unexpected = |offset: usize| PathError::Unexpected { character: text.as_bytes()[offset].into(), offset };
        let mut segments = Vec::new();
        let mut at = 0;
        while let Some(&byte) = text.as_bytes().get(at) {
            match byte {
                b']' => return Err(unexpected(at)),
                b'.' if at == 0 || at + 1 == text.len() => return Err(unexpected(at)),
                b'.' if text[at + 1..].starts_with(['.', '[']) => return Err(unexpected(at + 1)),
                b'.' => at += 1,
                b'[' => {
                    let end = at + text[at..].find(']').ok_or(PathError::Unterminated { offset: at })?;
                    if let Some(nested) = text[at + 1..end].find('[') {
                        return Err(unexpected(at + 1 + nested));
                    }
                    if end == at + 1 {
                        return Err(unexpected(end));
                    }
                    segments.push(bracketed(text, Range::new(at + 1, end)));
                    at = end + 1;
                }
                _ => {
                    let end = text[at..].find(['.', '[', ']']).map_or(text.len(), |length| at + length);
                    segments.push(field(text, Range::new(at, end)));
                    at = end;
                }
            }
        }
        Ok(Self { segments })
    }

    pub fn steps(&self) -> impl Iterator<Item = &Step> + Clone {
        self.segments.iter().map(|segment| &segment.step)
    }

    /// Whether the first segments are these fields.
    pub fn starts_with(&self, fields: &[&str]) -> bool {
        self.segments.len() >= fields.len() && self.steps().zip(fields).all(|(step, name)| step.field() == Some(name))
    }

    /// The path made of the first `length` segments.
    pub fn prefix(&self, length: usize) -> Self {
        self.steps().take(length).cloned().collect()
    }
}

fn bracketed(text: &str, range: Range) -> Segment {
    let inside = range.slice(text);
    match inside.parse() {
        Ok(index) if !inside.starts_with('+') => Segment { step: Step::Index(index), range },
        _ => field(text, range),
    }
}

/// Crossplane strips quotes from both ends of every field, matched or not.
fn field(text: &str, range: Range) -> Segment {
    let after_quotes = range.slice(text).trim_start_matches(['\'', '"']);
    let name = after_quotes.trim_end_matches(['\'', '"']);
    let start = range.end() - after_quotes.len();
    Segment { step: Step::Field(name.into()), range: Range::new(start, start + name.len()) }
}

impl FromIterator<Step> for FieldPath {
    fn from_iter<I: IntoIterator<Item = Step>>(steps: I) -> Self {
        Self { segments: steps.into_iter().map(|step| Segment { step, range: Range::default() }).collect() }
    }
}

impl fmt::Display for FieldPath {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (position, step) in self.steps().enumerate() {
            match step {
                Step::Index(index) => write!(out, "[{index}]")?,
                Step::Field(name) if name == "*" || name.contains('.') => write!(out, "[{name}]")?,
                Step::Field(name) if position == 0 => write!(out, "{name}")?,
                Step::Field(name) => write!(out, ".{name}")?,
            }
        }
        Ok(())
    }
}
