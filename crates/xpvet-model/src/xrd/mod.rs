//! CompositeResourceDefinitions, and the kinds that Crossplane generates from them.

mod generated;
mod injected;

use std::sync::Arc;

use xpvet_schema::Definition;
use xpvet_syntax::yaml::Node;

use crate::TypeRef;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum XrdScope {
    Namespaced,
    Cluster,
    /// Every XRD of Crossplane 1, and `LegacyCluster` on 2: it may have a claim, and has no `spec.crossplane`.
    Legacy,
}

#[derive(Debug)]
pub struct Xrd {
    /// The whole object.
    pub node: Node,
    /// Whether it is written as `apiextensions.crossplane.io/v2`.
    pub is_v2: bool,
    pub scope: XrdScope,
    /// `None` if the group or the kind is missing or unknown.
    pub composite: Option<Arc<Definition>>,
    pub claim: Option<Arc<Definition>>,
}

impl Xrd {
    pub fn read(node: &Node, type_ref: &TypeRef) -> Self {
        let is_v2 = type_ref.version.starts_with("v2");
        let scope = match node.str_at(&["spec", "scope"]) {
            Some("Namespaced") => XrdScope::Namespaced,
            Some("Cluster") => XrdScope::Cluster,
            Some("LegacyCluster") => XrdScope::Legacy,
            _ if is_v2 => XrdScope::Namespaced,
            _ => XrdScope::Legacy,
        };
        let (composite, claim) = generated::definitions(node, scope);
        Self { node: node.clone(), is_v2, scope, composite, claim }
    }

    pub fn name(&self) -> Option<&str> {
        self.node.str_at(&["metadata", "name"])
    }

    /// A node under `spec`.
    pub fn spec(&self, keys: &[&str]) -> Option<&Node> {
        self.node.get("spec")?.at(keys)
    }

    pub fn versions(&self) -> &[Node] {
        self.node.items_at(&["spec", "versions"])
    }

    /// The version at which the controller reads composites, and so the one that Compositions must name.
    pub fn referenceable(&self) -> Option<&Node> {
        let mut marked = self.versions().iter().filter(|version| version.is_true("referenceable"));
        marked.next().filter(|_| marked.next().is_none())
    }

    pub fn definitions(&self) -> impl Iterator<Item = &Arc<Definition>> {
        self.composite.iter().chain(&self.claim)
    }

    /// The fields under `spec` that Crossplane adds to the composite or the claim, replacing any of the same name.
    pub fn injected_spec_fields(&self, on_claim: bool) -> impl Iterator<Item = &'static str> + use<> {
        injected::spec(self.scope, on_claim).properties.keys().map(|name| name.as_str())
    }

    pub fn injected_status_fields(&self) -> impl Iterator<Item = &'static str> + use<> {
        injected::status(self.scope).properties.keys().map(|name| name.as_str())
    }
}
