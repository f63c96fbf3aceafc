//! function-cel-filter, which drops the desired resources whose expression is false.

use xpvet_syntax::yaml::Node;

use super::NamePattern;

pub(super) fn names(input: &Node) -> impl Iterator<Item = NamePattern<'_>> {
    input.items_at(&["filters"]).iter().filter_map(|filter| Some(NamePattern::new(filter.get("name")?, true)))
}

pub(super) fn expressions(input: &Node) -> impl Iterator<Item = &Node> {
    input.items_at(&["filters"]).iter().filter_map(|filter| filter.get("expression"))
}
