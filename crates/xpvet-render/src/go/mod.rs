//! The parts of Go that show through in what functions produce: its values, and how it prints and reads them.

mod any;
pub(crate) mod codec;
pub(crate) mod fmt;
pub(crate) mod json;
pub(crate) mod number;
pub(crate) mod time;
pub(crate) mod yaml;

use regex::Regex;
use xpvet_schema::go_regex::{self, RegexError};

pub(crate) use any::{Any, Element, Entries, Integer, Record};

use crate::failure::{Result, fatal, past_limit, unsupported};

/// No string, and no template's output, may be longer. A function's whole response is limited to 4 MiB by gRPC.
pub(crate) const MAX_TEXT_BYTES: usize = 16 << 20;

/// To be asked before the memory is taken.
pub(crate) fn check_length(bytes: usize) -> Result<()> {
    if bytes > MAX_TEXT_BYTES {
        return Err(past_limit(format!("the text would be longer than the limit of {} MiB", MAX_TEXT_BYTES >> 20)));
    }
    Ok(())
}

/// Go's strings may hold any bytes, and ours may not.
pub(crate) fn text_of(bytes: impl Into<Vec<u8>>) -> Result<String> {
    String::from_utf8(bytes.into()).map_err(|_| unsupported("a string that is not UTF-8"))
}

pub(crate) fn regex(pattern: &str) -> Result<Regex> {
    go_regex::compile(pattern).map_err(|error| match error {
        RegexError::Invalid(why) => fatal(format!("invalid regular expression `{pattern}`: {why}")),
        RegexError::Unsupported => unsupported(format_args!("the regular expression `{pattern}`")),
    })
}

pub(crate) fn replace(text: &str, old: &str, new: &str) -> Result<String> {
    check_length(text.matches(old).count().saturating_mul(new.len()))?;
    Ok(text.replace(old, new))
}

/// Go changes case one character for one, so `ß` stays as it is.
pub(crate) fn upper(character: char) -> char {
    let mut changed = character.to_uppercase();
    changed.next().filter(|_| changed.next().is_none()).unwrap_or(character)
}

pub(crate) fn lower(character: char) -> char {
    character.to_lowercase().next().unwrap_or(character)
}
