//! The project as it was at some earlier time, and which object of then is which of now.

use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;

use crate::{FilePath, Found, Object, Project, Role, View};

/// Something that tells an object from others, wherever its file is.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Identity {
    /// The group, the kind and `metadata.name`.
    Named(SmolStr, SmolStr, SmolStr),
    /// An XRD's name changes with its group or plural, so the kinds that it defines are further clues.
    Defines(SmolStr),
    /// A package file's name means nothing to a cluster, so its place is a second clue.
    PackageAt(FilePath),
}

/// The best first. Only the objects that a cluster keeps state for have any.
fn identities(path: &FilePath, object: &Object) -> Vec<Identity> {
    let clues = match &object.role {
        Role::Xrd(xrd) => xrd.definitions().map(|defined| Identity::Defines(defined.kind.clone())).collect(),
        Role::Package(_) => vec![Identity::PackageAt(path.clone())],
        Role::Composition(_) | Role::Install(_) => Vec::new(),
        _ => return Vec::new(),
    };
    let named = object.type_ref.as_ref().zip(object.name());
    let named = named.map(|(ty, name)| Identity::Named(ty.group.clone(), ty.kind.clone(), name.into()));
    named.into_iter().chain(clues).collect()
}

/// A file, and a position among its objects.
type Places = Vec<(FilePath, usize)>;

pub(crate) struct Past {
    project: Project,
    in_file: FxHashMap<(FilePath, Identity), Places>,
    /// The objects that are no longer in their file under their name.
    departed: FxHashMap<Identity, Places>,
    /// The XRDs and Compositions whose name nothing has now.
    gone: Vec<(FilePath, String)>,
}

impl Project {
    /// Gives the project an earlier state to be compared with. Objects are paired as the project is now.
    pub fn set_past(&mut self, texts: Vec<(FilePath, String)>) {
        let project = Self::new(texts, self.settings.clone(), self.schemas.clone());
        let mut present = FxHashSet::default();
        for file in self.files() {
            let names = file.objects.iter().filter_map(|object| identities(&file.path, object).into_iter().next());
            present.extend(names.map(|name| (file.path.clone(), name)));
        }
        let anywhere: FxHashSet<&Identity> = present.iter().map(|(_, name)| name).collect();
        let (mut in_file, mut departed) = (FxHashMap::<_, Places>::default(), FxHashMap::<_, Places>::default());
        let mut gone = Vec::new();
        for file in project.files().filter(|file| !project.view(file).is_patch(file)) {
            for (position, object) in file.objects.iter().enumerate() {
                let mut identities = identities(&file.path, object);
                let Some(name) = identities.first().cloned() else { continue };
                // An object that lives on under its name was not renamed.
                if anywhere.contains(&name) {
                    identities.truncate(1);
                } else if let (Role::Xrd(_) | Role::Composition(_), Identity::Named(_, kind, name)) =
                    (&object.role, &name)
                {
                    gone.push((file.path.clone(), format!("{kind} {name}")));
                }
                let has_stayed = present.contains(&(file.path.clone(), name));
                for identity in identities {
                    let places = if has_stayed {
                        in_file.entry((file.path.clone(), identity)).or_default()
                    } else {
                        departed.entry(identity).or_default()
                    };
                    places.push((file.path.clone(), position));
                }
            }
        }
        self.past = Some(Box::new(Past { project, in_file, departed, gone }));
    }

    /// The XRDs and Compositions of the past whose name nothing has now, each with the file that it was in.
    pub fn gone(&self) -> &[(FilePath, String)] {
        self.past.as_ref().map_or(&[], |past| &past.gone)
    }
}

impl<'p> View<'p> {
    /// What an object of this view's file may have been, each with the view that its file had then. A copy of an object
    /// that is still in its old place has no past.
    pub fn earlier(&self, object: &Object) -> Vec<(View<'p>, &'p Object)> {
        let Some(past) = self.project.past.as_deref().filter(|_| !self.is_patch(self.file)) else { return Vec::new() };
        let places = identities(&self.file.path, object).into_iter().find_map(|identity| {
            past.in_file.get(&(self.file.path.clone(), identity.clone())).or_else(|| past.departed.get(&identity))
        });
        let found = places.into_iter().flatten().filter_map(|(path, position)| {
            let file = past.project.file(path)?;
            Some(Found { file, object: file.objects.get(*position)? })
        });
        found.map(|Found { file, object }| (past.project.view(file), object)).collect()
    }
}
