//! The way down a tree to the key or scalar under a cursor.

use xpvet_schema::{Child, Schema};
use xpvet_syntax::Step;
use xpvet_syntax::yaml::Node;

pub(super) struct Trail<'a> {
    /// Each collection on the way, with the step that leaves it.
    pub(super) steps: Vec<(&'a Node, Step)>,
    pub(super) node: &'a Node,
    /// Whether the cursor is on the key of `node`, and not on its value.
    pub(super) is_on_key: bool,
}

impl<'a> Trail<'a> {
    pub(super) fn find(root: &'a Node, offset: usize) -> Option<Self> {
        if !root.is_map() && !root.is_seq() {
            return root.range.touches(offset).then_some(Self { steps: Vec::new(), node: root, is_on_key: false });
        }
        let keyed = root.entries().iter().map(|entry| (Step::Field(entry.key.clone()), &entry.node));
        let indexed = (0..).map(Step::Index).zip(root.items());
        keyed.chain(indexed).filter(|(_, node)| !node.is_supplied).find_map(|(step, node)| {
            let mut trail = if root.is_map() && node.head.touches(offset) {
                Self { steps: Vec::new(), node, is_on_key: true }
            } else {
                (!node.is_alias && node.range.touches(offset)).then(|| Self::find(node, offset))??
            };
            trail.steps.insert(0, (root, step));
            Some(trail)
        })
    }

    /// The collection that is `levels` above the node; 1 is its parent.
    pub(super) fn above(&self, levels: usize) -> Option<&'a Node> {
        Some(self.steps.get(self.steps.len().checked_sub(levels)?)?.0)
    }

    /// Whether the last steps are these keys.
    pub(super) fn ends_with(&self, keys: &[&str]) -> bool {
        let mut fields = self.steps.iter().rev().map(|(_, step)| step.field());
        keys.iter().rev().all(|key| fields.next() == Some(Some(key)))
    }

    /// The schema of what is `levels` above the node, given that of the root.
    pub(super) fn schema<'s>(&self, root: &'s Schema, levels: usize) -> Option<&'s Schema> {
        let steps = &self.steps[..self.steps.len().checked_sub(levels)?];
        steps.iter().try_fold(root, |schema, (_, step)| match schema.child(step) {
            Child::Known(child) => Some(child),
            _ => None,
        })
    }
}
