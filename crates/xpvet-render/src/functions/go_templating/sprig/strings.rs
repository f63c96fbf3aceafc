//! Strings. Lengths and positions count bytes.

use super::super::call::{Call, Function};
use crate::failure::{Result, fatal};
use crate::go::{self, Any, Element, fmt};

pub(super) fn find(name: &str) -> Option<Function> {
    Some(match name {
        "hello" => |_| Ok("Hello!".into()),
        "toString" => |call| to_string(&call.deep(0)?).map(Any::from),
        "toStrings" => |call| Ok(Any::list(Element::Str, to_strings(&call.deep(0)?)?)),
        "quote" => |call| words(call, |value| Ok(fmt::quote(&to_string(value)?))),
        "squote" => |call| words(call, |value| Ok(format!("'{}'", fmt::show(value)?))),
        "cat" => |call| words(call, fmt::show),
        "trim" => |call| Ok(call.str(0)?.trim().into()),
        "trimAll" | "trimall" => |call| {
            let cutset = call.str(0)?;
            Ok(call.str(1)?.trim_matches(|character| cutset.contains(character)).into())
        },
        "trimPrefix" => |call| Ok(call.str(1)?.strip_prefix(call.str(0)?).unwrap_or(call.str(1)?).into()),
        "trimSuffix" => |call| Ok(call.str(1)?.strip_suffix(call.str(0)?).unwrap_or(call.str(1)?).into()),
        "contains" => |call| Ok(call.str(1)?.contains(call.str(0)?).into()),
        "hasPrefix" => |call| Ok(call.str(1)?.starts_with(call.str(0)?).into()),
        "hasSuffix" => |call| Ok(call.str(1)?.ends_with(call.str(0)?).into()),
        "replace" => |call| go::replace(call.str(2)?, call.str(0)?, call.str(1)?).map(Any::from),
        "repeat" => |call| {
            let (count, text) = (call.count(0)?, call.str(1)?);
            go::check_length(count.saturating_mul(text.len())).map(|()| text.repeat(count).into())
        },
        "indent" => |call| indent(call).map(Any::from),
        "nindent" => |call| Ok(format!("\n{}", indent(call)?).into()),
        "plural" => |call| {
            let (many, one) = (call.str(1)?, call.str(0)?);
            let word = if call.int(2)? == 1 { one } else { many };
            Ok(word.into())
        },
        "join" => |call| {
            let (separator, parts) = (call.str(0)?, to_strings(&call.deep(1)?)?);
            go::check_length(parts.len().saturating_mul(separator.len())).map(|()| parts.join(separator).into())
        },
        "splitList" => |call| Ok(Any::list(Element::Str, split(call.str(1)?, call.str(0)?, -1))),
        "split" => |call| numbered(call, split(call.str(1)?, call.str(0)?, -1)),
        "splitn" => |call| numbered(call, split(call.str(2)?, call.str(0)?, call.int(1)?)),
        "trunc" => |call| {
            let (count, text) = (call.int(0)?, call.str(1)?);
            let length = text.len() as i64;
            if count < 0 { part(text, (length + count).max(0), length) } else { part(text, 0, count.min(length)) }
                .map(Any::from)
        },
        "substr" => |call| {
            let (start, end, text) = (call.int(0)?, call.int(1)?, call.str(2)?);
            let is_open = start >= 0 && !(0..=text.len() as i64).contains(&end);
            part(text, start.max(0), if is_open { text.len() as i64 } else { end }).map(Any::from)
        },
        "abbrev" => |call| abbreviate(call.str(1)?, 0, call.int(0)?).map(Any::from),
        "abbrevboth" => |call| abbreviate(call.str(2)?, call.int(0)?, call.int(1)?).map(Any::from),
        "wrap" => |call| wrap(call.str(1)?, call.int(0)?, "\n", false),
        "wrapWith" => |call| wrap(call.str(2)?, call.int(0)?, call.str(1)?, true),
        // These two take each byte for a character.
        "nospace" => |call| {
            let (text, bytes) = (call.str(0)?, call.str(0)?.bytes().map(char::from));
            let has_space = bytes.clone().any(char::is_whitespace);
            Ok(if has_space { bytes.filter(|it| !it.is_whitespace()).collect::<String>().into() } else { text.into() })
        },
        "initials" => |call| {
            let words = call.str(0)?.as_bytes().split(|byte| char::from(*byte).is_whitespace());
            Ok(words.filter_map(|word| word.first().copied().map(char::from)).collect::<String>().into())
        },
        _ => return None,
    })
}

