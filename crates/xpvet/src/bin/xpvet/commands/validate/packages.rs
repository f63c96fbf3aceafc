//! The packages that the extensions name.

use std::error::Error;

use xpvet_model::{Dependency, Form, PackageKind};
use xpvet_packages::{Conventions, Dialect, Network, Reference, Request, Resolver, SchemaStore};
use xpvet_syntax::yaml::Node;
use xpvet_workspace::{cache_dir, cli_cache_dir};

use super::Arguments;
use super::input::Manifest;
use crate::progress::Bars;
use crate::terminal::{Stream, printable};

/// Those of Crossplane's CLI.
const CONVENTIONS: Conventions = Conventions { default_registry: Some("docker.io"), dialect: Dialect::From2_3 };

pub(super) fn obtain(extensions: &[Manifest], arguments: &Arguments) -> Result<SchemaStore, Box<dyn Error>> {
    let requests = extensions.iter().flat_map(requests).collect::<Result<Vec<_>, _>>()?;
    let chosen = arguments.cache_dir.as_ref().map(|folder| match (folder.strip_prefix("~"), std::env::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => folder.clone(),
    });
    // Hidden, so that the folder still works as `--schemas`.
    let ours = chosen.as_ref().map(|folder| folder.join(".xpvet")).or_else(cache_dir);
    let theirs = chosen.or_else(cli_cache_dir);
    let network = match arguments {
        Arguments { offline: true, .. } => Network::Off,
        Arguments { update_cache: true, .. } => Network::ForAll,
        _ => Network::ForMissing,
    };
    let resolver =
        Resolver { network, cache_dir: ours.as_deref(), cli_cache: theirs.as_deref(), lock: None, rewrites: &[] };
    let bars = Bars::default();
    let outcomes = resolver.resolve(&requests, &|progress| bars.show(progress));
    let mut is_fatal = false;
    for (outcome, failure) in outcomes.iter().filter_map(|outcome| Some((outcome, printable(&outcome.failure()?)))) {
        // The original does not follow what a provider or a function depends on, so it cannot fail for that.
        let is_error = !arguments.offline && outcome.needed_by.as_ref().is_none_or(|parent| parent.is_configuration);
        Stream::Error.print(|out| writeln!(out, "{}: {failure}", if is_error { "error" } else { "warning" }))?;
        is_fatal |= is_error;
    }
    if is_fatal {
        return Err("cannot download every package; `--offline` validates with those that are cached".into());
    }
    Ok(SchemaStore::default().with_packages(&outcomes))
}

fn requests(manifest: &Manifest) -> Vec<Result<Request, String>> {
    let request = |kind: PackageKind, source: &Node, version: Option<&str>| {
        let request = read(source.as_text().unwrap_or_default(), version);
        let request =
            request.map_err(|cause| format!("{}: cannot read this package: {cause}", manifest.place(source.range)))?;
        Ok(Request { is_configuration: kind == PackageKind::Configuration, ..request })
    };
    let (group, _, kind) = manifest.type_names();
    match (group, PackageKind::from_name(kind)) {
        ("pkg.crossplane.io", Some(kind)) => {
            vec![request(kind, manifest.node.at(&["spec", "package"]).unwrap_or(&manifest.node), None)]
        }
        ("meta.pkg.crossplane.io", Some(PackageKind::Configuration)) => {
            let entries = manifest.node.items_at(&["spec", "dependsOn"]).iter();
            let listed = entries.filter_map(|entry| Dependency::of_entry(entry, Form::Long));
            listed.map(|it| request(it.kind, &it.source, it.entry.get("version").and_then(Node::as_text))).collect()
        }
        _ => Vec::new(),
    }
}

/// The original takes a constraint in the place of a tag too.
fn read(source: &str, version: Option<&str>) -> Result<Request, xpvet_packages::ReferenceError> {
    match (Reference::parse(source), version, source.rsplit_once(':')) {
        (Ok(reference), Some(version), _) => Ok(Request::of_dependency(reference, version, CONVENTIONS)),
        (Err(xpvet_packages::ReferenceError::TagIsRange(_)), None, Some((source, range))) => read(source, Some(range)),
        (reference, ..) => Ok(Request::of_install(reference?, CONVENTIONS)),
    }
}
