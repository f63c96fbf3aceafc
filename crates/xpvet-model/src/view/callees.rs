//! What a `functionRef` calls in the cluster.

use xpvet_packages::{Reference, catalog};
use xpvet_syntax::spelling;
use xpvet_syntax::yaml::Node;

use super::configurations::Indirect;
use crate::{Cover, Declared, Found, Key, Package, PackageKind, View, paths};

pub enum Callee<'p> {
    /// The nearest Functions of that name.
    Declared(Vec<Declared<'p>>),
    /// A Configuration in the schema store depends on it.
    Brought(Declared<'p>),
    /// A function that is built with the project.
    Embedded,
    /// The user says that the cluster has it.
    Provided,
    MayBeHidden(Cover<'p>),
    /// The project has Functions, but none of that name.
    Undeclared,
    /// The project does not say which Functions there are.
    Unknown,
}

impl<'p> View<'p> {
    pub fn callee(&self, name: &str) -> Callee<'p> {
        let mut declared = self.functions_named(name);
        if declared.is_empty() {
            declared = self.installed_with_package();
            declared.retain(|declared| declared.dependency.object_name.as_deref() == Some(name));
        }
        if !declared.is_empty() {
            return Callee::Declared(declared);
        }
        let embedded = self.embedded_functions();
        if embedded.iter().any(|embedded| embedded == name) {
            return Callee::Embedded;
        }
        if self.project.settings.provided_packages.iter().any(|package| may_be_installed_as(package, name)) {
            return Callee::Provided;
        }
        if let Some(callee) = self.indirect_callee(name, &embedded) {
            return callee;
        }
        let has_functions = !embedded.is_empty() || self.exists(&Key::DeclaresAny(PackageKind::Function), "");
        let may_be_embedded = self.configurations().any(|project| self.may_embed(project, name));
        if has_functions && !may_be_embedded { Callee::Undeclared } else { Callee::Unknown }
    }

    /// The names that the functions of this file's project get in the cluster.
    pub fn embedded_functions(&self) -> Vec<String> {
        self.configurations().flat_map(|project| self.embedded_in(project)).collect()
    }

    /// The folder of the project's own function that gets this name.
    pub(crate) fn embedded_folder(&self, name: &str) -> Option<String> {
        self.configurations().find_map(|project| {
            let package = project.object.as_package().filter(|it| it.repository().is_some())?;
            let folder = functions_folder(project, package)?;
            let functions = self.subfolders(&folder);
            paths::join(&folder, functions.iter().find(|it| package.embedded_name(it).as_deref() == Some(name))?)
        })
    }

    fn embedded_in(&self, project: Found<'p>) -> Vec<String> {
        let Some(package) = project.object.as_package().filter(|it| it.repository().is_some()) else {
            return Vec::new();
        };
        let name_of = |function: &'p Node| function.get("directory").or(function.get("tarball"))?.str_at(&["name"]);
        let mut names: Vec<&str> = package.spec.items_at(&["functions"]).iter().filter_map(name_of).collect();
        if names.is_empty()
            && let Some(folder) = functions_folder(project, package)
        {
            names = self.subfolders(&folder);
        }
        names.into_iter().filter_map(|name| package.embedded_name(name)).collect()
    }

    /// The names of the folders directly inside `folder` that hold a file.
    fn subfolders(&self, folder: &str) -> Vec<&'p str> {
        let subfolder = |path: &'p str| Some(path[folder.len()..].trim_start_matches('/').split_once('/')?.0);
        let mut names: Vec<&'p str> = self.paths_under(folder).filter_map(subfolder).collect();
        names.dedup();
        names
    }

    /// Where none of a project's functions is on disk, any name that starts like theirs may be one.
    fn may_embed(&self, project: Found<'p>, name: &str) -> bool {
        let prefix = project.object.as_package().and_then(|package| package.embedded_name(""));
        let is_templated = project.object.node.at(&["spec", "repository"]).is_some_and(Node::is_unknown);
        is_templated || (prefix.is_some_and(|prefix| name.starts_with(&prefix)) && self.embedded_in(project).is_empty())
    }

    fn indirect_callee(&self, name: &str, embedded: &[String]) -> Option<Callee<'p>> {
        if self.exists(&Key::MayDeclareFunction(name.into()), "") {
            return Some(Callee::MayBeHidden(Cover::Unreadable));
        }
        // A Configuration's functions get derived names, which start with an organisation.
        let own = self.configurations().flat_map(Found::declared).filter_map(|it| it.dependency.object_name.as_deref());
        let is_typo = spelling::typo_of(name, own.chain(embedded.iter().map(String::as_str))).is_some();
        let may_be_derived = !name.starts_with("function-") && !is_typo;
        match self.indirect(PackageKind::Function, |package| package.object_name() == name)? {
            Indirect::Brought(configuration) => Some(Callee::Brought(configuration)),
            Indirect::Hidden(Cover::Configuration(_)) if !may_be_derived => None,
            Indirect::Hidden(cover) => Some(Callee::MayBeHidden(cover)),
        }
    }
}

/// Where a project keeps the functions that are built with it, each in a folder.
fn functions_folder(project: Found<'_>, package: &Package) -> Option<String> {
    let relative = package.spec.str_at(&["paths", "functions"]).unwrap_or("functions");
    paths::join(paths::folder(&project.file.path), relative)
}

/// Whoever installed it chose the name, but seldom one without the package's own.
fn may_be_installed_as(package: &Reference, name: &str) -> bool {
    let is_provider = catalog::identify(package).iter().any(|id| !id.is_function());
    !is_provider && (package.object_name() == name || name.contains(package.name().trim_start_matches("function-")))
}
