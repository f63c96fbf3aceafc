//! The names that a CRD takes up in its group.

use xpvet_syntax::yaml::Node;

/// The first name of one `names` block that another has too, and its place there.
pub(super) fn clash<'n>(ours: &'n Node, theirs: &'n Node) -> Option<(&'n Node, &'n Node)> {
    // A kind stands for the singular as well, which defaults to it in lower case.
    let resources = |names: &'n Node| {
        let singular = names.get("singular").or_else(|| names.get("kind"));
        names.get("plural").into_iter().chain(singular).chain(names.items_at(&["shortNames"]))
    };
    let kinds = |names: &'n Node| ["kind", "listKind"].into_iter().filter_map(|key| names.get(key));
    shared(kinds(ours), kinds(theirs), str::eq)
        .or_else(|| shared(resources(ours), resources(theirs), str::eq_ignore_ascii_case))
}

fn shared<'n>(
    ours: impl Iterator<Item = &'n Node>,
    theirs: impl Iterator<Item = &'n Node> + Clone,
    is_same: fn(&str, &str) -> bool,
) -> Option<(&'n Node, &'n Node)> {
    let mut pairs = ours.flat_map(|our| theirs.clone().map(move |their| (our, their)));
    pairs.find(|(our, their)| {
        our.as_str().zip(their.as_str()).is_some_and(|(our, their)| !our.is_empty() && is_same(our, their))
    })
}
