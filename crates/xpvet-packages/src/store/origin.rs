//! Which package, in which version, a file of schemas is.

use std::collections::BTreeSet;
use std::path::Path;

use serde::{Deserialize, Serialize};
use smol_str::SmolStr;
use xpvet_syntax::yaml::Node;

use super::files;
use super::index::Summary;
use crate::{PackageId, Pin, Reference, Version, catalog};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Origin {
    /// The package's name, or the file's for loose CRDs.
    pub name: SmolStr,
    pub version: Option<Version>,
    /// The known packages that this is, or that its CRDs are taken from.
    pub ids: Vec<PackageId>,
    /// Whether this is a whole package, so that a kind which it lacks does not exist in that version.
    pub is_package: bool,
    pub depends_on: Vec<Dependency>,
    /// Whether `depends_on` is known to be all. A stream may have lost its package object.
    pub lists_dependencies: bool,
    /// For a package that was fetched: its repository, and the pins that resolved to it.
    pub repository: Option<SmolStr>,
    pub chosen_for: Vec<Pin>,
}

/// An entry of a stored package's `dependsOn`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Dependency {
    /// `Configuration`, `Provider` or `Function`.
    pub kind: SmolStr,
    pub package: SmolStr,
    pub version: SmolStr,
}

impl Dependency {
    pub fn reference(&self) -> Option<Reference> {
        Reference::parse(&self.package).ok()
    }

    pub fn pin(&self) -> Pin {
        Pin::from_constraint(&self.version)
    }

    /// Of several forms in one entry, Crossplane takes the first in this order.
    fn read(entry: &Node) -> Option<Self> {
        let text = |key: &str| entry.str_at(&[key]);
        let long = text("apiVersion").and(text("kind")).zip(text("package"));
        let mut short = ["Configuration", "Provider", "Function"].into_iter();
        let (kind, package) = long.or_else(|| short.find_map(|kind| Some((kind, text(&kind.to_lowercase())?))))?;
        Some(Self { kind: kind.into(), package: package.into(), version: text("version").unwrap_or_default().into() })
    }
}

/// A package's `crossplane.yaml`.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Meta {
    name: Option<SmolStr>,
    pub(crate) depends_on: Vec<Dependency>,
}

impl Meta {
    pub(super) fn read(node: &Node) -> Self {
        Self {
            name: node.str_at(&["metadata", "name"]).map(SmolStr::from),
            depends_on: node.items_at(&["spec", "dependsOn"]).iter().filter_map(Dependency::read).collect(),
        }
    }
}

impl Origin {
    pub(super) fn of(path: &Path, summary: &Summary) -> Self {
        let label = label(path);
        let meta = summary.meta();
        let package = label.map(|(name, _)| name).or_else(|| meta?.name.as_deref());
        Self {
            name: package.map_or_else(|| path.file_name().unwrap_or_default().to_string_lossy().into(), SmolStr::from),
            version: label.and_then(|(_, version)| Version::parse(version)),
            ids: ids(package, summary),
            is_package: package.is_some() && summary.broken.is_empty(),
            depends_on: meta.map(|meta| meta.depends_on.clone()).unwrap_or_default(),
            lists_dependencies: meta.is_some_and(|meta| !meta.depends_on.is_empty()),
            ..Self::default()
        }
    }

    pub(crate) fn of_fetched(reference: &Reference, version: Option<Version>, summary: &Summary) -> Self {
        Self {
            name: reference.name().into(),
            version,
            ids: ids(Some(&reference.source()), summary),
            is_package: summary.broken.is_empty(),
            depends_on: summary.meta().map(|meta| meta.depends_on.clone()).unwrap_or_default(),
            lists_dependencies: summary.meta().is_some(),
            repository: Some(reference.repository.clone()),
            chosen_for: Vec::new(),
        }
    }

    /// Whether this is what the pin resolved to, or a version that it admits.
    pub fn fits(&self, pin: &Pin) -> bool {
        self.chosen_for.contains(pin) || pin.admits(self.version.as_ref())
    }

    /// Whether the user supplied it with no version to compare, as with loose CRDs or a `.xpkg` file.
    pub fn fits_any_pin(&self) -> bool {
        self.version.is_none() && self.repository.is_none()
    }
}

/// From `NAME@VERSION.yaml`, or from `NAME@VERSION/package.yaml` as in the cache of Crossplane's CLI.
fn label(path: &Path) -> Option<(&str, &str)> {
    match files::stem(path)? {
        "package" => path.parent()?.file_name()?.to_str()?.split_once('@'),
        stem => stem.split_once('@'),
    }
}

/// Groups are better evidence than a name, which a fork may keep and a rebuild may change.
fn ids(package: Option<&str>, summary: &Summary) -> Vec<PackageId> {
    let named = package.and_then(|name| Reference::parse(name).ok()).map(|name| catalog::identify(&name));
    let named = named.unwrap_or_default();
    let provider = |(group, _): &(SmolStr, _)| {
        let providers = catalog::providers_of(group);
        providers.iter().find(|id| named.contains(id)).or(providers.first()).cloned()
    };
    let mut ids: BTreeSet<PackageId> = summary.groups.iter().filter_map(provider).collect();
    ids.extend(named.into_iter().filter(PackageId::is_function));
    ids.into_iter().collect()
}
