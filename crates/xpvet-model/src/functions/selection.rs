//! How function-environment-configs and function-extra-resources say which objects to load.

use xpvet_syntax::yaml::Node;

use super::patch_and_transform::PathRef;

/// An entry of `environmentConfigs` or `extraResources`.
#[derive(Clone, Copy)]
pub struct Selection<'a> {
    pub node: &'a Node,
}

/// An entry of `selector.matchLabels`.
#[derive(Clone, Copy)]
pub struct LabelMatcher<'a> {
    pub node: &'a Node,
}

/// What an entry's `type` chooses between: each type with the member that it reads. The first is the default.
pub type Choices = [(&'static str, &'static str); 2];

/// The choice that an entry makes. `None` if its `type` is not one of them.
pub fn chosen(entry: &Node, choices: Choices) -> Option<(&'static str, &'static str)> {
    let ty = entry.get("type").map_or(Some(choices[0].0), Node::as_str)?;
    choices.into_iter().find(|(name, _)| *name == ty)
}

impl<'a> Selection<'a> {
    pub const CHOICES: Choices = [("Reference", "ref"), ("Selector", "selector")];

    pub(super) fn all(holder: &'a Node, keys: &[&str]) -> Vec<Self> {
        holder.items_at(keys).iter().map(|node| Self { node }).collect()
    }

    /// None unless the entry's `type` has a use for them.
    pub fn labels(self) -> impl Iterator<Item = LabelMatcher<'a>> {
        let is_used = chosen(self.node, Self::CHOICES) == Some(Self::CHOICES[1]);
        let written = if is_used { self.node.items_at(&["selector", "matchLabels"]) } else { &[] };
        written.iter().map(|node| LabelMatcher { node })
    }
}

impl LabelMatcher<'_> {
    pub const CHOICES: Choices = [("FromCompositeFieldPath", "valueFromFieldPath"), ("Value", "value")];

    pub fn path(self) -> Option<PathRef> {
        PathRef::read(self.node, "valueFromFieldPath")
            .filter(|_| chosen(self.node, Self::CHOICES) == Some(Self::CHOICES[0]))
    }

    pub fn is_optional(self) -> bool {
        self.node.str_at(&["fromFieldPathPolicy"]) == Some("Optional")
    }
}
