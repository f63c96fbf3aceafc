//! Go's times, with layouts such as `2006-01-02`. Local time is UTC, as it is in a function's container.

use std::fmt::{self, Write};

use chrono::{DateTime, Datelike, FixedOffset, NaiveDate, NaiveTime, Timelike};

pub(crate) const RFC3339_NANO: &str = "2006-01-02T15:04:05.999999999Z07:00";

const MONTHS: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];
const DAYS: [&str; 7] = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];

/// Of two that start alike, the longer comes first.
const ELEMENTS: [&str; 31] = [
    "January",
    "Jan",
    "Monday",
    "Mon",
    "MST",
    "2006",
    "002",
    "01",
    "02",
    "03",
    "04",
    "05",
    "06",
    "15",
    "1",
    "2",
    "__2",
    "_2",
    "3",
    "4",
    "5",
    "PM",
    "pm",
    "-07:00:00",
    "-0700",
    "-07:00",
    "-07",
    "Z07:00:00",
    "Z0700",
    "Z07:00",
    "Z07",
];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Time(pub(crate) DateTime<FixedOffset>);

enum Part<'a> {
    Text(char),
    Element(&'static str),
    /// A `.` or `,`, and the zeros or nines after it.
    Fraction(&'a str),
}

fn parts(mut layout: &str) -> impl Iterator<Item = Part<'_>> {
    std::iter::from_fn(move || {
        let first = layout.chars().next()?;
        let is_here = |element: &&str| match layout.strip_prefix(element) {
            Some(rest) if matches!(*element, "Jan" | "Mon") => {
                !rest.starts_with(|next: char| next.is_ascii_lowercase())
            }
            Some(rest) => *element != "_2" || !rest.starts_with("006"),
            None => false,
        };
        let after_fraction = layout.strip_prefix(['.', ',']).and_then(|rest| {
            let after = rest.trim_start_matches(rest.chars().next().filter(|digit| matches!(digit, '0' | '9'))?);
            (!after.starts_with(|next: char| next.is_ascii_digit())).then_some(after)
        });
        let (part, length) = match (ELEMENTS.into_iter().find(is_here), after_fraction) {
            (Some(element), _) => (Part::Element(element), element.len()),
            (None, Some(after)) => (Part::Fraction(&layout[..layout.len() - after.len()]), layout.len() - after.len()),
            (None, None) => (Part::Text(first), first.len_utf8()),
        };
        layout = &layout[length..];
        Some(part)
    })
}

impl Time {
    pub(crate) fn format(self, layout: &str) -> String {
        let mut out = String::new();
        for part in parts(layout) {
            match part {
                Part::Text(character) => out.push(character),
                Part::Element(element) => out.push_str(&self.element(element)),
                Part::Fraction(written) => {
                    let digits = format!("{:09}", self.0.nanosecond());
                    let digits = &digits[..(written.len() - 1).min(9)];
                    let digits = if written.ends_with('9') { digits.trim_end_matches('0') } else { digits };
                    _ = write!(out, "{}{digits}", if digits.is_empty() { "" } else { &written[..1] });
                }
            }
        }
        out
    }

    fn element(self, element: &str) -> String {
        let Self(time) = self;
        let (month, day) = (MONTHS[time.month0() as usize], DAYS[time.weekday().num_days_from_monday() as usize]);
        let ((is_afternoon, hour12), offset) = (time.hour12(), time.offset().local_minus_utc());
        let number = |value: u32| format!("{value:00$}", element.len());
        match element {
            "January" => month.into(),
            "Jan" => month[..3].into(),
            "Monday" => day.into(),
            "Mon" => day[..3].into(),
            "2006" => format!("{}{:04}", if time.year() < 0 { "-" } else { "" }, time.year().abs()),
            "06" => number(time.year().unsigned_abs() % 100),
            "01" | "1" => number(time.month()),
            "02" | "2" => number(time.day()),
            "_2" => format!("{:2}", time.day()),
            "002" => number(time.ordinal()),
            "__2" => format!("{:3}", time.ordinal()),
            "15" => number(time.hour()),
            "03" | "3" => number(hour12),
            "04" | "4" => number(time.minute()),
            "05" | "5" => number(time.second()),
            "PM" => if is_afternoon { "PM" } else { "AM" }.into(),
            "pm" => if is_afternoon { "pm" } else { "am" }.into(),
            "MST" if offset == 0 => "UTC".into(),
            "MST" => self.element("-0700"),
            _ if element.starts_with('Z') && offset == 0 => "Z".into(),
            _ => {
                let (sign, minutes) = (if offset < 0 { '-' } else { '+' }, offset.abs() / 60);
                let rest = element[3..].replacen("00", &format!("{:02}", minutes % 60), 1);
                format!("{sign}{:02}{rest}", minutes / 60)
            }
        }
    }

    pub(crate) fn parse(layout: &str, text: &str) -> Option<Self> {
        let mut parser = Parser { rest: text, month: 1, day: 1, ..Parser::default() };
        let mut parts = parts(layout).peekable();
        while let Some(part) = parts.next() {
            match part {
                Part::Text(' ') => {
                    while parts.next_if(|next| matches!(next, Part::Text(' '))).is_some() {}
                    let rest = parser.rest;
                    parser.rest = (rest.is_empty() || rest.starts_with(' ')).then(|| rest.trim_start_matches(' '))?;
                }
                Part::Text(character) => parser.rest = parser.rest.strip_prefix(character)?,
                Part::Fraction(written) => {
                    let length = parser.fraction();
                    if !written.ends_with('9') && length != written.len() {
                        return None;
                    }
                }
                Part::Element(element) => {
                    parser.element(element)?;
                    // Seconds may have a fraction that the layout does not mention.
                    if matches!(element, "05" | "5") && !matches!(parts.peek(), Some(Part::Fraction(_))) {
                        parser.fraction();
                    }
                }
            }
        }
        parser.finish()
    }

