//! When a key counts as missing.

use xpvet_syntax::spelling;
use xpvet_syntax::yaml::Node;

/// Real keys that are within two edits of one that may stand beside them, and so are no typo of it.
const LOOKALIKES: [&str; 7] = ["base", "name", "map", "match", "math", "clampMin", "clampMax"];

/// An open mapping may yet get the key, and a misspelt key is reported as such, not as a missing one as well.
pub(super) fn surely_lacks(mapping: &Node, key: &str) -> bool {
    let written = mapping.entries().iter().map(|entry| entry.key.as_str()).filter(|key| !LOOKALIKES.contains(key));
    mapping.is_map() && !mapping.is_open && mapping.get(key).is_none() && spelling::typo_of(key, written).is_none()
}
