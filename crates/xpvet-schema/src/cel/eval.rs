//! Evaluates an expression. Whatever depends on an unknown value is undecided, unless logic settles it anyway.

use smol_str::SmolStr;

use super::expr::{Access, Call, Expr, Fold, Loop, Shape};
use super::value::{Outcome, Stop, Value, decided, junction};
use super::{data, library, operators, types};

/// The work that the rules of one object may take. Past it they are undecided.
const BUDGET: usize = 5_000_000;

pub(super) struct Evaluator<'s> {
    /// The innermost last.
    variables: Vec<(SmolStr, Value<'s>)>,
    budget: usize,
    regexes: library::Regexes,
}

impl<'s> Evaluator<'s> {
    pub(super) fn new() -> Self {
        Self { variables: Vec::new(), budget: BUDGET, regexes: library::Regexes::default() }
    }

    /// Evaluates as on a create, when `oldSelf` is empty.
    pub(super) fn run(&mut self, expr: &Expr, this: &Value<'s>) -> Outcome<Value<'s>> {
        self.variables.clear();
        self.variables.extend([("oldSelf".into(), Value::Optional(None)), ("self".into(), this.clone())]);
        self.value(expr)
    }

    fn spend(&mut self, work: usize) -> Outcome<()> {
        self.budget = self.budget.saturating_sub(work);
        decided((self.budget > 0).then_some(()))
    }

    fn truth(&mut self, expr: &Expr) -> Outcome<bool> {
        self.value(expr)?.truth()
    }

    fn value(&mut self, expr: &Expr) -> Outcome<Value<'s>> {
        self.spend(1)?;
        match &expr.shape {
            Shape::Constant(constant) => Ok(Value::of(constant)),
            Shape::Variable(name) => match self.variables.iter().rfind(|(variable, _)| variable == name) {
                Some((_, value)) => value.known(),
                None => decided(types::NAMES.into_iter().find(|ty| ty == name).map(Value::Type)),
            },
            Shape::Select(operand, field, access) => {
                let operand = self.value(operand)?;
                self.member(&operand, &Value::String(field.text.clone()), *access)
            }
            Shape::Index(operands, access) => {
                let (operand, key) = (self.value(&operands[0])?, self.value(&operands[1])?);
                self.member(&operand, &key, *access)
            }
            Shape::List(items) => {
                let kept = items.iter().filter_map(|(item, access)| self.element(item, *access).transpose());
                Ok(Value::list(kept.collect::<Outcome<Vec<_>>>()?))
            }
            Shape::Map(written) => {
                let mut entries = Vec::new();
                for ([key, value], access) in written {
                    let key = self.value(key)?;
                    entries.extend(self.element(value, *access)?.map(|value| [key, value]));
                }
                self.map_of(entries)
            }
            Shape::Not(operand) => Ok(Value::Bool(!self.truth(operand)?)),
            Shape::Negate(operand) => operators::negate(self.value(operand)?),
            Shape::And(operands) => junction(false, operands.iter().map(|it| self.truth(it))).map(Value::Bool),
            Shape::Or(operands) => junction(true, operands.iter().map(|it| self.truth(it))).map(Value::Bool),
            Shape::Binary(operator, operands) => {
                let (left, right) = (self.value(&operands[0])?, self.value(&operands[1])?);
                self.spend(work(&[left.clone(), right.clone()]))?;
                operators::binary(&operator.text, &left, &right)
            }
            Shape::Conditional(operands) => {
                let chosen = if self.truth(&operands[0])? { 1 } else { 2 };
                self.value(&operands[chosen])
            }
            Shape::Call(call) => self.call(call),
            Shape::Loop(repeat) => self.repeat(repeat),
        }
    }

