//! What kustomize does to a file before the cluster sees it.

use rustc_hash::FxHashSet;

use crate::{Found, Key, Kustomization, Object, SourceFile, View, paths};

impl<'p> View<'p> {
    /// Whether a kustomization or a test uses the file as a patch, which lacks nothing and defines nothing.
    pub fn is_patch(&self, file: &SourceFile) -> bool {
        self.exists(&Key::PatchFile(file.path.clone()), "")
    }

    /// The kustomizations that include the file, directly or through others.
    pub fn overlays(&self, file: &'p SourceFile) -> Vec<Found<'p>> {
        let mut overlays: Vec<Found<'p>> = Vec::new();
        let mut seen = FxHashSet::default();
        let mut pending: Vec<&str> = vec![&file.path];
        while let Some(path) = pending.pop() {
            for found in self.all(&Key::Includes(path.into())).filter(|found| seen.insert(&found.file.path)) {
                overlays.push(found);
                pending.push(paths::folder(&found.file.path));
            }
        }
        overlays
    }

    /// Whether the cluster may get more, or other values, than the object's text shows.
    pub fn is_partial(&self, file: &'p SourceFile, object: &Object) -> bool {
        let kind = object.type_ref.as_ref().map_or("", |type_ref| &type_ref.kind);
        let overlays = || self.overlays(file).into_iter().filter_map(|found| found.object.as_kustomization());
        self.is_patch(file) || object.is_record() || overlays().any(|overlay| self.may_change(overlay, kind))
    }

    fn may_change(&self, overlay: &Kustomization, kind: &str) -> bool {
        let mut patches =
            overlay.patch_files.iter().filter_map(|path| self.file_at(path)).flat_map(|file| &file.objects);
        overlay.may_change_any_kind
            || overlay.patched_kinds.iter().any(|patched| patched == kind)
            || patches.any(|patch| patch.node.str_at(&["kind"]) == Some(kind))
    }
}
