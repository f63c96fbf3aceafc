//! The keys of whatever declares, installs or needs a package.

use smol_str::SmolStr;
use xpvet_packages::{PackageId, Reference, catalog};

use crate::dependency::{lookalikes, name_in};
use crate::{Broken, Dependency, Install, Key, Object, Package, PackageKind, Role, SourceFile, Tool, paths, telling};

pub(super) fn of_object(path: &str, object: &Object) -> Vec<Key> {
    let is_of_provider = || object.type_ref.as_ref().is_some_and(|ty| !catalog::providers_of(&ty.group).is_empty());
    match &object.role {
        Role::Package(package) => of_package(path, object, package),
        Role::Install(install) => of_install(path, object, install),
        Role::Composition(_) | Role::Operation(_) => vec![Key::NeedsPackages],
        Role::Other if object.observed_name().is_none() && is_of_provider() => vec![Key::NeedsPackages],
        _ => Vec::new(),
    }
}

fn of_package(path: &str, object: &Object, package: &Package) -> Vec<Key> {
    let mut keys: Vec<Key> = package.dependencies.iter().flat_map(of_dependency).collect();
    keys.push(Key::PackageIn(paths::folder(path).into()));
    if package.is_configuration() {
        let repository = package.repository();
        let name = repository.as_ref().map(Reference::name).or_else(|| object.name());
        keys.extend(name.map(|name| Key::Publishes(name.into())).into_iter().chain([Key::Declaration]));
    }
    keys
}

fn of_install(path: &str, object: &Object, Install { dependency, is_for_render }: &Install) -> Vec<Key> {
    let mut keys = of_dependency(dependency);
    if dependency.kind == PackageKind::Provider && dependency.ids.is_empty() {
        keys.extend(object.name().into_iter().flat_map(|name| may_declare(lookalikes(name))));
    }
    if !is_for_render {
        let labels =
            [dependency.identity().map(SmolStr::from), dependency.family(), Some(dependency.kind.name().into())];
        keys.extend(labels.into_iter().flatten().map(|label| Key::InstallIn(paths::folder(path).into(), label)));
        keys.push(Key::Declaration);
    }
    keys
}

fn of_dependency(dependency: &Dependency) -> Vec<Key> {
    let Dependency { kind, ids, object_name, .. } = dependency;
    let mut keys: Vec<Key> = with_families(ids.clone()).map(Key::Declares).collect();
    keys.push(Key::DeclaresAny(*kind));
    keys.extend(dependency.name().map(|name| Key::DeclaresNamed(name.into())));
    match (kind, dependency.name()) {
        (PackageKind::Function, _) => {
            keys.push(object_name.clone().map_or(Key::DeclaresUnnamed(*kind), Key::DeclaresFunction));
        }
        (_, None) => keys.push(Key::DeclaresUnnamed(*kind)),
        (PackageKind::Provider, Some(name)) if ids.is_empty() => keys.extend(may_declare(lookalikes(name))),
        _ => {}
    }
    keys
}

/// A template often spells out the package and leaves only its version open. Then it hides no other package.
pub(super) fn of_broken(file: &SourceFile, broken: &Broken) -> Vec<Key> {
    let value_of = |key: &str| {
        let line = broken.range.slice(&file.text).lines().find_map(|line| line.trim_start().strip_prefix(key))?;
        name_in(line.split(" #").next()?)
    };
    let group = broken.api_version.split('/').next().unwrap_or_default();
    let kind = match (group, PackageKind::from_name(&broken.kind)) {
        _ if file.template_of == Some(Tool::TestRunner) && value_of("package:").is_none() => return Vec::new(),
        ("pkg.crossplane.io", kind) => kind,
        ("meta.pkg.crossplane.io", Some(PackageKind::Configuration)) | ("dev.crossplane.io", _) => None,
        ("meta.dev.upbound.io", _) if broken.kind == "Project" => None,
        _ => return Vec::new(),
    };
    let is_other_kind = group == "pkg.crossplane.io" && broken.kind.starts_with(char::is_alphabetic);
    match (kind, value_of("package:"), value_of("name:")) {
        (Some(PackageKind::Provider), Some(package), _) => may_declare(lookalikes(package)).collect(),
        (Some(PackageKind::Function), _, Some(name)) => vec![Key::MayDeclareFunction(name.into())],
        (Some(kind), ..) => vec![Key::DeclaresUnnamed(kind)],
        (None, ..) if is_other_kind => Vec::new(),
        (None, ..) => vec![Key::DeclaresUnnamed(PackageKind::Configuration)],
    }
}

/// Crossplane's Helm chart installs what `provider.packages`, `function.packages` and `configuration.packages` list.
///
/// It goes by words, because the values are as often a string in an Application, or a template, as a file of their own.
pub(super) fn of_chart_values(file: &SourceFile) -> Vec<Key> {
    if !file.text.contains("packages") {
        return Vec::new();
    }
    let lines = file.text.trim_start_matches('\u{feff}').lines().filter_map(|line| line.split('#').next());
    let words = lines.flat_map(|line| line.split([' ', '\t', '"', '\'', '[', ']', '{', '}', ',', '=']));
    let (mut keys, mut section, mut is_listing) = (Vec::new(), None, false);
    for word in words.filter(|word| !matches!(*word, "" | "-" | "value:")) {
        let (head, tail) = word.split_once(['.', ':']).unwrap_or_default();
        let mut kinds = [PackageKind::Provider, PackageKind::Function, PackageKind::Configuration].into_iter();
        if let Some(kind) = kinds.find(|kind| kind.name().eq_ignore_ascii_case(head)) {
            (section, is_listing) = (Some(kind), tail.starts_with("packages"));
        } else if word.ends_with(':') {
            is_listing = word == "packages:";
        } else if let Some(kind) = section.filter(|_| is_listing && word.contains('/')) {
            match (kind, Reference::parse(word), name_in(word)) {
                (PackageKind::Provider, _, Some(name)) => keys.extend(may_declare(lookalikes(name))),
                (PackageKind::Function, Ok(package), _) => {
                    keys.push(Key::MayDeclareFunction(package.object_name().into()));
                }
                _ => keys.push(Key::DeclaresUnnamed(kind)),
            }
        }
    }
    keys
}

/// What a README or a script installs with `crossplane xpkg install`.
pub(super) fn of_commands(file: &SourceFile) -> Vec<Key> {
    let arguments = telling::install_commands(&file.text).flat_map(str::split_whitespace);
    let names = arguments.filter(|word| word.contains('/')).filter_map(name_in);
    names.flat_map(|name| may_declare(lookalikes(name))).collect()
}

fn may_declare(ids: Vec<PackageId>) -> impl Iterator<Item = Key> {
    with_families(ids).map(Key::MayDeclare)
}

fn with_families(ids: Vec<PackageId>) -> impl Iterator<Item = PackageId> {
    ids.into_iter().flat_map(|id| [id.brings(), Some(id)]).flatten()
}
