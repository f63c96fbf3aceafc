//! Which Crossplane a file is meant for.

use xpvet_packages::Major;

use crate::{Key, Releases, View, paths};

impl View<'_> {
    /// What the user said; else what the package admits, narrowed by signs in the package or the nearest folders.
    pub fn releases(&self) -> Releases {
        *self.releases.get_or_init(|| self.project.settings.releases.unwrap_or_else(|| self.infer_releases()))
    }

    fn infer_releases(&self) -> Releases {
        let signs = |folder: &str| {
            let present = [Major::V1, Major::V2].into_iter().filter(|&major| self.exists(&Key::SignOf(major), folder));
            present.map(Releases::of).reduce(Releases::widen)
        };
        let Some(root) = self.package_root() else {
            return paths::ancestors(&self.file.path).find_map(signs).unwrap_or(Releases::ANY);
        };
        let own = self.packages().iter().filter(|found| paths::folder(&found.file.path) == root);
        let admitted = own.filter_map(|found| Some(found.object.as_package()?.releases)).reduce(Releases::widen);
        let admitted = admitted.unwrap_or(Releases::ANY);
        signs(root).and_then(|signs| admitted.narrow(signs)).unwrap_or(admitted)
    }
}
