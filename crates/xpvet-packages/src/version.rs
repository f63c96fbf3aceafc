//! Semantic versions, as leniently as Crossplane reads them: the `v`, the minor and the patch are optional.

use std::cmp::Ordering;
use std::fmt;

use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

/// Build metadata is not kept, because no comparison looks at it.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Version {
    pub major: u64,
    pub minor: u64,
    pub patch: u64,
    /// Empty for a release.
    pub prerelease: SmolStr,
}

impl Version {
    pub const fn new(major: u64, minor: u64, patch: u64) -> Self {
        Self { major, minor, patch, prerelease: SmolStr::new_static("") }
    }

    pub fn parse(text: &str) -> Option<Self> {
        let Written { parts, prerelease } = Written::split(text)?;
        Self::from_parts(&parts, prerelease)
    }

    pub fn is_prerelease(&self) -> bool {
        !self.prerelease.is_empty()
    }

    /// Parts that are left out are zero.
    pub(crate) fn from_parts(parts: &[&str], prerelease: &str) -> Option<Self> {
        let number = |at: usize| parts.get(at).map_or(Some(0), |part| part.parse().ok());
        Some(Self { major: number(0)?, minor: number(1)?, patch: number(2)?, prerelease: prerelease.into() })
    }

    /// Numbers sort before words, and a list before any longer one that it starts.
    fn prerelease_rank(&self) -> impl Iterator<Item = (bool, u64, &str)> {
        self.prerelease.split('.').map(|part| part.parse().map_or((true, 0, part), |number| (false, number, part)))
    }
}

impl Ord for Version {
    fn cmp(&self, other: &Self) -> Ordering {
        let release = |version: &Self| (version.major, version.minor, version.patch, !version.is_prerelease());
        release(self).cmp(&release(other)).then_with(|| self.prerelease_rank().cmp(other.prerelease_rank()))
    }
}

impl PartialOrd for Version {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Version {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let dash = if self.is_prerelease() { "-" } else { "" };
        write!(out, "v{}.{}.{}{dash}{}", self.major, self.minor, self.patch, self.prerelease)
    }
}

/// The pieces of a version that may be incomplete or hold wildcards.
pub(crate) struct Written<'a> {
    /// One to three of major, minor and patch.
    pub(crate) parts: Vec<&'a str>,
    pub(crate) prerelease: &'a str,
}

impl<'a> Written<'a> {
    pub(crate) fn split(text: &'a str) -> Option<Self> {
        let (text, _build) = split_suffix(text.strip_prefix('v').unwrap_or(text), '+')?;
        let (core, prerelease) = split_suffix(text, '-')?;
        let parts: Vec<&str> = core.split('.').collect();
        let is_part = |part: &&str| is_made_of(part, |byte| byte.is_ascii_digit() || b"xX*|".contains(&byte));
        (parts.len() <= 3 && parts.iter().all(is_part)).then_some(Self { parts, prerelease })
    }
}

/// Splits off a dotted list of identifiers. `None` if there is one and it is malformed.
fn split_suffix(text: &str, mark: char) -> Option<(&str, &str)> {
    let Some((head, suffix)) = text.split_once(mark) else { return Some((text, "")) };
    let is_identifier = |part| is_made_of(part, |byte| byte.is_ascii_alphanumeric() || byte == b'-');
    suffix.split('.').all(is_identifier).then_some((head, suffix))
}

fn is_made_of(text: &str, is_allowed: impl Fn(u8) -> bool) -> bool {
    !text.is_empty() && text.bytes().all(is_allowed)
}
