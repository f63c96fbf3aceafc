//! Gives an expression its type and its cost, as the API server does when a CRD is written.

use smol_str::SmolStr;
use xpvet_syntax::Range;

use super::cost::{self, Term, sum};
use super::expr::{Access, Call, Constant, Expr, Fold, Loop, Name, Shape};
use super::fault::Flaw;
use super::types::{self, BOOL, INT, STRING, Ty};
use super::{advice, data, signatures};
use crate::go::time;
use crate::go_regex::{self, RegexError};
use crate::{Schema, object_meta};

/// A part that costs less than this is not why a rule is over budget.
const NOTABLE_COST: u64 = 1000;

type Checked<'s> = Result<Term<'s>, Box<Flaw>>;

pub(super) struct Checker<'t, 's> {
    text: &'t str,
    /// `self` first, and the innermost last.
    variables: Vec<(SmolStr, Term<'s>)>,
    /// The nodes whose size is behind a high cost.
    pub(super) heavy: Vec<&'s Schema>,
    /// Whether the size of something computed is behind it.
    pub(super) has_unbounded_result: bool,
}

impl<'t, 's> Checker<'t, 's> {
    pub(super) fn new(text: &'t str, this: &Term<'s>, is_old_self_optional: bool) -> Self {
        let old =
            if is_old_self_optional { Term::new(Ty::Optional(this.ty.clone().into()), 0, 0) } else { this.clone() };
        let variables = vec![("self".into(), this.clone()), ("oldSelf".into(), old)];
        Self { text, variables, heavy: Vec::new(), has_unbounded_result: false }
    }

    pub(super) fn expect(&mut self, expr: &Expr, wanted: &Ty<'s>) -> Checked<'s> {
        let term = self.term(expr)?;
        match term.ty.join(wanted) {
            Some(_) => Ok(term),
            None => {
                Err(Flaw::invalid(expr.range, format!("this is of type `{}`, where CEL needs `{wanted}`", term.ty)))
            }
        }
    }

    fn term(&mut self, expr: &Expr) -> Checked<'s> {
        match &expr.shape {
            Shape::Constant(constant) => Ok(constant_term(constant)),
            Shape::Variable(name) => self.variable(name, expr.range),
            Shape::Select(holder, field, access) => self.select(holder, field, *access),
            Shape::Index(operands, access) => self.index(operands, *access),
            Shape::List(items) => {
                let (item, cost) = self.alike(items.iter().map(|(item, access)| (item, *access)))?;
                Ok(Term::new(Ty::List(item.into()), sum([cost, 10]), items.len() as u64))
            }
            Shape::Map(entries) => {
                let keys = self.alike(entries.iter().map(|([key, _], _)| (key, Access::Plain)))?;
                let values = self.alike(entries.iter().map(|([_, value], access)| (value, *access)))?;
                Ok(Term::new(Ty::Map([keys.0, values.0].into()), sum([keys.1, values.1, 30]), entries.len() as u64))
            }
            Shape::Not(operand) => Ok(Term::new(BOOL, sum([self.expect(operand, &BOOL)?.cost, 1]), 1)),
            Shape::Negate(operand) => {
                self.apply("-", &Name { text: "-".into(), range: expr.range }, std::slice::from_ref(operand))
            }
            Shape::And(operands) | Shape::Or(operands) => {
                let costs = operands.iter().map(|operand| self.expect(operand, &BOOL).map(|term| term.cost));
                Ok(Term::new(BOOL, sum(costs.collect::<Result<Vec<_>, _>>()?), 1))
            }
            Shape::Binary(operator, operands) => self.apply(&operator.text, operator, &operands[..]),
            Shape::Conditional(operands) => {
                let (condition, chosen) = (self.expect(&operands[0], &BOOL)?, self.term(&operands[1])?);
                let other = self.expect(&operands[2], &chosen.ty)?;
                let cost = sum([condition.cost, chosen.cost.max(other.cost)]);
                Ok(Term::new(chosen.ty.join(&other.ty).unwrap_or(Ty::Dyn), cost, chosen.size.max(other.size)))
            }
            Shape::Call(Call { name, is_method, arguments }) => {
                self.apply(&format!("{}{}", if *is_method { "." } else { "" }, name.text), name, arguments)
            }
            Shape::Loop(repeat) => self.repeat(repeat),
        }
    }

