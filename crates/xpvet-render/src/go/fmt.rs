//! Go's `fmt`. A mistake in a format is no error: it lands in the output, as in `%!d(float64=3)`.

use std::fmt::Write;

use unicode_general_category::{GeneralCategory, get_general_category};

use super::number::format_float;
use super::{Any, Element, check_length, codec, text_of};
use crate::failure::{Result, unsupported};

/// Go takes a larger width or precision for a mistake.
const MAX_WIDTH: usize = 1_000_000;

/// `%v`.
pub(crate) fn show(value: &Any) -> Result<String> {
    let mut out = String::new();
    Verb { letter: 'v', ..Verb::default() }.argument(&mut out, value)?;
    Ok(out)
}

pub(crate) fn sprintf(format: &str, arguments: &[Any]) -> Result<String> {
    let mut out = String::new();
    let mut reader = Reader { rest: format, arguments, next: 0, is_reordered: false, is_index_bad: false };
    while let Some((text, rest)) = reader.rest.split_once('%') {
        out.push_str(text);
        reader.rest = rest;
        let Some(verb) = reader.verb(&mut out) else {
            out.push_str("%!(NOVERB)");
            break;
        };
        match arguments.get(reader.next) {
            _ if verb.letter == '%' => out.push('%'),
            _ if reader.is_index_bad => _ = write!(out, "%!{}(BADINDEX)", verb.letter),
            None => _ = write!(out, "%!{}(MISSING)", verb.letter),
            Some(argument) => {
                verb.argument(&mut out, argument)?;
                reader.next += 1;
            }
        }
    }
    out.push_str(reader.rest);
    if !reader.is_reordered && reader.next < arguments.len() {
        let extra: Result<Vec<String>> = arguments[reader.next..].iter().map(|it| typed(it, show(it)?)).collect();
        _ = write!(out, "%!(EXTRA {})", extra?.join(", "));
    }
    Ok(out)
}

fn typed(value: &Any, text: String) -> Result<String> {
    Ok(if matches!(value, Any::Nil) { "<nil>".to_owned() } else { format!("{}={text}", value.type_name()) })
}

struct Reader<'a> {
    rest: &'a str,
    arguments: &'a [Any],
    next: usize,
    is_reordered: bool,
    is_index_bad: bool,
}

impl Reader<'_> {
    fn eat(&mut self, character: char) -> bool {
        let Some(rest) = self.rest.strip_prefix(character) else { return false };
        self.rest = rest;
        true
    }

    /// Reads what follows a `%`.
    fn verb(&mut self, out: &mut String) -> Option<Verb> {
        let after_flags = self.rest.trim_start_matches(['+', '-', '#', ' ', '0']);
        let flags = &self.rest[..self.rest.len() - after_flags.len()];
        let [plus, minus, sharp, space, zero] = ['+', '-', '#', ' ', '0'].map(|flag| flags.contains(flag));
        let mut verb = Verb { plus, minus, sharp, space, zero, ..Verb::default() };
        (self.rest, self.is_index_bad) = (after_flags, false);
        let mut is_after_index = self.index();
        if self.eat('*') {
            let width = self.star().or_else(|| complain(out, "%!(BADWIDTH)"));
            verb.minus |= width.is_some_and(i64::is_negative);
            (verb.width, is_after_index) = (width.map_or(0, |width| width.unsigned_abs() as usize), false);
        } else if let Some(width) = self.digits() {
            verb.width = width;
            self.is_index_bad |= is_after_index;
        }
        if self.rest.len() > 1 && self.eat('.') {
            self.is_index_bad |= is_after_index;
            is_after_index = self.index();
            verb.precision = if self.eat('*') {
                is_after_index = false;
                self.star().and_then(|value| value.try_into().ok()).or_else(|| complain(out, "%!(BADPREC)"))
            } else {
                self.digits().or(Some(0))
            };
        }
        if !is_after_index {
            self.index();
        }
        let letter = self.rest.chars().next()?;
        self.eat(letter);
        Some(Verb { letter, plus: plus && letter != 'v', has_names: plus && letter == 'v', ..verb })
    }

    fn digits(&mut self) -> Option<usize> {
        let rest = self.rest.trim_start_matches(|next: char| next.is_ascii_digit());
        let digits = &self.rest[..self.rest.len() - rest.len()];
        let number = digits.parse().ok().filter(|number| number / 10 <= MAX_WIDTH);
        self.rest = if number.is_none() && !digits.is_empty() { "" } else { rest };
        number
    }

    fn star(&mut self) -> Option<i64> {
        let argument = self.arguments.get(self.next)?;
        self.next += 1;
        if let Any::Int(value, _) = argument {
            Some(*value).filter(|it| it.unsigned_abs() <= MAX_WIDTH as u64)
        } else {
            None
        }
    }

    /// Reads a `[2]`, and tells whether there was one.
    fn index(&mut self) -> bool {
        if !self.eat('[') {
            return false;
        }
        self.is_reordered = true;
        let closed = self.rest.split_once(']').filter(|_| self.rest.len() >= 2);
        let (inside, rest) = closed.unwrap_or(("", self.rest));
        self.rest = rest;
        let number = inside.parse::<usize>().ok().filter(|_| !inside.starts_with('+'));
        match number.filter(|number| (1..=self.arguments.len()).contains(number)) {
            Some(number) => self.next = number - 1,
            None => self.is_index_bad = true,
        }
        number.is_some()
    }
}

