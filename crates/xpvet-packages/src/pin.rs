//! What a declaration says about the version of a package.

use std::fmt;

use smol_str::SmolStr;

use crate::version::Written;
use crate::{Constraint, Dialect, Reference, Version};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Pin {
    /// No version is given, or another tool fills it in.
    #[default]
    Any,
    Tag(SmolStr),
    /// With its meaning in each dialect that can read it.
    Constraint {
        text: SmolStr,
        readings: Vec<Constraint>,
    },
    Digest(SmolStr),
}

impl Pin {
    /// A digest decides what is pulled, but only a tag beside it says which version that is.
    pub fn from_reference(reference: &Reference) -> Self {
        match (&reference.tag, &reference.digest) {
            (Some(tag), _) => Self::Tag(tag.clone()),
            (None, Some(digest)) => Self::Digest(digest.clone()),
            (None, None) => Self::Any,
        }
    }

    /// From the `version` of a dependency.
    pub fn from_constraint(text: &str) -> Self {
        if text.trim().is_empty() || text.contains("${") || text.contains("{{") {
            Self::Any
        } else if text.starts_with("sha256:") {
            Self::Digest(text.into())
        } else {
            let readings = Dialect::ALL.into_iter().filter_map(|dialect| Constraint::parse(text, dialect).ok());
            Self::Constraint { text: text.into(), readings: readings.collect() }
        }
    }

    /// Whether a package of this version is known to fit. One of unknown version fits only [`Self::Any`].
    pub fn admits(&self, version: Option<&Version>) -> bool {
        match (self, version) {
            (Self::Any, _) => true,
            (Self::Tag(tag), Some(version)) => tag_admits(tag, version).unwrap_or(false),
            (Self::Constraint { readings, .. }, Some(version)) => readings.iter().any(|one| one.admits(version)),
            (Self::Digest(_), _) | (_, None) => false,
        }
    }
}

/// Publishers move tags such as `v1` and `v1.2` to each new release of that series.
fn tag_admits(tag: &str, version: &Version) -> Option<bool> {
    let Written { parts, prerelease } = Written::split(tag)?;
    let tagged = Version::from_parts(&parts, prerelease)?;
    let floats = parts.len() < 3 && !tagged.is_prerelease() && !version.is_prerelease();
    let is_in_series = version.major == tagged.major && (parts.len() == 1 || version.minor == tagged.minor);
    Some(*version == tagged || (floats && is_in_series))
}

impl fmt::Display for Pin {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Any => out.write_str("any version"),
            Self::Tag(text) | Self::Constraint { text, .. } | Self::Digest(text) => out.write_str(text),
        }
    }
}
