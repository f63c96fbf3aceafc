//! What a kustomization says about other files: which are fragments, and which it changes before they are applied.

use smol_str::SmolStr;
use xpvet_syntax::yaml::{self, Node};

use crate::paths;

/// Fields that may change any object, in ways that are not followed here.
const REWRITERS: [&str; 6] = ["replacements", "transformers", "components", "vars", "namePrefix", "nameSuffix"];

#[derive(Debug)]
pub struct Kustomization {
    /// The files and folders that it builds on.
    pub includes: Vec<String>,
    pub patch_files: Vec<String>,
    /// The kinds that its patches name. A patch file may name more.
    pub patched_kinds: Vec<SmolStr>,
    pub may_change_any_kind: bool,
    pub adds_labels: bool,
}

pub(crate) fn is_named_as_one(path: &str) -> bool {
    matches!(paths::file_name(path), "kustomization.yaml" | "kustomization.yml" | "Kustomization")
}

impl Kustomization {
    pub(crate) fn read(path: &str, node: &Node) -> Self {
        let listed = |keys: [&'static str; 3]| keys.into_iter().flat_map(|key| node.items_at(&[key]));
        let resolve = |item: &Node| paths::join(paths::folder(path), item.get("path").unwrap_or(item).as_str()?);
        let patches = || listed(["patches", "patchesStrategicMerge", "patchesJson6902"]);
        let inline_kind = |patch: &Node| {
            let text = patch.get("patch").unwrap_or(patch).as_text()?;
            yaml::parse(text).pop()?.root.ok()?.str_at(&["kind"]).map(SmolStr::from)
        };
        let target_kind = |patch: &Node| patch.str_at(&["target", "kind"]).map(SmolStr::from);
        let is_wide = |patch: &Node| {
            patch.get("target").is_some()
                && target_kind(patch).is_none_or(|kind| !kind.chars().all(char::is_alphanumeric))
        };
        Self {
            includes: listed(["resources", "bases", "components"]).filter_map(resolve).collect(),
            patch_files: patches().filter_map(resolve).collect(),
            patched_kinds: patches().filter_map(|patch| target_kind(patch).or_else(|| inline_kind(patch))).collect(),
            may_change_any_kind: REWRITERS.iter().any(|key| node.get(key).is_some()) || patches().any(is_wide),
            adds_labels: node.get("commonLabels").or_else(|| node.get("labels")).is_some(),
        }
    }
}
