//! function-environment-configs, which merges EnvironmentConfigs into the context.

use xpvet_syntax::yaml::Node;

use super::{Function, Selection};
use crate::Stage;

pub const CONTEXT_KEY: &str = "apiextensions.crossplane.io/environment";

/// The mapping with `environmentConfigs` and `defaultData`. A native Composition has the same under `environment`.
pub fn spec<'a>(stage: &'a Stage<'_>) -> Option<&'a Node> {
    match stage.step {
        Some(step) => step.input()?.get("spec").filter(|_| stage.function == Function::EnvironmentConfigs),
        None => stage.templates.as_ref()?.node.get("environment"),
    }
}

pub(super) fn selections(spec: &Node) -> Vec<Selection<'_>> {
    Selection::all(spec, &["environmentConfigs"])
}
