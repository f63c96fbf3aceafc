//! YAML as the Go library writes it. A template may put that text into a string, so every space counts.

use std::fmt::Write;

use xpvet_syntax::yaml::{Value as Scalar, resolve_plain};

use super::number::format_float;
use super::time::{RFC3339_NANO, Time};
use super::{Any, check_length};
use crate::failure::Result;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Dialect {
    /// Version 2, as Kubernetes uses it: two spaces, lists not indented, long lines folded.
    Kubernetes,
    /// Version 3, behind `toYaml`: four spaces.
    Template,
}

const FOLD_AFTER: usize = 80;

pub(crate) fn write(value: &Any, dialect: Dialect) -> Result<String> {
    let mut writer = Writer { out: String::new(), column: 0, dialect };
    writer.value(value, Place::Root)?;
    if writer.column > 0 {
        writer.out.push('\n');
    }
    Ok(writer.out)
}

/// Where a value stands, with the indentation of the collection that holds it.
#[derive(Clone, Copy)]
enum Place {
    Root,
    Field(usize),
    /// The value of a key that is written after a `?`.
    LongField(usize),
    Item(usize),
}

struct Writer {
    out: String,
    column: usize,
    dialect: Dialect,
}

impl Writer {
    fn step(&self) -> usize {
        if self.dialect == Dialect::Kubernetes { 2 } else { 4 }
    }

    fn next_stop(&self, indent: usize) -> usize {
        (indent / self.step() + 1) * self.step()
    }

    fn push(&mut self, text: &str) {
        self.out.push_str(text);
        self.column += text.chars().count();
    }

    fn push_char(&mut self, character: char) {
        self.out.push(character);
        self.column = if character == '\n' { 0 } else { self.column + 1 };
    }

    fn start_line(&mut self, indent: usize) {
        if self.column > 0 {
            self.push_char('\n');
        }
        self.push(&" ".repeat(indent));
    }

    /// The first member of an item goes on the item's own line.
    fn start_member(&mut self, position: usize, place: Place, indent: usize) {
        match place {
            Place::Item(_) | Place::LongField(_) if position == 0 => {
                self.push(&" ".repeat(indent.saturating_sub(self.column)))
            }
            _ => self.start_line(indent),
        }
    }

    fn value(&mut self, value: &Any, place: Place) -> Result<()> {
        let indent = match place {
            Place::Root => 0,
            Place::Field(outer) | Place::LongField(outer) => self.next_stop(outer),
            Place::Item(outer) => outer + 2,
        };
        let mut entries: Vec<_> = value.entries().into_iter().collect();
        entries.sort_by_cached_key(|(key, _)| NaturalKey::of(key, self.dialect));
        if let Any::Record(record) = value
            && record.text.is_none()
        {
            entries.extend(record.fields.iter().map(|(name, value)| (name.to_lowercase().into(), value.clone())));
        }
        for (position, (key, value)) in entries.iter().enumerate() {
            self.start_member(position, place, indent);
            if key.len() > 128 || key.contains('\n') {
                self.push("? ");
                self.string(key, Some(self.next_stop(indent)));
                self.start_line(indent);
                self.push(":");
                self.value(value, Place::LongField(indent))?;
            } else {
                self.string(key, None);
                self.push(":");
                self.value(value, Place::Field(indent))?;
            }
        }
        let dashes = match place {
            Place::Field(outer) if self.dialect == Dialect::Kubernetes => outer,
            _ => indent,
        };
        for (position, item) in value.items().iter().enumerate() {
            self.start_member(position, place, dashes);
            self.push("-");
            self.value(item, Place::Item(dashes))?;
        }
        if entries.is_empty() && value.items().is_empty() {
            self.push(if matches!(place, Place::Root) { "" } else { " " });
            self.scalar(value, if indent == 0 { self.step() } else { indent });
        }
        if self.dialect == Dialect::Template { check_length(self.out.len()) } else { Ok(()) }
    }

    fn scalar(&mut self, value: &Any, indent: usize) {
        match value {
            Any::Nil => self.push("null"),
            Any::Bool(value) => self.push(&value.to_string()),
            Any::Int(value, _) => self.push(&value.to_string()),
            Any::Float(value) if value.is_nan() => self.push(".nan"),
            Any::Float(value) if value.is_infinite() => self.push(if *value > 0.0 { ".inf" } else { "-.inf" }),
            Any::Float(value) => self.push(&format_float(*value, 'g', None)),
            Any::Str(text) | Any::Named(text, _) => self.string(text, Some(indent)),
            Any::List(..) => self.push("[]"),
            Any::Map(..) => self.push("{}"),
            Any::Time(time) => self.push(&time.format(RFC3339_NANO)),
            Any::Record(record) => match &record.fields[..] {
                [(_, Any::Time(time))] => self.string(&time.format(RFC3339_NANO), Some(indent)),
                _ => self.string(record.text.as_deref().unwrap_or_default(), Some(indent)),
            },
        }
    }

    /// A key has no `indent`, because it must stay on one line.
    fn string(&mut self, text: &str, indent: Option<usize>) {
        let fold = indent.filter(|_| self.dialect == Dialect::Kubernetes);
        let has_tab = text.contains('\t');
        let is_special = text.contains(is_unprintable) || (has_tab && self.dialect == Dialect::Kubernetes);
        if text.contains('\n') {
            match indent.filter(|_| !is_special && !text.ends_with(' ') && !text.contains(" \n")) {
                Some(indent) => self.literal(text, indent),
                None => self.double_quoted(text, fold),
            }
        } else if is_special || has_tab || reads_as_another_type(text) {
            self.double_quoted(text, fold);
        } else if has_indicator(text) {
            self.push("'");
            self.folded(&text.replace('\'', "''"), fold);
            self.push("'");
        } else {
            self.folded(text, fold);
        }
    }

