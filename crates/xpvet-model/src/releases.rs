use std::fmt;
use std::str::FromStr;

use xpvet_packages::{Major, Pin, Version};

/// A major and a minor version.
type Release = (u64, u64);

const LAST_OF_V1: Release = (1, 20);
/// Stands for every release that is yet to come.
const LATEST: Release = (2, 20);

/// The releases of Crossplane that a file may be meant for. A finding must hold on all of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Releases {
    oldest: Release,
    newest: Release,
}

impl Releases {
    pub const V1: Self = Self { oldest: (1, 0), newest: LAST_OF_V1 };
    pub const V2: Self = Self { oldest: (2, 0), newest: LATEST };
    pub const ANY: Self = Self { oldest: (1, 0), newest: LATEST };

    pub fn of(major: Major) -> Self {
        if major == Major::V1 { Self::V1 } else { Self::V2 }
    }

    /// `None` if the constraint does not parse, or admits no release.
    pub(crate) fn admitted_by(constraint: &str) -> Option<Self> {
        let pin = Pin::from_constraint(constraint);
        let admits = |&(major, minor): &Release| admits_minor(&pin, major, minor);
        let all = || (0..=LAST_OF_V1.1).map(|minor| (1, minor)).chain((0..=LATEST.1).map(|minor| (2, minor)));
        Some(Self { oldest: all().find(admits)?, newest: all().rfind(admits)? })
    }

    /// The releases in both, if there are any.
    pub fn narrow(self, other: Self) -> Option<Self> {
        let (oldest, newest) = (self.oldest.max(other.oldest), self.newest.min(other.newest));
        (oldest <= newest).then_some(Self { oldest, newest })
    }

    pub(crate) fn widen(self, other: Self) -> Self {
        Self { oldest: self.oldest.min(other.oldest), newest: self.newest.max(other.newest) }
    }

    /// Whether every one is this release or newer.
    pub fn all_from(self, major: u64, minor: u64) -> bool {
        self.oldest >= (major, minor)
    }

    pub fn all_before(self, major: u64, minor: u64) -> bool {
        self.newest < (major, minor)
    }

    pub fn is_v1(self) -> bool {
        self.all_before(2, 0)
    }

    pub fn is_v2(self) -> bool {
        self.all_from(2, 0)
    }

    /// Newest first.
    pub fn majors(self) -> impl Iterator<Item = Major> {
        [Major::V2, Major::V1].into_iter().filter(move |&major| self.narrow(Self::of(major)).is_some())
    }
}

/// Whether a pin admits one of the first patch releases of a minor version.
pub(crate) fn admits_minor(pin: &Pin, major: u64, minor: u64) -> bool {
    (0..20).any(|patch| pin.admits(Some(&Version::new(major, minor, patch))))
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{0}` is not a release of Crossplane; write it like `2`, `1.20` or `v2.1.3`")]
pub struct UnknownRelease(String);

impl FromStr for Releases {
    type Err = UnknownRelease;

    fn from_str(text: &str) -> Result<Self, UnknownRelease> {
        let mut parts = text.strip_prefix('v').unwrap_or(text).split('.').map(str::parse::<u64>);
        match (parts.next(), parts.next()) {
            (Some(Ok(1)), None) => Ok(Self::V1),
            (Some(Ok(2)), None) => Ok(Self::V2),
            (Some(Ok(major @ (1 | 2))), Some(Ok(minor))) => {
                let release = (major, minor).min(if major == 1 { LAST_OF_V1 } else { LATEST });
                Ok(Self { oldest: release, newest: release })
            }
            _ => Err(UnknownRelease(text.to_owned())),
        }
    }
}

impl fmt::Display for Releases {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.oldest, self.newest) {
            (oldest, newest) if oldest == newest => write!(out, "Crossplane {}.{}", oldest.0, oldest.1),
            ((oldest, _), (newest, _)) if oldest == newest => write!(out, "Crossplane {oldest}"),
            _ => out.write_str("Crossplane"),
        }
    }
}
