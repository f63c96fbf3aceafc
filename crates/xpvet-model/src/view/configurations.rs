//! The packages that come with Configurations, as far as those are in the tree or the schema store.

use rustc_hash::FxHashSet;
use xpvet_packages::{Origin, Pin, Reference};

use crate::{Declared, Dependency, Found, Key, PackageKind, View, paths};

/// Why a package may be installed although no declaration shows it.
#[derive(Clone, Copy)]
pub enum Cover<'p> {
    /// A Configuration whose own dependencies are not at hand.
    Configuration(Declared<'p>),
    /// A template, a broken document, a placeholder, or an unknown package with a telling name.
    Unreadable,
}

/// Where a package that no file declares may still come from.
pub(super) enum Indirect<'p> {
    /// A Configuration in the schema store depends on it.
    Brought(Declared<'p>),
    Hidden(Cover<'p>),
}

impl<'p> View<'p> {
    /// The package files above this file that build a Configuration, innermost first.
    pub fn configurations(&self) -> impl Iterator<Item = Found<'p>> {
        self.packages()
            .iter()
            .copied()
            .filter(|found| found.object.as_package().is_some_and(|it| it.is_configuration()))
    }

    /// The nearest package files in the tree from which a Configuration is built.
    pub fn published_as(&self, dependency: &Dependency) -> Vec<Found<'p>> {
        dependency.name().map(|name| self.nearest(&Key::Publishes(name.into()))).unwrap_or_default()
    }

    /// What this file's package installs, directly or through Configurations that are in the tree.
    pub fn installed_with_package(&self) -> Vec<Declared<'p>> {
        let (mut installed, mut seen) = (Vec::new(), FxHashSet::default());
        let mut pending: Vec<Found<'p>> = self.configurations().collect();
        while let Some(package) = pending.pop() {
            if !seen.insert(std::ptr::from_ref(package.object)) {
                continue;
            }
            for declared in package.declared().filter(|declared| !declared.dependency.is_api_only()) {
                if declared.dependency.kind == PackageKind::Configuration {
                    pending.extend(self.published_as(declared.dependency));
                }
                installed.push(declared);
            }
        }
        installed
    }

    /// In a package, only its own dependencies count.
    pub(super) fn indirect(&self, kind: PackageKind, is_wanted: impl Fn(&Reference) -> bool) -> Option<Indirect<'p>> {
        let through = |declared: Declared<'p>| {
            let Declared { dependency, .. } = declared;
            if dependency.kind != PackageKind::Configuration || !self.published_as(dependency).is_empty() {
                return None;
            }
            match self.stored_dependencies(dependency) {
                Some(brought) => brought.iter().any(&is_wanted).then_some(Indirect::Brought(declared)),
                None => Some(Indirect::Hidden(Cover::Configuration(declared))),
            }
        };
        let unreadable = Some(Indirect::Hidden(Cover::Unreadable));
        if self.configurations().next().is_some() {
            let installed = self.installed_with_package();
            let is_unnamed = installed.iter().any(|one| one.dependency.kind == kind && one.dependency.name().is_none());
            return if is_unnamed { unreadable } else { installed.into_iter().find_map(through) };
        }
        if [kind, PackageKind::Configuration].into_iter().any(|kind| self.exists(&Key::DeclaresUnnamed(kind), "")) {
            return unreadable;
        }
        let key = Key::DeclaresAny(PackageKind::Configuration);
        let in_folder = |folder| self.under(&key, folder).flat_map(Found::declared).find_map(through);
        paths::ancestors(&self.file.path).find_map(in_folder)
    }

    /// Everything that a Configuration depends on. `None` unless it, and each one below it, is in the store.
    fn stored_dependencies(&self, configuration: &Dependency) -> Option<Vec<Reference>> {
        let mut brought: Vec<Reference> = Vec::new();
        let repository = configuration.literal().map(|reference| reference.repository.as_str());
        let mut pending = self.stored_packages(configuration.name()?, repository, &configuration.pin)?;
        let mut seen = FxHashSet::default();
        while let Some(origin) = pending.pop() {
            for dependency in origin.depends_on.iter().filter(|it| seen.insert((&it.package, &it.version))) {
                let reference = dependency.reference()?;
                match self.stored_packages(reference.name(), Some(&reference.repository), &dependency.pin()) {
                    Some(stored) => pending.extend(stored),
                    None if dependency.kind == PackageKind::Configuration.name() => return None,
                    None => {}
                }
                brought.push(reference);
            }
        }
        Some(brought)
    }

    /// The packages that the pin resolved to, else the newest that fits it.
    fn stored_packages(&self, name: &str, repository: Option<&str>, pin: &Pin) -> Option<Vec<&'p Origin>> {
        let is_it = |origin: &&Origin| {
            let is_elsewhere = origin.repository.as_deref().zip(repository).is_some_and(|(its, wanted)| its != wanted);
            origin.name == name
                && !is_elsewhere
                && origin.lists_dependencies
                && (origin.fits(pin) || origin.fits_any_pin())
        };
        let fitting = self.project.schemas.packages().map(|origin| &**origin).filter(is_it);
        let (chosen, others): (Vec<_>, Vec<_>) = fitting.partition(|origin| origin.chosen_for.contains(pin));
        if chosen.is_empty() {
            Some(vec![others.into_iter().max_by_key(|origin| &origin.version)?])
        } else {
            Some(chosen)
        }
    }
}
