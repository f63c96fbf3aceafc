//! What a Composition or an Operation does: its steps with their functions, and the resources that come out.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use xpvet_packages::Pin;
use xpvet_syntax::yaml::Node;

use crate::functions::go_templating::{self, Script, Source};
use crate::functions::patch_and_transform::{Template, Templates};
use crate::functions::{Function, kcl};
use crate::releases::admits_minor;
use crate::{Composed, Composition, Engine, Fit, Lookup, Mode, Object, Role, Step, View};

pub struct Pipeline<'p> {
    pub object: &'p Object,
    /// `None` for an Operation.
    pub composition: Option<&'p Composition>,
    /// The composite that patches and templates read. Empty if its XRD is not at hand.
    pub composite: Rc<Lookup>,
    /// A native Composition has a single stage.
    pub stages: Vec<Stage<'p>>,
    pub resources: Vec<Composed<'p>>,
}

pub struct Stage<'p> {
    /// `None` in native mode.
    pub step: Option<&'p Step>,
    pub function: Function,
    /// The version of the function that the project asks for.
    pub pin: Pin,
    pub templates: Option<Templates>,
    /// A Go template that is in the project.
    pub script: Option<Script<'p>>,
    /// For each of `templates.resources`, the position in [`Pipeline::resources`] of what it makes or patches.
    resource_of: Vec<Option<usize>>,
    /// How many of [`Pipeline::resources`] the steps before it make.
    pub resources_before: usize,
}

impl Stage<'_> {
    /// Whether the step may make or change resources in ways that are not known.
    pub fn is_opaque(&self) -> bool {
        matches!(self.function, Function::GoTemplating | Function::Kcl | Function::Other)
            && !self.script.as_ref().is_some_and(Script::is_plain)
    }

    /// Whether all that it makes is in [`Pipeline::resources`], if perhaps under a computed name.
    pub fn shows_its_resources(&self) -> bool {
        self.script.as_ref().map_or(!self.is_opaque(), |script| script.unread == 0)
    }

    /// Newer functions refuse an input that has a field which they do not know.
    pub fn ignores_unknown_input(&self) -> bool {
        match self.function {
            Function::PatchAndTransform => self.is_before(4),
            Function::AutoReady => self.is_before(7),
            _ => false,
        }
    }

    /// Whether the function is pinned to versions that are all older than v0.`minor`.
    pub fn is_before(&self, minor: u64) -> bool {
        let admits = |minor: u64| admits_minor(&self.pin, 0, minor);
        self.step.is_some() && (0..minor).any(admits) && !(minor..minor + 20).any(admits)
    }
}

impl<'p> Pipeline<'p> {
    /// Whether there may be more resources than those listed.
    pub fn is_open(&self) -> bool {
        self.stages.iter().any(Stage::is_opaque)
    }

    /// The stages that run before one of its own, and those that run after it.
    pub fn neighbours(&self, stage: &Stage<'_>) -> (&[Stage<'p>], &[Stage<'p>]) {
        let position = self.stages.iter().position(|other| std::ptr::addr_eq(other, stage)).unwrap_or_default();
        (&self.stages[..position], &self.stages[position + 1..])
    }

    /// The position of the stage that makes the resource at this position.
    pub fn stage_of(&self, resource: usize) -> usize {
        self.stages.partition_point(|stage| stage.resources_before <= resource).saturating_sub(1)
    }

