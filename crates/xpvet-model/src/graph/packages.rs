//! The package behind a kind or a step: as the project declares it, else as the catalog knows it.

use xpvet_packages::{PackageId, Pin, Reference, Version, catalog};

use super::Package;
use crate::{Callee, Dependency, Key, PackageKind, Serving, Source, Stage, TypeRef, View};

pub(super) fn of_kind(view: &View<'_>, type_ref: &TypeRef, serving: &Serving<'_>) -> Option<Package> {
    let is_namespaced = catalog::is_namespaced_group(&type_ref.group);
    match serving {
        Serving::Declared(id, declared) => {
            let own = declared.iter().find(|declared| declared.dependency.ids.contains(id));
            own.and_then(|own| declared_as(view, own.dependency)).or_else(|| Some(known(view, id, is_namespaced)))
        }
        Serving::Brought(id, _) | Serving::MayBeHidden(id, _) | Serving::Undeclared(id) => {
            Some(known(view, id, is_namespaced))
        }
        Serving::Provided => Some(known(view, catalog::providers_of(&type_ref.group).first()?, is_namespaced)),
        _ => view.lookup(type_ref).kinds.iter().find_map(|kind| {
            let Source::Package(origin) = &kind.source else { return None };
            let is_it = |dependency: &Dependency| dependency.name() == Some(&origin.name);
            declared_as(view, view.declarations(&Key::DeclaresNamed(origin.name.clone()), is_it).first()?.dependency)
        }),
    }
}

pub(super) fn of_step(view: &View<'_>, stage: &Stage<'_>, callee: &Callee<'_>) -> Option<Package> {
    let declared = match callee {
        Callee::Declared(declared) => declared.iter().find_map(|declared| declared_as(view, declared.dependency)),
        Callee::Embedded => return None,
        _ => None,
    };
    declared.or_else(|| {
        let name = stage.function.package_name().or_else(|| stage.step?.function_ref()?.as_str())?;
        let by_input = || catalog::function_for_input(stage.input()?.str_at(&["apiVersion"])?);
        let by_name = catalog::identify(&Reference::parse(name).ok()?).into_iter().next();
        Some(known(view, &by_name.or_else(by_input).filter(PackageId::is_function)?, false))
    })
}

fn known(view: &View<'_>, id: &PackageId, is_namespaced: bool) -> Package {
    let since = id.first_namespaced_version().filter(|_| is_namespaced);
    Package {
        kind: if id.is_function() { PackageKind::Function } else { PackageKind::Provider },
        name: id.name().into(),
        source: id.suggested_source(),
        constraint: format!(">={}", since.unwrap_or(Version::new(0, 0, 0))),
        release: id.suggested_tag(is_namespaced || view.releases().is_v2()).map(|tag| format!(":{tag}")),
    }
}

fn declared_as(view: &View<'_>, dependency: &Dependency) -> Option<Package> {
    let (reference, name) = (dependency.literal()?, dependency.name()?);
    let written = dependency.source.as_str()?;
    let (source, _) = written.split_at(written.rfind(&format!("/{name}")).map_or(0, |at| at + 1) + name.len());
    let pin = if reference.tag.is_some() { &Pin::from_reference(reference) } else { &dependency.pin };
    let constraint = if matches!(pin, Pin::Any) { ">=v0.0.0".to_owned() } else { pin.to_string() };
    let release = if written.len() > source.len() {
        Some(written[source.len()..].to_owned())
    } else if constraint.starts_with("sha256:") {
        Some(format!("@{constraint}"))
    } else {
        // The least version that a constraint names is one that its author has seen.
        let named = constraint.trim_start_matches(['>', '=', '^', '~', ' ']).split([' ', ',']).next();
        let suggested = dependency.ids.first().and_then(|id| id.suggested_tag(view.releases().is_v2()));
        let is_release = |tag: &&str| tag.starts_with('v') && tag.matches('.').count() >= 2 && *tag != "v0.0.0";
        let mut tags = named.into_iter().chain(suggested).filter(is_release);
        tags.find(|tag| Version::parse(tag).is_some_and(|it| pin.admits(Some(&it)))).map(|tag| format!(":{tag}"))
    };
    Some(Package { kind: dependency.kind, name: name.into(), source: source.to_owned(), constraint, release })
}
