//! Finds known messages in pasted text, which may have been wrapped, quoted and escaped on its way.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;

use regex::bytes::{Regex, RegexBuilder};

use super::{ClusterError, topics};

/// The most text that a `…` stands for. With no limit it would join two messages.
const MAX_GAP: usize = 400;
/// A log repeats one message without end.
const MAX_MATCHES: usize = 200;

#[derive(Debug)]
pub struct Recognised {
    pub error: &'static ClusterError,
    /// The pattern that matched first.
    pub pattern: &'static str,
    /// The kinds, fields or packages that the messages name.
    pub subjects: Vec<String>,
}

struct Match {
    error: &'static ClusterError,
    pattern: &'static str,
    range: Range<usize>,
    subject: Option<String>,
}

/// Each known error once, in the order of the text.
pub fn recognise(pasted: &str) -> Vec<Recognised> {
    let text = normalise(pasted);
    let squeezed = squeeze(&text);
    let mut matches = Vec::new();
    for error in topics().iter().flat_map(|topic| &topic.error) {
        // Compiling every pattern would take longer than all the rest.
        let may_match = |pattern: &&String| {
            pattern.split(['…', '{', '}']).all(|part| squeezed.contains(&squeeze(&normalise(part))))
        };
        for pattern in error.says.iter().filter(may_match) {
            for found in compile(pattern).captures_iter(text.as_bytes()).take(MAX_MATCHES) {
                let subject = found.get(1).map(|name| String::from_utf8_lossy(name.as_bytes()).replace('\n', ""));
                matches.push(Match { error, pattern, range: found.get_match().range(), subject });
            }
        }
    }
    if matches.iter().any(|found| !found.error.is_general) {
        matches.retain(|found| !found.error.is_general);
    }
    let mut recognised: Vec<Recognised> = Vec::new();
    for Match { error, pattern, subject, .. } in without_overlaps(matches) {
        let known = match recognised.iter().position(|known| std::ptr::eq(known.error, error)) {
            Some(position) => &mut recognised[position],
            None => recognised.push_mut(Recognised { error, pattern, subjects: Vec::new() }),
        };
        let subject = subject.filter(|subject| !subject.is_empty() && !known.subjects.contains(subject));
        known.subjects.extend(subject);
    }
    recognised
}

/// Of two patterns that match the same words, the longer knows more.
fn without_overlaps(mut matches: Vec<Match>) -> impl Iterator<Item = Match> {
    matches.sort_by_key(|found| Reverse(found.pattern.len()));
    let mut by_start: BTreeMap<usize, Match> = BTreeMap::new();
    for found in matches {
        if by_start.range(..found.range.end).next_back().is_none_or(|(_, last)| last.range.end <= found.range.start) {
            by_start.insert(found.range.start, found);
        }
    }
    by_start.into_values()
}

fn squeeze(text: &str) -> String {
    text.replace([' ', '\n'], "").to_ascii_lowercase()
}

/// Drops quotes and escapes. White space becomes one space or, if it holds a line break, one line feed.
fn normalise(text: &str) -> String {
    let unquoted = text.replace("\\n", "\n").replace(['"', '\'', '`', '\\'], "");
    let lines = unquoted.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" "));
    lines.filter(|line| !line.is_empty()).collect::<Vec<_>>().join("\n")
}

/// A line may break between any two characters.
fn compile(pattern: &str) -> Regex {
    const NAME: &str = r"[\w./:@\[\]-]";
    let mut source = String::new();
    let ends_in_quotes = pattern.ends_with('"');
    let pattern = normalise(pattern).replace("{}", "\0").replace(" … ", "…");
    for (at, character) in pattern.char_indices() {
        match character {
            // At either end, nothing shows whether the name goes on in the next line.
            '\0' if at == 0 || at + 1 == pattern.len() => source += &format!("({NAME}*)"),
            '\0' => source += &format!("((?:\n?{NAME})+?)"),
            '…' => source += &format!("(?s:.){{0,{MAX_GAP}}}?"),
            ' ' if at + 2 == pattern.len() && pattern.ends_with('\0') => source += r"(?:\s|$)",
            ' ' => source += r"\s",
            _ => source += &format!("\n?{}", regex::escape(character.encode_utf8(&mut [0; 4]))),
        }
    }
    if ends_in_quotes {
        source += r"(?:[^\w.\[-]|$)";
    }
    RegexBuilder::new(&source).unicode(false).case_insensitive(true).build().expect("a test compiles every pattern")
}
