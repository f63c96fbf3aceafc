//! Amounts such as `500m` and `1.5Gi`.

use crate::cel::value::Value::{self, Bool, Double, Int};

const NANOS: i128 = 1_000_000_000;

/// In billionths, to which Kubernetes rounds up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::cel) struct Quantity(i128);

pub(super) fn call<'s>(name: &str, arguments: &[Value<'s>]) -> Option<Value<'s>> {
    let amount = |value: &Value<'_>| match *value {
        Value::Quantity(Quantity(amount)) => Some(amount),
        Int(number) => Some(i128::from(number) * NANOS),
        _ => None,
    };
    Some(match (name, arguments) {
        // Kubernetes takes some texts without a digit for zero.
        ("isQuantity", [Value::String(text)]) => Bool(parts(text).map_or(Some(false), |_| read(text).map(|_| true))?),
        ("quantity", [Value::String(text)]) => Value::Quantity(read(text)?),
        ("sign", [Value::Quantity(Quantity(amount))]) => Int(amount.signum() as i64),
        // Whether a whole number counts as an integer depends on how it was written, so only a fraction is decided.
        ("isInteger", [Value::Quantity(Quantity(amount))]) if amount % NANOS != 0 => Bool(false),
        ("asInteger", [Value::Quantity(Quantity(amount))]) if amount % NANOS == 0 => {
            Int((amount / NANOS).try_into().ok()?)
        }
        // The API server's approximation is exact for these.
        ("asApproximateFloat", [Value::Quantity(Quantity(amount))]) if amount % (NANOS / 4) == 0 => {
            Double((amount / (NANOS / 4)) as f64 / 4.0)
        }
        ("add", [left, right]) => Value::Quantity(Quantity(amount(left)?.checked_add(amount(right)?)?)),
        ("sub", [left, right]) => Value::Quantity(Quantity(amount(left)?.checked_sub(amount(right)?)?)),
        _ => return None,
    })
}

/// The digits before and after the point, a power of ten, and a factor.
fn parts(text: &str) -> Option<(&str, &str, i32, i128)> {
    let (whole, rest) = split_digits(text.strip_prefix(['+', '-']).unwrap_or(text));
    let (fraction, suffix) = rest.strip_prefix('.').map_or(("", rest), split_digits);
    let decimal = ["n", "u", "m", "", "k", "M", "G", "T", "P", "E"].into_iter().zip(-3..).find(|(it, _)| *it == suffix);
    let binary = ["Ki", "Mi", "Gi", "Ti", "Pi", "Ei"].into_iter().zip(1..).find(|(it, _)| *it == suffix);
    let (exponent, factor) = match (decimal, binary) {
        (Some((_, thousands)), _) => (3 * thousands, 1),
        (_, Some((_, power))) => (0, 1 << (10 * power)),
        _ => (suffix.strip_prefix(['e', 'E'])?.parse().ok()?, 1),
    };
    (!text.is_empty()).then_some((whole, fraction, exponent, factor))
}

/// The leading digits, and the rest.
fn split_digits(text: &str) -> (&str, &str) {
    text.split_at(text.bytes().take_while(u8::is_ascii_digit).count())
}

fn read(text: &str) -> Option<Quantity> {
    let (whole, fraction, exponent, factor) = parts(text)?;
    let digits = [whole, fraction].concat().parse::<i128>().ok()?.checked_mul(factor)?;
    let shift = exponent.checked_add(9)?.checked_sub(fraction.len().try_into().ok()?)?;
    let power = 10_i128.checked_pow(shift.unsigned_abs())?;
    let amount = if shift >= 0 { digits.checked_mul(power)? } else { digits.checked_add(power - 1)? / power };
    (amount / NANOS <= i64::MAX.into()).then_some(Quantity(if text.starts_with('-') { -amount } else { amount }))
}
