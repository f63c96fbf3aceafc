//! Go's regular expressions (RE2), translated for the `regex` crate, which reads some of them differently.

use std::iter::Peekable;
use std::str::Chars;

use regex::Regex;

const MAX_REPEAT: u32 = 1000;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RegexError {
    /// Go refuses the expression.
    #[error("{0}")]
    Invalid(String),
    /// Go may well accept it, but it cannot be run here.
    #[error("the expression is too large or too unusual to run")]
    Unsupported,
}

pub fn compile(pattern: &str) -> Result<Regex, RegexError> {
    Regex::new(&translate(pattern)?).map_err(|_| RegexError::Unsupported)
}

/// The same expression in the `regex` crate's syntax. Checking a pattern needs no more than this.
pub fn translate(pattern: &str) -> Result<String, RegexError> {
    let mut translator = Translator { input: pattern.chars().peekable(), output: String::new(), last: Last::Nothing };
    translator.expression()?;
    Ok(translator.output)
}

/// What a repetition would apply to.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Last {
    Nothing,
    Atom,
    Repetition,
}

enum Escaped {
    Literal(char),
    Class(String),
}

struct Translator<'a> {
    input: Peekable<Chars<'a>>,
    output: String,
    last: Last,
}

fn invalid<T>(message: impl Into<String>) -> Result<T, RegexError> {
    Err(RegexError::Invalid(message.into()))
}

fn literal(character: char) -> String {
    if character.is_alphanumeric() { character.to_string() } else { format!("\\x{{{:x}}}", u32::from(character)) }
}