    fn folded(&mut self, text: &str, fold: Option<usize>) {
        for (at, character) in text.char_indices() {
            match fold.filter(|_| self.may_fold(text, at) && !text[at + 1..].starts_with(' ')) {
                Some(indent) => self.start_line(indent),
                None => self.push_char(character),
            }
        }
    }

    fn may_fold(&self, text: &str, at: usize) -> bool {
        let is_inner = at > 0 && at + 1 < text.len();
        self.column > FOLD_AFTER && is_inner && text[at..].starts_with(' ') && !text[..at].ends_with(' ')
    }

    fn double_quoted(&mut self, text: &str, fold: Option<usize>) {
        self.push("\"");
        for (at, character) in text.char_indices() {
            let named =
                "\0\x07\x08\t\n\x0b\x0c\r\x1b\"\\\u{85}\u{2028}\u{2029}".chars().zip("0abtnvfre\"\\NLP".chars());
            let code = u32::from(character);
            if let Some((_, letter)) = named.into_iter().find(|(named, _)| *named == character) {
                self.push(&format!("\\{letter}"));
            } else if is_unprintable(character) {
                let (letter, width) = if code <= 0xff {
                    ('x', 2)
                } else if code <= 0xffff {
                    ('u', 4)
                } else {
                    ('U', 8)
                };
                self.push(&format!("\\{letter}{code:0width$X}"));
            } else if let Some(indent) = fold.filter(|_| self.may_fold(text, at)) {
                self.start_line(indent);
                self.push(if text[at + 1..].starts_with(' ') { "\\" } else { "" });
            } else {
                self.push_char(character);
            }
        }
        self.push("\"");
    }

    fn literal(&mut self, text: &str, indent: usize) {
        let mut header = String::from("|");
        if text.starts_with([' ', '\n']) {
            _ = write!(header, "{}", self.step());
        }
        match text.strip_suffix('\n') {
            None => header.push('-'),
            Some(rest) if rest.is_empty() || rest.ends_with('\n') => header.push('+'),
            Some(_) => {}
        }
        self.push(&header);
        // Version 3 loses a line break at the very start.
        if self.dialect == Dialect::Kubernetes || !text.starts_with('\n') {
            self.push_char('\n');
        }
        for character in text.chars() {
            if self.column == 0 && character != '\n' {
                self.start_line(indent);
            }
            self.push_char(character);
        }
    }
}

fn is_unprintable(character: char) -> bool {
    let is_printable = matches!(character, '\t' | '\n' | ' '..='~' | '\u{a0}'..='\u{fffd}');
    !is_printable || matches!(character, '\u{feff}' | '\u{2028}' | '\u{2029}')
}

fn reads_as_another_type(text: &str) -> bool {
    let is_string = matches!(resolve_plain(text), Scalar::Str(_) | Scalar::Placeholder(_));
    !is_string || is_base_60(text) || Time::from_yaml(text).is_some()
}

/// YAML 1.1 reads `12:30` as 750.
fn is_base_60(text: &str) -> bool {
    let is_digits = |part: &str| part.bytes().all(|byte| byte.is_ascii_digit() || byte == b'_');
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, ""));
    let Some((first, rest)) = whole.split_once(':') else { return false };
    let is_sixtieth = |part: &str| matches!(part.as_bytes(), [b'0'..=b'9'] | [b'0'..=b'5', b'0'..=b'9']);
    first.starts_with(|next: char| next.is_ascii_digit())
        && is_digits(first)
        && is_digits(fraction)
        && rest.split(':').all(is_sixtieth)
}

fn has_indicator(text: &str) -> bool {
    text.starts_with(|first| " #,[]{}&*!|>'\"%@`".contains(first))
        || ["---", "...", "- ", "? "].iter().any(|start| text.starts_with(start))
        || matches!(text, "-" | "?")
        || text.ends_with([' ', ':'])
        || text.contains(": ")
        || text.contains(" #")
}

/// Sorts `a2` before `a10`, and marks before digits before letters.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum NaturalKey {
    /// Version 3 puts a letter first where it follows a number.
    LetterAfterNumber(char),
    Mark(char),
    /// The value, then the count of digits.
    Number(u128, usize),
    Letter(char),
}

impl NaturalKey {
    fn of(key: &str, dialect: Dialect) -> Vec<Self> {
        let mut parts = Vec::new();
        for character in key.chars() {
            match (character.to_digit(10), parts.last_mut()) {
                (Some(digit), Some(Self::Number(value, count))) => {
                    (*value, *count) = (value.saturating_mul(10).saturating_add(digit.into()), *count + 1);
                }
                (Some(digit), _) => parts.push(Self::Number(digit.into(), 1)),
                _ if !character.is_alphabetic() => parts.push(Self::Mark(character)),
                (_, Some(Self::Number(..))) if dialect == Dialect::Template => {
                    parts.push(Self::LetterAfterNumber(character));
                }
                _ => parts.push(Self::Letter(character)),
            }
        }
        parts
    }
}
