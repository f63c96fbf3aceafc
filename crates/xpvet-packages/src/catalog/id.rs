//! The identity of a known package, and recognising it behind mirrors and renamed builds.

use std::fmt;

use smol_str::{SmolStr, format_smolstr};

use super::entry::{Entry, entries};
use crate::{Reference, Version};

/// A known provider or function, whatever the registry, mirror or name of the build.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct PackageId {
    name: SmolStr,
    /// Set where unrelated packages share a name.
    owner: Option<&'static str>,
    /// The name of the family package, for a member of a family.
    family: Option<&'static str>,
    publisher: SmolStr,
    /// It is not in the catalog, and so is known by its name alone.
    is_private: bool,
}

impl PackageId {
    pub(super) fn of(entry: &Entry) -> Self {
        let [name, publisher] = [entry.name, entry.publisher].map(SmolStr::new_static);
        Self { name, owner: entry.owner, family: None, publisher, is_private: false }
    }

    pub fn private(package: &Reference) -> Self {
        let publisher = package.source().rsplit_once('/').map(|(publisher, _)| publisher.into()).unwrap_or_default();
        Self { name: package.name().into(), owner: None, family: None, publisher, is_private: true }
    }

    pub fn is_private(&self) -> bool {
        self.is_private
    }

    pub(super) fn member(family: &Entry, service: &str) -> Option<Self> {
        let name = format_smolstr!("{}{service}", family.member_prefix?);
        Some(Self { name, family: Some(family.name), ..Self::of(family) })
    }

    pub(super) fn monolith(family: &Entry) -> Option<Self> {
        let (owner, name) = family.monolith?.split_once('/')?;
        entries().iter().find(|entry| entry.name == name && entry.owner == Some(owner)).map(Self::of)
    }

    /// Such as `provider-aws-s3`.
    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn is_function(&self) -> bool {
        self.name.starts_with("function-")
    }

    /// The family package, on which every member of a family depends.
    pub fn brings(&self) -> Option<Self> {
        self.family.and(self.entry()).map(Self::of)
    }

    /// A registry and repository that publish it.
    pub fn suggested_source(&self) -> String {
        format!("{}/{}", self.publisher, self.name)
    }

    /// A tag that is known to exist, for a new install object.
    pub fn suggested_tag(&self, is_for_v2: bool) -> Option<&'static str> {
        let releases = &self.entry()?.releases;
        if is_for_v2 { releases.last() } else { releases.first() }.copied()
    }

    /// The first version that serves `.m.` groups, where that is known.
    pub fn first_namespaced_version(&self) -> Option<Version> {
        self.entry()?.namespaced_since.clone()
    }

    fn entry(&self) -> Option<&'static Entry> {
        entries()
            .iter()
            .filter(|_| !self.is_private)
            .find(|entry| entry.name == self.family.unwrap_or(&self.name) && entry.owner == self.owner)
    }
}

impl fmt::Display for PackageId {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.name)
    }
}

/// Every known package that the reference may be. A mirror of `provider-aws` may be either of two.
pub fn identify(reference: &Reference) -> Vec<PackageId> {
    let written = reference.name();
    let starts_word = |&at: &usize| at == 0 || written[..at].ends_with('-');
    let start = ["provider-", "function-"].iter().filter_map(|role| written.rfind(role)).filter(starts_word).max();
    let (prefix, name) = written.split_at(start.unwrap_or(0));
    let mut found = named(written);
    if found.is_empty() {
        found = named(name);
    }
    if found.is_empty() {
        found = named(&name.replacen("provider-upjet-", "provider-", 1));
    }
    if let Some(owner) = owner(reference, prefix) {
        found.retain(|id| id.owner.is_none_or(|its| its == owner));
    }
    found
}

fn named(name: &str) -> Vec<PackageId> {
    let id = |entry: &Entry| {
        if entry.name == name || entry.alias == Some(name) {
            return Some(PackageId::of(entry));
        }
        let service = name.strip_prefix(entry.member_prefix?)?;
        PackageId::member(entry, service).filter(|_| entry.has_service(service))
    };
    entries().iter().filter_map(id).collect()
}

/// Who built the package, if its path shows that. A flattened mirror has the organisation before the name.
fn owner(reference: &Reference, name_prefix: &str) -> Option<&'static str> {
    let organisation = name_prefix.strip_suffix('-').or_else(|| reference.repository.rsplit('/').nth(1))?;
    let is_public =
        reference.is_on_docker_hub() || matches!(reference.registry.as_deref(), None | Some("xpkg.upbound.io"));
    match organisation {
        "upbound" => Some("upbound"),
        "crossplane-contrib" | "crossplanecontrib" => Some("crossplane-contrib"),
        // In a private registry, `crossplane` is just as likely a folder for everything to do with Crossplane.
        "crossplane" if is_public && name_prefix.is_empty() => Some("crossplane-contrib"),
        _ => None,
    }
}
