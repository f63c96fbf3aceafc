//! Cuts a template into text, comments and actions, and each action into tokens.

use super::{Delimiters, Error, ErrorKind, Tag, Token, TokenKind};
use crate::Range;

const SPACE: [char; 4] = [' ', '\t', '\r', '\n'];
const KEYWORDS: [&str; 10] = ["block", "break", "continue", "define", "else", "end", "if", "range", "template", "with"];

pub(super) enum Piece {
    Text(Range),
    Comment { tag: Tag, text: Range, error: Option<Error> },
    Action(Action),
}

#[derive(Default)]
pub(super) struct Action {
    pub(super) tag: Tag,
    /// Those between the delimiters.
    pub(super) tokens: Vec<Token>,
    pub(super) error: Option<Error>,
}

pub(super) struct Lexer<'a> {
    text: &'a str,
    delimiters: Delimiters<'a>,
    at: usize,
    pub(super) tokens: Vec<Token>,
}

pub(super) fn syntax_error(range: Range, message: impl Into<String>) -> Error {
    Error { kind: ErrorKind::Syntax, range, message: message.into() }
}

fn is_word(character: char) -> bool {
    character == '_' || character.is_alphanumeric()
}

fn has_trim_marker(after_delimiter: &str) -> bool {
    after_delimiter.strip_prefix('-').is_some_and(|rest| rest.starts_with(SPACE))
}

impl Iterator for Lexer<'_> {
    type Item = Piece;

    fn next(&mut self) -> Option<Piece> {
        let (start, rest, left) = (self.at, self.rest(), self.delimiters.left);
        let Some(length) = rest.find(left) else {
            self.at = self.text.len();
            return (!rest.is_empty()).then(|| Piece::Text(Range::new(start, self.at)));
        };
        let trims_before = has_trim_marker(&rest[length + left.len()..]);
        let kept = if trims_before { rest[..length].trim_end_matches(SPACE).len() } else { length };
        self.at += length;
        if kept > 0 {
            return Some(Piece::Text(Range::new(start, start + kept)));
        }
        let opener = Range::new(self.at, self.at + left.len() + usize::from(trims_before));
        self.push(TokenKind::Delimiter, opener);
        self.at = opener.end() + usize::from(trims_before);
        let tag = Tag { range: opener, trims_before, trims_after: false };
        Some(if self.rest().starts_with("/*") { self.comment(tag) } else { Piece::Action(self.action(tag)) })
    }
}

impl<'a> Lexer<'a> {
    pub(super) fn new(text: &'a str, delimiters: Delimiters<'a>) -> Self {
        let or_default = |given: &'a str, default| if given.is_empty() { default } else { given };
        let delimiters =
            Delimiters { left: or_default(delimiters.left, "{{"), right: or_default(delimiters.right, "}}") };
        Self { text, delimiters, at: 0, tokens: Vec::new() }
    }

    /// Gives up on the rest of the text.
    pub(super) fn stop(&mut self) {
        self.at = self.text.len();
    }

    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn push(&mut self, kind: TokenKind, range: Range) {
        self.tokens.push(Token { kind, range });
    }

    fn skip(&mut self, test: impl Fn(char) -> bool) {
        self.at = self.text.len() - self.rest().trim_start_matches(test).len();
    }

    fn accept(&mut self, characters: &str) -> bool {
        let is_next = self.rest().starts_with(|next| characters.contains(next));
        self.at += usize::from(is_next);
        is_next
    }

    /// Takes the right delimiter, if it is next.
    fn close(&mut self, tag: &mut Tag) -> bool {
        let right = self.delimiters.right;
        let after_marker = self.rest().strip_prefix(SPACE).and_then(|rest| rest.strip_prefix('-'));
        tag.trims_after = after_marker.is_some_and(|rest| rest.starts_with(right));
        if !tag.trims_after && !self.rest().starts_with(right) {
            return false;
        }
        let marker = usize::from(tag.trims_after);
        let closer = Range::new(self.at + marker, self.at + 2 * marker + right.len());
        self.push(TokenKind::Delimiter, closer);
        (self.at, tag.range) = (closer.end(), tag.range.cover(closer));
        if tag.trims_after {
            self.skip(|next| SPACE.contains(&next));
        }
        true
    }

    fn comment(&mut self, mut tag: Tag) -> Piece {
        let (opener, start) = (tag.range, self.at);
        let end = self.text[start + 2..].find("*/").map(|length| start + 2 + length);
        self.at = end.map_or(self.text.len(), |end| end + 2);
        self.push(TokenKind::Comment, Range::new(start, self.at));
        tag.range = Range::new(opener.start(), self.at);
        let error = match end {
            None => Some(syntax_error(Range::new(opener.start(), start + 2), "this comment has no `*/`")),
            Some(_) if self.close(&mut tag) => None,
            Some(end) => {
                self.skip(|next| next == ' ');
                self.close(&mut tag);
                let right = self.delimiters.right;
                let message = format!("a comment must end with exactly `*/{right}` or `*/ -{right}`");
                Some(syntax_error(Range::new(end, end + 2), message))
            }
        };
        Piece::Comment { tag, text: Range::new(start + 2, end.unwrap_or(self.text.len())), error }
    }

