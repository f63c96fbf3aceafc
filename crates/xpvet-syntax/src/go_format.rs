//! The verbs of a format string for Go's `fmt.Sprintf`.

use crate::Range;

#[derive(Debug, Default)]
pub struct Format {
    /// Each verb that takes a value, so not `%%`.
    pub verbs: Vec<Verb>,
    /// With `%[2]s` or a `*` width anywhere, the verbs no longer count the values.
    pub has_indexes: bool,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Verb {
    /// From the `%` to the letter.
    pub range: Range,
    /// `!` if the text ends first.
    pub letter: char,
    /// The position of its value, from 0.
    pub argument: usize,
    pub has_precision: bool,
}

impl Verb {
    pub fn is_known(&self) -> bool {
        "vTtbcdoOqxXUeEfFgGsp".contains(self.letter)
    }
}

impl Format {
    pub fn parse(text: &str) -> Self {
        let mut format = Self::default();
        let (mut at, mut argument) = (0, 0_usize);
        while let Some(start) = text[at..].find('%').map(|offset| at + offset) {
            let rest = text[start + 1..].trim_start_matches(['+', '-', '#', ' ', '0']);
            let after = rest.trim_start_matches(|next: char| next.is_ascii_digit() || ".*[]".contains(next));
            let modifiers = &rest[..rest.len() - after.len()];
            let letter = after.chars().next();
            at = text.len() - after.len() + letter.map_or(0, char::len_utf8);
            if letter == Some('%') {
                continue;
            }
            format.has_indexes |= modifiers.contains(['[', '*']);
            let index =
                modifiers.rsplit_once('[').and_then(|(_, index)| index.strip_suffix(']')?.parse::<usize>().ok());
            argument =
                index.map_or(argument.wrapping_add(modifiers.matches('*').count()), |index| index.wrapping_sub(1));
            let (range, has_precision) = (Range::new(start, at), modifiers.contains('.'));
            format.verbs.push(Verb { range, letter: letter.unwrap_or('!'), argument, has_precision });
            argument = argument.wrapping_add(1);
        }
        format
    }
}
