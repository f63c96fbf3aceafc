use std::ops::Range;
use std::rc::Rc;

use rustc_hash::FxHashSet;
use smol_str::SmolStr;
use xpvet_schema::Schema;
use xpvet_syntax::FieldPath;
use xpvet_syntax::yaml::Node;

use super::overlaps;
use crate::functions::{Function, sequencer};
use crate::{Composed, Engine, Found, Lookup, Pipeline, Span, Stage, TypeRef, View};

/// Something that a Composition can read. A number is a position in [`Wiring::parts`].
#[derive(Clone, Debug)]
pub enum Place {
    Composite(FieldPath),
    /// A field of the live resource. With an empty path, that it exists.
    Observed(usize, FieldPath),
    Ready(usize),
    /// The environment, or anything else that is not followed.
    Elsewhere,
}

#[derive(Clone, Debug)]
pub struct Read {
    pub place: Place,
    pub span: Span,
}

/// A value that is put in a field once all of its sources are there.
pub struct Transfer {
    pub from: Vec<Read>,
    pub to: FieldPath,
    pub span: Span,
    /// The patch that does it, unless a template does.
    pub patch: Option<Node>,
    pub is_required: bool,
}

/// What holds a resource back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gate {
    /// `policy.fromFieldPath: Required`.
    Patch,
    Sequence,
    /// An `if` or `with` of a template.
    Condition,
}

pub struct Wait {
    pub on: Read,
    pub gate: Gate,
    /// False if it applies only under some condition.
    pub is_certain: bool,
}

/// A composed resource.
pub struct Part<'p> {
    pub name: Option<SmolStr>,
    pub type_ref: Option<TypeRef>,
    pub lookup: Rc<Lookup>,
    pub body: Node,
    /// Its kind, else whatever else stands for it.
    pub span: Span,
    /// Whether some composites may do without it.
    pub is_conditional: bool,
    /// Whether a step that cannot be read may add to it.
    pub is_open: bool,
    pub waits: Vec<Wait>,
    pub inputs: Vec<Transfer>,
    /// The fields that its readiness checks need.
    pub probes: Vec<Read>,
    /// The keys that are read from its connection Secret.
    pub keys_read: Vec<ConnectionKey>,
    /// For a composite, the Compositions that it may get.
    pub compositions: Vec<Found<'p>>,
}

#[derive(Clone)]
pub struct ConnectionKey {
    pub name: SmolStr,
    pub span: Span,
    /// The string that holds the name, where it is one.
    pub node: Option<Node>,
}

pub struct Wiring<'p> {
    pub found: Found<'p>,
    pub composite: Rc<Lookup>,
    pub engine: Engine,
    /// One for each of the pipeline's resources, in the same order.
    pub parts: Vec<Part<'p>>,
    /// What is written to the composite.
    pub outputs: Vec<Transfer>,
    pub may_write_more: bool,
    /// The fields of the composite that are used, each with all that is in it.
    pub reads: Vec<FieldPath>,
    /// The names of fields that are read from something which may be a part of the composite.
    pub names_read: FxHashSet<SmolStr>,
    pub may_read_more: bool,
    /// The connection details that the composite gets.
    pub keys: Vec<ConnectionKey>,
    pub may_have_more_keys: bool,
}

impl<'p> Wiring<'p> {
    /// `pipeline` is one of the view's file.
    pub fn of(view: &View<'p>, pipeline: &Pipeline<'_>, found: Found<'p>) -> Self {
        let is_partial = view.is_partial(found.file, found.object);
        let is_open = is_partial || !pipeline.stages.iter().all(Stage::shows_its_resources);
        let is_native = pipeline.stages.iter().any(|stage| stage.step.is_none());
        let mut wiring = Self {
            found,
            composite: Rc::clone(&pipeline.composite),
            engine: if is_native { Engine::Native } else { Engine::Function },
            parts: pipeline.resources.iter().map(|resource| Part::of(view, resource, is_partial)).collect(),
            outputs: Vec::new(),
            reads: Vec::new(),
            names_read: FxHashSet::default(),
            keys: Vec::new(),
            may_write_more: is_open,
            may_read_more: is_open,
            may_have_more_keys: is_open,
        };
        for stage in &pipeline.stages {
            wiring.add_patches(pipeline, stage);
            stage.script.iter().for_each(|script| wiring.add_script(script));
            wiring.add_input(stage);
        }
        wiring
    }

    fn add_input(&mut self, stage: &Stage<'_>) {
        stage.input_paths().iter().for_each(|path| self.note_read(path.path()));
        let is_indirect = |expression: &&Node| expression.as_str().is_none_or(|text| text.contains('['));
        self.may_read_more |= stage.expressions().iter().any(is_indirect);
        let earlier = 0..stage.resources_before;
        match (stage.function, stage.input()) {
            (Function::Sequencer, Some(input)) => {
                let rules = sequencer::rules(input).filter(|rule| rule.orders_creation());
                rules.for_each(|rule| self.add_sequence(rule, &earlier));
            }
            (Function::Kcl, _) => {
                // Those of later steps have names.
                let guessed = self.parts[earlier.end..].iter_mut().take_while(|part| part.name.is_none());
                guessed.for_each(|part| part.is_conditional = true);
            }
            (Function::CelFilter, _) => {
                let patterns = stage.name_patterns();
                let may_drop = |name: &str| patterns.iter().any(|it| it.matches(name) || !it.is_usable());
                for part in &mut self.parts[earlier] {
                    part.is_conditional |= part.name.as_deref().is_none_or(may_drop);
                }
            }
            _ => {}
        }
    }

