//! Times and durations. There is no database of zones, so only UTC is built in.

use chrono::{DateTime, Datelike, TimeDelta, Timelike};
use xpvet_schema::parse_duration;

use super::super::call::{Call, Function, Operand};
use crate::failure::{Result, fatal, unsupported};
use crate::go::time::Time;
use crate::go::{Any, Integer};

const SECOND: i64 = 1_000_000_000;
const DAY: i64 = 24 * 3600 * SECOND;

pub(super) fn find(name: &str) -> Option<Function> {
    Some(match name {
        "now" => |call| Ok(Any::Time(call.now)),
        "date" => |call| format(call, call.str(0)?, 1, "UTC"),
        "dateInZone" | "date_in_zone" => |call| format(call, call.str(0)?, 1, call.str(2)?),
        "htmlDate" => |call| format(call, "2006-01-02", 0, "UTC"),
        "htmlDateInZone" => |call| format(call, "2006-01-02", 0, call.str(1)?),
        "unixEpoch" => |call| Ok(call.time(0)?.0.timestamp().to_string().into()),
        "toDate" => |call| Ok(Any::Time(Time::parse(call.str(0)?, call.str(1)?).unwrap_or_default())),
        "mustToDate" => |call| {
            let (layout, text) = (call.str(0)?, call.str(1)?);
            Time::parse(layout, text).map(Any::Time).ok_or_else(|| fatal(format!("`{text}` does not fit `{layout}`")))
        },
        "dateModify" | "date_modify" => |call| shifted(call.time(1)?, parse_duration(call.str(0)?).unwrap_or(0)),
        "mustDateModify" | "must_date_modify" => |call| {
            let text = call.str(0)?;
            shifted(call.time(1)?, parse_duration(text).ok_or_else(|| fatal(format!("`{text}` is not a duration")))?)
        },
        "ago" => {
            |call| Ok(show_duration(since(call, moment(call, 0)?).saturating_add(SECOND / 2) / SECOND * SECOND).into())
        }
        "duration" => |call| {
            let seconds = match call.any(0) {
                Any::Str(text) => text.parse().unwrap_or(0),
                Any::Int(seconds, Integer::Int64) => seconds,
                _ => 0,
            };
            Ok(show_duration(SECOND.wrapping_mul(seconds)).into())
        },
        "durationRound" => rounded_duration,
        _ => return None,
    })
}

pub(in super::super) fn method(time: Time, name: &str, arguments: &[Operand]) -> Option<Any> {
    Some(match (name, arguments) {
        ("Format", [Operand::Value(Any::Str(layout))]) => time.format(layout).into(),
        ("Before", [Operand::Value(Any::Time(other))]) => (time < *other).into(),
        ("After", [Operand::Value(Any::Time(other))]) => (time > *other).into(),
        ("UTC", []) => Any::Time(Time(time.0.to_utc().into())),
        ("String", []) => time.to_string().into(),
        ("IsZero", []) => (time == Time::default()).into(),
        ("Unix", []) => time.0.timestamp().into(),
        ("UnixMilli", []) => time.0.timestamp_millis().into(),
        ("Year", []) => Any::int(time.0.year()),
        ("Day", []) => Any::int(time.0.day()),
        ("Hour", []) => Any::int(time.0.hour()),
        ("Minute", []) => Any::int(time.0.minute()),
        _ => return None,
    })
}

/// Anything but a time or a count of seconds stands for now.
fn moment(call: &Call<'_>, at: usize) -> Result<Time> {
    match call.any(at) {
        Any::Time(time) => Ok(time),
        Any::Int(seconds, Integer::Int | Integer::Int64) => DateTime::from_timestamp(seconds, 0)
            .map(|time| Time(time.into()))
            .ok_or_else(|| unsupported("so distant a time")),
        _ => Ok(call.now),
    }
}

fn format(call: &Call<'_>, layout: &str, at: usize, zone: &str) -> Result<Any> {
    if !matches!(zone, "" | "UTC" | "Local" | "Etc/UTC") {
        return Err(unsupported(format_args!("the time zone `{zone}`")));
    }
    Ok(Time(moment(call, at)?.0.to_utc().into()).format(layout).into())
}

fn shifted(time: Time, nanoseconds: i64) -> Result<Any> {
    let shifted = time.0.checked_add_signed(TimeDelta::nanoseconds(nanoseconds));
    shifted.map(|time| Any::Time(Time(time))).ok_or_else(|| unsupported("so distant a time"))
}

fn since(call: &Call<'_>, time: Time) -> i64 {
    (call.now.0 - time.0).num_nanoseconds().unwrap_or(if time < call.now { i64::MAX } else { i64::MIN })
}

fn show_duration(nanoseconds: i64) -> String {
    let (sign, length) = (if nanoseconds < 0 { "-" } else { "" }, nanoseconds.unsigned_abs());
    let (whole, fraction) = (length / SECOND as u64, format!(".{:09}", length % SECOND as u64));
    let seconds = format!("{}{}s", whole % 60, fraction.trim_end_matches('0').trim_end_matches('.'));
    match whole {
        ..60 => format!("{sign}{seconds}"),
        60..3600 => format!("{sign}{}m{seconds}", whole / 60),
        _ => format!("{sign}{}h{}m{seconds}", whole / 3600, whole / 60 % 60),
    }
}

fn rounded_duration(call: &mut Call<'_>) -> Result<Any> {
    let length = match call.any(0) {
        Any::Str(text) => parse_duration(&text).unwrap_or(0),
        Any::Int(nanoseconds, Integer::Int64) => nanoseconds,
        Any::Time(time) => since(call, time),
        _ => 0,
    };
    let units =
        [(365 * DAY, "y"), (30 * DAY, "mo"), (DAY, "d"), (3600 * SECOND, "h"), (60 * SECOND, "m"), (SECOND, "s")];
    let largest = units.into_iter().find(|(unit, _)| length.saturating_abs() > *unit);
    Ok(largest.map_or("0s".to_owned(), |(unit, name)| format!("{}{name}", length.saturating_abs() / unit)).into())
}
