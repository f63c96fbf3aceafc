//! Runs a parsed template as Go's `text/template` does, and notes which part of it wrote each part of the output.

use std::collections::HashMap;

use xpvet_syntax::Range;
use xpvet_syntax::template::{self as tree, Command, Control, Literal, Node, NodeKind, Pipeline, Template, Term};

use super::budget::Budget;
use super::builtins::is_true;
use super::call::{Call, Operand};
use super::library;
use crate::failure::{Failure, fatal, past_limit, unsupported};
use crate::go::time::Time;
use crate::go::{self, Any, Element, fmt};

/// Blocks, calls and parentheses together. Go allows more, but these must fit a thread's stack.
const MAX_DEPTH: usize = 300;

/// A key with one of these names is missing only until some resource exists.
const ARRIVE_LATER: [&str; 4] = ["resources", "status", "atProvider", "connectionDetails"];

/// A failure, and its place in the template's text.
pub(super) type Result<T> = std::result::Result<T, Box<(Failure, Range)>>;

/// What a key that is not there gives: the option `missingkey`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum MissingKey {
    Invalid,
    Zero,
    Error,
}

#[derive(Default)]
pub(super) struct Output {
    pub(super) text: String,
    /// In order of where they start in `text`.
    pieces: Vec<Piece>,
    /// Whether the template looked in vain for something that is observed only later.
    pub(super) is_provisional: bool,
}

struct Piece {
    start: usize,
    source: Range,
    /// Otherwise an action printed it.
    is_copied: bool,
}

impl Output {
    /// The template's text for a part of the output. If an action wrote some of that, it is the first such action.
    pub(super) fn source_of(&self, range: Range) -> Range {
        let first = self.pieces.partition_point(|piece| piece.start <= range.start()).saturating_sub(1);
        let inside =
            self.pieces.iter().skip(first).take_while(|piece| piece.start < range.end().max(range.start() + 1));
        match inside.clone().take(8).find(|piece| !piece.is_copied).or(inside.into_iter().next()) {
            Some(Piece { start, source, is_copied: true }) => {
                let translate = |offset: usize| (source.start() + offset - start).min(source.end());
                Range::new(translate(range.start()), translate(range.end()))
            }
            action => action.map(|piece| piece.source).unwrap_or_default(),
        }
    }