    fn action(&mut self, tag: Tag) -> Action {
        let mut action = Action { tag, ..Action::default() };
        let first = self.tokens.len();
        while !self.close(&mut action.tag) {
            let start = self.at;
            if self.accept(" \t\r\n") {
                continue;
            }
            let Some((kind, mistake)) = self.token() else {
                self.cut_short(&mut action);
                self.tokens.truncate(first + action.tokens.len());
                break;
            };
            let range = Range::new(start, self.at);
            action.error = action.error.or_else(|| Some(syntax_error(range, mistake?)));
            action.tokens.push(Token { kind, range });
            self.push(kind, range);
        }
        action
    }

    /// An action that is never closed most likely ends with its line. No text is read a second time as an action.
    fn cut_short(&mut self, action: &mut Action) {
        let opener = action.tag.range;
        let hiding = action.tokens.iter().rfind(|token| token.range.slice(self.text).contains(self.delimiters.left));
        let from = hiding.map_or(opener, |token| token.range).end();
        self.at = self.text[from..self.at].find(['\r', '\n']).map_or(self.at, |length| from + length);
        action.tokens.retain(|token| token.range.end() <= self.at);
        action.tag.range = Range::new(opener.start(), self.at);
        let unclosed = || syntax_error(opener, format!("this action has no closing `{}`", self.delimiters.right));
        let in_string = |error: &Error| error.range.end() <= self.at && error.range.slice(self.text).starts_with('"');
        action.error = Some(action.error.take().filter(in_string).unwrap_or_else(unclosed));
    }

    /// The next token and what is wrong with it. `None` where the action should have been closed.
    fn token(&mut self) -> Option<(TokenKind, Option<String>)> {
        let rest = self.rest();
        let first = rest.chars().next()?;
        let is_number = rest.strip_prefix('.').unwrap_or(rest).starts_with(|next: char| next.is_ascii_digit());
        Some(match first {
            '"' | '`' | '\'' => self.quoted(first),
            _ if is_number || matches!(first, '+' | '-') => self.number(),
            _ if is_word(first) || matches!(first, '$' | '.') => self.word(first),
            '=' | '|' | '(' | ')' | ',' => {
                self.at += 1;
                (TokenKind::Operator, None)
            }
            ':' if rest.starts_with(":=") => {
                self.at += 2;
                (TokenKind::Operator, None)
            }
            _ if rest.starts_with(self.delimiters.left) => return None,
            _ => {
                self.at += first.len_utf8();
                (TokenKind::Invalid, Some(format!("`{first}` has no meaning in an action")))
            }
        })
    }

    fn word(&mut self, first: char) -> (TokenKind, Option<String>) {
        let start = self.at;
        self.at += first.len_utf8();
        self.skip(is_word);
        let kind = match &self.text[start..self.at] {
            "." => TokenKind::Dot,
            _ if first == '.' => TokenKind::Field,
            _ if first == '$' => TokenKind::Variable,
            "true" | "false" | "nil" => TokenKind::Constant,
            word if KEYWORDS.contains(&word) => TokenKind::Keyword,
            _ => TokenKind::Function,
        };
        let rest = self.rest();
        let is_ended = |next: &char| SPACE.contains(next) || ".,|:()".contains(*next);
        let stray = rest.chars().next().filter(|next| !is_ended(next) && !rest.starts_with(self.delimiters.right));
        let mistake = stray.map(|stray| match (stray, kind) {
            ('-' | '/', TokenKind::Field) if rest[1..].starts_with(is_word) => {
                format!("a field's name cannot hold `{stray}`; read it with `index`")
            }
            ('[', _) => "templates have no `[...]`; use `index`".to_owned(),
            _ => format!("`{stray}` cannot follow a name without a space"),
        });
        (kind, mistake)
    }

    fn quoted(&mut self, quote: char) -> (TokenKind, Option<String>) {
        let (rest, is_raw) = (self.rest(), quote == '`');
        let kind = if quote == '\'' { TokenKind::Number } else { TokenKind::String };
        let (mut is_escaped, mut length) = (false, rest.len());
        for (at, character) in rest.char_indices().skip(1) {
            if character == '\n' && !is_raw {
                length = at;
                break;
            }
            if character == quote && !is_escaped {
                self.at += at + 1;
                return (kind, None);
            }
            is_escaped = character == '\\' && !is_raw && !is_escaped;
        }
        self.at += rest[..length].trim_end().len();
        (kind, Some(format!("this has no closing {quote}")))
    }

    /// Takes all that Go does for one number. Whether it is well formed is decided later.
    fn number(&mut self) -> (TokenKind, Option<String>) {
        self.real();
        if self.rest().starts_with(['+', '-']) {
            self.real();
        }
        let end = self.at;
        self.skip(is_word);
        (TokenKind::Number, (self.at > end).then(|| "this is not a number".to_owned()))
    }

    fn real(&mut self) {
        const DECIMAL: &str = "0123456789_";
        self.accept("+-");
        let has_zero = self.accept("0");
        let (digits, exponent) = match has_zero {
            true if self.accept("xX") => ("0123456789abcdefABCDEF_", "pP"),
            true if self.accept("oO") => ("01234567_", ""),
            true if self.accept("bB") => ("01_", ""),
            _ => (DECIMAL, "eE"),
        };
        self.skip(|next| digits.contains(next));
        if self.accept(".") {
            self.skip(|next| digits.contains(next));
        }
        if self.accept(exponent) {
            self.accept("+-");
            self.skip(|next| DECIMAL.contains(next));
        }
        self.accept("i");
    }
}
