//! The values of Go's number, character and string literals.

use smol_str::SmolStr;

use super::Literal;

/// A number or a character constant.
pub(super) fn number(text: &str) -> Option<Literal> {
    if let Some(quoted) = text.strip_prefix('\'') {
        let (value, rest) = character(quoted, '\'')?;
        let code = match value {
            Decoded::Byte(byte) => i64::from(byte),
            Decoded::Character(character) => i64::from(u32::from(character)),
        };
        return (rest == "'").then_some(Literal::Int(code));
    }
    if let Some(parts) = text.strip_suffix('i') {
        let pair = |(at, _)| Some(Literal::Complex(float(&parts[..at])?, float(&parts[at..])?));
        let imaginary = float(parts).map(|imaginary| Literal::Complex(0.0, imaginary));
        return imaginary.or_else(|| parts.match_indices(['+', '-']).find_map(pair));
    }
    integer(text).or_else(|| float(text).filter(|_| text.contains(['.', 'e', 'E', 'p', 'P'])).map(Literal::Float))
}

/// The sign, the radix that a prefix gives, and the rest without its underscores, which must stand between digits.
fn parts(text: &str) -> Option<(bool, u32, String)> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let (radix, digits) = match unsigned.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &unsigned[2..]),
        [b'0', b'o' | b'O', ..] => (8, &unsigned[2..]),
        [b'0', b'b' | b'B', ..] => (2, &unsigned[2..]),
        _ => (10, unsigned),
    };
    let is_digit = |character: char| character.is_digit(radix.max(10));
    let separates = |(at, _): (usize, &str)| {
        (digits[..at].ends_with(is_digit) || (at == 0 && radix != 10)) && digits[at + 1..].starts_with(is_digit)
    };
    let is_well_formed = digits.match_indices('_').all(separates) && !digits.starts_with(['+', '-']);
    is_well_formed.then(|| (text.starts_with('-'), radix, digits.replace('_', "")))
}

fn integer(text: &str) -> Option<Literal> {
    let (is_negative, radix, digits) = parts(text)?;
    let radix = if radix == 10 && digits.starts_with('0') { 8 } else { radix };
    let magnitude = u64::from_str_radix(&digits, radix).ok()?;
    match i64::try_from(if is_negative { -i128::from(magnitude) } else { i128::from(magnitude) }) {
        Ok(value) => Some(Literal::Int(value)),
        Err(_) => (!text.starts_with(['+', '-'])).then_some(Literal::Overflow(magnitude)),
    }
}

fn float(text: &str) -> Option<f64> {
    let (is_negative, radix, digits) = parts(text)?;
    let magnitude = match radix {
        10 => digits.parse().ok()?,
        16 => {
            let (mantissa, exponent) = digits.split_once(['p', 'P'])?;
            let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
            let digits = whole.chars().chain(fraction.chars()).filter_map(|digit| digit.to_digit(16));
            let value = digits.map(f64::from).reduce(|value, digit| value * 16.0 + digit)?;
            let exponent = exponent.parse::<f64>().ok()? - 4.0 * fraction.len() as f64;
            if value == 0.0 { 0.0 } else { value * exponent.exp2() }
        }
        _ => return None,
    };
    f64::is_finite(magnitude).then_some(if is_negative { -magnitude } else { magnitude })
}

/// A string with its quotes or backticks.
pub(super) fn string(text: &str) -> Option<SmolStr> {
    if let Some(raw) = text.strip_prefix('`') {
        return Some(raw.strip_suffix('`')?.replace('\r', "").into());
    }
    let mut rest = text.strip_prefix('"')?.strip_suffix('"')?;
    let mut bytes = Vec::with_capacity(rest.len());
    while !rest.is_empty() {
        let value;
        (value, rest) = character(rest, '"')?;
        match value {
            Decoded::Byte(byte) => bytes.push(byte),
            Decoded::Character(character) => bytes.extend(character.encode_utf8(&mut [0; 4]).bytes()),
        }
    }
    Some(String::from_utf8_lossy(&bytes).into())
}

enum Decoded {
    Byte(u8),
    Character(char),
}

/// The first character or escape, and the text after it.
fn character(text: &str, quote: char) -> Option<(Decoded, &str)> {
    let mut characters = text.chars();
    let first = characters.next().filter(|first| *first != quote)?;
    if first != '\\' {
        return Some((Decoded::Character(first), characters.as_str()));
    }
    let escape = characters.next()?;
    let (radix, digits) = match escape {
        'x' => (16, 2..4),
        'u' => (16, 2..6),
        'U' => (16, 2..10),
        '0'..='7' => (8, 1..4),
        _ => {
            let named = "abfnrtv".find(escape).map(|at| char::from(b"\x07\x08\x0c\n\r\t\x0b"[at]));
            let value = named.or((escape == quote || escape == '\\').then_some(escape))?;
            return Some((Decoded::Character(value), characters.as_str()));
        }
    };
    let written = text.get(digits.clone()).filter(|written| !written.starts_with('+'))?;
    let code = u32::from_str_radix(written, radix).ok()?;
    let value = match escape {
        'u' | 'U' => Decoded::Character(char::from_u32(code)?),
        _ => Decoded::Byte(code.try_into().ok()?),
    };
    Some((value, &text[digits.end..]))
}
