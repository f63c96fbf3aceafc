//! Arithmetic. Whatever cannot be read as a number counts as zero.

use num_bigint::BigInt;

use super::super::call::{Call, Function};
use crate::failure::{Result, fatal};
use crate::go::{Any, Element, fmt, number};

pub(super) fn find(name: &str) -> Option<Function> {
    Some(match name {
        "int" => |call| Ok(Any::int(to_integer(&call.any(0)))),
        "int64" => |call| Ok(to_integer(&call.any(0)).into()),
        "float64" => |call| Ok(to_float(&call.any(0)).into()),
        "atoi" => |call| {
            use std::num::IntErrorKind::{NegOverflow, PosOverflow};
            Ok(Any::int(call.str(0)?.parse().unwrap_or_else(|error: std::num::ParseIntError| match error.kind() {
                PosOverflow => i64::MAX,
                NegOverflow => i64::MIN,
                _ => 0,
            })))
        },
        "toDecimal" => |call| Ok(i64::from_str_radix(&fmt::show(&call.deep(0)?)?, 8).unwrap_or(0).into()),
        "add1" => |call| Ok(to_integer(&call.any(0)).wrapping_add(1).into()),
        "add" => |call| integers(call, i64::wrapping_add),
        "sub" => |call| integers(call, i64::wrapping_sub),
        "mul" => |call| integers(call, i64::wrapping_mul),
        "div" => |call| check_divisor(call).and_then(|()| integers(call, i64::wrapping_div)),
        "mod" => |call| check_divisor(call).and_then(|()| integers(call, i64::wrapping_rem)),
        "max" | "biggest" => |call| integers(call, i64::max),
        "min" => |call| integers(call, i64::min),
        "maxf" => |call| floats(call, f64::max),
        "minf" => |call| floats(call, f64::min),
        "floor" => |call| Ok(to_float(&call.any(0)).floor().into()),
        "ceil" => |call| Ok(to_float(&call.any(0)).ceil().into()),
        "round" => round,
        "add1f" => |call| decimals(call, call.rest(0).chain([1.into()]), Decimal::add),
        "addf" => |call| decimals(call, call.rest(0), Decimal::add),
        "subf" => {
            |call| decimals(call, call.rest(0), |left, right| left.add(Decimal { digits: -right.digits, ..right }))
        }
        "mulf" => |call| decimals(call, call.rest(0), Decimal::multiply),
        "divf" => |call| decimals(call, call.rest(0), Decimal::divide),
        "until" => |call| {
            let count = call.int(0)?;
            Ok(Any::list(Element::Int, steps(call, 0, count, count.signum())?.map(Any::int)))
        },
        "untilStep" => {
            |call| Ok(Any::list(Element::Int, steps(call, call.int(0)?, call.int(1)?, call.int(2)?)?.map(Any::int)))
        }
        "seq" => sequence,
        _ => return None,
    })
}

pub(super) fn to_integer(value: &Any) -> i64 {
    match value {
        Any::Int(value, _) => *value,
        Any::Float(value) => number::truncate(*value),
        Any::Bool(value) => (*value).into(),
        Any::Str(text) => {
            let whole = text.trim_end_matches('0').strip_suffix('.').filter(|_| text.ends_with('0'));
            parse_integer(whole.unwrap_or(text)).unwrap_or(0)
        }
        _ => 0,
    }
}

/// An integer as Go's source writes it, so `010` is 8.
pub(in super::super) fn parse_integer(text: &str) -> Option<i64> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let (radix, digits) = match unsigned.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &unsigned[2..]),
        [b'0', b'o' | b'O', ..] => (8, &unsigned[2..]),
        [b'0', b'b' | b'B', ..] => (2, &unsigned[2..]),
        [b'0', ..] => (8, unsigned),
        _ => (10, unsigned),
    };
    let is_spaced_well = !unsigned.split('_').any(str::is_empty) && !digits.starts_with(['+', '-']);
    let sign = &text[..text.len() - unsigned.len()];
    i64::from_str_radix(&format!("{sign}{}", digits.replace('_', "")), radix).ok().filter(|_| is_spaced_well)
}

fn to_float(value: &Any) -> f64 {
    match value {
        Any::Float(value) => *value,
        Any::Str(text) => number::parse_float(text).unwrap_or(0.0),
        _ => to_integer(value) as f64,
    }
}

fn check_divisor(call: &Call<'_>) -> Result<()> {
    if to_integer(&call.any(1)) == 0 { Err(fatal("division by zero")) } else { Ok(()) }
}

fn integers(call: &Call<'_>, combine: fn(i64, i64) -> i64) -> Result<Any> {
    Ok(call.rest(0).map(|value| to_integer(&value)).reduce(combine).unwrap_or(0).into())
}

