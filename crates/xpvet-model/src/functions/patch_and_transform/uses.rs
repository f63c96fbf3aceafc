//! Every field path of a pipeline, with the object that it points into.

use std::rc::Rc;

use rustc_hash::FxHashSet;
use xpvet_schema::{Resolution, Schema};
use xpvet_syntax::yaml::Node;

use super::{AppliedPatch, Patch, PathRef, Probe, Side, Templates};
use crate::{Composed, Engine, Lookup, Pipeline, Stage, View};

/// Where a patch or a check runs.
#[derive(Clone, Copy)]
pub struct Site<'a> {
    pub pipeline: &'a Pipeline<'a>,
    pub stage: &'a Stage<'a>,
    pub engine: Engine,
    /// `None` outside a resource, and where the resource comes from a step that cannot be read.
    pub resource: Option<&'a Composed<'a>>,
    /// The `patchSetName` that brought the patch here.
    pub via: Option<&'a Node>,
}

#[derive(Clone, Copy)]
pub enum Access<'a> {
    Source(&'a Patch),
    Target(&'a Patch),
    Readiness(&'a Node),
    ConnectionDetail(&'a Node),
}

#[derive(Clone, Copy)]
pub struct PathUse<'a> {
    pub site: Site<'a>,
    pub path: &'a PathRef,
    pub side: Side,
    pub access: Access<'a>,
}

impl<'a> Site<'a> {
    /// The candidates for the kind at one end. The environment has none.
    pub fn lookup(&self, view: &View<'_>, side: Side) -> Rc<Lookup> {
        match side {
            Side::Composite => Rc::clone(&self.pipeline.composite),
            Side::Composed => self
                .resource
                .and_then(|resource| resource.type_ref.as_ref())
                .map(|ty| view.lookup(ty))
                .unwrap_or_default(),
            Side::Environment => Rc::default(),
        }
    }

    /// The steps that run before this one, and those that run after it.
    pub fn neighbours(&self) -> (&'a [Stage<'a>], &'a [Stage<'a>]) {
        self.pipeline.neighbours(self.stage)
    }

    pub fn paths_of(self, patch: &'a Patch) -> impl Iterator<Item = PathUse<'a>> {
        patch.sides().into_iter().flat_map(move |(from, to)| {
            let sources = patch.sources.iter().map(move |path| (path, from, Access::Source(patch)));
            let target = patch.target.iter().map(move |path| (path, to, Access::Target(patch)));
            sources.chain(target).map(move |(path, side, access)| PathUse { site: self, path, side, access })
        })
    }

    fn paths_in(self, probes: &'a [Probe], access: fn(&'a Node) -> Access<'a>) -> impl Iterator<Item = PathUse<'a>> {
        probes.iter().filter_map(move |probe| {
            Some(PathUse { site: self, path: probe.path.as_ref()?, side: Side::Composed, access: access(&probe.node) })
        })
    }
}

impl PathUse<'_> {
    /// A path that does not parse leads nowhere in particular.
    pub fn resolve<'s>(&self, root: &'s Schema) -> Resolution<'s> {
        let wildcards = matches!(self.access, Access::Target(patch) if patch.expands_wildcards());
        self.path.path().map_or(Resolution::Free, |path| root.resolve(path, wildcards))
    }
}

impl<'a> Pipeline<'a> {
    /// The stages that have resource templates.
    pub fn template_sites(&'a self) -> impl Iterator<Item = (Site<'a>, &'a Templates)> {
        self.stages.iter().filter_map(|stage| {
            let templates = stage.templates.as_ref()?;
            Some((Site { pipeline: self, stage, engine: templates.engine, resource: None, via: None }, templates))
        })
    }

    /// Each patch at each place where it runs. One in a set that nothing uses comes once, with no resource.
    pub fn patch_uses(&'a self) -> Vec<(Site<'a>, &'a Patch)> {
        let mut uses = Vec::new();
        for (site, templates) in self.template_sites() {
            let first = uses.len();
            for (template, resource) in self.entries(site.stage) {
                let at = |AppliedPatch { patch, via }: &'a AppliedPatch| {
                    (Site { resource, via: via.as_ref(), ..site }, &**patch)
                };
                uses.extend(template.patches.iter().map(at));
            }
            let applied: FxHashSet<*const Patch> =
                uses[first..].iter().map(|(_, patch)| std::ptr::from_ref(*patch)).collect();
            let unused = templates
                .patch_sets
                .iter()
                .flat_map(|set| &set.patches)
                .filter(|patch| !applied.contains(&Rc::as_ptr(patch)));
            uses.extend(unused.chain(&templates.environment).chain(&templates.secret).map(|patch| (site, &**patch)));
        }
        uses
    }

    pub fn path_uses(&'a self) -> Vec<PathUse<'a>> {
        let mut uses: Vec<PathUse<'a>> =
            self.patch_uses().into_iter().flat_map(|(site, patch)| site.paths_of(patch)).collect();
        for (site, _) in self.template_sites() {
            for (template, resource) in self.entries(site.stage) {
                let site = Site { resource, ..site };
                uses.extend(site.paths_in(&template.readiness_checks, Access::Readiness));
                uses.extend(site.paths_in(&template.connection_details, Access::ConnectionDetail));
            }
        }
        uses
    }
}
