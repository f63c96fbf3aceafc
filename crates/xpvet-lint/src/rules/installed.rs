//! Which objects of a repository end up in one cluster.

use xpvet_model::{Found, Object, View, paths};

/// Whether the folder, within the view's package, is one of tests or examples.
pub(super) fn is_sample(view: &View<'_>, folder: &str) -> bool {
    let inside = folder.strip_prefix(view.package_root().unwrap_or_default()).unwrap_or(folder);
    paths::is_for_samples(inside)
}

/// Whether both are in one package or in none, as they are written. A sample goes only with its neighbours.
pub(super) fn together<'p>(view: &View<'p>, object: &Object, other: Found<'p>) -> bool {
    let folders = [&view.file.path, &other.file.path].map(|path| paths::folder(path));
    (folders[0] == folders[1] || !folders.iter().any(|folder| is_sample(view, folder)))
        && view.as_seen_from(other.file, |view| view.package_root()) == view.package_root()
        && !view.is_partial(view.file, object)
        && !view.is_partial(other.file, other.object)
}