    /// A member of a literal. One with a `?` is left out if it is empty.
    fn element(&mut self, expr: &Expr, access: Access) -> Outcome<Option<Value<'s>>> {
        match (self.value(expr)?, access) {
            (Value::Optional(value), Access::Optional) => Ok(value.as_deref().cloned()),
            (value, _) => Ok(Some(value)),
        }
    }

    fn map_of(&mut self, entries: Vec<[Value<'s>; 2]>) -> Outcome<Value<'s>> {
        self.spend(entries.len().saturating_pow(2))?;
        let repeats = entries.iter().enumerate().any(|(at, [key, _])| key.find_in(&entries[..at]).is_some());
        decided((!repeats).then(|| Value::Map(entries.into())))
    }

    fn member(&mut self, operand: &Value<'s>, key: &Value<'s>, access: Access) -> Outcome<Value<'s>> {
        let found = match (operand, key) {
            // Once a chain is optional, so is the rest of it.
            (Value::Optional(Some(inner)), _) => {
                return self.member(inner, key, if access == Access::Plain { Access::Optional } else { access });
            }
            (Value::Optional(None), _) if access == Access::Plain => return Ok(Value::Optional(None)),
            (Value::Optional(None), _) => None,
            (Value::Object(node, schema), Value::String(name)) => {
                let found = data::field(node, schema, &data::unescape(name))?;
                if access == Access::Presence {
                    return Ok(Value::Bool(found.is_some()));
                }
                self.spend(found.as_ref().map_or(0, |(node, _)| node.children().count()))?;
                found.map(|(node, schema)| data::value(&node, schema)).transpose()?
            }
            (Value::Map(entries), _) => {
                self.spend(entries.len())?;
                key.find_in(entries)
            }
            (Value::List(items, _), Value::Int(index)) => {
                usize::try_from(*index).ok().and_then(|at| items.get(at)).cloned()
            }
            _ => return Err(Stop::Undecided),
        };
        match (found, access, key) {
            (found, Access::Presence, _) => Ok(Value::Bool(found.is_some())),
            (found, Access::Optional, _) => Ok(Value::optional(found.as_ref().map(Value::known).transpose()?)),
            (Some(value), ..) => value.known(),
            (None, _, Value::String(name)) => Err(Stop::NoSuchKey(name.clone())),
            (None, ..) => Err(Stop::Undecided),
        }
    }

    fn call(&mut self, Call { name, arguments, .. }: &Call) -> Outcome<Value<'s>> {
        if let (name @ ("or" | "orValue"), [first, fallback]) = (name.text.as_str(), &arguments[..]) {
            return match self.value(first)? {
                Value::Optional(None) => self.value(fallback),
                Value::Optional(Some(value)) if name == "orValue" => value.known(),
                present @ Value::Optional(_) => Ok(present),
                _ => Err(Stop::Undecided),
            };
        }
        let arguments = arguments.iter().map(|argument| self.value(argument)).collect::<Outcome<Vec<_>>>()?;
        self.spend(match (name.text.as_str(), &arguments[..]) {
            ("size", [Value::List(..) | Value::Map(_)]) => 0,
            ("distinct", [list]) => list.weight().saturating_pow(2),
            _ => work(&arguments),
        })?;
        let result = decided(library::call(&name.text, &arguments, &mut self.regexes))?;
        self.spend(result.weight())?;
        result.known()
    }

    /// The body's value for one turn of a loop, or `None` if the filter leaves it out.
    fn turn(&mut self, repeat: &Loop, bound: &[Value<'s>]) -> Outcome<Option<Value<'s>>> {
        let outer = self.variables.len();
        self.variables.extend(repeat.variables.iter().cloned().zip(bound.iter().cloned()));
        let is_kept = repeat.filter.as_ref().map_or(Ok(true), |filter| self.truth(filter));
        let value = is_kept.and_then(|is_kept| is_kept.then(|| self.value(&repeat.body)).transpose());
        self.variables.truncate(outer);
        value
    }

    fn repeat(&mut self, repeat: &Loop) -> Outcome<Value<'s>> {
        let turns: Vec<[Value<'s>; 2]> = match (self.value(&repeat.over)?, repeat.fold) {
            (Value::Optional(None), Fold::OptMap | Fold::OptFlatMap) => return Ok(Value::Optional(None)),
            (Value::Optional(Some(value)), Fold::OptMap) => {
                return self.turn(repeat, &[value.known()?]).map(Value::optional);
            }
            (Value::Optional(Some(value)), Fold::OptFlatMap) => return decided(self.turn(repeat, &[value.known()?])?),
            (Value::List(items, _), _) if repeat.variables.len() == 1 => {
                items.iter().map(|item| [item.clone(), Value::Null]).collect()
            }
            (Value::List(items, _), _) => {
                items.iter().zip(0..).map(|(item, at)| [Value::Int(at), item.clone()]).collect()
            }
            (Value::Map(entries), _) => entries.to_vec(),
            _ => return Err(Stop::Undecided),
        };
        self.spend(turns.len())?;
        if let Fold::All | Fold::Exists = repeat.fold {
            let truths = turns.iter().map(|bound| decided(self.turn(repeat, bound)?)?.truth());
            return junction(repeat.fold == Fold::Exists, truths).map(Value::Bool);
        }
        // Each is the first variable with the body's value.
        let mut results = Vec::new();
        for bound in &turns {
            results.extend(self.turn(repeat, bound)?.map(|value| [bound[0].clone(), value]));
        }
        self.gather(repeat.fold, results)
    }

    fn gather(&mut self, fold: Fold, results: Vec<[Value<'s>; 2]>) -> Outcome<Value<'s>> {
        match fold {
            Fold::ExistsOne | Fold::Filter => {
                let chosen = results
                    .into_iter()
                    .filter_map(|[item, test]| test.truth().map(|it| it.then_some(item)).transpose());
                let chosen = chosen.collect::<Outcome<Vec<_>>>()?;
                Ok(if fold == Fold::Filter { Value::list(chosen) } else { Value::Bool(chosen.len() == 1) })
            }
            Fold::ToList => Ok(Value::list(results.into_iter().map(|[_, value]| value))),
            Fold::ToMap => Ok(Value::Map(results.into())),
            Fold::ToEntries => {
                let mut entries = Vec::new();
                for [_, value] in &results {
                    let Value::Map(more) = value else { return Err(Stop::Undecided) };
                    entries.extend_from_slice(more);
                }
                self.map_of(entries)
            }
            Fold::SortBy => decided(library::sorted(results)),
            Fold::All | Fold::Exists | Fold::OptMap | Fold::OptFlatMap => Err(Stop::Undecided),
        }
    }
}

/// At most what a function of these arguments takes, or makes: each part of one may meet each part of another.
fn work(arguments: &[Value<'_>]) -> usize {
    arguments.iter().map(Value::weight).fold(1, usize::saturating_mul)
}
