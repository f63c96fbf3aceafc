//! Half-typed YAML seldom parses. A word put in at the cursor, with what the line still lacks, gives a whole tree.

use xpvet_model::{SourceFile, Tool};
use xpvet_syntax::Range;

use super::{Category, Completions};
use crate::ide::mend::mend;

pub(super) const MARK: &str = "xpvetcursor";

pub(super) struct Attempt {
    pub(super) file: SourceFile,
    offset: usize,
    /// Whether the word is a key that the user has given no colon yet.
    lacks_colon: bool,
}

/// Repairs of the file, the likeliest first.
pub(super) fn attempts(file: &SourceFile, offset: usize) -> impl Iterator<Item = Attempt> {
    let text = &file.text;
    let line_start = text[..offset].rfind(['\n', '\r']).map_or(0, |at| at + 1);
    let line_end = text[offset..].find(['\n', '\r']).map_or(text.len(), |length| offset + length);
    let word_end = text[offset..line_end].find(|it: char| !is_in_word(it)).map_or(line_end, |length| offset + length);
    let (before, rest) = (&text[line_start..offset], text[word_end..line_end].trim_start());
    let lacks_colon = !rest.starts_with(':');
    let starts_line = before.trim_start_matches([' ', '-', '\u{feff}']).chars().all(is_in_word);
    let ends_line = rest.is_empty() || rest.starts_with('#');
    let endings: &[&str] = match (starts_line, ends_line) {
        (true, true) => &[":", ""],
        (true, false) => &[""],
        (false, _) => &["", "\"", "'", "]"],
    };
    let closers = closers(&text[line_start..line_end]);
    let parse = move |ending: &&str| {
        let closers = if ends_line && *ending != "]" { closers.as_str() } else { "" };
        let repaired = [&text[..offset], MARK, &text[offset..word_end], ending, closers, &text[word_end..]].concat();
        let file = SourceFile::parse(file.path.clone(), repaired, file.template_of == Some(Tool::Helm));
        Attempt { file: mend(&file, Some(offset)).unwrap_or(file), offset, lacks_colon }
    };
    endings.iter().map(parse)
}

/// What would close the flow collections that a line leaves open. A `[` after a word is part of a path, and `{{` of a template.
fn closers(line: &str) -> String {
    let mut open = String::new();
    for (at, character) in line.char_indices().take_while(|(at, _)| !line[*at..].starts_with("{{")) {
        match character {
            '{' => open.insert(0, '}'),
            '[' if !line[..at].ends_with(is_in_word) => open.insert(0, ']'),
            '}' | ']' if open.starts_with(character) => _ = open.remove(0),
            _ => {}
        }
    }
    open
}

fn is_in_word(character: char) -> bool {
    character.is_alphanumeric() || "_-./".contains(character)
}

impl Attempt {
    /// Makes completions for the repaired text fit the user's.
    pub(super) fn restore(&self, found: &mut Completions) {
        let end = found.range.end().saturating_sub(MARK.len()).max(self.offset);
        found.range = Range::new(found.range.start().min(self.offset), end);
        for item in found.items.iter_mut().filter(|item| item.category == Category::Field && !self.lacks_colon) {
            item.text.clone_from(&item.label);
        }
    }
}