fn complain<T>(out: &mut String, complaint: &str) -> Option<T> {
    out.push_str(complaint);
    None
}

#[derive(Clone, Copy, Default)]
struct Verb {
    letter: char,
    plus: bool,
    minus: bool,
    sharp: bool,
    space: bool,
    zero: bool,
    /// `%+v`.
    has_names: bool,
    width: usize,
    precision: Option<usize>,
}

impl Verb {
    fn argument(self, out: &mut String, value: &Any) -> Result<()> {
        match (self.letter, value) {
            ('T' | 'v', Any::Nil) => self.pad(out, "<nil>"),
            ('T', _) => self.string(out, &value.type_name()),
            (_, Any::Nil) => _ = write!(out, "%!{}(<nil>)", self.letter),
            ('p', _) => return Err(unsupported("the format `%p`")),
            _ => self.value(out, value)?,
        }
        Ok(())
    }

    fn value(self, out: &mut String, value: &Any) -> Result<()> {
        let is_textual = "vsqxX".contains(self.letter);
        if self.sharp && !matches!((self.letter, value), ('x' | 'X' | 'o' | 'b', Any::Int(..)) | ('v', Any::Str(_))) {
            return Err(unsupported(format_args!("the format `%#{}` for a {}", self.letter, value.type_name())));
        }
        match (self.letter, value) {
            (_, Any::Nil) => out.push_str("<nil>"),
            ('t' | 'v', Any::Bool(value)) => self.pad(out, &value.to_string()),
            ('v' | 'd' | 'b' | 'o' | 'O' | 'x' | 'X' | 'c' | 'q' | 'U', Any::Int(value, _)) => {
                self.integer(out, *value)
            }
            ('v' | 'e' | 'E' | 'f' | 'F' | 'g' | 'G', Any::Float(value)) => self.float(out, *value),
            ('b' | 'x' | 'X', Any::Float(_)) => {
                return Err(unsupported(format_args!("the format `%{}` for a float64", self.letter)));
            }
            (_, Any::Str(text) | Any::Named(text, _)) if is_textual => self.string(out, text),
            ('s' | 'q' | 'x' | 'X', Any::List(_, Element::Byte)) => {
                self.string(out, &text_of(value.as_bytes().unwrap_or_default())?);
            }
            (_, Any::List(..)) => self.members(out, ["[", "]"], value.items().iter().map(|item| (None, item)))?,
            (_, Any::Map(..)) => {
                let entries = value.entries();
                self.members(out, ["map[", "]"], entries.iter().map(|(key, value)| (Some(Any::from(&**key)), value)))?;
            }
            (_, Any::Time(time)) if is_textual => self.string(out, &time.to_string()),
            (_, Any::Record(record)) if is_textual && record.text.is_some() => {
                self.string(out, record.text.as_deref().unwrap_or_default());
            }
            ('v', Any::Record(record)) => {
                let fields = record.fields.iter().map(|(name, value)| (self.has_names.then(|| (*name).into()), value));
                self.members(out, ["{", "}"], fields)?;
            }
            (_, Any::Time(_) | Any::Record(_)) => {
                return Err(unsupported(format_args!("the format `%{}` for a {}", self.letter, value.type_name())));
            }
            _ => {
                let mut text = String::new();
                Self { letter: 'v', ..self }.value(&mut text, value)?;
                _ = write!(out, "%!{}({})", self.letter, typed(value, text)?);
            }
        }
        check_length(out.len())
    }

    fn members<'a>(
        self,
        out: &mut String,
        [open, close]: [&str; 2],
        members: impl Iterator<Item = (Option<Any>, &'a Any)>,
    ) -> Result<()> {
        out.push_str(open);
        for (position, (key, value)) in members.enumerate() {
            out.push_str(if position > 0 { " " } else { "" });
            if let Some(key) = key {
                self.value(out, &key)?;
                out.push(':');
            }
            self.value(out, value)?;
        }
        out.push_str(close);
        Ok(())
    }

    fn pad(self, out: &mut String, text: &str) {
        let missing = if self.width == 0 { 0 } else { self.width.saturating_sub(text.chars().count()) };
        let padding = if self.zero && !self.minus { "0" } else { " " }.repeat(missing);
        out.extend(if self.minus { [text, &padding] } else { [&padding, text] });
    }

