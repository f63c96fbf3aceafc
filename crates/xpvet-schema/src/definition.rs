//! A kind and its versions, wherever they come from: a CRD, an XRD, a package or embedded data.

use std::fmt;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};
use smol_str::SmolStr;
use xpvet_syntax::yaml::Node;

use crate::Schema;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Scope {
    Cluster,
    Namespaced,
}

#[derive(Debug)]
pub struct Definition {
    /// Empty for Kubernetes' core group.
    pub group: SmolStr,
    pub kind: SmolStr,
    pub plural: SmolStr,
    pub scope: Scope,
    pub versions: Vec<ApiVersion>,
}

#[derive(Debug)]
pub struct ApiVersion {
    pub name: SmolStr,
    pub served: bool,
    pub schema: LazySchema,
}

/// A schema that is built when it is first asked for. Most never are.
pub struct LazySchema(LazyLock<Option<Schema>, Box<dyn FnOnce() -> Option<Schema> + Send>>);

impl LazySchema {
    pub fn new(load: impl FnOnce() -> Option<Schema> + Send + 'static) -> Self {
        Self(LazyLock::new(Box::new(load)))
    }

    /// `None` if the version has no schema, or if it could not be loaded.
    pub fn get(&self) -> Option<&Schema> {
        self.0.as_ref()
    }
}

impl fmt::Debug for LazySchema {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("LazySchema")
    }
}

impl Definition {
    /// Reads a CustomResourceDefinition (`v1` or `v1beta1`), or a ManagedResourceDefinition, which has its shape.
    pub fn read_crd(crd: &Node) -> Option<Self> {
        let spec = crd.get("spec")?;
        let version = |name: &str, served: bool, own: Option<&Node>| {
            let node = own.or_else(|| spec.at(&["validation", "openAPIV3Schema"])).cloned();
            ApiVersion {
                name: name.into(),
                served,
                schema: LazySchema::new(move || node.as_ref().map(Schema::read_root)),
            }
        };
        let listed = spec.items_at(&["versions"]).iter().filter_map(|item| {
            Some(version(item.str_at(&["name"])?, item.is_true("served"), item.at(&["schema", "openAPIV3Schema"])))
        });
        let mut versions: Vec<ApiVersion> = listed.collect();
        if versions.is_empty() {
            versions.push(version(spec.str_at(&["version"])?, true, None));
        }
        Some(Self {
            group: spec.str_at(&["group"])?.into(),
            kind: spec.str_at(&["names", "kind"])?.into(),
            plural: spec.str_at(&["names", "plural"]).unwrap_or_default().into(),
            scope: if spec.str_at(&["scope"]) == Some("Cluster") { Scope::Cluster } else { Scope::Namespaced },
            versions,
        })
    }

    pub fn served(&self, version: &str) -> Option<&ApiVersion> {
        self.served_versions().find(|served| served.name == version)
    }

    pub fn served_versions(&self) -> impl Iterator<Item = &ApiVersion> {
        self.versions.iter().filter(|version| version.served)
    }
}
