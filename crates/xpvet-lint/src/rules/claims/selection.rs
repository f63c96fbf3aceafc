//! Which Compositions a claim or a composite may end up with.

use xpvet_model::{Found, Key, View, Xrd, XrdScope};
use xpvet_syntax::yaml::Node;

pub(super) enum Choice<'n> {
    /// The `name` of a reference.
    Named(&'n Node),
    /// The `matchLabels` of a selector.
    Labelled(&'n Node),
    Any,
}

impl<'n> Choice<'n> {
    /// What the object itself asks for. A reference wins over a selector.
    pub(super) fn of(object: &'n Node, xrd: &Xrd) -> Self {
        let Some(holder) = holder(object, xrd) else { return Self::Any };
        match (holder.get("compositionRef"), holder.at(&["compositionSelector", "matchLabels"])) {
            (Some(reference), _) => reference.get("name").filter(|_| !reference.is_open).map_or(Self::Any, Self::Named),
            (None, Some(labels)) if !labels.is_open => Self::Labelled(labels),
            _ => Self::Any,
        }
    }

    /// Whether the Composition is, or once it is rendered may be, one that this asks for.
    pub(super) fn may_pick<'p>(&self, view: &View<'p>, found: Found<'p>) -> bool {
        let written = |keys: &[&str]| found.object.node.at(keys);
        let may_equal = |ours: &Node, theirs: Option<&Node>| match ours.as_str() {
            Some(ours) => theirs.is_some_and(|theirs| theirs.as_str().is_none_or(|theirs| ours == theirs)),
            None => true,
        };
        let adds_labels = |overlay: &Found<'_>| overlay.object.as_kustomization().is_some_and(|it| it.adds_labels);
        let is_match = match self {
            Self::Named(name) => may_equal(name, written(&["metadata", "name"])),
            Self::Labelled(labels) => {
                labels
                    .entries()
                    .iter()
                    .all(|label| may_equal(&label.node, written(&["metadata", "labels", &label.key])))
                    || view.overlays(found.file).iter().any(adds_labels)
            }
            Self::Any => true,
        };
        is_match || view.is_partial(found.file, found.object)
    }
}

/// The mapping that holds Crossplane's own fields, if all of its keys are known.
pub(super) fn holder<'n>(object: &'n Node, xrd: &Xrd) -> Option<&'n Node> {
    let holder = if xrd.scope == XrdScope::Legacy { object.get("spec") } else { object.at(&["spec", "crossplane"]) };
    holder.filter(|holder| !holder.is_open)
}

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
