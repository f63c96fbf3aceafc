//! What each object offers to the other files.

use smol_str::SmolStr;
use xpvet_packages::{Major, catalog, catalog::PackageId};

use crate::{Dependency, Mode, Object, PackageKind, Role, SourceFile, TypeRef, paths};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Key {
    /// Every file.
    File,
    /// The file at this path.
    Path(SmolStr),
    /// A template, or a document that does not parse, that seems to be of this kind.
    Unreadable(SmolStr),
    /// An XRD or CRD of this group and kind.
    Defines(SmolStr, SmolStr),
    /// An XRD or CRD of this group.
    DefinesIn(SmolStr),
    Composition,
    /// A Composition whose `compositeTypeRef` has this group and kind.
    Composes(SmolStr, SmolStr),
    /// A claim, composite or other object of this group and kind that has no role of its own.
    Instance(SmolStr, SmolStr),
    /// A package file in this very folder.
    PackageIn(SmolStr),
    /// A package file, or an install object that is not just for rendering.
    Declaration,
    /// A package file or install object that asks for a package of this kind.
    DeclaresAny(PackageKind),
    /// One that asks for this package, or for one that brings it.
    Declares(PackageId),
    /// One that asks for a Function that gets this name.
    DeclaresFunction(SmolStr),
    /// Something that only this major version of Crossplane has.
    SignOf(Major),
    /// A kustomization that builds on this file or folder.
    Includes(SmolStr),
    /// A kustomization that uses this file as a patch.
    PatchFile(SmolStr),
}

/// A file's keys, each with the position of the object that has it.
pub(crate) fn keys_of(file: &SourceFile) -> Vec<(Key, Option<usize>)> {
    let unreadable = file.broken.iter().map(|broken| Key::Unreadable(broken.kind.clone()));
    let own = [Key::File, Key::Path(SmolStr::new(&file.path))].into_iter().chain(unreadable);
    let mut keys: Vec<_> = own.map(|key| (key, None)).collect();
    for (position, object) in file.objects.iter().enumerate() {
        let first = keys.len();
        for key in role_keys(&file.path, object).into_iter().chain(sign(object).map(Key::SignOf)) {
            if keys[first..].iter().all(|(seen, _)| *seen != key) {
                keys.push((key, Some(position)));
            }
        }
    }
    keys
}

fn role_keys(path: &str, object: &Object) -> Vec<Key> {
    let defines =
        |group: &SmolStr, kind: &SmolStr| [Key::Defines(group.clone(), kind.clone()), Key::DefinesIn(group.clone())];
    match &object.role {
        Role::Xrd(xrd) => xrd.definitions().flat_map(|defined| defines(&defined.group, &defined.kind)).collect(),
        Role::Crd(defined) => defines(&defined.group, &defined.kind).into(),
        Role::Composition(composition) => {
            let composes = composition.type_ref.iter().map(|ty| Key::Composes(ty.group.clone(), ty.kind.clone()));
            composes.chain([Key::Composition]).collect()
        }
        Role::Package(package) => {
            let own = [Key::PackageIn(paths::folder(path).into()), Key::Declaration];
            package.dependencies.iter().flat_map(dependency_keys).chain(own).collect()
        }
        Role::Install(install) => {
            dependency_keys(&install.dependency).chain((!install.is_for_render).then_some(Key::Declaration)).collect()
        }
        Role::Kustomization(kustomization) => {
            let includes = kustomization.includes.iter().map(|path| Key::Includes(path.into()));
            includes.chain(kustomization.patch_files.iter().map(|path| Key::PatchFile(path.into()))).collect()
        }
        Role::Operation(_) => Vec::new(),
        Role::Other => object.type_ref.iter().map(|ty| Key::Instance(ty.group.clone(), ty.kind.clone())).collect(),
    }
}

fn dependency_keys(dependency: &Dependency) -> impl Iterator<Item = Key> {
    let packages = dependency.ids.iter().flat_map(|id| [Some(id.clone()), id.brings()]).flatten().map(Key::Declares);
    let function = dependency.object_name.clone().filter(|_| dependency.kind == PackageKind::Function);
    packages.chain(function.map(Key::DeclaresFunction)).chain([Key::DeclaresAny(dependency.kind)])
}

fn sign(object: &Object) -> Option<Major> {
    let is_namespaced_provider = |type_ref: &TypeRef| catalog::is_namespaced_group(&type_ref.group);
    let type_ref = object.type_ref.as_ref()?;
    let is_v2 = match &object.role {
        Role::Composition(composition) if composition.mode == Mode::Native => return Some(Major::V1),
        _ if type_ref.is("pkg.crossplane.io", "ControllerConfig") => return Some(Major::V1),
        Role::Composition(composition) => {
            composition.bases().filter_map(TypeRef::read).any(|base| is_namespaced_provider(&base))
        }
        Role::Xrd(xrd) => xrd.is_v2 || xrd.spec(&["scope"]).is_some(),
        Role::Operation(_) => true,
        Role::Other => {
            is_namespaced_provider(type_ref)
                || type_ref.is("apiextensions.crossplane.io", "ManagedResourceActivationPolicy")
                || object
                    .node
                    .entries_at(&["spec", "crossplane"])
                    .iter()
                    .any(|entry| entry.key.starts_with("composition"))
        }
        _ => false,
    };
    is_v2.then_some(Major::V2)
}
