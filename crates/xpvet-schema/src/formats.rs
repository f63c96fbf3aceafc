//! The string formats that the API server checks. It ignores every other `format`, the numeric ones included.

use std::sync::LazyLock;

use regex::Regex;

use crate::go::url::{Url, consists_of};
use crate::go::{net, time};

pub(crate) struct Format {
    name: &'static str,
    /// Worded to follow "must be".
    pub(crate) description: &'static str,
    pub(crate) accepts: fn(&str) -> bool,
}

macro_rules! matches_whole {
    ($pattern:expr) => {
        |text: &str| {
            static REGEX: LazyLock<Regex> =
                LazyLock::new(|| Regex::new(&format!("^(?:{})$", $pattern)).expect("the pattern is valid"));
            REGEX.is_match(text)
        }
    };
}

const fn format(name: &'static str, description: &'static str, accepts: fn(&str) -> bool) -> Format {
    Format { name, description, accepts }
}

const BYTE: &str = "(?-u:\\s)*(25[0-5]|2[0-4][0-9]|1[0-9][0-9]|[1-9]?[0-9])(?-u:\\s)*";

static FORMATS: [Format; 23] = [
    format("bsonobjectid", "24 hexadecimal digits", matches_whole!("[[:xdigit:]]{24}")),
    format("byte", "in base64, with padding", is_base64),
    format("cidr", "a range of addresses such as `10.0.0.0/16`", net::is_lenient_cidr),
    format("creditcard", "a credit card number", is_card_number),
    format("date", "a date such as `2030-01-31`", |text| time::date(text).is_some()),
    format("datetime", "a date and time such as `2030-01-31T12:00:00Z`", is_date_time),
    format("duration", "a duration such as `1h30m`", is_duration),
    format("email", "an email address", is_email),
    format("hexcolor", "a colour such as `#ff8800`", matches_whole!("#?([[:xdigit:]]{3}){1,2}")),
    format("hostname", "a host name such as `db.example.org`", is_hostname),
    format("ipv4", "an IPv4 address", |text| text.contains('.') && net::lenient_ip(text).is_some()),
    format("ipv6", "an IPv6 address", |text| text.parse::<std::net::Ipv6Addr>().is_ok()),
    format("isbn", "an ISBN", |text| is_isbn(text, 10) || is_isbn(text, 13)),
    format("isbn10", "an ISBN of 10 digits", |text| is_isbn(text, 10)),
    format("isbn13", "an ISBN of 13 digits", |text| is_isbn(text, 13)),
    format("mac", "a MAC address", net::is_mac),
    format("rgbcolor", "a colour such as `rgb(255,136,0)`", matches_whole!(format!("rgb\\({BYTE},{BYTE},{BYTE}\\)"))),
    format("ssn", "a social security number", matches_whole!("[0-9]{3}[- ][0-9]{2}[- ][0-9]{4}")),
    format("uri", "a URI with a scheme, or an absolute path", |text| Url::parse(text).is_some()),
    format("uuid", "a UUID", |text| uuid_digits(text).is_some()),
    format("uuid3", "a UUID of version 3", |text| uuid_digits(text).is_some_and(|digits| digits[12] == b'3')),
    format("uuid4", "a UUID of version 4", |text| is_standard_uuid(text, b'4')),
    format("uuid5", "a UUID of version 5", |text| is_standard_uuid(text, b'5')),
];

/// Dashes in a name do not count: `date-time` is `datetime`.
pub(crate) fn named(name: &str) -> Option<&'static Format> {
    FORMATS.iter().find(|format| format.name.chars().eq(name.chars().filter(|&character| character != '-')))
}

fn is_base64(text: &str) -> bool {
    let data = text.trim_end_matches('=');
    !data.is_empty() && text.len().is_multiple_of(4) && text.len() - data.len() <= 2 && consists_of(data, "+/")
}

fn is_card_number(text: &str) -> bool {
    let digits: Vec<u32> = text.chars().rev().filter_map(|character| character.to_digit(10)).collect();
    let luhn =
        digits.iter().zip([1, 2].iter().cycle()).map(|(digit, weight)| digit * weight % 10 + digit * weight / 10);
    (13..=16).contains(&digits.len()) && luhn.sum::<u32>().is_multiple_of(10)
}

fn is_date_time(text: &str) -> bool {
    let has_zone = matches_whole!("(.[0-9]+)?(z|[+-][0-9]{2}:[0-9]{2})");
    let lower = text.to_ascii_lowercase();
    let mut parts = lower.split('t');
    parts.next().and_then(time::date).is_some()
        && parts
            .next()
            .and_then(|time| time.split_at_checked(8))
            .is_some_and(|(clock, rest)| time::clock(clock).is_some() && has_zone(rest))
}

/// Beside Go's durations, anything that holds a number and a unit, such as `2 weeks` or `P1D`.
fn is_duration(text: &str) -> bool {
    let has_unit = matches_whole!(
        "(?si).*[0-9](?-u:\\s)*((ns|us|µs|ms|s|m|hr?|d|wk?)([^a-zµ].*)?|(nano|micro|milli|sec|min|hour|day|week).*)"
    );
    time::duration(text).is_some() || has_unit(text)
}

/// An address with a display name, a comment or a quoted part is taken on trust.
fn is_email(text: &str) -> bool {
    let is_atom =
        |atom: &str| !atom.is_empty() && !atom.contains([' ', '\t', '\n', '@', ',', ';', '\\', '>', ')', ']']);
    text.trim_matches([' ', '\t']).split_once('@').is_some_and(|(local, domain)| {
        text.contains(['<', '"', '(', '[', ':']) || local.split('.').chain(domain.trim_start().split('.')).all(is_atom)
    })
}

/// In a name without a dot, only the second character may be a hyphen. That is how the API server has it.
fn is_hostname(text: &str) -> bool {
    let has_form = matches_whole!(r"C-?C*|(C((C|-)*C)?\.)+\pL{2,}".replace('C', r"[0-9\pL\pS]"));
    text.len() <= 255 && text.split('.').all(|label| label.len() <= 63) && has_form(text)
}

fn is_isbn(text: &str, length: usize) -> bool {
    let kept = text.chars().filter(|&character| character != '-' && !character.is_ascii_whitespace());
    let digit = |(at, character): (usize, char)| {
        if (length, at, character) == (10, 9, 'X') { Some(10) } else { character.to_digit(10) }
    };
    let Some(digits) = kept.enumerate().map(digit).collect::<Option<Vec<u32>>>() else { return false };
    let sum = |weight: fn(u32) -> u32| digits.iter().zip(0..).map(|(digit, at)| digit * weight(at)).sum::<u32>();
    digits.len() == length
        && if length == 10 { sum(|at| at + 1).is_multiple_of(11) } else { sum(|at| 1 + at % 2 * 2).is_multiple_of(10) }
}

fn uuid_digits(text: &str) -> Option<Vec<u8>> {
    let has_form = matches_whole!("[[:xdigit:]]{8}(-?[[:xdigit:]]{4}){3}-?[[:xdigit:]]{12}");
    has_form(text).then(|| text.bytes().filter(|&byte| byte != b'-').collect())
}

fn is_standard_uuid(text: &str, version: u8) -> bool {
    uuid_digits(text).is_some_and(|digits| digits[12] == version && b"89abAB".contains(&digits[16]))
}
