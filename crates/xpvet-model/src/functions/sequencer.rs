//! function-sequencer, which holds a resource back until those before it in a sequence are ready.

use xpvet_syntax::yaml::Node;

use super::NamePattern;

#[derive(Clone, Copy)]
pub struct Rule<'a> {
    pub node: &'a Node,
}

pub fn rules(input: &Node) -> impl Iterator<Item = Rule<'_>> {
    input.items_at(&["rules"]).iter().map(|node| Rule { node })
}

impl<'a> Rule<'a> {
    /// An entry that has either anchor gets none added.
    pub fn sequence(self) -> Vec<NamePattern<'a>> {
        let has_anchor = |node: &Node| node.as_str().is_some_and(|text| text.starts_with('^') || text.ends_with('$'));
        self.node.items_at(&["sequence"]).iter().map(|node| NamePattern::new(node, !has_anchor(node))).collect()
    }

    /// While it is false, the rule holds nothing back.
    pub fn condition(self) -> Option<&'a Node> {
        self.node.get("condition")
    }

    pub fn orders_creation(self) -> bool {
        self.node.get("deleteOnly").is_none_or(|flag| flag.as_bool() == Some(false))
    }
}