    fn sign(self, is_negative: bool) -> &'static str {
        [(is_negative, "-"), (self.plus, "+"), (self.space, " ")].iter().find(|(is, _)| *is).map_or("", |(_, it)| it)
    }

    fn string(self, out: &mut String, text: &str) {
        if matches!(self.letter, 'x' | 'X') {
            let bytes = text.bytes().take(self.precision.unwrap_or(usize::MAX));
            let hex = bytes.map(|byte| codec::hex([byte])).collect::<Vec<_>>().join(if self.space { " " } else { "" });
            return self.pad(out, &if self.letter == 'X' { hex.to_uppercase() } else { hex });
        }
        let end = self.precision.and_then(|count| text.char_indices().nth(count)).map_or(text.len(), |(at, _)| at);
        if self.letter == 'q' || self.sharp {
            self.pad(out, &quote_with(&text[..end], '"', self.plus));
        } else {
            self.pad(out, &text[..end]);
        }
    }

    fn integer(self, out: &mut String, value: i64) {
        let character = u32::try_from(value).ok().and_then(char::from_u32).unwrap_or(char::REPLACEMENT_CHARACTER);
        let (magnitude, spaced) = (value.unsigned_abs(), Self { zero: false, ..self });
        let (prefix, digits) = match self.letter {
            'c' => return self.pad(out, &character.to_string()),
            'q' => return self.pad(out, &quote_with(&character.to_string(), '\'', self.plus)),
            'U' => return spaced.pad(out, &format!("U+{value:0>0$X}", self.precision.unwrap_or(0).clamp(4, 1000))),
            'b' => ("0b", format!("{magnitude:b}")),
            'o' | 'O' => ("0", format!("{magnitude:o}")),
            'x' => ("0x", format!("{magnitude:x}")),
            'X' => ("0X", format!("{magnitude:X}")),
            _ => ("", magnitude.to_string()),
        };
        if (self.precision, value) == (Some(0), 0) {
            return spaced.pad(out, "");
        }
        let sign = self.sign(value < 0);
        let filled = if self.zero && !self.minus { self.width.saturating_sub(sign.len()) } else { 0 };
        let digits = "0".repeat(self.precision.unwrap_or(filled).saturating_sub(digits.len())) + &digits;
        let prefix = match self.letter {
            'O' => "0o",
            _ if self.sharp && !(prefix == "0" && digits.starts_with('0')) => prefix,
            _ => "",
        };
        spaced.pad(out, &format!("{sign}{prefix}{digits}"));
    }

    fn float(self, out: &mut String, value: f64) {
        let style = if self.letter == 'v' { 'g' } else { self.letter.to_ascii_lowercase() };
        // No float has more digits than this, and Rust's own formatting has a limit.
        let precision = self.precision.or((style != 'g').then_some(6)).map(|precision| precision.min(2000));
        let mut digits = format_float(value.abs(), style, precision);
        let sign = self.sign(value.is_sign_negative() && !value.is_nan());
        if value.is_infinite() {
            digits = format!("{}Inf", if sign.is_empty() { "+" } else { sign });
            return Self { zero: false, ..self }.pad(out, &digits);
        }
        if self.letter.is_ascii_uppercase() && value.is_finite() {
            digits.make_ascii_uppercase();
        }
        let filled = if self.zero && !self.minus && value.is_finite() { self.width } else { 0 };
        let zeros = "0".repeat(filled.saturating_sub(sign.len() + digits.len()));
        Self { zero: false, ..self }.pad(out, &format!("{sign}{zeros}{digits}"));
    }
}

/// `%q`.
pub(crate) fn quote(text: &str) -> String {
    quote_with(text, '"', false)
}

fn quote_with(text: &str, mark: char, is_ascii_only: bool) -> String {
    let mut out = String::from(mark);
    for character in text.chars() {
        let code = u32::from(character);
        match character {
            _ if character == mark || character == '\\' => out.extend(['\\', character]),
            '\x07'..='\r' => out.extend(['\\', b"abtnvfr"[code as usize - 7].into()]),
            ..' ' | '\x7f' => _ = write!(out, "\\x{code:02x}"),
            _ if character.is_ascii() || (is_printable(character) && !is_ascii_only) => out.push(character),
            ..='\u{ffff}' => _ = write!(out, "\\u{code:04x}"),
            _ => _ = write!(out, "\\U{code:08x}"),
        }
    }
    out.push(mark);
    out
}

pub(crate) fn is_printable(character: char) -> bool {
    use GeneralCategory::{Control, Format, PrivateUse, Unassigned};
    let is_invisible = matches!(get_general_category(character), Control | Format | PrivateUse | Unassigned);
    character == ' ' || !(is_invisible || character.is_whitespace())
}
