//! Compositions and pipeline steps as they are written. [`crate::Pipeline`] says what they do.

use xpvet_syntax::yaml::Node;

use crate::TypeRef;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// `mode: Resources`, which only Crossplane 1 has.
    Native,
    Pipeline,
}

#[derive(Debug)]
pub struct Composition {
    pub spec: Node,
    /// `compositeTypeRef`.
    pub type_ref: Option<TypeRef>,
    pub mode: Mode,
    pub steps: Vec<Step>,
}

/// A step of a Composition or an Operation.
#[derive(Debug)]
pub struct Step {
    pub node: Node,
}

impl Composition {
    pub(crate) fn read(node: &Node) -> Self {
        let spec = node.get("spec").cloned().unwrap_or_default();
        // The default differs between releases, so without `mode` the content shows what was meant.
        let mode = match spec.str_at(&["mode"]) {
            Some("Resources") => Mode::Native,
            None if spec.get("resources").is_some() => Mode::Native,
            _ => Mode::Pipeline,
        };
        Self {
            type_ref: spec.get("compositeTypeRef").and_then(TypeRef::read),
            mode,
            steps: Step::read_all(&spec),
            spec,
        }
    }

    /// Every `base`, judged by shape alone: without knowing which function a step calls.
    pub fn bases(&self) -> impl Iterator<Item = &Node> {
        let holders = std::iter::once(&self.spec).chain(self.steps.iter().filter_map(Step::input));
        holders.flat_map(|holder| holder.items_at(&["resources"])).filter_map(|resource| resource.get("base"))
    }
}

impl Step {
    pub(crate) fn read_all(spec: &Node) -> Vec<Self> {
        spec.items_at(&["pipeline"]).iter().map(|node| Self { node: node.clone() }).collect()
    }

    pub fn name(&self) -> Option<&str> {
        self.node.str_at(&["step"])
    }

    /// `functionRef.name`.
    pub fn function_ref(&self) -> Option<&Node> {
        self.node.at(&["functionRef", "name"])
    }

    pub fn input(&self) -> Option<&Node> {
        self.node.get("input")
    }
}