pub(super) fn to_string(value: &Any) -> Result<String> {
    value.as_bytes().map_or_else(|| fmt::show(value), go::text_of)
}

pub(super) fn to_strings(value: &Any) -> Result<Vec<String>> {
    let items = if matches!(value, Any::List(..)) { value.items() } else { std::slice::from_ref(value) };
    items.iter().filter(|item| !matches!(item, Any::Nil)).map(to_string).collect()
}

fn words(call: &Call<'_>, word: fn(&Any) -> Result<String>) -> Result<Any> {
    let words: Result<Vec<String>> = call.deep_rest(0)?.iter().filter(|it| !matches!(it, Any::Nil)).map(word).collect();
    Ok(words?.join(" ").into())
}

fn indent(call: &Call<'_>) -> Result<String> {
    go::check_length(call.count(0)?)?;
    let padding = " ".repeat(call.count(0)?);
    Ok(format!("{padding}{}", go::replace(call.str(1)?, "\n", &format!("\n{padding}"))?))
}

/// `strings.SplitN`: a negative count means all, and an empty separator splits between characters.
fn split<'t>(text: &'t str, separator: &str, count: i64) -> Vec<&'t str> {
    let count = usize::try_from(count).unwrap_or(usize::MAX);
    if separator.is_empty() && count > 0 {
        return text.splitn(count.saturating_add(1), "").filter(|part| !part.is_empty()).collect();
    }
    text.splitn(count, separator).collect()
}

fn numbered(call: &Call<'_>, parts: Vec<&str>) -> Result<Any> {
    call.budget.spend(parts.len())?;
    let entries = parts.into_iter().enumerate().map(|(position, part)| (format!("_{position}").into(), part.into()));
    Ok(Any::map(Element::Str, entries.collect()))
}

fn part(text: &str, start: i64, end: i64) -> Result<String> {
    let bytes = text.as_bytes().get(start as usize..end as usize);
    go::text_of(bytes.ok_or_else(|| fatal(format!("{start} to {end} is outside a string of {} bytes", text.len())))?)
}

fn abbreviate(text: &str, offset: i64, width: i64) -> Result<String> {
    let length = text.len() as i64;
    if width < 4 || (offset > 0 && width < 7) || length <= width {
        return Ok(text.to_owned());
    }
    let kept = width - 3;
    Ok(match offset.min(length - kept) {
        ..=4 => part(text, 0, kept)? + "...",
        start if start + kept < length => format!("...{}...", part(text, start, start + kept - 3)?),
        start => format!("...{}", part(text, start, length)?),
    })
}

fn wrap(text: &str, width: i64, line_break: &str, breaks_words: bool) -> Result<Any> {
    let (width, line_break) = (width.max(1) as usize, if line_break.is_empty() { "\n" } else { line_break });
    let (mut rest, mut out) = (text.as_bytes(), Vec::new());
    let is_space = |byte: &u8| *byte == b' ';
    while rest.len() > width {
        let (line, skipped) = match rest[..=width].iter().rposition(is_space) {
            _ if is_space(&rest[0]) => {
                rest = &rest[1..];
                continue;
            }
            Some(space) => (space, 1),
            None if breaks_words => (width, 0),
            None => match rest.iter().position(is_space) {
                Some(space) => (space, 1),
                None => break,
            },
        };
        out.extend([&rest[..line], line_break.as_bytes()].concat());
        go::check_length(out.len())?;
        rest = &rest[line + skipped..];
    }
    go::text_of([&out, rest].concat()).map(Any::from)
}
