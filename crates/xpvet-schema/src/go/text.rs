//! Values as Go prints them.

use serde_json::Value as Json;

/// As by `%q`.
pub(crate) fn quote(text: &str) -> String {
    let mut quoted = String::from('"');
    for character in text.chars() {
        match (character, u32::from(character)) {
            ('"' | '\\', _) => quoted.extend(['\\', character]),
            (_, code @ 7..=13) => quoted.extend(['\\', b"abtnvfr"[code as usize - 7].into()]),
            (_, code @ (..0x20 | 0x7f)) => quoted += &format!("\\x{code:02x}"),
            (_, code @ 0x80..) if character.is_control() || character.is_whitespace() => {
                quoted += &format!("\\u{code:04x}");
            }
            _ => quoted.push(character),
        }
    }
    quoted + "\""
}

/// As by `%v`, which turns to an exponent from a million up.
pub(crate) fn float(number: f64) -> String {
    let scientific = format!("{number:e}");
    match scientific.split_once('e').and_then(|(digits, exponent)| Some((digits, exponent.parse::<i32>().ok()?))) {
        Some((digits, exponent @ (..-4 | 6..))) => format!("{digits}e{exponent:+03}"),
        _ => number.to_string(),
    }
}

/// As a field error shows it.
pub(crate) fn value(value: &Json) -> String {
    match value {
        Json::String(text) => quote(text),
        Json::Number(number) if number.is_f64() => float(number.as_f64().unwrap_or_default()),
        other => other.to_string().replace('<', "\\u003c").replace('>', "\\u003e").replace('&', "\\u0026"),
    }
}
