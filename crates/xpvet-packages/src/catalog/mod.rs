//! Which package serves which API group, known without any schema.

mod entry;
mod id;

use entry::{Served, entries, locate};
pub use id::{PackageId, identify};
use xpvet_syntax::spelling;

use crate::Version;

/// The packages of which any one serves the group, best first. Empty if the group is unknown.
pub fn providers_of(group: &str) -> Vec<PackageId> {
    let Some(Served { entry, service, is_twin, .. }) = known(group) else { return Vec::new() };
    let best = service.and_then(|service| PackageId::member(entry, service)).unwrap_or_else(|| PackageId::of(entry));
    std::iter::once(best).chain(PackageId::monolith(entry).filter(|_| !is_twin)).collect()
}

/// The known group of which an unknown one is a typo.
pub fn groups_like(group: &str) -> Option<String> {
    match locate(group) {
        Some(served) if served.exists() => None,
        Some(Served { entry, service, .. }) => {
            let service = service?;
            let meant = spelling::typo_of(service, entry.services.iter().copied())?;
            Some(group.replacen(service, meant, 1))
        }
        None => mend_root(group),
    }
}

/// For a typo in the part that the groups of a provider share, as in `s3.aws.upbond.io`.
fn mend_root(group: &str) -> Option<String> {
    let all = entries().iter().flat_map(|entry| &entry.groups);
    let roots = all.flat_map(|groups| std::iter::once(&groups.root).chain(&groups.twin));
    let service = group.split('.').next()?;
    let candidates: Vec<String> = roots.flat_map(|root| [root.clone(), [service, root].join(".")]).collect();
    let is_real = |candidate: &&str| spelling::typo_of(group, [*candidate]).is_some() && known(candidate).is_some();
    spelling::typo_of(group, candidates.iter().map(String::as_str).filter(is_real)).map(str::to_owned)
}

/// Whether this is a `.m.` group, in which a provider serves namespaced managed resources.
pub fn is_namespaced_group(group: &str) -> bool {
    group.ends_with(".m.crossplane.io")
        || group.ends_with(".m.upbound.io")
        || locate(group).is_some_and(|served| served.is_twin)
}

/// Whether every kind in the group is known to be cluster-scoped, in every version of its provider.
pub fn is_cluster_scoped_group(group: &str) -> bool {
    known(group).is_some_and(|at| !at.is_twin && (at.groups.twin.is_some() || at.entry.is_cluster_scoped))
}

/// The `.m.` group that serves the same kinds as this cluster-scoped one.
pub fn namespaced_twin(group: &str) -> Option<String> {
    let Served { groups, .. } = known(group).filter(|served| !served.is_twin)?;
    Some(format!("{}{}", group.strip_suffix(&groups.root)?, groups.twin.as_ref()?))
}

/// The first version of the group's provider that serves `.m.` groups, where that is known.
pub fn first_namespaced_version(group: &str) -> Option<Version> {
    known(group)?.entry.namespaced_since.clone()
}

/// Whether Crossplane itself, in some release, defines this group.
pub fn is_crossplane_group(group: &str) -> bool {
    let label = group.strip_suffix(".crossplane.io");
    matches!(label, Some("apiextensions" | "pkg" | "meta.pkg" | "ops" | "protection" | "secrets"))
}

/// The function that takes an input of this `apiVersion`.
pub fn function_for_input(api_version: &str) -> Option<PackageId> {
    let (group, _) = api_version.split_once('/')?;
    entries().iter().find(|entry| entry.input_group == Some(group)).map(PackageId::of)
}

/// The API group of the input that the function of this name takes.
pub(crate) fn input_group(package_name: &str) -> Option<&'static str> {
    entries().iter().find(|entry| entry.name == package_name)?.input_group
}

fn known(group: &str) -> Option<Served<'_>> {
    locate(group).filter(Served::exists)
}
