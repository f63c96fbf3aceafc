//! The files that a test suite names, and that never reach an API server as whole objects.

use crate::{SourceFile, paths};

/// What a Chainsaw test patches with or compares to, and the samples of a Gatekeeper suite.
///
/// It goes by lines, because a test that holds expressions is not parsed into objects.
pub(crate) fn fragments(file: &SourceFile) -> Vec<String> {
    let parsed = file.objects.iter().filter_map(|object| Some(object.type_ref.as_ref()?.api_version()));
    let mut api_versions = parsed.chain(file.broken.iter().map(|broken| broken.api_version.as_str()));
    if !api_versions.any(|it| it.starts_with("chainsaw.kyverno.io/") || it.starts_with("test.gatekeeper.sh/")) {
        return Vec::new();
    }
    let (mut fragments, mut applied, mut is_applying) = (Vec::new(), Vec::new(), false);
    for word in file.text.split_whitespace().map(|word| word.trim_matches(['"', '\'', '{', '}', '[', ']', ','])) {
        match word {
            "apply:" | "create:" | "update:" | "script:" | "command:" => is_applying = true,
            "patch:" | "assert:" | "error:" => is_applying = false,
            _ if paths::is_manifest(word) => {
                let named = if is_applying { &mut applied } else { &mut fragments };
                named.extend(paths::join(paths::folder(&file.path), word));
            }
            _ => {}
        }
    }
    applied.sort();
    fragments.retain(|path| applied.binary_search(path).is_err() && **path != *file.path);
    fragments.sort();
    fragments.dedup();
    fragments
}
