use xpvet_syntax::yaml::Node;
use xpvet_syntax::{FieldPath, PathError, Range};

use super::Transform;

/// The object at one end of a patch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Composite,
    Composed,
    Environment,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PatchType {
    /// Copies one field.
    Field(Side, Side),
    /// Formats several fields into a string.
    Combine(Side, Side),
    PatchSet,
}

impl PatchType {
    pub const NAMES: [&str; 9] = [
        "FromCompositeFieldPath",
        "ToCompositeFieldPath",
        "CombineFromComposite",
        "CombineToComposite",
        "FromEnvironmentFieldPath",
        "ToEnvironmentFieldPath",
        "CombineFromEnvironment",
        "CombineToEnvironment",
        "PatchSet",
    ];

    /// In `environment.patches` the names keep their meaning for one end, and the other end changes.
    fn from_name(name: &str, in_environment: bool) -> Option<Self> {
        use Side::{Composed, Composite, Environment};
        let (from_composite, from_environment) =
            if in_environment { (Environment, Composite) } else { (Composed, Composed) };
        Some(match name {
            "FromCompositeFieldPath" => Self::Field(Composite, from_composite),
            "ToCompositeFieldPath" => Self::Field(from_composite, Composite),
            "CombineFromComposite" => Self::Combine(Composite, from_composite),
            "CombineToComposite" => Self::Combine(from_composite, Composite),
            "FromEnvironmentFieldPath" => Self::Field(Environment, from_environment),
            "ToEnvironmentFieldPath" => Self::Field(from_environment, Environment),
            _ if in_environment => return None,
            "CombineFromEnvironment" => Self::Combine(Environment, Composed),
            "CombineToEnvironment" => Self::Combine(Composed, Environment),
            "PatchSet" => Self::PatchSet,
            _ => return None,
        })
    }
}

/// A field path and the string that holds it.
#[derive(Clone, Debug)]
pub struct PathRef {
    pub node: Node,
    pub parsed: Result<FieldPath, PathError>,
}

impl PathRef {
    /// `None` if the key is absent, or its value is not a known string.
    pub fn read(holder: &Node, key: &str) -> Option<Self> {
        let node = holder.get(key)?;
        Some(Self { parsed: FieldPath::parse(node.as_str()?), node: node.clone() })
    }

    pub fn path(&self) -> Option<&FieldPath> {
        self.parsed.as_ref().ok()
    }

    pub fn text(&self) -> &str {
        self.node.as_str().unwrap_or_default()
    }
}

pub struct Patch {
    pub node: Node,
    /// `None` if `type` is unknown, or not allowed where the patch stands.
    pub ty: Option<PatchType>,
    /// `fromFieldPath`, or the variables of a combine.
    pub sources: Vec<PathRef>,
    /// `toFieldPath`, which for a plain patch defaults to `fromFieldPath`.
    pub target: Option<PathRef>,
    pub transforms: Vec<Transform>,
}

impl Patch {
    pub(super) fn read(node: &Node, in_environment: bool) -> Self {
        let name = node.get("type").map_or(Some(PatchType::NAMES[0]), Node::as_str);
        let ty = name.and_then(|name| PatchType::from_name(name, in_environment));
        let from = |holder: &Node| PathRef::read(holder, "fromFieldPath");
        let to = || PathRef::read(node, "toFieldPath");
        let (sources, target) = match ty {
            Some(PatchType::Field(..)) if node.get("toFieldPath").is_none() => {
                (from(node).into_iter().collect(), from(node))
            }
            Some(PatchType::Field(..)) => (from(node).into_iter().collect(), to()),
            Some(PatchType::Combine(..)) => {
                (node.items_at(&["combine", "variables"]).iter().filter_map(from).collect(), to())
            }
            Some(PatchType::PatchSet) | None => (Vec::new(), None),
        };
        let transforms = node.items_at(&["transforms"]).iter().map(Transform::read).collect();
        Self { node: node.clone(), ty, sources, target, transforms }
    }

    /// What it reads, and what it writes.
    pub fn sides(&self) -> Option<(Side, Side)> {
        match self.ty? {
            PatchType::Field(from, to) | PatchType::Combine(from, to) => Some((from, to)),
            PatchType::PatchSet => None,
        }
    }

    /// The target and where it is written, if it parses.
    pub(crate) fn parsed_target(&self) -> Option<(&FieldPath, Range)> {
        let target = self.target.as_ref()?;
        Some((target.path()?, target.node.range))
    }

    pub fn is_combine(&self) -> bool {
        matches!(self.ty, Some(PatchType::Combine(..)))
    }

    pub fn set_name(&self) -> Option<&Node> {
        self.node.get("patchSetName").filter(|_| self.ty == Some(PatchType::PatchSet))
    }

    /// Whether a missing source blocks, instead of skipping the patch.
    pub fn is_required(&self) -> bool {
        self.node.str_at(&["policy", "fromFieldPath"]) == Some("Required")
    }

    /// Whether the target is the source's path, because none is written.
    pub fn has_default_target(&self) -> bool {
        self.node.get("toFieldPath").is_none()
    }

    /// Wildcards work only in the target of a plain patch, and only if its text has `[*]`.
    pub fn expands_wildcards(&self) -> bool {
        !self.is_combine() && self.target.as_ref().is_some_and(|target| target.text().contains("[*]"))
    }
}
