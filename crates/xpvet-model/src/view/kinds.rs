//! Which definition of a kind applies.

use std::collections::BTreeSet;
use std::rc::Rc;
use std::sync::Arc;

use smol_str::SmolStr;
use xpvet_packages::{Origin, Pin, builtin, catalog};
use xpvet_schema::Definition;

use crate::{Fit, Found, Key, Kind, Lookup, Object, Role, Source, TypeRef, View, Xrd, paths};

impl<'p> View<'p> {
    pub fn lookup(&self, type_ref: &TypeRef) -> Rc<Lookup> {
        self.lookup_by_name(&type_ref.group, &type_ref.version, &type_ref.kind)
    }

    /// The project's own definition wins; then come Crossplane's and Kubernetes' kinds, then packages.
    pub fn lookup_by_name(&self, group: &str, version: &str, kind: &str) -> Rc<Lookup> {
        let key = [group, version, kind].map(SmolStr::from);
        if let Some(known) = self.lookups.borrow().get(&key) {
            return Rc::clone(known);
        }
        let is_wanted = |candidate: &Kind| candidate.name() == kind;
        let nearest = self.nearest(&Key::Defines(group.into(), kind.into()));
        let mut kinds: Vec<Kind> =
            nearest.iter().flat_map(|found| defined_by(found, version)).filter(is_wanted).collect();
        // Among independent examples, one without an XRD of its own owes nothing to those of its neighbours.
        if nearest.len() > 1 && !kinds.iter().any(Kind::is_served) && self.is_example_apart(group, kind, &nearest) {
            kinds.clear();
        }
        // A copy of Crossplane's own CRDs in the tree says nothing of the release in use.
        let built_in: Vec<Kind> = self.built_in(group, version).filter(is_wanted).collect();
        if !built_in.is_empty() {
            kinds = built_in;
        }
        let lookup = Rc::new(if kinds.is_empty() {
            self.packaged(group, version, Some(kind))
        } else {
            Lookup { kinds, fit: Fit::Exact }
        });
        self.lookups.borrow_mut().insert(key, Rc::clone(&lookup));
        lookup
    }

    /// Whether this file's folder has a Composition for the kind, and so has each folder of a definition, apart.
    fn is_example_apart(&self, group: &str, kind: &str, definitions: &[Found<'p>]) -> bool {
        let (key, own) = (Key::Composes(group.into(), kind.into()), paths::folder(&self.file.path));
        let is_apart = |folder: &str| folder != own && self.exists(&key, folder);
        self.exists(&key, own) && definitions.iter().all(|found| is_apart(paths::folder(&found.file.path)))
    }

    /// Whether an object is one to check. Other YAML, such as a Deployment, is left alone.
    pub fn concerns_crossplane(&self, object: &Object) -> bool {
        let group = object.node.str_at(&["apiVersion"]).map(TypeRef::split);
        self.is_crossplane_api(group.map_or("", |(group, _)| group), object.node.str_at(&["kind"]).unwrap_or_default())
    }

    /// Whether the group is Crossplane's, a provider's or the project's own. Without one, the kind may tell.
    pub fn is_crossplane_api(&self, group: &str, kind: &str) -> bool {
        if group.is_empty() {
            return matches!(kind, "Composition" | "CompositeResourceDefinition");
        }
        let is_function_input = group.ends_with(".fn.crossplane.io") || group == "render.crossplane.io";
        !is_function_input && [".crossplane.io", ".upbound.io"].iter().any(|domain| group.ends_with(domain))
            || self.exists(&Key::CrossplaneApi(group.into()), "")
            || !self.providers_of(group).is_empty()
            || !self.project.schemas.kinds(group).is_empty()
            || !self.project.schemas.xrds(group).is_empty()
    }

    /// Every group with a known kind. It is not recorded, and so is not for rules.
    pub fn groups(&self) -> BTreeSet<&'p str> {
        let own = self
            .project
            .index
            .keys()
            .filter_map(|key| if let Key::DefinesIn(group) = key { Some(group) } else { None });
        let built_in =
            self.releases().majors().flat_map(builtin::crossplane_groups).chain(builtin::kubernetes_groups());
        let mut groups: BTreeSet<&'p str> = built_in.collect();
        groups.extend(own.map(SmolStr::as_str).chain(self.project.schemas.groups()));
        groups
    }

