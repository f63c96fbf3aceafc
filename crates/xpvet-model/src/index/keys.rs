//! What each object offers to the other files.

use smol_str::SmolStr;
use xpvet_packages::{Major, catalog, catalog::PackageId};
use xpvet_syntax::yaml::Node;

use super::packages;
use crate::{FilePath, Mode, Object, PackageKind, Role, SourceFile, TypeRef, test_suite};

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
    /// An XRD of this group, or a CRD that is a provider's.
    CrossplaneApi(SmolStr),
    /// An XRD whose composite or claim has this kind, in any group.
    XrdOfKind(SmolStr),
    Composition,
    /// A Composition with this `metadata.name`.
    CompositionNamed(SmolStr),
    /// A Composition whose `compositeTypeRef` has this group and kind.
    Composes(SmolStr, SmolStr),
    /// A claim, composite or other object of this group and kind that has no role of its own.
    Instance(SmolStr, SmolStr),
    /// A package file in this very folder.
    PackageIn(SmolStr),
    /// The package file of a Configuration, or an install object that is not just for rendering.
    Declaration,
    /// A package file or install object that asks for a package of this kind.
    DeclaresAny(PackageKind),
    /// One that asks for this package, or for one that brings it.
    Declares(PackageId),
    /// One that asks for a Function that gets this name.
    DeclaresFunction(SmolStr),
    /// One that asks for a package whose repository ends in this name.
    DeclaresNamed(SmolStr),
    /// A template or a broken document that seems to ask for this provider, or a package that seems to be a build of it.
    MayDeclare(PackageId),
    /// A template or a broken document that seems to install a Function of this name.
    MayDeclareFunction(SmolStr),
    /// Something that asks for a package of this kind, under a name that cannot be read.
    DeclaresUnnamed(PackageKind),
    /// An install object in this very folder, by its package's identity, its family or its kind.
    InstallIn(SmolStr, SmolStr),
    /// The package file of a Configuration that is published under this name.
    Publishes(SmolStr),
    /// A Composition, an Operation, or an object of a known provider.
    NeedsPackages,
    /// Something that only this major version of Crossplane has.
    SignOf(Major),
    /// A kustomization that builds on this file or folder.
    Includes(SmolStr),
    /// A kustomization or a test suite that uses this file as a patch, or as some other fragment.
    PatchFile(FilePath),
}

/// A file's keys, each with the position of the object that has it.
pub(crate) fn keys_of(file: &SourceFile) -> Vec<(Key, Option<usize>)> {
    let unreadable = file.broken.iter().map(|broken| Key::Unreadable(broken.kind.clone()));
    let own = [Key::File, Key::Path(SmolStr::new(&file.path))].into_iter().chain(unreadable);
    let own = own.chain(file.broken.iter().flat_map(|broken| packages::of_broken(file, broken)));
    let own = own.chain(packages::of_chart_values(file)).chain(packages::of_commands(file));
    let own = own.chain(test_suite::fragments(file).into_iter().map(|path| Key::PatchFile(path.into())));
    let mut keys: Vec<_> = own.map(|key| (key, None)).collect();
    for (position, object) in file.objects.iter().enumerate() {
        let first = keys.len();
        let offered = role_keys(object).into_iter().chain(packages::of_object(&file.path, object));
        for key in offered.chain(sign(object).map(Key::SignOf)) {
            if keys[first..].iter().all(|(seen, _)| *seen != key) {
                keys.push((key, Some(position)));
            }
        }
    }
    keys
}

fn role_keys(object: &Object) -> Vec<Key> {
    let defines =
        |group: &SmolStr, kind: &SmolStr| [Key::Defines(group.clone(), kind.clone()), Key::DefinesIn(group.clone())];
    match &object.role {
        Role::Xrd(xrd) => {
            let named = xrd.definitions().map(|defined| Key::XrdOfKind(defined.kind.clone()));
            let api = xrd.definitions().map(|defined| Key::CrossplaneApi(defined.group.clone()));
            xrd.definitions()
                .flat_map(|defined| defines(&defined.group, &defined.kind))
                .chain(named)
                .chain(api)
                .collect()
        }
        Role::Crd(defined) => {
            let api = is_of_crossplane(object, &defined.kind).then(|| Key::CrossplaneApi(defined.group.clone()));
            defines(&defined.group, &defined.kind).into_iter().chain(api).collect()
        }
        Role::Composition(composition) => {
            let composes = composition.type_ref.iter().map(|ty| Key::Composes(ty.group.clone(), ty.kind.clone()));
            let named = object.name().map(|name| Key::CompositionNamed(name.into()));
            composes.chain([Key::Composition]).chain(named).collect()
        }
        Role::Kustomization(kustomization) => {
            let includes = kustomization.includes.iter().map(|path| Key::Includes(path.into()));
            includes.chain(kustomization.patch_files.iter().map(|path| Key::PatchFile(path.as_str().into()))).collect()
        }
        Role::Operation(_) | Role::Package(_) | Role::Install(_) => Vec::new(),
        Role::Other => object.type_ref.iter().map(|ty| Key::Instance(ty.group.clone(), ty.kind.clone())).collect(),
    }
}

/// A GitOps repository also holds the CRDs of Flux, Istio and the like, whose objects follow rules of their own.
fn is_of_crossplane(crd: &Object, kind: &str) -> bool {
    let is_category = |name: &Node| matches!(name.as_str(), Some("crossplane" | "managed" | "composite" | "claim"));
    let is_managed = |version: &Node| {
        version.at(&["schema", "openAPIV3Schema", "properties", "spec", "properties", "forProvider"]).is_some()
    };
    kind.ends_with("ProviderConfig")
        || crd.node.items_at(&["spec", "names", "categories"]).iter().any(is_category)
        || crd.node.items_at(&["spec", "versions"]).iter().any(is_managed)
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
