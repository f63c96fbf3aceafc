use std::cmp::Ordering;

use crate::cel::value::Value::{self, Bool, Int, Semver};
use crate::go::url::consists_of;

#[derive(Debug)]
pub(in crate::cel) struct Version {
    numbers: [u64; 3],
    pre_release: Vec<Part>,
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Part {
    Number(u64),
    Word(String),
}

pub(super) fn call<'s>(name: &str, arguments: &[Value<'s>]) -> Option<Value<'s>> {
    let version = match (name, arguments) {
        ("semver" | "isSemver", [Value::String(text)] | [Value::String(text), Bool(false)]) => Version::parse(text),
        ("semver" | "isSemver", [Value::String(text), Bool(true)]) => Version::parse(&normalised(text)?),
        (_, [Semver(version)]) => {
            let at = ["major", "minor", "patch"].iter().position(|part| *part == name)?;
            return version.numbers[at].try_into().ok().map(Int);
        }
        _ => return None,
    };
    if name == "semver" { version.map(|version| Semver(version.into())) } else { Some(Bool(version.is_some())) }
}

/// Without a `v`, and with three numbers. Leading zeros, and a short version with a suffix, are not handled.
fn normalised(text: &str) -> Option<String> {
    let text = text.strip_prefix('v').unwrap_or(text);
    let padded = text.to_owned() + &".0".repeat(2_usize.saturating_sub(text.matches('.').count()));
    let is_plain = !padded.contains(['-', '+'])
        && !padded.split('.').any(|part| part.is_empty() || part.len() > 1 && part.starts_with('0'));
    if Version::parse(text).is_some() { Some(text.to_owned()) } else { is_plain.then_some(padded) }
}

impl Version {
    fn parse(text: &str) -> Option<Self> {
        let is_word = |part: &str| !part.is_empty() && consists_of(part, "-");
        let is_numeric = |part: &str| part.bytes().all(|byte| byte.is_ascii_digit());
        let number =
            |part: &str| part.parse().ok().filter(|_| is_numeric(part) && (part == "0" || !part.starts_with('0')));
        let part = |part: &str| {
            if is_numeric(part) {
                number(part).map(Part::Number)
            } else {
                is_word(part).then(|| Part::Word(part.into()))
            }
        };
        let (text, build) = text.split_once('+').unwrap_or((text, "0"));
        let (text, pre_release) = text.split_once('-').map_or((text, None), |(text, rest)| (text, Some(rest)));
        let numbers = text.split('.').map(number).collect::<Option<Vec<u64>>>()?.try_into().ok()?;
        let pre_release = pre_release.into_iter().flat_map(|rest| rest.split('.')).map(part).collect::<Option<_>>()?;
        build.split('.').all(is_word).then_some(Self { numbers, pre_release })
    }

    pub(in crate::cel) fn precedence(&self, other: &Self) -> Ordering {
        let release = |version: &Self| (version.numbers, version.pre_release.is_empty());
        release(self).cmp(&release(other)).then_with(|| self.pre_release.cmp(&other.pre_release))
    }
}
