//! Upper and lower case, and the ways to join words.

use unicode_general_category::get_general_category;

use super::super::call::Function;
use crate::go::{lower, upper};

pub(super) fn find(name: &str) -> Option<Function> {
    Some(match name {
        "upper" => |call| Ok(call.str(0)?.chars().map(upper).collect::<String>().into()),
        "lower" => |call| Ok(call.str(0)?.chars().map(lower).collect::<String>().into()),
        "swapcase" => |call| {
            let swap = |letter: char| if letter.is_uppercase() { lower(letter) } else { upper(letter) };
            Ok(call.str(0)?.chars().map(swap).collect::<String>().into())
        },
        "title" => |call| {
            let ends_word =
                |it: char| if it.is_ascii() { !it.is_alphanumeric() && it != '_' } else { it.is_whitespace() };
            Ok(change_initials(call.str(0)?, ends_word, upper).into())
        },
        "untitle" => |call| Ok(change_initials(call.str(0)?, char::is_whitespace, lower).into()),
        "camelcase" => |call| Ok(pascal_case(call.str(0)?).into()),
        "snakecase" => |call| Ok(separated(call.str(0)?, '_').into()),
        "kebabcase" => |call| Ok(separated(call.str(0)?, '-').into()),
        _ => return None,
    })
}

fn change_initials(text: &str, ends_word: fn(char) -> bool, change: fn(char) -> char) -> String {
    let before = std::iter::once(' ').chain(text.chars());
    text.chars().zip(before).map(|(letter, before)| if ends_word(before) { change(letter) } else { letter }).collect()
}

fn is_connector(character: char) -> bool {
    matches!(character, '-' | '_') || character.is_whitespace()
}

/// Drops the connector before each word. Capitals that follow a word's own capital are lowered.
fn pascal_case(text: &str) -> String {
    let words = text.trim_start_matches(is_connector);
    let mut out = text[..text.len() - words.len()].to_owned();
    if words.is_empty() {
        // With no word at all, the last connector comes twice.
        out.extend(text.chars().last());
    }
    let (mut starts_word, mut is_in_capitals) = (true, false);
    for (at, character) in words.char_indices() {
        if starts_word && !is_connector(character) {
            out.truncate(out.len() - words[..at].chars().last().map_or(0, char::len_utf8));
            is_in_capitals = character.is_uppercase();
            out.push(upper(character));
        } else {
            is_in_capitals &= character.is_uppercase();
            out.push(if is_in_capitals { lower(character) } else { character });
        }
        starts_word = is_connector(character);
    }
    out
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Word {
    Connector,
    Punctuation,
    Capital,
    Small,
    Number,
    Other,
}

impl Word {
    fn of(character: char) -> Self {
        let is_chinese =
            matches!(character, '\u{3400}'..='\u{4d85}' | '\u{4e00}'..='\u{9fcc}' | '\u{20000}'..='\u{2b81d}');
        match get_general_category(character).abbreviation() {
            _ if is_connector(character) => Self::Connector,
            "Lu" => Self::Capital,
            category if category.starts_with('L') && !is_chinese => Self::Small,
            category if category.starts_with('N') => Self::Number,
            category if category.starts_with('P') => Self::Punctuation,
            _ => Self::Other,
        }
    }

    /// The first word of a text: `HTTP` of `HTTPServer`, and `Server` of `ServerName`.
    fn first(text: &str) -> Option<(Self, &str)> {
        let kind = Self::of(text.chars().next()?);
        let continues = |next: char| Self::of(next) == kind || (kind == Self::Punctuation && matches!(next, '-' | '_'));
        let (run, rest) = text.split_at(text.find(|next| !continues(next)).unwrap_or(text.len()));
        let after_small = rest.trim_start_matches(|next| Self::of(next) == Self::Small);
        let length = match run.char_indices().last() {
            _ if kind != Self::Capital || after_small.len() == rest.len() => run.len(),
            Some((last @ 1.., _)) => last,
            _ => text.len() - after_small.len(),
        };
        Some((kind, &text[..length]))
    }
}

/// A number stays with the small letters after it, or else with the word before it.
fn separated(mut text: &str, connector: char) -> String {
    let mut words = Vec::new();
    while let Some((kind, word)) = Word::first(text) {
        words.push((kind, word));
        text = &text[word.len()..];
    }
    let (mut out, mut is_after_number) = (String::new(), false);
    for (position, &(kind, word)) in words.iter().enumerate() {
        let is_mark = |kind: Word| matches!(kind, Word::Connector | Word::Punctuation);
        let is_parted = match kind {
            _ if is_mark(kind) || position == 0 || is_mark(words[position - 1].0) => false,
            Word::Small | Word::Number if is_after_number => false,
            Word::Number => words.get(position + 1).is_some_and(|(next, _)| *next == Word::Small),
            _ => true,
        };
        is_after_number = kind == Word::Number || (kind == Word::Small && is_after_number);
        out.extend(is_parted.then_some(connector));
        out.extend(word.chars().map(|it| if kind == Word::Connector { connector } else { lower(it) }));
    }
    out
}
