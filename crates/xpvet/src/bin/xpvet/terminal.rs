//! Writing to a terminal, or to whatever stands in its place.

use std::env;
use std::io::{self, BufWriter, IsTerminal, Write};

#[derive(Clone, Copy)]
pub(crate) enum Stream {
    Output,
    Error,
}

impl Stream {
    /// A reader that stops early, as `head` does, is no failure.
    pub(crate) fn print(self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
        let mut out: BufWriter<Box<dyn Write>> = BufWriter::new(match self {
            Self::Output => Box::new(io::stdout().lock()),
            Self::Error => Box::new(io::stderr().lock()),
        });
        match write(&mut out).and_then(|()| out.flush()) {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
            result => result,
        }
    }

    /// Prints users' text exactly for a program to read, and harmlessly for a person.
    pub(crate) fn print_verbatim(self, text: &str) -> io::Result<()> {
        if self.is_terminal() {
            self.print(|out| text.lines().try_for_each(|line| writeln!(out, "{}", printable(line))))
        } else {
            self.print(|out| out.write_all(text.as_bytes()))
        }
    }

    pub(crate) fn has_colour(self) -> bool {
        let is_set = |name| env::var_os(name).is_some_and(|value| !value.is_empty());
        let is_capable = self.is_terminal() && env::var_os("TERM").is_none_or(|name| name != "dumb");
        !is_set("NO_COLOR") && (is_set("CLICOLOR_FORCE") || is_capable)
    }

    /// `None` unless it is a terminal.
    pub(crate) fn width(self) -> Option<usize> {
        let size = match self {
            Self::Output => terminal_size::terminal_size_of(io::stdout()),
            Self::Error => terminal_size::terminal_size_of(io::stderr()),
        };
        size.map(|(width, _)| width.0.into())
    }

    fn is_terminal(self) -> bool {
        match self {
            Self::Output => io::stdout().is_terminal(),
            Self::Error => io::stderr().is_terminal(),
        }
    }
}

/// Swaps each character that could steer a terminal or reorder a line for one that shows it.
pub(crate) fn printable(text: &str) -> String {
    const CONTROL_PICTURES: u32 = 0x2400;
    let shown = |character: char| match character {
        '\t' => character,
        ..' ' => char::from_u32(CONTROL_PICTURES + u32::from(character)).unwrap_or(char::REPLACEMENT_CHARACTER),
        '\u{7f}'..='\u{9f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => char::REPLACEMENT_CHARACTER,
        _ => character,
    };
    text.chars().map(shown).collect()
}
