//! The packages that a file can count on.

use xpvet_packages::Pin;
use xpvet_packages::catalog::{self, PackageId};

use crate::{Dependency, Found, Key, Role, SourceFile, View, paths};

/// A dependency and the file that declares it.
#[derive(Clone, Copy)]
pub struct Declared<'p> {
    pub file: &'p SourceFile,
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
        dependencies.iter().map(move |dependency| Declared { file: self.file, dependency })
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
        let brings = |own: &PackageId| own == id || own.brings().as_ref() == Some(id);
        self.declarations(&Key::Declares(id.clone()), |dependency| dependency.ids.iter().any(brings))
    }

    /// The Functions that a `functionRef` with this name may call.
    pub fn functions_named(&self, name: &str) -> Vec<Declared<'p>> {
        self.declarations(&Key::DeclaresFunction(name.into()), |dependency| {
            dependency.object_name.as_deref() == Some(name)
        })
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
