//! Numbers as Go's `strconv` writes and reads them, and Kubernetes' quantities.

/// `strconv.FormatFloat` with `e`, `f` or `g`. With no precision, the fewest digits that identify the number.
pub(crate) fn format_float(value: f64, style: char, precision: Option<usize>) -> String {
    if !value.is_finite() {
        let sign = if value > 0.0 { '+' } else { '-' };
        return if value.is_nan() { "NaN".to_owned() } else { format!("{sign}Inf") };
    }
    let scientific = |precision: Option<usize>| {
        let text = precision.map_or_else(|| format!("{value:e}"), |precision| format!("{value:.precision$e}"));
        let (mantissa, exponent) = text.split_once('e').unwrap_or_default();
        (mantissa.to_owned(), exponent.parse::<i32>().unwrap_or_default())
    };
    match style {
        'f' => precision.map_or_else(|| value.to_string(), |precision| format!("{value:.precision$}")),
        'e' => {
            let (mantissa, exponent) = scientific(precision);
            format!("{mantissa}e{exponent:+03}")
        }
        _ => {
            let significant = precision.map(|precision| precision.max(1));
            let (mantissa, exponent) = scientific(significant.map(|digits| digits - 1));
            let mantissa =
                if mantissa.contains('.') { mantissa.trim_end_matches('0').trim_end_matches('.') } else { &mantissa };
            let digits = mantissa.bytes().filter(u8::is_ascii_digit).count() as i32;
            let limit = significant.map_or(6, |significant| significant as i32);
            if exponent < -4 || exponent >= limit {
                format!("{mantissa}e{exponent:+03}")
            } else {
                format_float(value, 'f', precision.map(|_| (digits - 1 - exponent).max(0) as usize))
            }
        }
    }
}

/// Rust reads the same decimal forms, but gives infinity where Go reports a number as out of range.
pub(crate) fn parse_float(text: &str) -> Option<f64> {
    let is_between_digits =
        |(at, _): (usize, &str)| text[..at].ends_with(char::is_numeric) && text[at + 1..].starts_with(char::is_numeric);
    if !text.match_indices('_').all(is_between_digits) {
        return None;
    }
    text.replace('_', "")
        .parse()
        .ok()
        .filter(|value: &f64| value.is_finite() || !text.contains(|next: char| next.is_ascii_digit()))
}

pub(crate) fn parse_bool(text: &str) -> Option<bool> {
    match text {
        "1" | "t" | "T" | "true" | "TRUE" | "True" => Some(true),
        "0" | "f" | "F" | "false" | "FALSE" | "False" => Some(false),
        _ => None,
    }
}

/// Go's conversion on amd64, where what does not fit becomes the least integer.
pub(crate) fn truncate(value: f64) -> i64 {
    if value.abs() < i64::MAX as f64 { value as i64 } else { i64::MIN }
}

/// A quantity such as `500m` or `2Gi`, with the rounding of Kubernetes' `AsApproximateFloat64`.
pub(crate) fn parse_quantity(text: &str) -> Option<f64> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let suffix = unsigned.trim_start_matches(|next: char| next.is_ascii_digit() || next == '.');
    let number = &text[..text.len() - suffix.len()];
    let position = |units: &[&str]| units.iter().position(|unit| *unit == suffix).map(|at| at as i32);
    if let Some(power) = position(&["Ki", "Mi", "Gi", "Ti", "Pi", "Ei"]) {
        return Some(number.parse::<f64>().ok()? * 1024_f64.powi(power + 1));
    }
    let exponent = match position(&["n", "u", "m", "", "k", "M", "G", "T", "P", "E"]) {
        Some(at) => 3 * (at - 3),
        None => suffix.strip_prefix(['e', 'E'])?.parse().ok()?,
    };
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    let scale: f64 = format!("1e{}", i64::from(exponent) - fraction.len() as i64).parse().ok()?;
    Some(format!("{whole}{fraction}").parse::<f64>().ok()? * scale)
}