    fn write(&mut self, text: &str, source: Range, is_copied: bool) -> Result<()> {
        go::check_length(self.text.len() + text.len()).map_err(at(source))?;
        self.pieces.extend((!text.is_empty()).then_some(Piece { start: self.text.len(), source, is_copied }));
        self.text.push_str(text);
        Ok(())
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Flow {
    Next,
    Break,
    Continue,
}

pub(super) struct Machine<'t> {
    text: &'t str,
    template: &'t Template,
    definitions: HashMap<&'t str, &'t [Node]>,
    missing_key: MissingKey,
    /// The innermost last.
    variables: Vec<(&'t str, Operand)>,
    depth: usize,
    budget: Budget,
    random: fastrand::Rng,
    now: Time,
    output: Output,
}

fn at(range: Range) -> impl Fn(Failure) -> Box<(Failure, Range)> {
    move |failure| Box::new((failure, range))
}

impl<'t> Machine<'t> {
    pub(super) fn new(text: &'t str, template: &'t Template, missing_key: MissingKey, now: Time) -> Self {
        let mut definitions = HashMap::new();
        for definition in &template.definitions {
            let body = definitions.entry(&*definition.name.text).or_insert(&*definition.body);
            *body = if definition.is_empty { *body } else { &definition.body };
        }
        let random = fastrand::Rng::with_seed(now.0.timestamp_micros().unsigned_abs());
        let (variables, depth, output) = Default::default();
        Self { text, template, definitions, missing_key, variables, depth, budget: Budget::new(), random, now, output }
    }

    pub(super) fn run(mut self, data: Any) -> Result<Output> {
        self.body(&self.template.body, Operand::Value(data))?;
        Ok(self.output)
    }

    /// A template sees none of its caller's variables.
    fn body(&mut self, nodes: &'t [Node], dot: Operand) -> Result<()> {
        let outer = std::mem::replace(&mut self.variables, vec![("$", dot.clone())]);
        self.nodes(nodes, &dot)?;
        self.variables = outer;
        Ok(())
    }

    fn named(&mut self, name: &str, dot: Operand, range: Range) -> Result<()> {
        let body =
            self.definitions.get(name).ok_or_else(|| at(range)(fatal(format!("no template is named `{name}`"))))?;
        self.body(body, dot)
    }

    fn nested<T>(&mut self, range: Range, run: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.budget.spend(1).map_err(at(range))?;
        if self.depth == MAX_DEPTH {
            return Err(at(range)(past_limit(format!("the template nests past the limit of {MAX_DEPTH} levels"))));
        }
        self.depth += 1;
        let outcome = run(self);
        self.depth -= 1;
        outcome
    }

    fn nodes(&mut self, nodes: &'t [Node], dot: &Operand) -> Result<Flow> {
        for node in nodes {
            let flow = self.nested(node.range, |machine| machine.node(node, dot))?;
            if flow != Flow::Next {
                return Ok(flow);
            }
        }
        Ok(Flow::Next)
    }

    fn node(&mut self, node: &'t Node, dot: &Operand) -> Result<Flow> {
        match &node.kind {
            NodeKind::Text => self.output.write(node.range.slice(self.text), node.range, true)?,
            NodeKind::Action { pipeline, .. } => self.action(pipeline, dot, node.range)?,
            NodeKind::If(control) | NodeKind::With(control) | NodeKind::Range(control) => {
                let mark = self.variables.len();
                let flow = match node.kind {
                    NodeKind::Range(_) => self.range(control, dot),
                    _ => self.choice(control, dot, matches!(node.kind, NodeKind::With(_))),
                };
                self.variables.truncate(mark);
                return flow;
            }
            NodeKind::Call { name, argument, .. } => {
                let argument = argument.as_ref().map(|pipeline| self.pipeline(pipeline, dot)).transpose()?;
                self.named(&name.text, argument.unwrap_or_default(), name.range)?;
            }
            NodeKind::Break(_) => return Ok(Flow::Break),
            NodeKind::Continue(_) => return Ok(Flow::Continue),
            NodeKind::Comment { .. } | NodeKind::Define(_) => {}
        }
        Ok(Flow::Next)
    }

    fn action(&mut self, pipeline: &'t Pipeline, dot: &Operand, range: Range) -> Result<()> {
        let text = match self.pipeline(pipeline, dot)?.any() {
            _ if !pipeline.variables.is_empty() => return Ok(()),
            Any::Nil => "<no value>".to_owned(),
            value => self.budget.spend_on_all(&value).and_then(|()| fmt::show(&value)).map_err(at(range))?,
        };
        self.output.write(&text, range, false)
    }

    fn choice(&mut self, control: &'t Control, dot: &Operand, moves_dot: bool) -> Result<Flow> {
        for branch in &control.branches {
            let value = self.pipeline(&branch.pipeline, dot)?;
            if is_true(&value.any()) {
                return self.nodes(&branch.body, if moves_dot { &value } else { dot });
            }
        }
        self.otherwise(control, dot)
    }

    fn otherwise(&mut self, control: &'t Control, dot: &Operand) -> Result<Flow> {
        self.nodes(control.otherwise.as_ref().map_or(&[], |otherwise| &otherwise.body), dot)
    }

    fn range(&mut self, control: &'t Control, dot: &Operand) -> Result<Flow> {
        let Some(tree::Branch { pipeline, body, .. }) = control.branches.first() else { return Ok(Flow::Next) };
        let subject = self.pipeline(pipeline, dot)?.any();
        let entries = subject.entries();
        self.budget.spend(entries.len()).map_err(at(pipeline.range))?;
        let rounds: Box<dyn Iterator<Item = (Any, Any)>> = match subject {
            Any::Nil | Any::List(..) => Box::new((0_i64..).map(Any::int).zip(subject.items().iter().cloned())),
            Any::Map(..) => Box::new(entries.into_iter().map(|(key, value)| (Any::Str(key), value))),
            Any::Int(count, ty) if pipeline.variables.len() < 2 => {
                Box::new((0..count).map(move |it| (Any::Nil, Any::Int(it, ty))))
            }
            _ => return Err(at(pipeline.range)(fatal(format!("`range` cannot go over a {}", subject.type_name())))),
        };
        let (mark, mut has_run) = (self.variables.len(), false);
        for (key, value) in rounds {
            has_run = true;
            self.budget.spend(1).map_err(at(pipeline.range))?;
            let value = Operand::Value(value);
            for (name, value) in pipeline.variables.iter().rev().zip([value.clone(), Operand::Value(key)]) {
                *self.variable(name)? = value;
            }
            let flow = self.nodes(body, &value)?;
            self.variables.truncate(mark);
            if flow == Flow::Break {
                break;
            }
        }
        // A `break` in the `else` ends this loop, though a `continue` there belongs to the one around it.
        let flow = if has_run { Flow::Next } else { self.otherwise(control, dot)? };
        Ok(if flow == Flow::Break { Flow::Next } else { flow })
    }

    fn variable(&mut self, name: &tree::Name) -> Result<&mut Operand> {
        self.budget.spend(self.variables.len() / 64).map_err(at(name.range))?;
        let found = self.variables.iter_mut().rfind(|(known, _)| *known == name.text);
        found.map(|(_, value)| value).ok_or_else(|| at(name.range)(fatal(format!("`{}` is not defined", name.text))))
    }

    fn pipeline(&mut self, pipeline: &'t Pipeline, dot: &Operand) -> Result<Operand> {
        let mut piped = None;
        for command in &pipeline.commands {
            piped = Some(match self.nested(command.range, |machine| machine.command(command, dot, piped))?.any() {
                Any::Nil => Operand::Missing,
                value => Operand::Value(value),
            });
        }
        let value = piped.unwrap_or_default();
        for name in &pipeline.variables {
            if pipeline.is_assignment {
                *self.variable(name)? = value.clone();
            } else {
                self.variables.push((&name.text, value.clone()));
            }
        }
        Ok(value)
    }

    fn command(&mut self, command: &'t Command, dot: &Operand, piped: Option<Operand>) -> Result<Operand> {
        let Some((first, arguments)) = command.operands.split_first() else { return Ok(Operand::Missing) };
        match &first.term {
            Term::Function(name) if first.fields.is_empty() => self.call(name, arguments, piped, dot),
            Term::Literal(Literal::Nil) => Err(at(first.range)(fatal("`nil` is not a command"))),
            _ if arguments.is_empty() && piped.is_none() => self.operand(first, dot),
            _ => {
                let Some((last, fields)) = first.fields.split_last() else { return Err(not_a_function(first.range)) };
                let receiver = self.chain(first, fields, dot)?;
                let arguments = self.arguments(arguments, piped, dot)?;
                match receiver {
                    Operand::Missing if self.missing_key != MissingKey::Error => Ok(Operand::Missing),
                    Operand::Value(value @ (Any::Time(_) | Any::Record(_))) => {
                        let method = library::method(&value, &last.text, &arguments);
                        method.map(Operand::Value).map_err(at(last.range))
                    }
                    _ => Err(not_a_function(first.range)),
                }
            }
        }
    }

    fn operand(&mut self, operand: &'t tree::Operand, dot: &Operand) -> Result<Operand> {
        self.chain(operand, &operand.fields, dot)
    }

    fn chain(&mut self, operand: &'t tree::Operand, fields: &[tree::Name], dot: &Operand) -> Result<Operand> {
        let mut value = match &operand.term {
            Term::Dot => dot.clone(),
            Term::Variable(name) => self.variable(name)?.clone(),
            Term::Function(name) => self.call(name, &[], None, dot)?,
            Term::Parenthesized(pipeline) => self.pipeline(pipeline, dot)?,
            Term::Literal(Literal::Nil) | Term::Invalid => Operand::Missing,
            Term::Literal(Literal::Bool(value)) => Operand::Value(Any::Bool(*value)),
            Term::Literal(Literal::String(text)) => Operand::Value(Any::Str(text.clone())),
            Term::Literal(Literal::Int(value)) => Operand::Constant(Any::int(*value)),
            Term::Literal(Literal::Float(value)) => Operand::Constant(Any::Float(*value)),
            Term::Literal(Literal::Overflow(value)) => {
                return Err(at(operand.range)(fatal(format!("{value} overflows int"))));
            }
            Term::Literal(Literal::Complex(..)) => return Err(at(operand.range)(unsupported("a complex number"))),
        };
        for field in fields {
            value = self.field(&value, &field.text).map_err(at(field.range))?;
        }
        Ok(value)
    }

    fn field(&mut self, receiver: &Operand, name: &str) -> crate::failure::Result<Operand> {
        self.budget.spend(1)?;
        let receiver = (!matches!(receiver, Operand::Missing)).then(|| receiver.any());
        let zero = match &receiver {
            None => None,
            Some(map @ Any::Map(_, element)) => match map.get(name) {
                Some(value) => return Ok(Operand::Value(value)),
                None => Some(*element),
            },
            Some(value @ (Any::Time(_) | Any::Record(_))) => {
                return library::method(value, name, &[]).map(Operand::Value);
            }
            Some(Any::Nil) => return Err(fatal(format!("cannot read `{name}` of a null"))),
            Some(other) => return Err(fatal(format!("cannot read `{name}` of a {}", other.type_name()))),
        };
        self.output.is_provisional |= ARRIVE_LATER.contains(&name);
        match self.missing_key {
            MissingKey::Error => Err(fatal(format!("there is no key `{name}`"))),
            MissingKey::Zero => Ok(zero.map(Element::zero).map(Operand::Value).unwrap_or_default()),
            MissingKey::Invalid => Ok(Operand::Missing),
        }
    }

    fn arguments(
        &mut self,
        written: &'t [tree::Operand],
        piped: Option<Operand>,
        dot: &Operand,
    ) -> Result<Vec<Operand>> {
        written.iter().map(|operand| self.operand(operand, dot)).chain(piped.map(Ok)).collect()
    }

    fn call(
        &mut self,
        name: &tree::Name,
        written: &'t [tree::Operand],
        piped: Option<Operand>,
        dot: &Operand,
    ) -> Result<Operand> {
        let fail = |failure: Failure| at(name.range)(failure.within(format_args!("`{}`", name.text)));
        library::check_count(&name.text, written.len() + usize::from(piped.is_some())).map_err(fail)?;
        if matches!(&*name.text, "and" | "or") {
            let mut last = Operand::Missing;
            for operand in written {
                last = self.operand(operand, dot)?;
                if is_true(&last.any()) == (name.text == "or") {
                    return Ok(last);
                }
            }
            return Ok(piped.unwrap_or(last));
        }
        let arguments = self.arguments(written, piped, dot)?;
        let waits = |argument: &Operand| argument.any().as_str().is_some_and(|key| ARRIVE_LATER.contains(&key));
        self.output.is_provisional |= name.text.starts_with("getComposed") || arguments.iter().any(waits);
        let mut call = Call { arguments: &arguments, budget: &self.budget, random: &mut self.random, now: self.now };
        arguments.iter().try_for_each(|argument| self.budget.spend_on(&argument.any())).map_err(fail)?;
        let value = if name.text == "include" {
            let (template, data) = (call.str(0).map_err(fail)?.to_owned(), call.any(1));
            self.include(&template, data, name.range)?
        } else {
            library::find(&name.text).map_err(at(name.range))?(&mut call).map_err(fail)?
        };
        self.budget.spend_on(&value).map_err(fail)?;
        Ok(Operand::Value(value))
    }

    fn include(&mut self, name: &str, data: Any, range: Range) -> Result<Any> {
        let outer = std::mem::take(&mut self.output);
        self.named(name, if matches!(data, Any::Nil) { Operand::Missing } else { Operand::Value(data) }, range)?;
        let inner = std::mem::replace(&mut self.output, outer);
        self.output.is_provisional |= inner.is_provisional;
        Ok(inner.text.into())
    }
}

fn not_a_function(range: Range) -> Box<(Failure, Range)> {
    at(range)(fatal("this is no function, so it takes no argument"))
}
