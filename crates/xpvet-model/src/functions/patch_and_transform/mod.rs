//! Resource templates with patches: the input of function-patch-and-transform, and a native Composition's `spec`.

mod environment;
mod flow;
mod overlay;
mod patch;
mod transform;
mod uses;

use std::rc::Rc;

use rustc_hash::FxHashMap;
use xpvet_syntax::yaml::Node;

pub use environment::Environment;
pub use flow::{Carried, End, Flow, Known};
pub use overlay::MAX_INDEX;
pub use patch::{Patch, PatchType, PathRef, Side};
pub use transform::{StringOperation, Transform};
pub use uses::{Access, PathUse, Site};

use crate::{Composed, Engine, SourceFile};

pub struct Templates {
    pub engine: Engine,
    /// The function's input, or the Composition's `spec`.
    pub node: Node,
    pub resources: Vec<Template>,
    pub patch_sets: Vec<PatchSet>,
    /// `environment.patches`, which run between the composite and the environment.
    pub environment: Vec<Rc<Patch>>,
    /// `writeConnectionSecretToRef.patches`, which name the composite's Secret.
    pub secret: Vec<Rc<Patch>>,
}

/// An entry of `resources`.
pub struct Template {
    pub node: Node,
    /// As written, with references to patch sets.
    pub written: Vec<Rc<Patch>>,
    /// In the order in which they run, with patch sets inlined.
    pub patches: Vec<AppliedPatch>,
    pub readiness_checks: Vec<Probe>,
    pub connection_details: Vec<Probe>,
}

/// A readiness check or a connection detail, which may read a field of the observed resource.
pub struct Probe {
    pub node: Node,
    /// `None` also where the entry's type has no use for the path.
    pub path: Option<PathRef>,
}

pub struct PatchSet {
    pub node: Node,
    pub patches: Vec<Rc<Patch>>,
}

#[derive(Clone)]
pub struct AppliedPatch {
    pub patch: Rc<Patch>,
    /// The `patchSetName` that brought it in.
    pub via: Option<Node>,
}

impl PatchSet {
    pub fn name(&self) -> Option<&str> {
        self.node.str_at(&["name"])
    }
}

impl Templates {
    pub fn read(node: &Node, engine: Engine) -> Self {
        let patches = |holder: &Node, in_environment: bool| -> Vec<Rc<Patch>> {
            holder.items_at(&["patches"]).iter().map(|patch| Patch::read(patch, in_environment).into()).collect()
        };
        let patch_set = |node: &Node| PatchSet { node: node.clone(), patches: patches(node, false) };
        let patch_sets: Vec<PatchSet> = node.items_at(&["patchSets"]).iter().map(patch_set).collect();
        // Of two sets with one name, the last wins.
        let by_name: FxHashMap<&str, &PatchSet> =
            patch_sets.iter().filter_map(|set| Some((set.name()?, set))).collect();
        let template = |node: &Node| {
            let written = patches(node, false);
            Template {
                node: node.clone(),
                patches: written.iter().flat_map(|patch| inline(patch, &by_name)).collect(),
                written,
                readiness_checks: probes(node, "readinessChecks", "fieldPath", &["None", "MatchCondition"]),
                connection_details: probes(
                    node,
                    "connectionDetails",
                    "fromFieldPath",
                    &["FromValue", "FromConnectionSecretKey"],
                ),
            }
        };
        Self {
            engine,
            node: node.clone(),
            resources: node.items_at(&["resources"]).iter().map(template).collect(),
            environment: node.get("environment").map(|holder| patches(holder, true)).unwrap_or_default(),
            secret: node.get("writeConnectionSecretToRef").map(|holder| patches(holder, false)).unwrap_or_default(),
            patch_sets,
        }
    }

    /// Every patch once, where it is written.
    pub fn written_patches(&self) -> impl Iterator<Item = &Rc<Patch>> {
        let in_sets = self.patch_sets.iter().flat_map(|set| &set.patches);
        in_sets
            .chain(&self.environment)
            .chain(&self.secret)
            .chain(self.resources.iter().flat_map(|template| &template.written))
    }
}

fn probes(template: &Node, list: &str, key: &str, types_without_path: &[&str]) -> Vec<Probe> {
    let reads_path = |node: &Node| node.str_at(&["type"]).is_none_or(|ty| !types_without_path.contains(&ty));
    let probe = |node: &Node| Probe { node: node.clone(), path: PathRef::read(node, key).filter(|_| reads_path(node)) };
    template.items_at(&[list]).iter().map(probe).collect()
}

/// A reference to a set that does not exist stays as it is.
fn inline(patch: &Rc<Patch>, sets: &FxHashMap<&str, &PatchSet>) -> Vec<AppliedPatch> {
    match patch.set_name().and_then(|name| Some((name, sets.get(name.as_str()?)?))) {
        Some((name, set)) => {
            set.patches.iter().map(|patch| AppliedPatch { patch: Rc::clone(patch), via: Some(name.clone()) }).collect()
        }
        None => vec![AppliedPatch { patch: Rc::clone(patch), via: None }],
    }
}

impl Template {
    pub fn name(&self) -> Option<&Node> {
        self.node.get("name")
    }

    pub fn base(&self) -> Option<&Node> {
        self.node.get("base")
    }

    /// The resource that this entry makes of its own `base`.
    pub(crate) fn compose<'p>(&self, file: &'p SourceFile, engine: Engine) -> Option<Composed<'p>> {
        let mut composed =
            Composed::new(file, engine, self.name().cloned(), self.base().filter(|base| base.is_map())?.clone());
        self.apply_to(&mut composed);
        Some(composed)
    }

    /// Marks every place that a patch writes as supplied at run time.
    pub(crate) fn apply_to(&self, composed: &mut Composed<'_>) {
        let mut body = composed.body.clone();
        for AppliedPatch { patch, .. } in &self.patches {
            if patch.sides().is_none_or(|(_, to)| to == Side::Composed) {
                body = overlay::write(&body, patch);
            }
        }
        composed.set_body(body);
    }
}
