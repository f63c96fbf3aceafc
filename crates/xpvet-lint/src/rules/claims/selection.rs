//! Which Compositions a claim or a composite may end up with.

use xpvet_model::{Found, Key, View, Xrd};
use xpvet_syntax::yaml::Node;

/// Whether the object tries to choose, even if in the wrong place or the wrong way.
pub(super) fn asks(object: &Node) -> bool {
    let mut entries = object.entries_at(&["spec"]).iter().chain(object.entries_at(&["spec", "crossplane"]));
    entries.any(|entry| matches!(entry.key.as_str(), "compositionRef" | "compositionSelector"))
}

/// Whether the object shows signs of having been in a cluster.
pub(super) fn is_read_back(object: &Node, holder: &Node) -> bool {
    object.get("status").is_some()
        || object.at(&["metadata", "uid"]).is_some()
        || ["resourceRef", "resourceRefs", "claimRef"].iter().any(|key| holder.get(key).is_some())
}

/// Every Composition for the XRD, or none if there may be more that cannot be read.
///
/// One that names the claim's kind is included, since that mistake is reported where it is.
pub(super) fn compositions_for<'p>(view: &View<'p>, xrd: &Xrd) -> Vec<Found<'p>> {
    let keys = xrd.definitions().map(|defined| Key::Composes(defined.group.clone(), defined.kind.clone()));
    keys.filter(|_| !view.may_hide("Composition")).flat_map(|key| view.all(&key)).collect()
}