    /// Each entry waits for all those before it, which follows from its waiting for the last of them.
    fn add_sequence(&mut self, rule: sequencer::Rule<'_>, earlier: &Range<usize>) {
        let mut before: Vec<usize> = Vec::new();
        for pattern in rule.sequence() {
            let is_match = |&at: &usize| self.parts[at].name.as_deref().is_some_and(|name| pattern.matches(name));
            let matching: Vec<usize> = earlier.clone().filter(is_match).collect();
            for (&part, &on) in matching.iter().flat_map(|part| before.iter().map(move |on| (part, on))) {
                let is_certain = rule.condition().is_none() && !self.parts[on].may_be_absent();
                let on = Read { place: Place::Ready(on), span: self.found.file.span(pattern.node.range) };
                self.parts[part].waits.push(Wait { on, gate: Gate::Sequence, is_certain });
            }
            if !matching.is_empty() {
                before = matching;
            }
        }
    }

    /// A path with a mistake in it may have been meant for anything beside the wrong name.
    pub(super) fn note_read(&mut self, path: Option<&FieldPath>) {
        let Some(path) = path else {
            self.may_read_more = true;
            return;
        };
        let is_sound = |length: &usize| !self.is_undeclared(&path.prefix(*length));
        self.reads.push(path.prefix((0..=path.segments.len()).rev().find(is_sound).unwrap_or(0)));
    }

    pub(super) fn is_undeclared(&self, path: &FieldPath) -> bool {
        self.composite.usable().any(|(_, schema)| schema.resolve(path, true).is_wrong())
    }

    /// Whether a field of the composite is there only if this Composition writes it.
    pub fn is_own_output(&self, path: &FieldPath) -> bool {
        let Some((kind, schema)) = self.composite.best() else { return false };
        let mut injected = kind.xrd.iter().flat_map(|xrd| xrd.injected_status_fields());
        path.starts_with(&["status"])
            && path.segments.len() > 1
            && !injected.any(|field| path.starts_with(&["status", field]))
            && !self.may_write_more
            && !self.is_undeclared(path)
            && !may_have_default(schema, path)
    }

    /// The positions in `outputs` of what writes the field.
    pub fn writers<'a>(&'a self, path: &'a FieldPath) -> impl Iterator<Item = usize> + use<'a, 'p> {
        (0..self.outputs.len()).filter(move |&at| overlaps(&self.outputs[at].to, path))
    }

    /// The part, and those with its name. They are alternatives, as in the branches of a template.
    pub fn namesakes(&self, part: usize) -> impl Iterator<Item = usize> + use<'_, 'p> {
        let name = self.parts[part].name.as_ref();
        (0..self.parts.len()).filter(move |&at| at == part || (name.is_some() && self.parts[at].name.as_ref() == name))
    }

    pub fn name(&self) -> &'p str {
        self.found.object.name().unwrap_or_default()
    }

    pub fn kind(&self) -> &'p str {
        self.found.object.as_composition().and_then(|it| it.type_ref.as_ref()).map_or("", |it| &it.kind)
    }

    pub fn span(&self) -> Span {
        let node = &self.found.object.node;
        self.found.file.span(node.at(&["metadata", "name"]).map_or(node.head, |name| name.range))
    }
}

impl<'p> Part<'p> {
    fn of(view: &View<'p>, resource: &Composed<'_>, is_partial: bool) -> Self {
        let Composed { type_ref, body, .. } = resource;
        let lookup = type_ref.as_ref().map(|type_ref| view.lookup(type_ref)).unwrap_or_default();
        let is_open = is_partial || resource.may_be_completed;
        let composites = lookup.kinds.iter().filter(|kind| kind.is_composite());
        Self {
            name: resource.name().map(SmolStr::from),
            type_ref: type_ref.clone(),
            body: body.clone(),
            span: resource.file.span(type_ref.as_ref().map_or(body.head, |type_ref| type_ref.kind_node.range)),
            is_conditional: false,
            is_open,
            waits: Vec::new(),
            inputs: Vec::new(),
            probes: Vec::new(),
            keys_read: Vec::new(),
            compositions: composites
                .flat_map(|kind| view.compositions_for(kind, Some(body).filter(|_| !is_open)))
                .collect(),
            lookup,
        }
    }

    pub fn may_be_absent(&self) -> bool {
        self.is_conditional || self.is_open
    }

    /// What to call it in a message.
    pub fn label(&self) -> &str {
        self.name.as_deref().or(self.type_ref.as_ref().map(|type_ref| type_ref.kind.as_str())).unwrap_or("a resource")
    }

    /// Whether the field may be there without any of `inputs`.
    pub fn may_have(&self, path: &FieldPath) -> bool {
        let mut node = Some(&self.body);
        for step in path.steps() {
            if node.is_some_and(|node| node.is_unknown() || node.is_open) {
                return true;
            }
            node = node.and_then(|node| node.child(step)).filter(|node| !node.is_supplied && !node.is_null());
        }
        self.is_open || node.is_some() || self.lookup.usable().any(|(_, schema)| may_have_default(schema, path))
    }
}

/// Whether the field has a default, or an object that holds it has one that is not empty.
fn may_have_default(root: &Schema, path: &FieldPath) -> bool {
    let at = |length: usize| root.resolve(&path.prefix(length), false).known();
    let is_filled =
        |schema: &Schema| schema.default.as_ref().is_some_and(|it| it.0.as_object().is_none_or(|it| !it.is_empty()));
    (1..path.segments.len()).filter_map(at).any(is_filled)
        || at(path.segments.len()).is_some_and(|schema| schema.default.is_some())
}
