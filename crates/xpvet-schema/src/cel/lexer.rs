use smol_str::SmolStr;
use xpvet_syntax::Range;

use super::expr::{Constant, ParseError};

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Token<'t> {
    /// An identifier or a keyword.
    Word(&'t str),
    Symbol(&'static str),
    /// Apart from other constants, because its range depends on a sign before it.
    Int(u64),
    Constant(Constant),
    End,
}

const SYMBOLS: [&str; 24] = [
    ".", "(", ")", "||", "&&", "==", "!=", "<=", ">=", "<", ">", "!", "[", "]", "{", "}", ",", "?", ":", "+", "-", "*",
    "/", "%",
];

/// The last token is [`Token::End`].
pub(super) fn tokens(text: &str) -> Result<Vec<(Token<'_>, Range)>, ParseError> {
    let mut lexer = Lexer { text, at: 0 };
    let mut tokens = Vec::new();
    loop {
        lexer.take_while(|character| character.is_ascii_whitespace());
        let start = lexer.at;
        if lexer.eat("//") {
            lexer.take_while(|character| character != '\n');
        } else if start < text.len() {
            tokens.push((lexer.token()?, Range::new(start, lexer.at)));
        } else {
            let last = tokens.last().map_or(Range::new(0, start), |(_, range)| *range);
            tokens.push((Token::End, last));
            return Ok(tokens);
        }
    }
}

struct Lexer<'t> {
    text: &'t str,
    at: usize,
}

impl<'t> Lexer<'t> {
    fn rest(&self) -> &'t str {
        &self.text[self.at..]
    }

    fn eat(&mut self, prefix: &str) -> bool {
        let is_there = self.rest().starts_with(prefix);
        self.at += if is_there { prefix.len() } else { 0 };
        is_there
    }

    fn bump(&mut self) -> Option<char> {
        self.rest().chars().next().inspect(|character| self.at += character.len_utf8())
    }

    fn take_while(&mut self, test: impl Fn(char) -> bool) -> &'t str {
        let rest = self.rest();
        let length = rest.len() - rest.trim_start_matches(test).len();
        self.at += length;
        &rest[..length]
    }

    fn error(&self, start: usize, complaint: String, help: Option<&'static str>) -> ParseError {
        ParseError::Syntax { range: Range::new(start, self.at), complaint, help }
    }

    fn token(&mut self) -> Result<Token<'t>, ParseError> {
        let (start, rest) = (self.at, self.rest());
        if starts_with_digit(rest.strip_prefix('.').unwrap_or(rest)) {
            let number = self.number();
            return number.ok_or_else(|| self.error(start, "this number is out of range".to_owned(), None));
        }
        let word = self.take_while(|character| character.is_ascii_alphanumeric() || character == '_');
        let is_prefix = || ["", "r", "b", "br"].iter().any(|prefix| word.eq_ignore_ascii_case(prefix));
        if self.rest().starts_with(['\'', '"']) && is_prefix() {
            return self.string(start, word.contains(['r', 'R']), word.contains(['b', 'B'])).map(Token::Constant);
        }
        if !word.is_empty() {
            return Ok(Token::Word(word));
        }
        if let Some(symbol) = SYMBOLS.into_iter().find(|symbol| self.eat(symbol)) {
            return Ok(Token::Symbol(symbol));
        }
        let character = self.bump().unwrap_or_default();
        let help = match character {
            '=' => Some("compare with `==`"),
            '&' | '|' => Some("the logical operators are `&&` and `||`"),
            '`' => Some("in a field's name, write `-` as `__dash__`, `.` as `__dot__` and `/` as `__slash__`"),
            '#' => Some("a comment in CEL starts with `//`"),
            _ => None,
        };
        Err(self.error(start, format!("CEL has no `{character}`"), help))
    }

    fn number(&mut self) -> Option<Token<'t>> {
        let start = self.at;
        let radix = if self.eat("0x") { 16 } else { 10 };
        let digits = self.take_while(|character| character.is_digit(radix));
        let whole = self.at;
        for marks in [&["."][..], &["e", "E", "e+", "E+", "e-", "E-"]] {
            let mark = marks.iter().find(|mark| self.rest().strip_prefix(**mark).is_some_and(starts_with_digit));
            if radix == 10 && mark.is_some_and(|mark| self.eat(mark)) {
                self.take_while(|character| character.is_ascii_digit());
            }
        }
        if self.at > whole {
            let number = self.text[start..self.at].parse().ok().filter(|number: &f64| number.is_finite())?;
            return Some(Token::Constant(Constant::Double(number)));
        }
        let number = u64::from_str_radix(digits, radix).ok()?;
        Some(if self.eat("u") || self.eat("U") { Token::Constant(Constant::Uint(number)) } else { Token::Int(number) })
    }

    fn string(&mut self, start: usize, is_raw: bool, is_bytes: bool) -> Result<Constant, ParseError> {
        let quote = ["'''", "\"\"\"", "'", "\""].into_iter().find(|quote| self.eat(quote)).unwrap_or_default();
        let mut bytes = Vec::new();
        while !self.eat(quote) {
            let escape = self.at;
            let character = match self.bump() {
                Some('\\') if !is_raw => self.escape(is_bytes).ok_or_else(|| {
                    let complaint = format!("`{}` is no escape in a CEL string", self.text[escape..self.at].trim_end());
                    self.error(escape, complaint, Some("double the backslash, or write a raw string: `r'...'`"))
                })?,
                Some(character) if quote.len() == 3 || !matches!(character, '\n' | '\r') => character,
                _ => return Err(self.error(start, "this string is never closed".to_owned(), None)),
            };
            match u8::try_from(character) {
                Ok(byte) if is_bytes && self.text[escape..].starts_with('\\') => bytes.push(byte),
                _ => bytes.extend(character.encode_utf8(&mut [0; 4]).bytes()),
            }
        }
        Ok(if is_bytes {
            Constant::Bytes(bytes)
        } else {
            Constant::String(SmolStr::new(String::from_utf8_lossy(&bytes)))
        })
    }

    /// What follows a backslash.
    fn escape(&mut self, is_bytes: bool) -> Option<char> {
        let (radix, width) = match self.bump()? {
            same @ ('\\' | '\'' | '"' | '`' | '?') => return Some(same),
            'x' | 'X' => (16, 2),
            'u' if !is_bytes => (16, 4),
            'U' if !is_bytes => (16, 8),
            '0'..='3' if self.rest().bytes().take(2).filter(|byte| matches!(byte, b'0'..=b'7')).count() == 2 => {
                self.at -= 1;
                (8, 3)
            }
            letter => return "abtnvfr".find(letter).and_then(|at| char::from_u32(7 + at as u32)),
        };
        let digits = self.rest().get(..width).filter(|digits| digits.chars().all(|digit| digit.is_digit(radix)))?;
        self.at += width;
        char::from_u32(u32::from_str_radix(digits, radix).ok()?)
    }
}

fn starts_with_digit(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_digit())
}
