//! function-extra-resources, which puts lists of any objects into the context.

use xpvet_syntax::yaml::Node;

use super::Selection;

pub const CONTEXT_KEY: &str = "apiextensions.crossplane.io/extra-resources";

/// The key of the context that the step overwrites.
pub fn context_key(input: &Node) -> Option<&str> {
    input.at(&["spec", "context", "key"]).map_or(Some(CONTEXT_KEY), Node::as_str)
}

pub(super) fn selections(input: &Node) -> Vec<Selection<'_>> {
    Selection::all(input, &["spec", "extraResources"])
}
