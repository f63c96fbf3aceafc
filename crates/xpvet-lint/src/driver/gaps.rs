//! What goes unchecked for want of a schema, and what would supply one.

use xpvet_model::{Declared, Fit, Found, Lookup, Object, PackageKind, Source, TypeRef};
use xpvet_packages::catalog;

use crate::context::Context;

/// The kinds of a provider that the catalog lacks are not even recognised until it is fetched.
pub(super) fn note_unfetched(cx: &mut Context<'_>, object: &Object) {
    for Declared { dependency, .. } in (Found { file: cx.file, object }).declared() {
        let is_at_hand = |name: &&str| cx.view.project.schemas.packages().any(|origin| origin.name == *name);
        let is_unknown = dependency.kind == PackageKind::Provider && dependency.ids.is_empty();
        if let Some(name) = dependency.name().filter(|name| is_unknown && !is_at_hand(name)) {
            cx.unchecked("kinds of a provider that is not at hand", name, "run `xpvet fetch`");
        }
    }
}

pub(super) fn note_missing_schema(cx: &mut Context<'_>, type_ref: &TypeRef, lookup: &Lookup) {
    let group = if type_ref.group.is_empty() { type_ref.api_version() } else { &type_ref.group };
    // A version that is not served is a finding, and no schema would close that gap.
    let is_unserved = lookup.fit == Fit::Exact
        && lookup.kinds.iter().any(|kind| !matches!(kind.source, Source::Kubernetes))
        && !lookup.kinds.iter().any(|kind| kind.is_served());
    if lookup.best().is_none() && !is_unserved {
        let has_known_provider = !catalog::providers_of(group).is_empty();
        let remedy = if has_known_provider {
            "run `xpvet fetch`, or pass the provider's CRDs with `--schemas`"
        } else {
            "run `xpvet fetch` if a dependency defines it, or pass the CRD or XRD with `--schemas`"
        };
        cx.unchecked("no schema", group, remedy);
    } else if lookup.fit == Fit::Approximate {
        cx.unchecked("no schema of the pinned version", group, "run `xpvet fetch`, or pass its CRDs with `--schemas`");
    }
}