    fn variable(&self, name: &str, range: Range) -> Checked<'s> {
        match self.variables.iter().rfind(|(variable, _)| variable == name) {
            Some((_, term)) => Ok(term.clone().costing(1)),
            None if types::NAMES.contains(&name) => Ok(Term::new(Ty::Plain("type"), 1, 0)),
            // These start the names of further types.
            None if matches!(name, "google" | "kubernetes" | "net") => Ok(Term::new(Ty::Dyn, 0, 0)),
            None => {
                let known = self.variables.iter().map(|(variable, _)| variable.as_str());
                Err(advice::unknown_variable(name, range, known, &self.variables[0].1.ty))
            }
        }
    }

    fn select(&mut self, written: &Expr, field: &Name, access: Access) -> Checked<'s> {
        let (holder, text) = (self.term(written)?, written.range.slice(self.text));
        let found = match unwrapped(&holder.ty) {
            Ty::Dyn => Term::new(Ty::Dyn, 0, 0),
            Ty::Map(parts) => Term::new(parts[1].clone(), 1, 0),
            Ty::Object(schema)
                if object_meta::is_metadata(schema) && !matches!(&*field.text, "name" | "generateName") =>
            {
                return Err(advice::hidden_metadata(text, field));
            }
            Ty::Object(schema) => match schema.property(&data::unescape(&field.text)).and_then(Term::of) {
                Some(term) => term.costing(1),
                None => return Err(advice::unknown_field(text, field, &self.text[field.range.end()..], schema)),
            },
            other => {
                let is_size = matches!(&*field.text, "length" | "size");
                return Err(Flaw::invalid(field.range, format!("`{text}` is of type `{other}`, which has no fields"))
                    .meant(is_size.then_some("size()"))
                    .help(Some("`self` is the node on which the rule stands")));
            }
        };
        Ok(accessed(&holder, found, access))
    }

    fn index(&mut self, [written, key]: &[Expr; 2], access: Access) -> Checked<'s> {
        let holder = self.term(written)?;
        let (wanted, value) = match unwrapped(&holder.ty) {
            Ty::Dyn => (Ty::Dyn, Ty::Dyn),
            Ty::List(item) => (INT, Ty::clone(item)),
            Ty::Map(parts) => (parts[0].clone(), parts[1].clone()),
            other => {
                let complaint =
                    format!("`{}` is of type `{other}`, which takes no index", written.range.slice(self.text));
                let help = key.as_str().map(|name| format!("a field is read as `.{}`", data::escape(name)));
                return Err(Flaw::invalid(key.range, complaint).help(help));
            }
        };
        let cost = sum([self.expect(key, &wanted)?.cost, 1]);
        Ok(accessed(&holder, holder.member(&value).costing(cost), access))
    }

    /// The one type that the members of a literal must have, and their cost.
    fn alike<'e>(&mut self, members: impl Iterator<Item = (&'e Expr, Access)>) -> Result<(Ty<'s>, u64), Box<Flaw>> {
        let (mut common, mut cost) = (None::<Ty<'s>>, 0);
        for (member, access) in members {
            let term = self.term(member)?;
            let ty = if access == Access::Optional { unwrapped(&term.ty) } else { &term.ty };
            let earlier = common.as_ref().unwrap_or(ty);
            let mixed =
                || Flaw::invalid(member.range, format!("this is of type `{ty}`, but those before it are `{earlier}`"));
            (common, cost) = (Some(earlier.join(ty).ok_or_else(mixed)?), sum([cost, term.cost]));
        }
        Ok((common.unwrap_or(Ty::Dyn), cost))
    }

    fn apply(&mut self, key: &str, name: &Name, written: &[Expr]) -> Checked<'s> {
        let mut arguments = Vec::new();
        for argument in written {
            arguments.push(match &argument.shape {
                // Only here may a list mix types.
                Shape::List(items) if key == ".format" => {
                    let costs = items.iter().map(|(item, _)| self.term(item).map(|term| term.cost));
                    Term::new(Ty::List(Ty::Dyn.into()), sum(costs.collect::<Result<Vec<_>, _>>()?), 0)
                }
                _ => self.term(argument)?,
            });
        }
        let types: Vec<Ty<'s>> = arguments.iter().map(|argument| argument.ty.clone()).collect();
        let ty = signatures::result(key, &types).ok_or_else(|| advice::bad_call(key, name, &types))?;
        check_literal(&name.text, written)?;
        let (cost, size) = cost::of_call(key, &arguments, &ty);
        arguments.iter().for_each(|argument| self.blame(argument, cost));
        Ok(Term::new(ty, sum(arguments.iter().map(|argument| argument.cost).chain([cost])), size))
    }

    fn blame(&mut self, term: &Term<'s>, cost: u64) {
        if cost >= NOTABLE_COST {
            self.heavy.extend(term.schema);
            self.has_unbounded_result |= term.size == cost::UNBOUNDED;
        }
    }

    fn repeat(&mut self, Loop { fold, over, variables, filter, body }: &Loop) -> Checked<'s> {
        let whole = self.term(over)?;
        let computed = |ty: &Ty<'s>| Term::new(ty.clone(), 0, 0);
        let bound = match (&whole.ty, fold, variables.len()) {
            (Ty::Optional(value), Fold::OptMap | Fold::OptFlatMap, _) => [computed(value), computed(value)],
            (Ty::List(item), _, 1) => [whole.member(item), computed(item)],
            (Ty::List(item), ..) => [computed(&INT), whole.member(item)],
            (Ty::Map(parts), ..) => [computed(&parts[0]), whole.member(&parts[1])],
            (Ty::Dyn, ..) => [computed(&Ty::Dyn), computed(&Ty::Dyn)],
            (other, ..) => {
                return Err(Flaw::invalid(over.range, format!("this is of type `{other}`, which has no items")));
            }
        };
        let (outer, first) = (self.variables.len(), bound[0].ty.clone());
        self.variables.extend(variables.iter().cloned().zip(bound));
        let filter = filter.as_ref().map(|filter| self.expect(filter, &BOOL)).transpose()?;
        let is_test = matches!(fold, Fold::All | Fold::Exists | Fold::ExistsOne | Fold::Filter);
        let body = self.expect(body, if is_test { &BOOL } else { &Ty::Dyn })?;
        self.variables.truncate(outer);

        let turn = sum([filter.map_or(0, |filter| filter.cost), body.cost, cost::of_turn(*fold, variables.len())]);
        let turns = whole.size.saturating_mul(turn);
        self.blame(&whole, turns);
        let (ty, size) = match fold {
            Fold::All | Fold::Exists | Fold::ExistsOne => (BOOL, 1),
            Fold::Filter | Fold::SortBy => (Ty::List(first.into()), whole.size),
            Fold::ToList => (Ty::List(body.ty.into()), whole.size),
            Fold::ToMap => (Ty::Map([first, body.ty].into()), whole.size),
            Fold::OptMap => (Ty::Optional(body.ty.into()), 0),
            Fold::ToEntries | Fold::OptFlatMap => (body.ty, 0),
        };
        Ok(Term::new(ty, sum([whole.cost, turns, 1]), size))
    }
}

