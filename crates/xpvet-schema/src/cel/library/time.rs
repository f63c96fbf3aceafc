//! A time zone may be `UTC` or an offset. One that is named needs a database, and is left undecided.

use crate::cel::value::Value::{self, Duration, Int, Timestamp};
use crate::go::time::{self, DAY, HOUR, MINUTE, SECOND};

const MILLISECOND: i64 = SECOND / 1000;

pub(super) fn call<'s>(name: &str, arguments: &[Value<'s>]) -> Option<Value<'s>> {
    Some(match (name, arguments) {
        ("duration", [Value::String(text)]) => Duration(time::duration(text)?),
        ("timestamp", [Value::String(text)]) => Timestamp(time::instant(text)?),
        ("timestamp", &[Int(seconds)]) => Timestamp(i128::from(seconds) * i128::from(SECOND)),
        ("getHours", [Duration(span)]) => Int(span / HOUR),
        ("getMinutes", [Duration(span)]) => Int(span / MINUTE),
        ("getSeconds", [Duration(span)]) => Int(span / SECOND),
        ("getMilliseconds", [Duration(span)]) => Int(span / MILLISECOND),
        (_, [Timestamp(instant)]) => Int(part(name, *instant)?),
        (_, [Timestamp(instant), Value::String(zone)]) => {
            let offset = if zone == "UTC" { 0 } else { time::offset(zone)? };
            Int(part(name, instant + i128::from(offset))?)
        }
        _ => return None,
    })
}

fn part(name: &str, instant: i128) -> Option<i64> {
    let days = i64::try_from(instant.div_euclid(DAY.into())).ok()?;
    let clock = i64::try_from(instant.rem_euclid(DAY.into())).ok()?;
    // No year has more than 366 days, so this is never too late a start, and seldom much too early.
    let earliest = (1970 + days.div_euclid(if days < 0 { 365 } else { 366 })).max(0);
    let year = (earliest..10_000).find(|&year| days < time::first_of_month(year + 1, 1)).filter(|&year| year > 0)?;
    let month = (1..=12).rfind(|&month| time::first_of_month(year, month) <= days)?;
    Some(match name {
        "getFullYear" => year,
        "getMonth" => month - 1,
        "getDayOfYear" => days - time::first_of_month(year, 1),
        "getDayOfMonth" => days - time::first_of_month(year, month),
        "getDate" => days - time::first_of_month(year, month) + 1,
        "getDayOfWeek" => (days + 4).rem_euclid(7),
        "getHours" => clock / HOUR,
        "getMinutes" => clock % HOUR / MINUTE,
        "getSeconds" => clock % MINUTE / SECOND,
        "getMilliseconds" => clock % SECOND / MILLISECOND,
        _ => return None,
    })
}
