//! Finds the definition of a resource's kind.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use xpvet_model::{TypeRef, Xrd};
use xpvet_packages::{Major, SchemaStore, builtin};
use xpvet_schema::{Definition, Schema};
use xpvet_syntax::yaml::Node;

use super::input::Manifest;

pub(super) struct Extensions {
    /// By group. Of several for one kind, the last wins.
    given: HashMap<String, Vec<Arc<Definition>>>,
    packaged: HashMap<String, OnceLock<Vec<Arc<Definition>>>>,
    packages: SchemaStore,
    major: Major,
}

impl Extensions {
    pub(super) fn new(manifests: &[Manifest], packages: SchemaStore, major: Major) -> Self {
        let mut given: HashMap<String, Vec<_>> = HashMap::new();
        for definition in manifests.iter().flat_map(|manifest| defined_by(&manifest.node)) {
            given.entry(definition.group.to_string()).or_default().push(definition);
        }
        let packaged = packages.groups().map(|group| (group.to_owned(), OnceLock::new())).collect();
        Self { given, packaged, packages, major }
    }

    /// What was given wins over what was downloaded, and both over Crossplane's own kinds.
    pub(super) fn schema(&self, group: &str, version: &str, kind: &str) -> Option<&Schema> {
        let given = || find(self.given.get(group)?, version, kind);
        let packaged = || find(self.packaged.get(group)?.get_or_init(|| self.in_packages(group)), version, kind);
        // A cluster does not serve `crossplane.yaml`.
        let own =
            || find(builtin::crossplane(self.major, group), version, kind).filter(|_| !group.starts_with("meta."));
        given().or_else(packaged).or_else(own)
    }

    /// The newest version last.
    fn in_packages(&self, group: &str) -> Vec<Arc<Definition>> {
        let (kinds, xrds) = (self.packages.kinds(group), self.packages.xrds(group));
        let crds = kinds.iter().map(|stored| (&stored.origin, Arc::clone(&stored.definition)));
        let generated = xrds.iter().flat_map(|(origin, xrd)| defined_by(xrd).into_iter().map(move |it| (origin, it)));
        let mut all: Vec<_> = crds.chain(generated).collect();
        all.sort_by_key(|(origin, _)| origin.version.clone());
        all.into_iter().map(|(_, definition)| definition).collect()
    }
}

/// As in the original, a version counts even if it is not served.
pub(super) fn find<'d>(definitions: &'d [Arc<Definition>], version: &str, kind: &str) -> Option<&'d Schema> {
    let versions = definitions.iter().rev().filter(|it| it.kind == kind).flat_map(|it| &it.versions);
    versions.filter(|it| it.name == version).find_map(|it| it.schema.get())
}

fn defined_by(node: &Node) -> Vec<Arc<Definition>> {
    match TypeRef::read(node) {
        Some(ty) if ty.is("apiextensions.crossplane.io", "CompositeResourceDefinition") => {
            Xrd::read(node, &ty).definitions().cloned().collect()
        }
        Some(ty)
            if ty.is("apiextensions.k8s.io", "CustomResourceDefinition")
                || ty.is("apiextensions.crossplane.io", "ManagedResourceDefinition") =>
        {
            Definition::read_crd(node).map(Arc::new).into_iter().collect()
        }
        _ => Vec::new(),
    }
}