    /// The entries of a stage's `resources`, each with the resource that it makes or patches.
    pub fn entries<'a>(
        &'a self,
        stage: &'a Stage<'p>,
    ) -> impl Iterator<Item = (&'a Template, Option<&'a Composed<'p>>)> {
        let templates = stage.templates.iter().flat_map(|templates| &templates.resources);
        templates.zip(stage.resource_of.iter().map(|position| self.resources.get((*position)?)))
    }

    fn add_stage(
        &mut self,
        view: &View<'p>,
        step: Option<&'p Step>,
        (function, pin): (Function, Pin),
        input: Option<&Node>,
    ) {
        let engine = if step.is_some() { Engine::Function } else { Engine::Native };
        let resources_before = self.resources.len();
        if let Some(input) = input.filter(|_| function == Function::Kcl) {
            self.resources.extend(kcl::resources(view, input, self.composition.and_then(|it| it.type_ref.as_ref())));
        }
        let templates =
            input.filter(|_| function == Function::PatchAndTransform).map(|input| Templates::read(input, engine));
        let resource_of = templates.as_ref().map(|templates| self.compose(view, templates)).unwrap_or_default();
        let stage = Stage { step, function, pin, templates, script: None, resource_of, resources_before };
        if stage.is_opaque() {
            self.resources.iter_mut().for_each(|resource| resource.may_be_completed = true);
        }
        self.stages.push(stage);
    }

    /// A template replaces an earlier resource whole, so it completes one only by reading and printing it again.
    fn add_script(&mut self, step: &'p Step, pin: Pin, source: Source<'p>) {
        let mut script = Script::read(source, self);
        if script.reads_desired() || script.unread > 0 {
            self.resources.iter_mut().for_each(|resource| resource.may_be_completed = true);
        }
        let resources_before = self.resources.len();
        script.compose(&mut self.resources);
        self.stages.push(Stage {
            step: Some(step),
            function: Function::GoTemplating,
            pin,
            templates: None,
            script: Some(script),
            resource_of: Vec::new(),
            resources_before,
        });
    }

    fn add_step(&mut self, view: &View<'p>, step: &'p Step) {
        let (function, pin) = Function::identify(view, step);
        match Source::of_step(view, step, function) {
            Some(source) => self.add_script(step, pin, source),
            None => self.add_stage(view, Some(step), (function, pin), step.input()),
        }
    }

    /// An entry with no `base` patches the resource of the same name from an earlier step.
    fn compose(&mut self, view: &View<'p>, templates: &Templates) -> Vec<Option<usize>> {
        let named = self
            .resources
            .iter()
            .enumerate()
            .filter_map(|(position, resource)| Some((resource.name()?.to_owned(), position)));
        let earlier: FxHashMap<String, usize> = named.collect();
        let position_of = |template: &Template| {
            if let Some(composed) = template.compose(view.file, templates.engine) {
                self.resources.push(composed);
                return Some(self.resources.len() - 1);
            }
            let position = *earlier.get(template.name()?.as_str()?)?;
            template.apply_to(&mut self.resources[position]);
            Some(position)
        };
        templates.resources.iter().map(position_of).collect()
    }
}

impl<'p> View<'p> {
    /// `object` is one of this view's file. `None` unless it is a Composition or an Operation.
    pub fn pipeline(&self, object: &'p Object) -> Option<Pipeline<'p>> {
        let (composition, steps) = match &object.role {
            Role::Composition(composition) => (Some(&**composition), &composition.steps),
            Role::Operation(steps) => (None, steps),
            _ => return None,
        };
        let composite = composition.map(|composition| self.composite_of(composition)).unwrap_or_default();
        let mut pipeline = Pipeline { object, composition, composite, stages: Vec::new(), resources: Vec::new() };
        match composition.filter(|composition| composition.mode == Mode::Native) {
            Some(native) => pipeline.add_stage(self, None, (Function::PatchAndTransform, Pin::Any), Some(&native.spec)),
            None => steps.iter().for_each(|step| pipeline.add_step(self, step)),
        }
        go_templating::attach_kinds(&mut pipeline, self);
        Some(pipeline)
    }

    /// A Composition that names the claim's kind has one mistake, not one per patch: it is read as meant.
    fn composite_of(&self, composition: &Composition) -> Rc<Lookup> {
        let Some(type_ref) = &composition.type_ref else { return Rc::default() };
        let lookup = self.lookup(type_ref);
        let claimed =
            lookup.kinds.iter().filter(|kind| kind.is_claim()).find_map(|kind| kind.xrd.as_ref()?.composite.as_ref());
        match claimed.filter(|_| lookup.fit == Fit::Exact && lookup.kinds.iter().all(|kind| kind.is_claim())) {
            Some(composite) => self.lookup_by_name(&type_ref.group, &type_ref.version, &composite.kind),
            None => lookup,
        }
    }
}
