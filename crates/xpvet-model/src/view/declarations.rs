//! The packages that a file can count on.

use xpvet_packages::Pin;
use xpvet_packages::catalog::{self, PackageId};

use crate::{Dependency, Found, Key, Object, Role, SourceFile, View, paths};

/// A dependency, and the object and file that declare it.
#[derive(Clone, Copy)]
pub struct Declared<'p> {
    pub file: &'p SourceFile,
    pub object: &'p Object,
    pub dependency: &'p Dependency,
}

impl<'p> Found<'p> {
    /// What a package file or an install object asks for.
    pub fn declared(self) -> impl Iterator<Item = Declared<'p>> {
        let dependencies = match &self.object.role {
            Role::Package(package) => package.dependencies.as_slice(),
            Role::Install(install) => std::slice::from_ref(&install.dependency),
            _ => &[],
        };
        dependencies.iter().map(move |dependency| Declared { file: self.file, object: self.object, dependency })
    }
}

impl<'p> View<'p> {
    /// The package files in the folders above this file, innermost first.
    pub fn packages(&self) -> &[Found<'p>] {
        self.packages.get_or_init(|| {
            paths::ancestors(&self.file.path).flat_map(|folder| self.all(&Key::PackageIn(folder.into()))).collect()
        })
    }

    pub fn package_root(&self) -> Option<&'p str> {
        self.packages().first().map(|found| paths::folder(&found.file.path))
    }

    /// The nearest dependencies that pass `keep`, among those that `key` finds.
    ///
    /// A file's own package comes first, then install objects. Another package's dependencies count only for a file
    /// that is in no package, such as an example.
    pub fn declarations(&self, key: &Key, keep: impl Fn(&Dependency) -> bool) -> Vec<Declared<'p>> {
        let matching = |found: &Found<'p>| found.declared().filter(|declared| keep(declared.dependency));
        let own: Vec<Declared<'p>> = self.packages().iter().flat_map(matching).collect();
        if !own.is_empty() {
            return own;
        }
        let is_visible = |found: &Found<'p>| self.packages().is_empty() || found.object.as_install().is_some();
        let nearest = self.nearest_where(key, |found| is_visible(found) && matching(found).next().is_some());
        nearest.iter().flat_map(matching).collect()
    }

    /// The dependencies that are this package, or bring it.
    pub fn declarations_of(&self, id: &PackageId) -> Vec<Declared<'p>> {
        self.declarations(&Key::Declares(id.clone()), |dependency| dependency.supplies(id))
    }

    /// The Functions that a `functionRef` with this name may call.
    pub fn functions_named(&self, name: &str) -> Vec<Declared<'p>> {
        self.declarations(&Key::DeclaresFunction(name.into()), |dependency| {
            dependency.object_name.as_deref() == Some(name)
        })
    }

    /// The install objects with this label (see [`Key::InstallIn`]) that are applied together with this file: those
    /// in its folder, and those that a kustomization which includes it lists.
    pub fn installed_beside(&self, label: &str) -> Vec<Found<'p>> {
        let overlays = self.overlays(self.file);
        let includes = overlays.iter().filter_map(|found| found.object.as_kustomization()).flat_map(|it| &it.includes);
        let listed = includes.map(|path| if paths::is_manifest(path) { paths::folder(path) } else { path });
        let mut folders: Vec<&str> = listed.chain([paths::folder(&self.file.path)]).collect();
        folders.sort_unstable();
        folders.dedup();
        let is_together = |found: &Found<'p>| {
            let theirs = self.overlays(found.file);
            let is_shared = |their: &Found<'p>| overlays.iter().any(|our| our.file.path == their.file.path);
            (overlays.is_empty() && theirs.is_empty()) || theirs.iter().any(is_shared)
        };
        let installs = folders.into_iter().flat_map(|folder| self.all(&Key::InstallIn(folder.into(), label.into())));
        installs.filter(is_together).collect()
    }

    /// Each version pin on a package that serves the group.
    pub(super) fn pins(&self, group: &str) -> Vec<(PackageId, Pin)> {
        let mut pins = Vec::new();
        for id in catalog::providers_of(group) {
            let declared = self.declarations_of(&id).into_iter().map(|declared| declared.dependency.pin.clone());
            let provided = self
                .project
                .settings
                .provided_packages
                .iter()
                .filter(|package| catalog::identify(package).contains(&id));
            let provided =
                provided.map(|package| if package.tag.is_some() { Pin::from_reference(package) } else { Pin::Any });
            pins.extend(declared.chain(provided).map(|pin| (id.clone(), pin)));
        }
        pins
    }
}