fn floats(call: &Call<'_>, combine: fn(f64, f64) -> f64) -> Result<Any> {
    let keeping_nan =
        |left: f64, right: f64| if left.is_nan() || right.is_nan() { f64::NAN } else { combine(left, right) };
    Ok(call.rest(0).map(|value| to_float(&value)).reduce(keeping_nan).unwrap_or(0.0).into())
}

fn round(call: &mut Call<'_>) -> Result<Any> {
    let thresholds = (2..call.len()).map(|at| call.float(at)).collect::<Result<Vec<_>>>()?;
    let scale = 10_f64.powi(call.int(1)?.clamp(-400, 400) as i32);
    let scaled = scale * to_float(&call.any(0));
    let rounded = if scaled.fract() >= *thresholds.first().unwrap_or(&0.5) { scaled.ceil() } else { scaled.floor() };
    Ok((rounded / scale).into())
}

/// From `start` up to, but without, `stop`.
fn steps(call: &Call<'_>, start: i64, stop: i64, step: i64) -> Result<impl Iterator<Item = i64> + use<>> {
    let is_towards = step != 0 && (stop > start) == (step > 0);
    let count = if is_towards { stop.abs_diff(start).div_ceil(step.unsigned_abs()) } else { 0 };
    call.budget.spend(usize::try_from(count).unwrap_or(usize::MAX))?;
    Ok((0..count as i64).map(move |position| start.wrapping_add(position.wrapping_mul(step))))
}

fn sequence(call: &mut Call<'_>) -> Result<Any> {
    let (start, step, end) = match (0..call.len()).map(|at| call.int(at)).collect::<Result<Vec<_>>>()?[..] {
        [end] => (1, None, end),
        [start, end] => (start, None, end),
        [start, step, end] => (start, Some(step), end),
        _ => return Ok("".into()),
    };
    let direction = if end < start { -1 } else { 1 };
    let numbers = steps(call, start, end.wrapping_add(direction), step.unwrap_or(direction))?;
    Ok(numbers.map(|number| number.to_string()).collect::<Vec<_>>().join(" ").into())
}

/// `digits` times ten to the `exponent`. Sprig reckons with these, so that `addf 0.1 0.2` is `0.3`.
#[derive(Default)]
struct Decimal {
    digits: BigInt,
    exponent: i32,
}

fn decimals(
    call: &Call<'_>,
    values: impl Iterator<Item = Any>,
    combine: fn(Decimal, Decimal) -> Option<Decimal>,
) -> Result<Any> {
    let mut total: Option<Decimal> = None;
    for value in values {
        let next = Decimal::of(to_float(&value)).ok_or_else(|| fatal("an argument is not a finite number"))?;
        let next = match total {
            Some(total) => combine(total, next).ok_or_else(|| fatal("division by zero"))?,
            None => next,
        };
        call.budget.spend(next.digits.bits() as usize / 8 + next.exponent.unsigned_abs() as usize)?;
        total = Some(next);
    }
    let Decimal { digits, exponent } = total.unwrap_or_default();
    Ok(format!("{digits}e{exponent}").parse::<f64>().unwrap_or_default().into())
}

impl Decimal {
    const DIVISION_PLACES: i32 = 16;

    fn of(value: f64) -> Option<Self> {
        let text = format!("{value:e}");
        let (mantissa, exponent) = text.split_once('e')?;
        let places = mantissa.split_once('.').map_or(0, |(_, fraction)| fraction.len() as i32);
        Some(Self { digits: mantissa.replace('.', "").parse().ok()?, exponent: exponent.parse::<i32>().ok()? - places })
    }

    /// Its digits for an exponent that is no greater than its own.
    fn digits_at(self, exponent: i32) -> BigInt {
        self.digits * BigInt::from(10).pow(self.exponent.abs_diff(exponent))
    }

    fn add(self, other: Self) -> Option<Self> {
        let exponent = self.exponent.min(other.exponent);
        Some(Self { digits: self.digits_at(exponent) + other.digits_at(exponent), exponent })
    }

    fn multiply(self, other: Self) -> Option<Self> {
        Some(Self { digits: self.digits * other.digits, exponent: self.exponent + other.exponent })
    }

    /// Rounds half away from zero.
    fn divide(self, other: Self) -> Option<Self> {
        let scaled = Self { exponent: self.exponent + Self::DIVISION_PLACES, ..self };
        let exponent = scaled.exponent.min(other.exponent);
        let doubled = (scaled.digits_at(exponent) * BigInt::from(2)).checked_div(&other.digits_at(exponent))?;
        let half = if doubled < BigInt::ZERO { -1 } else { 1 };
        Some(Self { digits: (doubled + half) / 2, exponent: -Self::DIVISION_PLACES })
    }
}
