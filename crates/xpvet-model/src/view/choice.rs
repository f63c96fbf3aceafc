//! Which Compositions a claim or a composite may end up with.

use xpvet_syntax::yaml::Node;

use crate::{Found, Key, Kind, View, Xrd, XrdScope, paths};

pub enum Choice<'n> {
    /// The `name` of a reference.
    Named(&'n Node),
    /// The `matchLabels` of a selector.
    Labelled(&'n Node),
    Any,
}

impl<'n> Choice<'n> {
    /// What the object itself asks for. A reference wins over a selector.
    pub fn of(object: &'n Node, xrd: &Xrd) -> Self {
        let Some(holder) = Self::holder(object, xrd) else { return Self::Any };
        match (holder.get("compositionRef"), holder.at(&["compositionSelector", "matchLabels"])) {
            (Some(reference), _) => reference.get("name").filter(|_| !reference.is_open).map_or(Self::Any, Self::Named),
            (None, Some(labels)) if !labels.is_open => Self::Labelled(labels),
            _ => Self::Any,
        }
    }

    /// The mapping that holds Crossplane's own fields, if all of its keys are known.
    pub fn holder(object: &'n Node, xrd: &Xrd) -> Option<&'n Node> {
        let holder =
            if xrd.scope == XrdScope::Legacy { object.get("spec") } else { object.at(&["spec", "crossplane"]) };
        holder.filter(|holder| !holder.is_open)
    }

    /// The same with the XRD's say: it may enforce a Composition, or have one for objects that ask for none.
    fn settled(object: &'n Node, xrd: &'n Xrd) -> Self {
        let holders = [Some(object), object.get("spec"), object.at(&["spec", "crossplane"])];
        let may_ask = |holder: &Node| {
            holder.is_open
                || holder.is_unknown()
                || holder.get("compositionRef").or(holder.get("compositionSelector")).is_some()
        };
        let default =
            xrd.spec(&["defaultCompositionRef", "name"]).filter(|_| !holders.into_iter().flatten().any(may_ask));
        xrd.spec(&["enforcedCompositionRef", "name"]).or(default).map_or_else(|| Self::of(object, xrd), Self::Named)
    }

    /// Whether the Composition is, or once it is rendered may be, one that this asks for.
    pub fn may_pick<'p>(&self, view: &View<'p>, found: Found<'p>) -> bool {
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

impl<'p> View<'p> {
    /// The Compositions for a composite kind or, given an object of that kind, those that it may get. Where the project
    /// has several copies of the XRD, each has the Compositions that are nearest to it.
    pub fn compositions_for(&self, kind: &Kind, object: Option<&Node>) -> Vec<Found<'p>> {
        let Some(xrd) = &kind.xrd else { return Vec::new() };
        let (group, name) = (&kind.definition.group, &kind.definition.kind);
        let key = Key::Composes(group.clone(), name.clone());
        let has_copies = self.all(&Key::Defines(group.clone(), name.clone())).nth(1).is_some();
        let home = kind.definition_span().filter(|_| has_copies).map(|span| span.file).unwrap_or_default();
        let folder = paths::ancestors(&home).find(|folder| self.exists(&key, folder)).unwrap_or_default();
        let choice = object.map_or(Choice::Any, |object| Choice::settled(object, xrd));
        self.under(&key, folder).filter(|&found| choice.may_pick(self, found)).collect()
    }
}