fn constant_term<'s>(constant: &Constant) -> Term<'s> {
    let (ty, size) = match constant {
        Constant::Null => (Ty::Plain("null"), 1),
        Constant::Bool(_) => (BOOL, 1),
        Constant::Int(_) => (INT, 1),
        Constant::Uint(_) => (Ty::Plain("uint"), 1),
        Constant::Double(_) => (Ty::Plain("double"), 1),
        Constant::String(text) => (STRING, text.chars().count()),
        Constant::Bytes(bytes) => (Ty::Plain("bytes"), bytes.len()),
    };
    Term::new(ty, 0, size as u64)
}

fn unwrapped<'y, 's>(ty: &'y Ty<'s>) -> &'y Ty<'s> {
    if let Ty::Optional(value) = ty { value } else { ty }
}

/// What reading `found` from `holder` gives.
fn accessed<'s>(holder: &Term<'s>, found: Term<'s>, access: Access) -> Term<'s> {
    match (access, &holder.ty) {
        (Access::Presence, _) => Term::new(BOOL, holder.cost, 1),
        (Access::Optional, _) | (_, Ty::Optional(_)) => Term::new(Ty::Optional(found.ty.into()), holder.cost, 0),
        (Access::Plain, _) => Term { cost: sum([holder.cost, found.cost]), ..found },
    }
}

/// A pattern, a duration or an instant that is written out is compiled with the rule.
fn check_literal(function: &str, arguments: &[Expr]) -> Result<(), Box<Flaw>> {
    let at = usize::from(matches!(function, "matches" | "find" | "findAll"));
    let Some((literal, text)) = arguments.get(at).and_then(|it| Some((it.range, it.as_str()?))) else { return Ok(()) };
    let (complaint, help) = match function {
        "duration" if time::duration(text).is_none() => {
            ("this is no duration".to_owned(), "write it like `1h30m`; the longest unit is `h`")
        }
        "timestamp" if !text.contains('T') => {
            ("this is no timestamp".to_owned(), "write it like `2030-01-31T12:00:00Z`")
        }
        _ if at == 1
            && let Err(RegexError::Invalid(reason)) = go_regex::translate(text) =>
        {
            (format!("Go cannot compile this pattern ({reason})"), "join several tests with `&&` and `!` instead")
        }
        _ => return Ok(()),
    };
    Err(Flaw::invalid(literal, complaint).help(Some(help)))
}
