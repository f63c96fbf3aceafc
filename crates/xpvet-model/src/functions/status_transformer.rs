//! function-status-transformer, which turns the conditions of observed resources into the composite's.

use xpvet_syntax::yaml::Node;

use super::NamePattern;

pub fn matchers(input: &Node) -> impl Iterator<Item = &Node> {
    input.items_at(&["statusConditionHooks"]).iter().flat_map(|hook| hook.items_at(&["matchers"]))
}

/// A matcher that also takes extra resources is left out, since their names are the cluster's.
pub(super) fn names(input: &Node) -> impl Iterator<Item = NamePattern<'_>> {
    let of_composed = matchers(input).filter(|matcher| !matcher.is_true("includeExtraResources"));
    let resources = of_composed.flat_map(|matcher| matcher.items_at(&["resources"]));
    resources.filter_map(|resource| Some(NamePattern::new(resource.get("name")?, false)))
}
