//! What serves a kind in the cluster.

use xpvet_packages::{PackageId, Reference, builtin, catalog};

use super::configurations::Indirect;
use crate::dependency::is_or_brings;
use crate::{Cover, Declared, Found, Key, PackageKind, TypeRef, View};

pub enum Serving<'p> {
    /// Crossplane or Kubernetes itself.
    BuiltIn,
    /// The nearest XRDs or CRDs of the project.
    Defined(Vec<Found<'p>>),
    /// The nearest dependencies that bring this provider.
    Declared(PackageId, Vec<Declared<'p>>),
    /// A Configuration in the schema store depends on this provider.
    Brought(PackageId, Declared<'p>),
    /// The user says that the cluster has it.
    Provided,
    /// Nothing in sight declares this provider, but something out of sight may.
    MayBeHidden(PackageId, Cover<'p>),
    /// It needs this provider, which nothing declares.
    Undeclared(PackageId),
    /// No known package serves its group.
    Unknown,
}

impl<'p> View<'p> {
    pub fn serving(&self, type_ref: &TypeRef) -> Serving<'p> {
        let TypeRef { group, kind, .. } = type_ref;
        if catalog::is_crossplane_group(group) || !builtin::kubernetes(group).is_empty() {
            return Serving::BuiltIn;
        }
        let providers = self.providers_of(group);
        // A copy of a known provider's CRD is kept for its schema, and installs no provider.
        let counts = |found: &Found<'p>| providers.is_empty() || found.object.as_xrd().is_some();
        let defined = self.nearest_where(&Key::Defines(group.clone(), kind.clone()), counts);
        if !defined.is_empty() {
            return Serving::Defined(defined);
        }
        if let Some(declared) = providers.iter().find_map(|id| self.declaring(id)) {
            return declared;
        }
        if self.is_provided_group(group) || providers.iter().any(|id| self.is_provided(id)) {
            return Serving::Provided;
        }
        let is_composite = || self.lookup(type_ref).kinds.iter().any(|kind| kind.xrd.is_some());
        let Some(needed) = providers.first().filter(|_| !is_composite()).cloned() else { return Serving::Unknown };
        let may_be_unreadable = |id: &PackageId| {
            self.exists(&Key::MayDeclare(id.clone()), "") || (id.is_private() && self.may_hide("Provider"))
        };
        if providers.iter().any(may_be_unreadable) {
            return Serving::MayBeHidden(needed, Cover::Unreadable);
        }
        match self.indirect(PackageKind::Provider, |package| providers.iter().any(|id| supplies(package, id))) {
            Some(Indirect::Brought(configuration)) => Serving::Brought(needed, configuration),
            Some(Indirect::Hidden(cover)) => Serving::MayBeHidden(needed, cover),
            None => Serving::Undeclared(needed),
        }
    }

    /// Whether the project says what its cluster has, in a package file or an install object.
    pub fn declares_packages(&self) -> bool {
        self.exists(&Key::Declaration, "")
    }

    /// Whether the user says that the cluster has this package, or one that brings it.
    pub fn is_provided(&self, id: &PackageId) -> bool {
        self.project.settings.provided_packages.iter().any(|package| supplies(package, id))
    }

    fn is_provided_group(&self, group: &str) -> bool {
        self.project.settings.provided_groups.iter().any(|pattern| covers(pattern, group))
    }

    /// The packages of which any one serves the group. What the user says wins over the catalog.
    pub fn providers_of(&self, group: &str) -> Vec<PackageId> {
        let private = self.project.settings.private_providers.iter().filter(|(pattern, _)| covers(pattern, group));
        match private.max_by_key(|(pattern, _)| (pattern == group, pattern.len())) {
            Some((_, package)) => vec![PackageId::private(package)],
            None => catalog::providers_of(group),
        }
    }

    fn declaring(&self, id: &PackageId) -> Option<Serving<'p>> {
        let key = if id.is_private() { Key::DeclaresNamed(id.name().into()) } else { Key::Declares(id.clone()) };
        let mut declared = self.declarations(&key, |dependency| dependency.supplies(id) && !dependency.is_api_only());
        if declared.is_empty() {
            declared = self.installed_with_package();
            declared.retain(|declared| declared.dependency.supplies(id));
        }
        (!declared.is_empty()).then(|| Serving::Declared(id.clone(), declared))
    }
}

fn supplies(package: &Reference, id: &PackageId) -> bool {
    is_or_brings(&catalog::identify(package), id) || (id.is_private() && package.name() == id.name())
}

fn covers(pattern: &str, group: &str) -> bool {
    pattern.strip_prefix('*').map_or(pattern == group, |ending| group.ends_with(ending))
}
