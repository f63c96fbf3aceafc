//! The packages that a graph needs, as YAML to paste.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};

use xpvet_model::graph::{Package, Server};
use xpvet_packages::Reference;
use xpvet_syntax::edit::{double_quoted, scalar};

use super::Scene;
use crate::terminal::printable;

#[derive(Clone, Copy, clap::ValueEnum)]
pub(crate) enum Form {
    /// The `dependsOn` of a `crossplane.yaml`
    DependsOn,
    /// Provider, Function and Configuration objects
    Install,
}

#[derive(Default)]
pub(super) struct Needed<'a> {
    /// By kind and name, each with the names by which steps call it.
    pub(super) packages: BTreeMap<(&'a str, &'a str), (&'a Package, BTreeSet<&'a str>)>,
    /// What the list may lack.
    gaps: BTreeSet<String>,
}

impl<'a> Needed<'a> {
    fn add(&mut self, package: &'a Package, called: Option<&'a str>) {
        let key = (package.kind.name(), package.name.as_str());
        self.packages.entry(key).or_insert_with(|| (package, BTreeSet::new())).1.extend(called);
    }
}

pub(super) fn needed<'a>(scene: &'a Scene<'_>) -> Needed<'a> {
    let mut needed = Needed::default();
    for (_, composition) in scene.compositions() {
        for step in &composition.steps {
            match &step.package {
                Some(package) => needed.add(package, Some(&step.function)),
                None if step.is_embedded => {}
                None => _ = needed.gaps.insert(format!("No package is known for the function {}.", step.function)),
            }
            needed.gaps.extend(step.is_opaque.then(|| format!("{} may compose kinds that need more.", step.function)));
        }
        for resource in &composition.resources {
            match (&resource.server, &resource.api) {
                (Server::Package(package), _) => needed.add(package, None),
                (Server::Unknown, Some((api, _))) => _ = needed.gaps.insert(format!("No package is known for {api}.")),
                (Server::Unknown, None) => _ = needed.gaps.insert("Some kinds are set at run time.".to_owned()),
                _ => {}
            }
        }
    }
    needed
}

pub(crate) fn write(out: &mut dyn Write, scene: &Scene<'_>, form: Form) -> io::Result<()> {
    let needed = needed(scene);
    let mut lines: Vec<String> = needed.gaps.iter().map(|gap| format!("# {gap}")).collect();
    let packages = needed.packages.values();
    match form {
        Form::DependsOn => {
            lines.push(if needed.packages.is_empty() { "dependsOn: []" } else { "dependsOn:" }.to_owned());
            lines.extend(packages.flat_map(|(package, called)| dependency(package, called)));
        }
        Form::Install => lines.extend(packages.flat_map(|(package, called)| install(package, called))),
    }
    lines.iter().try_for_each(|line| writeln!(out, "{}", printable(line)))
}

fn dependency(package: &Package, called: &BTreeSet<&str>) -> Vec<String> {
    let derived = Reference::parse(&package.source).map(|reference| reference.object_name()).unwrap_or_default();
    let renamed = called.iter().filter(|name| **name != derived);
    let notes = renamed.map(|name| format!("  # Installed as {derived}, but called as {name}."));
    let entry = [
        format!("  - {}: {}", package.kind.name().to_lowercase(), scalar(&package.source)),
        format!("    version: {}", double_quoted(&package.constraint)),
    ];
    notes.chain(entry).collect()
}

/// A cluster can have a package only once, and so under one name.
fn install(package: &Package, called: &BTreeSet<&str>) -> Vec<String> {
    let name = called.first().copied().unwrap_or(&package.name);
    let notes = called.iter().skip(1).map(|other| format!("# Some steps call this {other}."));
    let source = scalar(&format!("{}{}", package.source, package.release.as_deref().unwrap_or(":VERSION")));
    let object = [
        "apiVersion: pkg.crossplane.io/v1".to_owned(),
        format!("kind: {}", package.kind.name()),
        "metadata:".to_owned(),
        format!("  name: {}", scalar(name)),
        "spec:".to_owned(),
        format!("  package: {source}{}", if package.release.is_none() { " # Choose a version." } else { "" }),
    ];
    ["---".to_owned()].into_iter().chain(notes).chain(object).collect()
}