impl Translator<'_> {
    fn expression(&mut self) -> Result<(), RegexError> {
        let mut open_groups = 0_usize;
        while let Some(character) = self.input.next() {
            match character {
                '(' => open_groups += usize::from(self.group()?),
                ')' if open_groups == 0 => return invalid("a `)` closes no group"),
                ')' => {
                    open_groups -= 1;
                    self.atom(")");
                }
                '|' => {
                    self.output.push('|');
                    self.last = Last::Nothing;
                }
                '*' | '+' | '?' => self.repetition(&character.to_string())?,
                '{' => match self.counts()? {
                    Some(counts) => self.repetition(&format!("{{{counts}}}"))?,
                    None => self.atom(&literal('{')),
                },
                '[' => self.class()?,
                '\\' => self.escape_outside_class()?,
                '.' | '^' | '$' => self.atom(&character.to_string()),
                _ => self.atom(&literal(character)),
            }
        }
        if open_groups > 0 { invalid("a `(` is never closed") } else { Ok(()) }
    }

    fn atom(&mut self, text: &str) {
        self.output += text;
        self.last = Last::Atom;
    }

    fn eat(&mut self, expected: char) -> bool {
        self.input.next_if_eq(&expected).is_some()
    }

    fn peek_while(&self, keep: impl Fn(char) -> bool) -> (String, Option<char>) {
        let text: String = self.input.clone().take_while(|&character| keep(character)).collect();
        let next = self.input.clone().nth(text.chars().count());
        (text, next)
    }

    /// Consumes what [`Self::peek_while`] saw, and the character after it.
    fn skip_past(&mut self, text: &str) {
        self.input.nth(text.chars().count());
    }

    fn repetition(&mut self, operator: &str) -> Result<(), RegexError> {
        match self.last {
            Last::Nothing => return invalid(format!("`{operator}` has nothing to repeat")),
            Last::Repetition => return invalid(format!("`{operator}` follows another repetition")),
            Last::Atom => self.output += operator,
        }
        if self.eat('?') {
            self.output.push('?');
        }
        self.last = Last::Repetition;
        Ok(())
    }

    /// The inside of `{n}`, `{n,}` or `{n,m}`. Any other brace is an ordinary character.
    fn counts(&mut self) -> Result<Option<String>, RegexError> {
        let (text, next) = self.peek_while(|character| character.is_ascii_digit() || character == ',');
        let (low, high) = text.split_once(',').unwrap_or((&text, ""));
        let high = if high.is_empty() { low } else { high };
        let is_count =
            |digits: &str| digits == "0" || !digits.is_empty() && !digits.starts_with('0') && !digits.contains(',');
        if next != Some('}') || !is_count(low) || !is_count(high) {
            return Ok(None);
        }
        match (low.parse::<u32>(), high.parse::<u32>()) {
            (Ok(low), Ok(high)) if low <= high && high <= MAX_REPEAT => self.skip_past(&text),
            _ => return invalid(format!("`{{{text}}}` must count upwards, to at most {MAX_REPEAT}")),
        }
        Ok(Some(text))
    }

    /// Reads what follows `(`, and tells whether it opens a group rather than only setting flags.
    fn group(&mut self) -> Result<bool, RegexError> {
        self.last = Last::Nothing;
        if !self.eat('?') {
            self.output.push('(');
            return Ok(true);
        }
        let (flags, next) = self.peek_while(|character| "imsU-".contains(character));
        if let Some(end @ (':' | ')')) = next.filter(|_| !flags.ends_with('-')) {
            self.skip_past(&flags);
            if !flags.is_empty() || end == ':' {
                self.output += &format!("(?{flags}{end}");
            }
            return Ok(end == ':');
        }
        self.eat('P');
        let is_named = self.eat('<');
        match self.peek_while(|character| character.is_ascii_alphanumeric() || character == '_') {
            (name, Some('>')) if is_named && !name.is_empty() => {
                self.skip_past(&name);
                // Go also takes a name that is used twice, or starts with a digit.
                let named = format!("(?P<{name}>");
                let is_portable = !name.starts_with(char::is_numeric) && !self.output.contains(&named);
                self.output += if is_portable { &named } else { "(" };
                Ok(true)
            }
            (name, Some('=' | '!')) if name.is_empty() => invalid("Go has no lookahead or lookbehind"),
            _ => invalid("Go does not know this kind of `(?` group"),
        }
    }

    fn escape_outside_class(&mut self) -> Result<(), RegexError> {
        if let Some(anchor) = self.input.next_if(|next| "AzbB".contains(*next)) {
            self.atom(&if "bB".contains(anchor) { format!("(?-u:\\{anchor})") } else { format!("\\{anchor}") });
        } else if self.eat('Q') {
            while let Some(character) = self.input.next() {
                if character == '\\' && self.eat('E') {
                    break;
                }
                self.atom(&literal(character));
            }
        } else {
            match self.escape()? {
                Escaped::Literal(character) => self.atom(&literal(character)),
                Escaped::Class(class) => self.atom(&class),
            }
        }
        Ok(())
    }

    fn escape(&mut self) -> Result<Escaped, RegexError> {
        let Some(letter) = self.input.next() else { return invalid("it ends in a backslash") };
        let negation = if letter.is_ascii_uppercase() { "^" } else { "" };
        let class = |members: &str| Ok(Escaped::Class(format!("[{negation}{members}]")));
        let is_octal = |next: &char| next.is_digit(8);
        let code = match letter {
            // Go's classes are ASCII.
            'd' | 'D' => return class("0-9"),
            'w' | 'W' => return class("0-9A-Za-z_"),
            's' | 'S' => return class("\\t\\n\\f\\r\\x20"),
            'p' | 'P' => {
                let name = self.braced().or_else(|| self.input.next().map(String::from)).unwrap_or_default();
                return class(
                    &name.strip_prefix('^').map_or(format!("\\p{{{name}}}"), |name| format!("\\P{{{name}}}")),
                );
            }
            '1'..='9' if !self.input.peek().is_some_and(is_octal) => return invalid("Go has no backreferences"),
            '0'..='7' => {
                let more = [self.input.next_if(is_octal), self.input.next_if(is_octal)];
                u32::from_str_radix(&String::from_iter([letter].into_iter().chain(more.into_iter().flatten())), 8).ok()
            }
            'x' => {
                u32::from_str_radix(&self.braced().unwrap_or_else(|| self.input.by_ref().take(2).collect()), 16).ok()
            }
            'a' => Some(7),
            't' => Some(9),
            'n' => Some(10),
            'v' => Some(11),
            'f' => Some(12),
            'r' => Some(13),
            _ => (letter.is_ascii() && !letter.is_ascii_alphanumeric()).then_some(letter.into()),
        };
        match code {
            Some(code) => char::from_u32(code).map(Escaped::Literal).ok_or(RegexError::Unsupported),
            None => invalid(format!("Go does not know the escape `\\{letter}`")),
        }
    }

    fn braced(&mut self) -> Option<String> {
        self.eat('{').then(|| self.input.by_ref().take_while(|&character| character != '}').collect())
    }

    fn class(&mut self) -> Result<(), RegexError> {
        let mut class = String::from(if self.eat('^') { "[^" } else { "[" });
        let mut is_first = true;
        while is_first || !self.eat(']') {
            is_first = false;
            let low = match self.class_member()? {
                Escaped::Class(members) => {
                    class += &members;
                    continue;
                }
                Escaped::Literal(low) => low,
            };
            class += &literal(low);
            if self.input.clone().nth(1) != Some(']') && self.eat('-') {
                match self.class_member()? {
                    Escaped::Literal(high) if low <= high => class += &format!("-{}", literal(high)),
                    _ => return invalid(format!("the range that starts at `{low}` has no valid end")),
                }
            }
        }
        self.atom(&(class + "]"));
        Ok(())
    }

    fn class_member(&mut self) -> Result<Escaped, RegexError> {
        match self.input.next() {
            None => invalid("a `[` is never closed"),
            Some('\\') => self.escape(),
            Some('[') => {
                match self.peek_while(|character| character.is_ascii_lowercase() || ":^".contains(character)) {
                    (name, Some(']')) if name.len() > 2 && name.starts_with(':') && name.ends_with(':') => {
                        self.skip_past(&name);
                        Ok(Escaped::Class(format!("[{name}]")))
                    }
                    _ => Ok(Escaped::Literal('[')),
                }
            }
            Some(character) => Ok(Escaped::Literal(character)),
        }
    }
}
