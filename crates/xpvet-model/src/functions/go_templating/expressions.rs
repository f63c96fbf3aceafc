//! The value of a pipeline: field chains, and calls with their arguments.

use xpvet_syntax::template::{Literal, Name, Operand, Pipeline, Term};
use xpvet_syntax::yaml::Type;
use xpvet_syntax::{Range, Step};

use super::checker::Checker;
use super::facts::starts_with;
use super::value::{Shape, Sources, Value, extended, field};
use super::{Access, Call, Demand, Fate, Form, Signature, Wanted};

const TAKE_THE_REQUEST: [&str; 4] =
    ["getCompositeResource", "getComposedResource", "getComposedConnectionDetails", "getExtraResources"];

#[derive(Clone)]
pub(super) struct Argument {
    pub(super) value: Value,
    pub(super) range: Range,
    /// For a string literal, its text and what stands between its quotes.
    pub(super) literal: Option<Name>,
}

impl Checker<'_> {
    pub(super) fn commands(&mut self, pipeline: &Pipeline) -> Value {
        let mut piped: Option<Argument> = None;
        for command in &pipeline.commands {
            let (first, rest) = (&command.operands[0], &command.operands[1..]);
            piped = Some(match &first.term {
                Term::Function(name) if first.fields.is_empty() => {
                    Argument { value: self.call(name, rest, piped), range: command.range, literal: None }
                }
                _ if rest.is_empty() && piped.is_none() => self.argument(first),
                // A method, such as a time's `Format`.
                _ => {
                    command.operands.iter().for_each(|operand| _ = self.argument(operand));
                    Argument { value: Value::unknown(), range: command.range, literal: None }
                }
            });
        }
        piped.map_or_else(Value::unknown, |last| last.value)
    }

    fn argument(&mut self, operand: &Operand) -> Argument {
        let mut value = match &operand.term {
            Term::Dot => self.dot.clone(),
            Term::Variable(name) => self.variable(name),
            Term::Function(name) => self.call(name, &[], None),
            Term::Parenthesized(pipeline) => self.pipeline(pipeline),
            Term::Literal(literal) => Value::new(shape_of(literal), Sources::default()),
            Term::Invalid => Value::unknown(),
        };
        let is_dot = matches!(operand.term, Term::Dot);
        if is_dot && operand.fields.is_empty() {
            self.note_access(&value, "", Range::empty(operand.range.end()), Form::OfDot);
        }
        for (position, name) in operand.fields.iter().enumerate() {
            let form = if is_dot && position == 0 { Form::OfDot } else { Form::Field };
            self.note_access(&value, &name.text, name.range, form);
            value = self.child(&value, field(&name.text));
        }
        let range = operand.range;
        self.note_presence(&value, range);
        let inside = Range::new(range.start() + 1, range.end() - 1);
        Argument { value, range, literal: operand.as_str().map(|text| Name { text: text.into(), range: inside }) }
    }

    fn note_access(&mut self, holder: &Value, name: &str, range: Range, form: Form) {
        let (span, holder) = (self.source.span(range), self.typed(&holder.shape));
        self.facts.accesses.push(Access { name: name.into(), span, holder, form, may_be_added: false });
    }

    /// The value under a key that is given as an argument.
    pub(super) fn lookup(&mut self, holder: &Value, key: &Argument) -> Value {
        let pattern = key.value.pattern();
        let is_by_name = holder.steps().is_some_and(|steps| {
            steps.len() == 2 && ["observed", "desired"].iter().any(|side| starts_with(steps, &[side, "resources"]))
        });
        let step = match key.value.shape {
            Shape::Int(position) => u32::try_from(position).map_or(field("*"), Step::Index),
            _ if is_by_name || !pattern.contains('*') => {
                let (range, form) =
                    key.literal.as_ref().map_or((key.range, Form::Computed), |it| (it.range, Form::Key));
                self.note_access(holder, &pattern, range, form);
                Step::Field(pattern)
            }
            _ => field("*"),
        };
        self.child(holder, step)
    }

    pub(super) fn child(&self, holder: &Value, step: Step) -> Value {
        match &holder.shape {
            Shape::Data { steps, .. } => Value::data(extended(steps, step)),
            Shape::Dictionary(position) => {
                let entry = step.field().and_then(|key| self.dictionaries[*position].entries.get(key));
                entry.cloned().unwrap_or_else(Value::unknown)
            }
            Shape::List(item) if step.field().is_none_or(|name| name == "*") => {
                Value::new((**item).clone(), holder.sources.clone()).covered()
            }
            _ => Value::new(Shape::Any, holder.sources.clone()),
        }
    }

    fn call(&mut self, name: &Name, operands: &[Operand], piped: Option<Argument>) -> Value {
        let (guard, is_piped_into) = (self.guard.clone(), piped.is_some());
        let mut arguments = Vec::new();
        for operand in operands {
            let argument = arguments.push_mut(self.argument(operand));
            if matches!(name.text.as_str(), "and" | "or") {
                self.guard = self.guard.and(&argument.value.sources);
            }
        }
        self.guard = guard;
        arguments.extend(piped);
        let (signature, span) = (Signature::named(&name.text), self.source.span(name.range));
        let is_other = |value: &Value| {
            value.steps().is_some_and(|steps| !steps.is_empty())
                || value.shape.ty().is_some_and(|ty| ty != Type::Object)
        };
        let request =
            arguments.first().filter(|it| TAKE_THE_REQUEST.contains(&name.text.as_str()) && is_other(&it.value));
        let wrong_request = request.map(|request| self.source.span(request.range));
        let call =
            Call { name: name.text.clone(), span, signature, arguments: arguments.len(), is_piped_into, wrong_request };
        self.facts.calls.push(call);
        let Some(signature) = signature else { return Value::unknown() };
        for (position, argument) in arguments.iter().enumerate() {
            let refuses_nil = match signature.name {
                "index" | "len" => position == 0,
                "lt" | "le" | "gt" | "ge" => true,
                "dig" => position + 1 == arguments.len(),
                _ => matches!(signature.parameter(position), Some("string" | "bool" | "int")),
            };
            if refuses_nil {
                self.note_use(&argument.value, argument.range, Fate::Needed(signature.name));
            } else if signature.name == "printf" {
                self.note_use(&argument.value, argument.range, Fate::Formatted);
            }
        }
        self.note_demands(signature, &arguments);
        self.result(signature, &arguments)
    }

    fn note_demands(&mut self, signature: &Signature, arguments: &[Argument]) {
        for (position, argument) in arguments.iter().enumerate() {
            let Some(steps) = argument.value.steps() else { continue };
            let wanted = match (signature.name, arguments, signature.parameter(position)) {
                ("eq" | "ne", [_, _], _) => {
                    let other = &arguments[1 - position].value;
                    other.shape.ty().filter(|ty| ty.is_scalar() && other.sources.places.is_empty()).map(Wanted::Like)
                }
                (.., Some("int")) => Some(Wanted::Int),
                (.., Some("string")) => Some(Wanted::String),
                _ => None,
            };
            let Some(wanted) = wanted else { continue };
            let (span, place, function) = (self.source.span(argument.range), self.place(steps), signature.name);
            self.facts.demands.push(Demand { span, place, function, wanted });
        }
    }
}

fn shape_of(literal: &Literal) -> Shape {
    match literal {
        Literal::Nil => Shape::Empty,
        Literal::Bool(_) => Shape::Of(Type::Boolean),
        Literal::Int(value) => Shape::Int(*value),
        Literal::String(text) => Shape::text(text),
        _ => Shape::Any,
    }
}
