//! A package that is asked for, and where it is to be pulled from.

use std::fmt;

use smol_str::SmolStr;

use crate::version::Written;
use crate::{Constraint, Dialect, Pin, Reference, Version, is_digest};

/// How the Crossplane that installs a package reads a reference and a constraint.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Conventions {
    /// For a reference that names none.
    pub default_registry: Option<&'static str>,
    pub dialect: Dialect,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Request {
    pub reference: Reference,
    /// The `version` of a dependency, unless that is a digest.
    pub constraint: Option<SmolStr>,
    pub is_configuration: bool,
    pub conventions: Conventions,
}

/// An ImageConfig's `rewriteImage`, for one of its prefixes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rewrite {
    pub from: SmolStr,
    pub to: SmolStr,
}

impl Request {
    pub fn of_install(reference: Reference, conventions: Conventions) -> Self {
        Self { reference, constraint: None, is_configuration: false, conventions }
    }

    pub fn of_dependency(package: Reference, version: &str, conventions: Conventions) -> Self {
        let digest = is_digest(version).then(|| version.into());
        let constraint = digest.is_none().then(|| version.into());
        Self { reference: Reference { tag: None, digest, ..package }, constraint, is_configuration: false, conventions }
    }

    /// The pin that the model reads from the same declaration.
    pub(super) fn pin(&self) -> Pin {
        self.constraint.as_deref().map_or_else(|| Pin::from_reference(&self.reference), Pin::from_constraint)
    }

    /// Whether a new release can change the answer.
    pub(super) fn may_move(&self) -> bool {
        let version = self.constraint.as_ref().or(self.reference.tag.as_ref());
        self.reference.digest.is_none() && version.and_then(|text| full_version(text)).is_none()
    }

    /// The constraint, by the other dialect if only that can read it.
    pub(super) fn range(&self) -> Option<Constraint> {
        let mut dialects = [self.conventions.dialect].into_iter().chain(Dialect::ALL);
        dialects.find_map(|dialect| Constraint::parse(self.constraint.as_ref()?, dialect).ok())
    }

    /// The highest of the tags that fits. One such as `v1` is no version to Crossplane.
    pub(super) fn best<T>(&self, tagged: impl Iterator<Item = (SmolStr, T)>) -> Option<(SmolStr, T)> {
        let range = self.range()?;
        let fitting =
            tagged.filter_map(|(tag, item)| Some((full_version(&tag).filter(|it| range.admits(it))?, tag, item)));
        fitting.max_by(|one, other| (&one.0, &one.1).cmp(&(&other.0, &other.1))).map(|(_, tag, item)| (tag, item))
    }

    /// The same request, of the registry that serves it. The longest prefix wins, and is replaced once.
    pub(super) fn located(&self, rewrites: &[Rewrite]) -> Result<Self, String> {
        let written = self.reference.to_string();
        let matching =
            rewrites.iter().filter_map(|Rewrite { from, to }| Some((to, written.strip_prefix(from.as_str())?)));
        let text =
            matching.min_by_key(|(_, rest)| rest.len()).map_or(written.clone(), |(to, rest)| format!("{to}{rest}"));
        let mut reference =
            Reference::parse(&text).map_err(|cause| format!("an ImageConfig makes it `{text}`: {cause}"))?;
        if reference.repository.split('/').any(|part| matches!(part, "" | "." | "..")) {
            return Err(format!("`{}` is not the name of a repository", reference.repository));
        }
        if reference.registry.is_none() {
            let default =
                self.conventions.default_registry.ok_or("it names no registry, and Crossplane 2 has no default")?;
            reference.registry = Some(default.into());
        }
        Ok(Self { reference, ..self.clone() })
    }
}

impl fmt::Display for Request {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}", self.reference)?;
        self.constraint.iter().try_for_each(|constraint| write!(out, " {constraint}"))
    }
}

/// `None` for a tag such as `v1` or `latest`, which does not say which release it is.
pub(super) fn full_version(tag: &str) -> Option<Version> {
    Written::split(tag).filter(|written| written.parts.len() == 3).and_then(|_| Version::parse(tag))
}
