use std::collections::BTreeSet;

use xpvet_model::{Layout, Object, PackageKind, Role, SourceFile, paths};

use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    name: "forbidden-package-content",
    severity: Severity::Error,
    summary: "An object that a package may not hold",
    explanation: "\
`crossplane xpkg build` reads every YAML file under the folder of `crossplane.yaml`, except for `examples`, and fails on
anything that does not belong.

| Package | May hold, besides exactly one package object |
|---|---|
| Configuration | XRDs, Compositions, Operations and activation policies |
| Provider | CRDs, managed resource definitions and webhook configurations |

xpvet cannot see the build's `--ignore` and `--examples-root`. So it is an error only where no flag can help: in a file
that also holds the package object, an XRD or a Composition. Other files are listed in one info per package.",
    example: Example {
        place: Place::Alone("crossplane.yaml"),
        bad: "\
apiVersion: meta.pkg.crossplane.io/v1
kind: Configuration
metadata: {name: platform}
---
apiVersion: v1
kind: Namespace
metadata: {name: platform}",
        good: "\
apiVersion: meta.pkg.crossplane.io/v1
kind: Configuration
metadata: {name: platform}",
    },
    checks: &[Check::File(check_file), Check::Object(check_package)],
};

fn check_file(cx: &mut Context<'_>) {
    let is_essential = |object: &Object| matches!(object.role, Role::Xrd(_) | Role::Composition(_)) || is_meta(object);
    let file = cx.file;
    if file.objects.len() < 2 || !file.objects.iter().any(is_essential) || !is_yaml(&file.path) {
        return;
    }
    let Some((root, kind)) = built_package(cx) else { return };
    if is_aside(relative(&file.path, root)) {
        return;
    }
    let first_meta = file.objects.iter().position(is_meta);
    for (_, object) in file.objects.iter().enumerate().filter(|&(position, _)| Some(position) != first_meta) {
        let Some(type_ref) = object.type_ref.as_ref().filter(|_| !may_hold(kind, object)) else { continue };
        let message = if is_meta(object) {
            "a package has one package object, so the build fails with `not exactly one package meta type`".to_owned()
        } else {
            format!("a {} package may not hold a `{}`, so the build fails", kind.name(), type_ref.kind)
        };
        cx.error(type_ref.kind_node.range, message).help("move it out of the package's folder, or under `examples`");
    }
}

fn check_package(cx: &mut Context<'_>, object: &Object) {
    let Some((root, kind)) = is_meta(object).then(|| built_package(cx)).flatten() else { return };
    let is_first = cx.view.packages().first().is_some_and(|first| std::ptr::eq(first.object, object));
    let Some(type_ref) = object.type_ref.as_ref().filter(|_| is_first) else { return };
    let read = cx.view.paths_under(root).filter(|path| is_yaml(path) && !relative(path, root).starts_with("examples"));
    let stray = read.filter(|path| cx.view.file_at(path).is_some_and(|file| is_stray(cx, kind, file)));
    let places: BTreeSet<&str> = stray.filter_map(|path| relative(path, root).split_inclusive('/').next()).collect();
    if !places.is_empty() {
        let places = wording::list(places, "and");
        let message = format!("`crossplane xpkg build` fails unless it skips what is not for a package in {places}");
        cx.info(type_ref.kind_node.range, message).help("pass `--ignore`, or give the package a folder of its own");
    }
}

/// The root and kind of the file's package, if that is built from `crossplane.yaml` and restricts its content.
fn built_package<'p>(cx: &Context<'p>) -> Option<(&'p str, PackageKind)> {
    let root = cx.view.package_root()?;
    let in_root = cx.view.packages().iter().take_while(|found| paths::folder(&found.file.path) == root);
    let kinds = in_root.map(|found| match found.object.as_package()?.layout {
        Layout::Meta(kind) if kind != PackageKind::Function => Some(kind),
        _ => None,
    });
    Some((root, *kinds.collect::<Option<Vec<_>>>()?.first()?))
}

/// Whether the file as a whole has to be kept out of the build.
fn is_stray(cx: &Context<'_>, kind: PackageKind, file: &SourceFile) -> bool {
    let has_content =
        file.text.trim_start_matches('\u{feff}').lines().any(|line| line.starts_with(char::is_alphabetic));
    let is_readable = file.broken.is_empty() && file.path != cx.file.path;
    is_readable && has_content && !file.objects.iter().any(|object| may_hold(kind, object))
}

fn may_hold(package: PackageKind, object: &Object) -> bool {
    match (package, &object.role) {
        (PackageKind::Configuration, Role::Xrd(_) | Role::Composition(_) | Role::Operation(_)) => true,
        (PackageKind::Configuration, _) => object.is("apiextensions.crossplane.io", "ManagedResourceActivationPolicy"),
        (_, Role::Crd(_)) => true,
        _ => object.type_ref.as_ref().is_some_and(|type_ref| type_ref.kind.ends_with("WebhookConfiguration")),
    }
}

fn is_meta(object: &Object) -> bool {
    object.as_package().is_some_and(|package| matches!(package.layout, Layout::Meta(_)))
}

fn is_yaml(path: &str) -> bool {
    path.ends_with(".yaml") || path.ends_with(".yml")
}

/// Examples, tests and docs bring XRDs and Compositions of their own, and are ignored whole.
fn is_aside(path: &str) -> bool {
    path.split(['/', '-', '_', '.']).any(|word| {
        matches!(word.trim_end_matches('s'), "example" | "sample" | "demo" | "test" | "testdata" | "e2e" | "doc")
    })
}

fn relative<'a>(path: &'a str, root: &str) -> &'a str {
    path.strip_prefix(root).unwrap_or(path).trim_start_matches('/')
}
