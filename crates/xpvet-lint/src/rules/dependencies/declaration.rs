//! Questions about declarations that several rules ask.

use xpvet_model::{Cover, Declared, Dependency, Form, Found, Object, Role, Span};
use xpvet_packages::{Pin, Reference, Version};

use crate::rules::prelude::*;

/// The dependencies of a package file or an install object that reach a cluster as they are written.
pub(super) fn effective<'o>(cx: &Context<'_>, object: &'o Object) -> Vec<&'o Dependency> {
    match &object.role {
        Role::Package(package) => package.dependencies.iter().filter(|entry| !entry.is_api_only()).collect(),
        Role::Install(install) if !install.is_for_render && !cx.view.is_partial(cx.file, object) => {
            vec![&install.dependency]
        }
        _ => Vec::new(),
    }
}

/// What is installed together with a dependency and is written before it: in its package, or under `label` beside it.
pub(super) fn earlier<'o, 'p: 'o>(
    cx: &Context<'p>,
    object: &'o Object,
    dependency: &Dependency,
    label: &str,
) -> Vec<Declared<'o>> {
    let place = |declared: &Declared<'o>| (&declared.file.path, declared.dependency.source.range);
    let others: Vec<Declared<'o>> = if dependency.form == Form::Install {
        // Objects of one name are one object, at two moments of its life.
        let is_other = |found: &Found<'p>| {
            found.object.name().is_some_and(|name| Some(name) != object.name())
                && !cx.view.is_partial(found.file, found.object)
        };
        cx.view.installed_beside(label).into_iter().filter(is_other).flat_map(Found::declared).collect()
    } else {
        Found { file: cx.file, object }.declared().filter(|other| !other.dependency.is_api_only()).collect()
    };
    others.into_iter().filter(|other| place(other) < (&cx.file.path, dependency.source.range)).collect()
}

/// Such a package is left out of the Lock, and its own dependencies are not installed.
pub(super) fn skips_resolution(dependency: &Dependency) -> bool {
    dependency.entry.get("skipDependencyResolution").is_some_and(|skip| skip.as_bool() != Some(false))
}

pub(super) fn span(declared: &Declared<'_>) -> Span {
    declared.file.span(declared.dependency.source.range)
}

/// The registry and organisation: all of a source but the package's name.
pub(super) fn publisher(reference: &Reference) -> Option<String> {
    Some(reference.source().rsplit_once('/')?.0.to_owned())
}

/// Whether a pin admits some version, and none of this major version or a later one.
pub(super) fn is_before_major(pin: &Pin, major: u64) -> bool {
    let admits = |major| (0..60).any(|minor| (0..10).any(|patch| pin.admits(Some(&Version::new(major, minor, patch)))));
    !(major..major + 5).any(admits) && (0..major).any(admits)
}

/// Counts a package that could not be looked for.
pub(super) fn note_hidden(cx: &mut Context<'_>, package: &str, cover: Cover<'_>) {
    let (reason, remedy) = match cover {
        Cover::Configuration(_) => ("may come with a Configuration that is not at hand", "run `xpvet fetch`"),
        Cover::Unreadable => (
            "may be installed by a template or under another name",
            "list the package in `xpvet.toml` as one that the cluster provides",
        ),
    };
    cx.unchecked(reason, package, remedy);
}
