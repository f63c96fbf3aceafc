//! Durations and instants in nanoseconds, and the calendar.

pub(crate) const SECOND: i64 = 1_000_000_000;
pub(crate) const MINUTE: i64 = 60 * SECOND;
pub(crate) const HOUR: i64 = 60 * MINUTE;
pub(crate) const DAY: i64 = 24 * HOUR;

/// As `time.ParseDuration`: `1h30m`, `-1.5s`.
pub fn duration(text: &str) -> Option<i64> {
    let mut rest = text.strip_prefix(['-', '+']).unwrap_or(text);
    if rest == "0" || rest.is_empty() {
        return (rest == "0").then_some(0);
    }
    let is_numeric = |character: char| character.is_ascii_digit() || character == '.';
    let mut total: i64 = 0;
    while !rest.is_empty() {
        let (number, tail) = rest.split_at(rest.find(|character| !is_numeric(character))?);
        let unit;
        (unit, rest) = tail.split_at(tail.find(is_numeric).unwrap_or(tail.len()));
        let unit = match unit {
            "ns" => 1,
            "us" | "µs" | "μs" => 1_000,
            "ms" => 1_000_000,
            "s" => SECOND,
            "m" => MINUTE,
            "h" => HOUR,
            _ => return None,
        };
        total = total.checked_add(scaled(number, unit)?)?;
    }
    Some(if text.starts_with('-') { -total } else { total })
}

/// A decimal number of units, rounded down.
fn scaled(number: &str, unit: i64) -> Option<i64> {
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    if whole.is_empty() && fraction.is_empty() {
        return None;
    }
    let part =
        fraction.chars().rev().try_fold(0, |part, digit| Some((part + i64::from(digit.to_digit(10)?) * unit) / 10));
    let whole: i64 = if whole.is_empty() { 0 } else { whole.parse().ok()? };
    whole.checked_mul(unit)?.checked_add(part?)
}

/// Numbers of fixed widths with a separator between them.
pub(crate) fn numbers<const N: usize>(text: &str, separator: char, widths: [usize; N]) -> Option<[i64; N]> {
    let mut parts = text.split(separator);
    let mut numbers = [0; N];
    for (number, width) in numbers.iter_mut().zip(widths) {
        let part = parts.next().filter(|part| part.len() == width && part.bytes().all(|byte| byte.is_ascii_digit()))?;
        *number = part.parse().ok()?;
    }
    parts.next().is_none().then_some(numbers)
}

/// `2006-01-02`, in days since 1970.
pub(crate) fn date(text: &str) -> Option<i64> {
    let [year, month, day] = numbers(text, '-', [4, 2, 2]).filter(|[_, month, _]| (1..=12).contains(month))?;
    let days = first_of_month(year, month) + day - 1;
    (day > 0 && days < first_of_month(year, month + 1)).then_some(days)
}

/// `15:04:05`, since midnight.
pub(crate) fn clock(text: &str) -> Option<i64> {
    let [hour, minute, second] = numbers(text, ':', [2, 2, 2])?;
    (hour < 24 && minute < 60 && second < 60).then_some(hour * HOUR + minute * MINUTE + second * SECOND)
}

/// `+01:00`.
pub(crate) fn offset(text: &str) -> Option<i64> {
    let [hours, minutes] = numbers(text.strip_prefix(['+', '-'])?, ':', [2, 2])?;
    Some((hours * HOUR + minutes * MINUTE) * if text.starts_with('-') { -1 } else { 1 })
}

/// RFC 3339, since 1970.
pub(crate) fn instant(text: &str) -> Option<i128> {
    let (day, time) = text.split_once('T')?;
    let (time, zone) = time.split_at(time.find(['Z', '+', '-'])?);
    let (time, fraction) = time.split_at_checked(8)?;
    let fraction =
        if fraction.is_empty() { 0 } else { scaled(fraction, SECOND).filter(|_| fraction.starts_with('.'))? };
    let zone = if zone == "Z" { 0 } else { offset(zone)? };
    Some(i128::from(date(day)?) * i128::from(DAY) + i128::from(clock(time)? + fraction - zone))
}

/// In days since 1970. Month 13 is the next year's January.
pub(crate) fn first_of_month(year: i64, month: i64) -> i64 {
    // In a year that starts in March, the leap day comes last.
    let (year, month) = if month <= 2 { (year - 1, month + 9) } else { (year, month - 3) };
    let leap_days = year.div_euclid(4) - year.div_euclid(100) + year.div_euclid(400);
    365 * year + leap_days + (153 * month + 2) / 5 - 719_468
}
