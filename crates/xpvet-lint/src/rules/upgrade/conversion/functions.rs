//! The names by which the new steps call their functions, and the declarations that the project lacks for them.

use xpvet_model::functions::Function;
use xpvet_model::{Declared, View};
use xpvet_packages::{PackageId, Reference, Version, catalog};

use crate::FileEdit;
use crate::rules::dependencies::addition::Wanted;

#[derive(Default)]
pub(super) struct Callees {
    pub(super) patch_and_transform: String,
    /// `None` unless the Composition loads an environment.
    pub(super) environment_configs: Option<String>,
    /// The version of function-patch-and-transform that the project pins, if a newer one is known.
    pub(super) old_pin: Option<String>,
    pub(super) additions: Vec<FileEdit>,
    /// The functions that the project has no place to declare.
    pub(super) undeclared: Vec<Function>,
}

impl Callees {
    pub(super) fn find(view: &View<'_>, loads_environment: bool) -> Self {
        let mut callees = Self::default();
        callees.patch_and_transform = callees.name(view, Function::PatchAndTransform);
        callees.environment_configs = loads_environment.then(|| callees.name(view, Function::EnvironmentConfigs));
        callees
    }

    fn name(&mut self, view: &View<'_>, function: Function) -> String {
        let plain = function.package_name().unwrap_or_default();
        let id = Reference::parse(plain).ok().and_then(|name| catalog::identify(&name).pop());
        let Some(id) = id else { return plain.to_owned() };
        let is_packaged = view.configurations().next().is_some();
        let declared = if is_packaged { view.installed_with_package() } else { view.declarations_of(&id) };
        if let Some((name, pin)) = declared.iter().find_map(|it| Some((name_of(it, &id)?, &it.dependency.pin))) {
            let newest = id.suggested_tag(true).and_then(Version::parse);
            if function == Function::PatchAndTransform && !pin.admits(newest.as_ref()) {
                self.old_pin = Some(pin.to_string());
            }
            return name.to_owned();
        }
        if view.is_provided(&id) {
            return plain.to_owned();
        }
        let addition = Wanted { id: &id, name: None, is_namespaced: false }.addition(view);
        let Some((source, file, edit)) = addition.and_then(|it| Some((it.source, it.file, it.edit?))) else {
            self.undeclared.push(function);
            return plain.to_owned();
        };
        let is_dependency = view
            .file_at(&file)
            .is_some_and(|home| is_packaged || home.objects.iter().all(|object| object.as_install().is_none()));
        // Two edits cannot both start the list. `unknown-function` adds the second function in the next round.
        let starts_list = ["dependsOn:", "dependencies:"].iter().any(|key| edit.text.contains(key));
        if !starts_list || self.additions.is_empty() {
            self.additions.push(FileEdit { file, edit });
        }
        Reference::parse(&source).ok().filter(|_| is_dependency).map_or(plain.to_owned(), |it| it.object_name())
    }
}

fn name_of<'p>(Declared { dependency, .. }: &Declared<'p>, id: &PackageId) -> Option<&'p str> {
    dependency.object_name.as_deref().filter(|_| dependency.supplies(id) && !dependency.is_api_only())
}
