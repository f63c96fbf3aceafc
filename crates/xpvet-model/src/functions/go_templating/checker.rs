//! Walks every branch of a template once, following values through variables and the dot.

use std::collections::BTreeMap;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;
use xpvet_syntax::template::{Control, Name, Node, NodeKind, Pipeline, Tag, Template};
use xpvet_syntax::yaml::Type;
use xpvet_syntax::{Range, Step};

use super::definitions::Definitions;
use super::value::{Shape, Sources, Steps, Value, any_item, field};
use super::{Facts, Fate, Place, Source, Typed, Use, Variable};
use crate::Lookup;

/// How far back on its line an action is searched for the `#` of a YAML comment.
const COMMENT_SEARCH: usize = 400;

pub(super) struct Checker<'a> {
    pub(super) source: &'a Source<'a>,
    pub(super) facts: Facts,
    /// What each action prints, by the start of its tag.
    pub(super) printed: FxHashMap<usize, Value>,
    /// The conditions under which each text is printed, by its start.
    pub(super) guards: BTreeMap<usize, Sources>,
    pub(super) dot: Value,
    pub(super) guard: Sources,
    pub(super) dictionaries: Vec<Dictionary>,
    pub(super) definitions: Definitions<'a>,
    /// Places in the request that `set` or `merge` may write to.
    pub(super) written: FxHashSet<Steps>,
    /// Keys that `set` or `merge` may give to a value that is not followed.
    pub(super) written_anywhere: FxHashSet<SmolStr>,
    /// Whether the condition of an `if`, `with` or `range` is being read.
    pub(super) is_in_condition: bool,
    /// Whether the running branch may `fail`, `break` or `continue`, which guards all that follows it.
    pub(super) may_leave: bool,
    root: Value,
    bindings: FxHashMap<SmolStr, Vec<Binding>>,
    declared: Vec<SmolStr>,
    depth: usize,
    no_kinds: Rc<Lookup>,
}

/// A map that the template builds. It may have more keys than these, unless it is untouched.
#[derive(Default)]
pub(super) struct Dictionary {
    pub(super) entries: BTreeMap<SmolStr, Value>,
    pub(super) is_touched: bool,
}

struct Binding {
    /// Its position in [`Facts::variables`].
    variable: usize,
    value: Value,
    depth: usize,
}

impl<'a> Checker<'a> {
    pub(super) fn run(source: &'a Source<'a>, tree: &'a Template) -> Self {
        let request = Value::data([].into());
        let mut checker = Self {
            source,
            facts: Facts::default(),
            printed: FxHashMap::default(),
            guards: BTreeMap::new(),
            dot: request.clone(),
            guard: Sources::default(),
            dictionaries: Vec::new(),
            definitions: Definitions::new(tree),
            written: FxHashSet::default(),
            written_anywhere: FxHashSet::default(),
            is_in_condition: false,
            may_leave: false,
            root: request,
            bindings: FxHashMap::default(),
            declared: Vec::new(),
            depth: 0,
            no_kinds: Rc::default(),
        };
        checker.block(&tree.body, source.text.len());
        while let Some((definition, argument)) = checker.definitions.next() {
            (checker.root, checker.dot, checker.guard) = (argument.clone(), argument, Sources::vague());
            checker.block(&definition.body, definition.range.end());
        }
        checker.forgive_writes();
        checker.facts.dictionaries =
            checker.dictionaries.iter().map(|dictionary| dictionary.entries.keys().cloned().collect()).collect();
        checker
    }

    fn forgive_writes(&mut self) {
        if self.written.is_empty() && self.written_anywhere.is_empty() {
            return;
        }
        let is_written = |steps: &[Step]| {
            let steps = any_item(steps);
            (0..=steps.len()).any(|length| self.written.contains(&steps[..length]))
                || steps.last().and_then(Step::field).is_some_and(|name| self.written_anywhere.contains(name))
        };
        for access in &mut self.facts.accesses {
            let Some(place) = access.holder.place() else { continue };
            access.may_be_added = is_written(&[&place.steps[..], &[field(&access.name)]].concat());
        }
        self.facts.uses.retain(|used| !is_written(&used.place.steps));
        self.facts.demands.retain(|demand| !is_written(&demand.place.steps));
        self.facts.presences.retain(|_, steps| !is_written(steps));
    }

    fn block(&mut self, nodes: &[Node], end: usize) {
        let outer = self.declared.len();
        self.depth += 1;
        nodes.iter().for_each(|node| self.node(node));
        self.depth -= 1;
        self.end_scope(outer, end);
    }

    fn end_scope(&mut self, outer: usize, end: usize) {
        for name in self.declared.drain(outer..) {
            let Some(binding) = self.bindings.get_mut(&name).and_then(Vec::pop) else { continue };
            let scope = &mut self.facts.variables[binding.variable].scope;
            *scope = Range::new(scope.start(), end);
        }
    }

