//! The files that describe a package, and the objects that install one.

use xpvet_packages::Reference;
use xpvet_syntax::yaml::Node;

use crate::{Dependency, Form, PackageKind, Releases, TypeRef, paths};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    /// `crossplane.yaml`: everything under its folder is built into the package.
    Meta(PackageKind),
    /// `crossplane-project.yaml`.
    CrossplaneProject,
    /// `upbound.yaml`.
    UpboundProject,
}

/// A package file. Its folder is the package's root.
#[derive(Debug)]
pub struct Package {
    pub layout: Layout,
    pub spec: Node,
    pub dependencies: Vec<Dependency>,
    /// The releases that `crossplane.version` admits.
    pub releases: Releases,
}

impl Package {
    /// Whether it builds a Configuration, and so holds Compositions.
    pub fn is_configuration(&self) -> bool {
        !matches!(self.layout, Layout::Meta(PackageKind::Provider | PackageKind::Function))
    }

    /// Where a project is published.
    pub fn repository(&self) -> Option<Reference> {
        Reference::parse(self.spec.str_at(&["repository"])?).ok()
    }

    /// The name in the cluster of a function that is built with a project.
    pub fn embedded_name(&self, function: &str) -> Option<String> {
        let project = self.repository()?;
        Some(Reference { repository: format!("{}_{function}", project.repository).into(), ..project }.object_name())
    }

    pub(crate) fn read(node: &Node, type_ref: &TypeRef) -> Option<Self> {
        let layout = match (type_ref.group.as_str(), type_ref.kind.as_str()) {
            ("meta.pkg.crossplane.io", kind) => Layout::Meta(PackageKind::from_name(kind)?),
            ("dev.crossplane.io", "Project") => Layout::CrossplaneProject,
            ("meta.dev.upbound.io", "Project") => Layout::UpboundProject,
            _ => return None,
        };
        let spec = node.get("spec").cloned().unwrap_or_default();
        let depends_on =
            spec.items_at(&["dependsOn"]).iter().filter_map(|entry| Dependency::of_entry(entry, Form::Long));
        let xpkgs = spec
            .items_at(&["dependencies"])
            .iter()
            .filter_map(|entry| Dependency::of_entry(entry.get("xpkg")?, Form::Xpkg));
        let defaults_to_v2 = layout == Layout::CrossplaneProject || type_ref.version == "v2alpha1";
        let default = if defaults_to_v2 { Releases::V2 } else { Releases::ANY };
        let releases = spec.str_at(&["crossplane", "version"]).and_then(Releases::admitted_by).unwrap_or(default);
        Some(Self { layout, dependencies: depends_on.chain(xpkgs).collect(), releases, spec })
    }
}

/// A Provider, Function or Configuration object.
#[derive(Debug)]
pub struct Install {
    pub dependency: Dependency,
    /// A Function that is kept for `crossplane render`, and says nothing of what the cluster has.
    pub is_for_render: bool,
}

impl Install {
    pub(crate) fn read(path: &str, node: &Node, type_ref: &TypeRef) -> Option<Self> {
        let dependency = Dependency::of_install(PackageKind::from_name(&type_ref.kind)?, node)?;
        let annotations = node.entries_at(&["metadata", "annotations"]);
        let is_sample = paths::is_for_samples(paths::folder(path));
        let is_for_render = dependency.kind == PackageKind::Function
            && (matches!(paths::file_name(path), "functions.yaml" | "functions.yml")
                || (is_sample && paths::name_parts(path).any(|part| part == "functions"))
                || annotations.iter().any(|entry| entry.key.starts_with("render.crossplane.io/")));
        Some(Self { dependency, is_for_render })
    }
}
