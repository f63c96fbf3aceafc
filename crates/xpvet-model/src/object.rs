use std::fmt;
use std::sync::Arc;

use smol_str::SmolStr;
use xpvet_schema::Definition;
use xpvet_syntax::yaml::{Hazard, Node};

use crate::{Composition, Install, Kustomization, Package, Step, Xrd, kustomization};

/// The annotation that holds a composed resource's name within its Composition.
pub const RESOURCE_NAME: &str = "crossplane.io/composition-resource-name";

/// An `apiVersion` and a `kind`, with their places.
#[derive(Clone, Debug)]
pub struct TypeRef {
    /// Empty for Kubernetes' core group.
    pub group: SmolStr,
    pub version: SmolStr,
    pub kind: SmolStr,
    pub api_version_node: Node,
    pub kind_node: Node,
}

impl TypeRef {
    /// Reads the two keys of any mapping that has them.
    pub fn read(node: &Node) -> Option<Self> {
        let (api_version_node, kind_node) = (node.get("apiVersion")?.clone(), node.get("kind")?.clone());
        let api_version = api_version_node.as_str()?;
        let (group, version) = Self::split(api_version);
        let (group, version, kind) = (group.into(), version.into(), kind_node.as_str()?.into());
        Some(Self { group, version, kind, api_version_node, kind_node })
    }

    /// The group and the version. No version has a dot, so such a word alone is a group that lacks one.
    pub fn split(api_version: &str) -> (&str, &str) {
        api_version.rsplit_once('/').unwrap_or(if api_version.contains('.') {
            (api_version, "")
        } else {
            ("", api_version)
        })
    }

    pub fn api_version(&self) -> &str {
        self.api_version_node.as_str().unwrap_or_default()
    }

    pub fn is(&self, group: &str, kind: &str) -> bool {
        self.group == group && self.kind == kind
    }
}

impl fmt::Display for TypeRef {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} ({})", self.kind, self.api_version())
    }
}

/// One document, or one item of a `List`.
#[derive(Debug)]
pub struct Object {
    pub node: Node,
    pub type_ref: Option<TypeRef>,
    pub role: Role,
    pub hazards: Vec<Hazard>,
}

/// What an object means to the rest of the project.
#[derive(Debug)]
pub enum Role {
    Xrd(Arc<Xrd>),
    Crd(Arc<Definition>),
    Composition(Box<Composition>),
    /// An Operation, CronOperation or WatchOperation, with its steps.
    Operation(Vec<Step>),
    Package(Box<Package>),
    Install(Box<Install>),
    Kustomization(Box<Kustomization>),
    /// Anything else: a claim, a composite, a managed resource, or nothing to do with Crossplane.
    Other,
}

impl Object {
    pub(crate) fn read(path: &str, node: Node, hazards: Vec<Hazard>) -> Self {
        let type_ref = TypeRef::read(&node);
        let role = role(path, &node, type_ref.as_ref()).unwrap_or(Role::Other);
        Self { node, type_ref, role, hazards }
    }

    pub fn name(&self) -> Option<&str> {
        self.node.str_at(&["metadata", "name"])
    }

    pub fn is(&self, group: &str, kind: &str) -> bool {
        self.type_ref.as_ref().is_some_and(|type_ref| type_ref.is(group, kind))
    }

    pub fn as_xrd(&self) -> Option<&Arc<Xrd>> {
        if let Role::Xrd(xrd) = &self.role { Some(xrd) } else { None }
    }

    pub fn as_composition(&self) -> Option<&Composition> {
        if let Role::Composition(composition) = &self.role { Some(composition) } else { None }
    }

    pub fn as_package(&self) -> Option<&Package> {
        if let Role::Package(package) = &self.role { Some(package) } else { None }
    }

    pub fn as_install(&self) -> Option<&Install> {
        if let Role::Install(install) = &self.role { Some(install) } else { None }
    }

    pub fn as_kustomization(&self) -> Option<&Kustomization> {
        if let Role::Kustomization(kustomization) = &self.role { Some(kustomization) } else { None }
    }

    /// Those of a Composition or an Operation.
    pub fn steps(&self) -> &[Step] {
        match &self.role {
            Role::Composition(composition) => &composition.steps,
            Role::Operation(steps) => steps,
            _ => &[],
        }
    }

    /// Whether it has a status, as the output of `crossplane render` and a test's stand-in for a live object have.
    /// Those show only some of the object's fields.
    pub fn is_record(&self) -> bool {
        fn has_value(node: &Node) -> bool {
            node.as_text().is_some_and(|text| !text.is_empty()) || node.children().any(has_value)
        }
        matches!(self.role, Role::Other) && self.node.get("status").is_some_and(has_value)
    }

    /// The annotation by which `crossplane render` matches an observed resource to a composed one.
    pub fn observed_name(&self) -> Option<&Node> {
        self.node.at(&["metadata", "annotations", RESOURCE_NAME])
    }
}

fn role(path: &str, node: &Node, type_ref: Option<&TypeRef>) -> Option<Role> {
    if kustomization::is_named_as_one(path) {
        return Some(Role::Kustomization(Kustomization::read(path, node).into()));
    }
    let type_ref = type_ref?;
    Some(match (type_ref.group.as_str(), type_ref.kind.as_str()) {
        ("apiextensions.crossplane.io", "CompositeResourceDefinition") => Role::Xrd(Xrd::read(node, type_ref).into()),
        ("apiextensions.crossplane.io", "Composition") => Role::Composition(Composition::read(node).into()),
        ("apiextensions.crossplane.io", "ManagedResourceDefinition")
        | ("apiextensions.k8s.io", "CustomResourceDefinition") => Role::Crd(Definition::read_crd(node)?.into()),
        ("ops.crossplane.io", "Operation") => Role::Operation(Step::read_all(node.get("spec")?)),
        ("ops.crossplane.io", _) => Role::Operation(Step::read_all(node.at(&["spec", "operationTemplate", "spec"])?)),
        ("pkg.crossplane.io", _) => Role::Install(Install::read(path, node, type_ref)?.into()),
        _ => Role::Package(Package::read(node, type_ref)?.into()),
    })
}