    fn node(&mut self, node: &Node) {
        match &node.kind {
            NodeKind::Text => _ = self.guards.insert(node.range.start(), self.guard.clone()),
            NodeKind::Action { tag, pipeline } => {
                let value = self.pipeline(pipeline);
                if pipeline.variables.is_empty() {
                    self.print(*tag, pipeline, value);
                }
            }
            NodeKind::If(control) | NodeKind::With(control) | NodeKind::Range(control) => self.control(node, control),
            NodeKind::Call { name, argument, .. } => {
                let argument = argument.as_ref().map(|argument| self.pipeline(argument)).unwrap_or_default();
                self.include(name, argument);
            }
            NodeKind::Break(_) | NodeKind::Continue(_) => self.may_leave = true,
            NodeKind::Comment { .. } | NodeKind::Define(_) => {}
        }
    }

    fn print(&mut self, tag: Tag, pipeline: &Pipeline, value: Value) {
        let text = &self.source.text;
        let before =
            &text[text.floor_char_boundary(tag.range.start().saturating_sub(COMMENT_SEARCH))..tag.range.start()];
        let line = before.rsplit('\n').next().unwrap_or_default();
        if !line.starts_with('#') && !line.contains(" #") {
            let after = text[tag.range.end()..].trim_start_matches([' ', '\t']);
            let is_alone = line.trim_end().chars().next_back().is_none_or(|last| matches!(last, ':' | '-' | '}'))
                && after.chars().next().is_none_or(|next| matches!(next, '\r' | '\n' | '#' | '{'));
            self.note_use(&value, pipeline.range, if is_alone { Fate::Printed } else { Fate::InText });
        }
        self.printed.insert(tag.range.start(), value);
    }

    fn control(&mut self, node: &Node, control: &Control) {
        let (dot, outer_guard, outer) = (self.dot.clone(), self.guard.clone(), self.declared.len());
        let left_before = std::mem::take(&mut self.may_leave);
        let end = control.end.map_or(node.range.end(), |tag| tag.range.start());
        let later_tags = control.branches.iter().skip(1).map(|branch| branch.tag);
        let mut ends = later_tags.chain(control.otherwise.as_ref().map(|it| it.tag)).map(|tag| tag.range.start());
        let mut conditions = Sources::default();
        for branch in &control.branches {
            let is_range = matches!(node.kind, NodeKind::Range(_));
            self.is_in_condition = true;
            let value = if is_range { self.commands(&branch.pipeline) } else { self.pipeline(&branch.pipeline) };
            self.note_presence(&value, branch.pipeline.range);
            self.is_in_condition = false;
            conditions = conditions.and(&value.sources);
            self.guard = outer_guard.and(&conditions);
            if is_range {
                self.enter_loop(&branch.pipeline, &value, &branch.body);
            } else if matches!(node.kind, NodeKind::With(_)) {
                self.dot = value;
            }
            self.block(&branch.body, ends.next().unwrap_or(end));
            self.dot = dot.clone();
        }
        if let Some(otherwise) = &control.otherwise {
            self.block(&otherwise.body, end);
        }
        self.end_scope(outer, end);
        if !self.may_leave {
            self.guard = outer_guard;
        }
        self.may_leave |= left_before;
    }

    fn enter_loop(&mut self, pipeline: &Pipeline, collection: &Value, body: &[Node]) {
        self.forget_assigned(body);
        self.dot = self.child(collection, field("*"));
        let key = Value::new(Shape::Any, collection.sources.clone());
        for (name, value) in pipeline.variables.iter().rev().zip([self.dot.clone(), key]) {
            self.set_variable(name, value, pipeline.is_assignment);
        }
    }

    /// What a loop assigns may be there at its start already, from the turn before.
    fn forget_assigned(&mut self, nodes: &[Node]) {
        for node in nodes {
            match &node.kind {
                NodeKind::Action { pipeline, .. } if pipeline.is_assignment => {
                    let binding = pipeline.variables.first().and_then(|name| self.bindings.get_mut(&name.text));
                    if let Some(Binding { value, .. }) = binding.and_then(|bindings| bindings.last_mut())
                        && !matches!(value.shape, Shape::Dictionary(_) | Shape::Empty | Shape::List(_))
                    {
                        *value = Value::new(Shape::Any, value.sources.and(&self.guard));
                    }
                }
                NodeKind::If(control) | NodeKind::With(control) | NodeKind::Range(control) => {
                    control.branches.iter().for_each(|branch| self.forget_assigned(&branch.body));
                    control.otherwise.iter().for_each(|otherwise| self.forget_assigned(&otherwise.body));
                }
                _ => {}
            }
        }
    }