    /// A plain scalar that the Go library takes for a timestamp.
    pub(crate) fn from_yaml(text: &str) -> Option<Self> {
        let layouts =
            ["2006-1-2T15:4:5.999999999Z07:00", "2006-1-2t15:4:5.999999999Z07:00", "2006-1-2 15:4:5", "2006-1-2"];
        (text.as_bytes().get(4) == Some(&b'-')).then(|| layouts.iter().find_map(|layout| Self::parse(layout, text)))?
    }
}

/// Go's zero time is the start of the year 1.
impl Default for Time {
    fn default() -> Self {
        Self(NaiveDate::from_ymd_opt(1, 1, 1).unwrap_or_default().and_time(NaiveTime::MIN).and_utc().into())
    }
}

impl fmt::Display for Time {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.format("2006-01-02 15:04:05.999999999 -0700 MST"))
    }
}

#[derive(Default)]
struct Parser<'a> {
    rest: &'a str,
    year: u32,
    month: u32,
    day: u32,
    ordinal: Option<u32>,
    hour: u32,
    minute: u32,
    second: u32,
    nanosecond: u32,
    is_afternoon: Option<bool>,
    offset: i32,
}

impl Parser<'_> {
    fn number(&mut self, least: usize, most: usize) -> Option<u32> {
        let (digits, rest) = self.rest.split_at(self.rest.bytes().take(most).take_while(u8::is_ascii_digit).count());
        self.rest = rest;
        digits.parse().ok().filter(|_| digits.len() >= least)
    }

    /// The position of the name that comes next, of which `length` letters are written.
    fn name(&mut self, names: &[&str], length: usize) -> Option<u32> {
        (0..).zip(names).find_map(|(position, name)| {
            let name = &name[..length.min(name.len())];
            let (_, rest) = self.rest.split_at_checked(name.len()).filter(|(it, _)| it.eq_ignore_ascii_case(name))?;
            self.rest = rest;
            Some(position)
        })
    }

    /// Tells how much it read.
    fn fraction(&mut self) -> usize {
        let Some(rest) = self.rest.strip_prefix(['.', ',']) else { return 0 };
        let (digits, rest) = rest.split_at(rest.bytes().take_while(u8::is_ascii_digit).count());
        if digits.is_empty() {
            return 0;
        }
        (self.nanosecond, self.rest) = (format!("{digits:0<9.9}").parse().unwrap_or_default(), rest);
        digits.len() + 1
    }

    fn element(&mut self, element: &str) -> Option<()> {
        let (least, length) = (element.len(), if element.len() == 3 { 3 } else { usize::MAX });
        if element.starts_with('_') {
            self.rest = self.rest.trim_start_matches(' ');
        }
        match element {
            "January" | "Jan" => self.month = self.name(&MONTHS, length)? + 1,
            "Monday" | "Mon" => _ = self.name(&DAYS, length)?,
            "2006" => self.year = self.number(4, 4)?,
            "06" => self.year = self.number(2, 2).map(|year| year + if year >= 69 { 1900 } else { 2000 })?,
            "01" | "1" => self.month = self.number(least, 2)?,
            "02" | "2" => self.day = self.number(least, 2)?,
            "_2" => self.day = self.number(1, 2)?,
            "002" => self.ordinal = Some(self.number(3, 3)?),
            "__2" => self.ordinal = Some(self.number(1, 3)?),
            "15" => self.hour = self.number(1, 2)?,
            "03" | "3" => self.hour = self.number(least, 2).filter(|hour| *hour <= 12)?,
            "04" | "4" => self.minute = self.number(least, 2)?,
            "05" | "5" => self.second = self.number(least, 2)?,
            "PM" | "pm" => self.is_afternoon = Some(self.name(&["AM", "PM"], 2)? == 1),
            // Go gives a zone that it does not know no offset.
            "MST" => {
                let letters = self.rest.bytes().take_while(u8::is_ascii_uppercase).count();
                self.rest = (3..=5).contains(&letters).then(|| &self.rest[letters..])?;
            }
            _ if element.starts_with('Z') && self.rest.starts_with('Z') => self.rest = &self.rest[1..],
            _ => {
                let sign = 1 - 2 * self.name(&["+", "-"], 1)? as i32;
                let mut seconds = self.number(2, 2)? * 3600;
                for unit in [60, 1].into_iter().take(element.matches("00").count()) {
                    self.rest = if element.contains(':') { self.rest.strip_prefix(':')? } else { self.rest };
                    seconds += self.number(2, 2)? * unit;
                }
                self.offset = sign * seconds as i32;
            }
        }
        Some(())
    }

    fn finish(self) -> Option<Time> {
        let hour = match self.is_afternoon {
            Some(true) if self.hour < 12 => self.hour + 12,
            Some(false) if self.hour == 12 => 0,
            _ => self.hour,
        };
        let date = match self.ordinal {
            Some(ordinal) => NaiveDate::from_yo_opt(self.year as i32, ordinal),
            None => NaiveDate::from_ymd_opt(self.year as i32, self.month, self.day),
        };
        let local = date?.and_hms_nano_opt(hour, self.minute, self.second, self.nanosecond)?;
        local
            .and_local_timezone(FixedOffset::east_opt(self.offset)?)
            .single()
            .filter(|_| self.rest.is_empty())
            .map(Time)
    }
}
