//! The order in which `define`d templates are checked: each once, after all its callers, with what they pass.

use rustc_hash::FxHashMap;
use xpvet_syntax::template::{Definition, Literal, Name, Node, NodeKind, Pipeline, Template, Term};

use super::Include;
use super::checker::{Checker, Dictionary};
use super::value::{Shape, Value};

pub(super) struct Definitions<'a> {
    all: &'a [Definition],
    positions: FxHashMap<&'a str, usize>,
    states: Vec<State>,
    /// Those whose every call has been seen.
    ready: Vec<usize>,
    /// All before this one are done.
    next_unchecked: usize,
    /// Whether some `include` computes its name, and so may call any of them.
    has_computed_call: bool,
}

#[derive(Clone, Default)]
struct State {
    calls_left: usize,
    argument: Option<Value>,
    is_done: bool,
}

impl<'a> Definitions<'a> {
    pub(super) fn new(tree: &'a Template) -> Self {
        let all = &tree.definitions[..];
        let mut positions = FxHashMap::default();
        for (position, definition) in all.iter().enumerate() {
            if !definition.is_empty || !positions.contains_key(definition.name.text.as_str()) {
                positions.insert(definition.name.text.as_str(), position);
            }
        }
        let (states, ready) = (vec![State::default(); all.len()], Vec::new());
        let mut definitions = Self { all, positions, states, ready, next_unchecked: 0, has_computed_call: false };
        if !all.is_empty() {
            all.iter().map(|it| &it.body).chain([&tree.body]).for_each(|body| definitions.count_in_nodes(body));
        }
        definitions
    }

    /// One that is never called, or that calls itself, gets an unknown dot.
    pub(super) fn next(&mut self) -> Option<(&'a Definition, Value)> {
        let (position, argument) = match self.ready.pop() {
            Some(position) => (position, self.states[position].argument.take().filter(|_| !self.has_computed_call)),
            None => {
                self.next_unchecked += self.states[self.next_unchecked..].iter().position(|state| !state.is_done)?;
                (self.next_unchecked, None)
            }
        };
        self.states[position].is_done = true;
        Some((&self.all[position], argument.unwrap_or_else(Value::unknown)))
    }

    fn count(&mut self, name: &str) {
        if let Some(&position) = self.positions.get(name) {
            self.states[position].calls_left += 1;
        }
    }

    fn count_in_nodes(&mut self, nodes: &[Node]) {
        for node in nodes {
            match &node.kind {
                NodeKind::Action { pipeline, .. } => self.count_in_pipeline(pipeline),
                NodeKind::Call { name, argument, .. } => {
                    self.count(&name.text);
                    argument.iter().for_each(|argument| self.count_in_pipeline(argument));
                }
                NodeKind::If(control) | NodeKind::With(control) | NodeKind::Range(control) => {
                    for branch in &control.branches {
                        self.count_in_pipeline(&branch.pipeline);
                        self.count_in_nodes(&branch.body);
                    }
                    control.otherwise.iter().for_each(|otherwise| self.count_in_nodes(&otherwise.body));
                }
                _ => {}
            }
        }
    }

    fn count_in_pipeline(&mut self, pipeline: &Pipeline) {
        for command in &pipeline.commands {
            if matches!(&command.operands[0].term, Term::Function(name) if name.text == "include") {
                match command.operands.get(1).map(|operand| &operand.term) {
                    Some(Term::Literal(Literal::String(name))) => self.count(name),
                    _ => self.has_computed_call = true,
                }
            }
            for operand in &command.operands {
                if let Term::Parenthesized(inner) = &operand.term {
                    self.count_in_pipeline(inner);
                }
            }
        }
    }
}

impl Checker<'_> {
    pub(super) fn include(&mut self, name: &Name, argument: Value) {
        let position = self.definitions.positions.get(name.text.as_str()).copied();
        let definition = position.map(|position| self.source.span(self.definitions.all[position].name.range));
        self.facts.includes.push(Include { name: name.text.clone(), span: self.source.span(name.range), definition });
        let Some(position) = position else { return };
        let argument = match self.definitions.states[position].argument.take() {
            Some(earlier) => self.either_argument(&earlier, &argument),
            None => argument,
        };
        let state = &mut self.definitions.states[position];
        (state.argument, state.calls_left) = (Some(argument), state.calls_left.saturating_sub(1));
        if state.calls_left == 0 && !state.is_done {
            self.definitions.ready.push(position);
        }
    }

    /// Callers often build a `dict` each, with the same things in it.
    fn either_argument(&mut self, left: &Value, right: &Value) -> Value {
        let (Shape::Dictionary(first), Shape::Dictionary(second)) = (&left.shape, &right.shape) else {
            return self.either(left, right);
        };
        let shared = self.dictionaries[*first].entries.iter().filter_map(|(key, value)| {
            Some((key.clone(), self.either(value, self.dictionaries[*second].entries.get(key)?)))
        });
        self.dictionaries.push(Dictionary { entries: shared.collect(), is_touched: true });
        Value { shape: Shape::Dictionary(self.dictionaries.len() - 1), ..Value::unknown() }
    }
}