    pub(super) fn pipeline(&mut self, pipeline: &Pipeline) -> Value {
        let value = self.commands(pipeline);
        pipeline.variables.iter().for_each(|name| self.set_variable(name, value.clone(), pipeline.is_assignment));
        value
    }

    fn set_variable(&mut self, name: &Name, mut value: Value, is_assignment: bool) {
        if !is_assignment {
            let binding = Binding { variable: self.facts.variables.len(), value, depth: self.depth };
            self.facts.variables.push(Variable {
                name: name.text.clone(),
                definition: self.source.span(name.range),
                references: Vec::new(),
                typed: self.typed(&binding.value.shape),
                scope: Range::empty(name.range.end()),
            });
            self.bindings.entry(name.text.clone()).or_default().push(binding);
            self.declared.push(name.text.clone());
            return;
        }
        let old = self.variable(name);
        if self.bindings.get(&name.text).and_then(|it| it.last()).is_none_or(|binding| binding.depth != self.depth) {
            value = self.either(&old, &value);
            value.sources = value.sources.and(&self.guard);
        }
        match self.bindings.get_mut(&name.text).and_then(|bindings| bindings.last_mut()) {
            Some(binding) => binding.value = value,
            None if name.text == "$" => self.root = value,
            None => {}
        }
    }

    pub(super) fn variable(&mut self, name: &Name) -> Value {
        let Some(binding) = self.bindings.get(&name.text).and_then(|bindings| bindings.last()) else {
            return if name.text == "$" { self.root.clone() } else { Value::unknown() };
        };
        self.facts.variables[binding.variable].references.push(self.source.span(name.range));
        // What decides the keys of a map is not followed.
        let mut value = binding.value.clone();
        value.sources.is_vague |= matches!(value.shape, Shape::Dictionary(_));
        value
    }

    /// What holds of a value that is one of the two. A stand-in such as `dict` or `""` gives way to the other.
    pub(super) fn either(&self, left: &Value, right: &Value) -> Value {
        let is_blank = |shape: &Shape| match shape {
            Shape::Dictionary(position) => !self.dictionaries[*position].is_touched,
            Shape::Text(text) => text.is_empty(),
            _ => *shape == Shape::Empty,
        };
        let shape = match (&left.shape, &right.shape) {
            (left, right) if left == right => left.clone(),
            (Shape::Text(_), Shape::Text(_)) => Shape::text("*"),
            (Shape::Data { steps, .. }, Shape::Data { steps: other, .. }) if steps == other => {
                Shape::Data { steps: steps.clone(), is_bare: false }
            }
            (blank, kept @ (Shape::Data { .. } | Shape::List(_)))
            | (kept @ (Shape::Data { .. } | Shape::List(_)), blank)
                if is_blank(blank) =>
            {
                kept.clone()
            }
            (left, right) => left.ty().filter(|ty| right.ty() == Some(*ty)).map_or(Shape::Any, Shape::Of),
        };
        let has_fallback = left.has_fallback || right.has_fallback;
        let value = Value { has_fallback, ..Value::new(shape, left.sources.and(&right.sources)) };
        if left.shape == right.shape { value } else { value.covered() }
    }

    /// Its kinds are attached once the whole pipeline is known.
    pub(super) fn place(&self, steps: &Steps) -> Place {
        Place { steps: steps.clone(), kinds: self.no_kinds.clone() }
    }

    pub(super) fn typed(&self, shape: &Shape) -> Typed {
        match shape {
            Shape::Data { steps, .. } => Typed::Data(self.place(steps)),
            Shape::Dictionary(position) => Typed::Dictionary(*position),
            Shape::Condition => Typed::Condition,
            Shape::Empty => Typed::Of(Type::Array),
            _ => shape.ty().map_or(Typed::Unknown, Typed::Of),
        }
    }

    pub(super) fn note_presence(&mut self, value: &Value, range: Range) {
        if let Some(steps) = value.steps().filter(|_| self.is_in_condition && !value.has_fallback) {
            self.facts.presences.insert(range, steps.clone());
        }
    }

    pub(super) fn note_use(&mut self, value: &Value, range: Range, fate: Fate) {
        let Shape::Data { steps, is_bare: true } = &value.shape else { return };
        let shared = |other: &Steps| steps.iter().zip(other.iter()).take_while(|(left, right)| left == right).count();
        let looked_at = self.guard.places.iter().map(shared).max();
        let iterated = steps.iter().rposition(|step| step.is_star()).map(|position| position + 1);
        self.facts.uses.push(Use {
            span: self.source.span(range),
            place: self.place(steps),
            fate,
            proven: looked_at.max(iterated).unwrap_or(0),
            guard: self.guard.as_guard(),
        });
    }
}