    /// Every known kind of a group, from any source. A name may come more than once.
    pub fn kinds_in(&self, group: &str, version: &str) -> Vec<Kind> {
        let own = self.all(&Key::DefinesIn(group.into())).flat_map(|found| defined_by(&found, version));
        own.chain(self.built_in(group, version)).chain(self.stored(group, version, None)).collect()
    }

    fn built_in(&self, group: &str, version: &str) -> impl Iterator<Item = Kind> {
        let is_crossplane = catalog::is_crossplane_group(group);
        let majors = is_crossplane.then(|| self.releases().majors()).into_iter().flatten();
        let crossplane = majors.flat_map(move |major| {
            builtin::crossplane(major, group).iter().map(move |kind| (kind, Source::Crossplane(major)))
        });
        let kubernetes = builtin::kubernetes(group).iter().map(|kind| (kind, Source::Kubernetes));
        crossplane.chain(kubernetes).map(move |(definition, source)| kind_of(definition, version, source, None))
    }

    /// The kinds of a group, or one of them, in the package versions that best fit the project's pins.
    pub fn packaged(&self, group: &str, version: &str, kind: Option<&str>) -> Lookup {
        let mut kinds = self.stored(group, version, kind);
        if kinds.is_empty() {
            return Lookup::default();
        }
        let pins = self.pins(group);
        let fits = |origin: &Origin| {
            origin.fits_any_pin() || pins.iter().any(|(id, pin)| origin.ids.contains(id) && origin.fits(pin))
        };
        let is_pinned = !pins.is_empty() && pins.iter().all(|(_, pin)| !matches!(pin, Pin::Any));
        let fit = if !is_pinned {
            Fit::Unpinned
        } else if self.project.schemas.kinds(group).iter().any(|stored| fits(&stored.origin)) {
            kinds.retain(|kind| matches!(&kind.source, Source::Package(origin) if fits(origin)));
            Fit::Exact
        } else {
            Fit::Approximate
        };
        Lookup { kinds, fit }
    }

    /// Newest version first.
    fn stored(&self, group: &str, version: &str, kind: Option<&str>) -> Vec<Kind> {
        let store = &self.project.schemas;
        let is_wanted = |definition: &Definition| kind.is_none_or(|kind| definition.kind == kind);
        let mut kinds = Vec::new();
        for stored in store.kinds(group).iter().filter(|stored| is_wanted(&stored.definition)) {
            kinds.push(kind_of(&stored.definition, version, Source::Package(Arc::clone(&stored.origin)), None));
        }
        for (origin, node) in store.xrds(group).iter() {
            let Some(xrd) = TypeRef::read(node).map(|type_ref| Arc::new(Xrd::read(node, &type_ref))) else { continue };
            let wanted = xrd.definitions().filter(|definition| is_wanted(definition));
            kinds.extend(
                wanted.map(|definition| kind_of(definition, version, Source::Package(Arc::clone(origin)), Some(&xrd))),
            );
        }
        kinds.sort_by_key(|kind| {
            std::cmp::Reverse(if let Source::Package(origin) = &kind.source { origin.version.clone() } else { None })
        });
        kinds
    }
}

fn kind_of(definition: &Arc<Definition>, version: &str, source: Source, xrd: Option<&Arc<Xrd>>) -> Kind {
    Kind { definition: Arc::clone(definition), version: version.into(), source, xrd: xrd.cloned() }
}

fn defined_by(found: &Found<'_>, version: &str) -> Vec<Kind> {
    let node = &found.object.node;
    let source = |names: &str| {
        Source::Project(found.file.span(node.at(&["spec", names, "kind"]).map_or(node.head, |kind| kind.range)))
    };
    match &found.object.role {
        Role::Crd(definition) => vec![kind_of(definition, version, source("names"), None)],
        Role::Xrd(xrd) => {
            // Where an XRD gives both the same name, that is its mistake, and the name means the composite.
            let claim = xrd
                .claim
                .as_ref()
                .filter(|claim| xrd.composite.as_ref().is_none_or(|composite| composite.kind != claim.kind));
            let defined = [(xrd.composite.as_ref(), "names"), (claim, "claimNames")].into_iter();
            defined
                .filter_map(|(definition, names)| Some(kind_of(definition?, version, source(names), Some(xrd))))
                .collect()
        }
        _ => Vec::new(),
    }
}
