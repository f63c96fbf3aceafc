use xpvet_syntax::yaml::Node;
use xpvet_syntax::{Range, spelling};

use super::check::Checker;
use super::cost::{self, RULE_BUDGET, SCHEMA_BUDGET, Term};
use super::expr::ParseError;
use super::fault::{Fault, FaultKind, Flaw};
use super::types::{BOOL, STRING, Ty};
use super::{CelRule, parser};
use crate::{Additional, ListType, Schema};

const REASONS: [&str; 4] = ["FieldValueInvalid", "FieldValueForbidden", "FieldValueRequired", "FieldValueDuplicate"];

/// Why the API server would refuse the rules of a kind's schema: at most one fault for each rule.
pub fn audit(root: &Schema) -> Vec<Fault<'_>> {
    let mut auditor = Auditor { ancestors: Vec::new(), faults: Vec::new(), costs: Vec::new() };
    auditor.visit(root);
    let total = cost::sum(auditor.costs.iter().map(|(cost, _)| *cost));
    if let Some((_, node)) = auditor.costs.iter().max_by_key(|(cost, _)| *cost).filter(|_| total > SCHEMA_BUDGET) {
        let complaint = format!("the rules of this schema together may cost {}", excess(total, SCHEMA_BUDGET));
        let help = "this one costs most; set `maxItems`, `maxProperties` and `maxLength` on what the rules read";
        auditor.faults.push(Fault { node, flaw: *Flaw::new(FaultKind::OverBudget, None, complaint).help(Some(help)) });
    }
    auditor.faults
}

struct Auditor<'a> {
    ancestors: Vec<&'a Schema>,
    faults: Vec<Fault<'a>>,
    /// Of the expressions that are within their own budget.
    costs: Vec<(u64, &'a Node)>,
}

type Audited<'a> = Result<(), (&'a Node, Box<Flaw>)>;

impl<'a> Auditor<'a> {
    fn visit(&mut self, schema: &'a Schema) {
        for rule in &schema.rules {
            if let Err((node, flaw)) = check_entry(rule, schema).and_then(|()| self.check_expressions(rule, schema)) {
                self.faults.push(Fault { node, flaw: *flaw });
            }
        }
        self.ancestors.push(schema);
        for inner in schema.properties.values().map(|field| &**field).chain(cost::member_schema(schema)) {
            self.visit(inner);
        }
        self.ancestors.pop();
    }

    fn check_expressions(&mut self, rule: &'a CelRule, schema: &'a Schema) -> Audited<'a> {
        let Some(node) = rule.written.get("rule").filter(|node| node.as_str().is_some()) else { return Ok(()) };
        let Some(this) = Term::of(schema) else {
            let help = "declare one: rules see only what has a `type`";
            return Err((
                node,
                Flaw::invalid(None, "a rule cannot stand on a node that has no `type`").help(Some(help)),
            ));
        };
        let old_self = self.check_expression(node, rule, &this, &BOOL)?;
        if let Some(message) = rule.written.get("messageExpression").filter(|_| !rule.message_expression.is_empty()) {
            self.check_expression(message, rule, &this, &STRING)?;
        }
        let unkeyed =
            self.ancestors.iter().find(|list| list.items.is_some() && !matches!(list.list_type, ListType::Map(_)));
        match (old_self, unkeyed, rule.written.get("optionalOldSelf")) {
            (Some(range), Some(_), _) => {
                let help = "give the list `x-kubernetes-list-type: map` and keys, or move the rule onto the list";
                Err((node, Flaw::invalid(range, "an item of a list without keys has no `oldSelf`").help(Some(help))))
            }
            (None, _, Some(flag)) if rule.parsed().is_ok() => {
                Err((flag, Flaw::invalid(None, "`optionalOldSelf` is set, but the rule does not read `oldSelf`")))
            }
            _ => Ok(()),
        }
    }

    /// Gives the place where the expression reads `oldSelf`.
    fn check_expression(
        &mut self,
        node: &'a Node,
        rule: &CelRule,
        this: &Term<'a>,
        wanted: &Ty<'a>,
    ) -> Result<Option<Range>, (&'a Node, Box<Flaw>)> {
        let Some(text) = node.as_str() else { return Ok(None) };
        let parsed = match parser::parse(text) {
            Ok(parsed) => parsed,
            Err(ParseError::Unsupported) => return Ok(None),
            Err(ParseError::Syntax { range, complaint, help }) => {
                return Err((node, Flaw::invalid(range, complaint).help(help)));
            }
        };
        let mut checker = Checker::new(text, this, rule.optional_old_self);
        let once = checker.expect(&parsed.expr, wanted).map_err(|flaw| (node, flaw))?.cost;
        // A message is estimated once, however often its rule may run.
        let runs = this.schema.filter(|_| wanted.is("bool")).map_or(1, |schema| self.occurrences(schema));
        let cost = once.saturating_mul(runs);
        if cost > RULE_BUDGET {
            let holders = self.ancestors.iter().filter(|_| runs > 1);
            return Err((node, over_budget(cost, holders.chain(&checker.heavy), checker.has_unbounded_result)));
        }
        self.costs.push((cost, node));
        Ok(parsed.old_self)
    }

    /// How often the node may occur in one object.
    fn occurrences(&self, schema: &Schema) -> u64 {
        let bounded = self.ancestors.iter().try_fold(1, |count: u64, holder| {
            let members = holder.limit(if holder.items.is_some() { "maxItems" } else { "maxProperties" });
            let is_collection = holder.items.is_some() || !matches!(holder.additional, Additional::None);
            Some(count.saturating_mul(if is_collection { members? } else { 1 }))
        });
        bounded.unwrap_or_else(|| cost::max_occurrences(schema))
    }
}

fn excess(cost: u64, budget: u64) -> String {
    match cost as f64 / budget as f64 {
        ..1.1 => "more than the API server allows".to_owned(),
        factor @ ..100.0 => format!("{:.1} times what the API server allows", (factor * 10.0).floor() / 10.0),
        _ => "over 100 times what the API server allows".to_owned(),
    }
}

fn over_budget<'r, 's: 'r>(
    cost: u64,
    involved: impl Iterator<Item = &'r &'s Schema>,
    has_unbounded_result: bool,
) -> Box<Flaw> {
    let mut unlimited: Vec<_> =
        involved.filter_map(|schema| schema.declared_at.zip(cost::missing_limit(schema))).collect();
    unlimited.sort();
    unlimited.dedup();
    let help = match &unlimited[..] {
        _ if has_unbounded_result => {
            "the size of what `string()`, `format()` and optional values give counts as endless: do not add to it or \
             loop over it. Write `'%d'.format([n])`, and `!has(self.a) || ...`"
        }
        [] => "lower the `maxItems`, `maxProperties` or `maxLength` of what it reads, or simplify it",
        _ => "what has no limit counts as filling a request of 3 MiB: set `maxItems`, `maxProperties` and `maxLength`",
    };
    let complaint = format!("this expression may cost {}", excess(cost, RULE_BUDGET));
    let mut flaw = Flaw::new(FaultKind::OverBudget, None, complaint).help(Some(help));
    flaw.related = unlimited.into_iter().map(|(range, keyword)| (range, format!("has no `{keyword}`"))).collect();
    flaw
}

/// What the API server demands of an entry before it compiles it.
fn check_entry<'a>(rule: &'a CelRule, schema: &Schema) -> Audited<'a> {
    let entry = &rule.written;
    let refuse = |key: &str, complaint: &str, help: Option<String>| match entry.get(key) {
        Some(node) if node.as_str().is_none() => Ok(()),
        node => Err((node.unwrap_or(entry), Flaw::invalid(None, complaint).help(help))),
    };
    let is_blank = |text: &str| text.trim().is_empty();
    let has_line_break = |text: &str| text.trim().contains(['\n', '\r']);
    // Crossplane takes a key in any case.
    let has_in_other_case =
        |key: &str| entry.entries().iter().any(|it| it.key != key && it.key.eq_ignore_ascii_case(key));
    let blank = [("message", &rule.message), ("messageExpression", &rule.message_expression)];
    if !entry.is_map() || has_in_other_case("rule") || has_in_other_case("message") {
        Ok(())
    } else if is_blank(&rule.rule) {
        refuse("rule", "this entry has no `rule`", None)
    } else if let Some((key, _)) = blank.into_iter().find(|(_, text)| !text.is_empty() && is_blank(text)) {
        refuse(key, &format!("`{key}` is blank"), None)
    } else if has_line_break(&rule.message) {
        refuse("message", "a `message` cannot have a line break", Some("fold its lines with `>-`".to_owned()))
    } else if has_line_break(&rule.rule) && rule.message.is_empty() {
        refuse(
            "rule",
            "a rule of several lines needs a `message`",
            Some("a `messageExpression` is not enough".to_owned()),
        )
    } else if entry.get("reason").is_some() && !REASONS.contains(&rule.reason.as_str()) {
        let meant = spelling::closest(&rule.reason, REASONS).map_or(REASONS.join("`, `"), |it| it.name.to_owned());
        refuse("reason", &format!("`{}` is not a reason", rule.reason), Some(format!("use `{meant}`")))
    } else if rule.field_names().and_then(|names| names.iter().try_fold(schema, |at, name| target(at, name))).is_none()
    {
        let help = "it starts at the rule's own node, and is written like `.parameters.size` or `.tags['a.b']`";
        refuse("fieldPath", "this `fieldPath` names no field", Some(help.to_owned()))
    } else {
        Ok(())
    }
}

fn target<'s>(schema: &'s Schema, name: &str) -> Option<&'s Schema> {
    match &schema.additional {
        Additional::Each(value) => Some(value),
        _ => schema.property(name).or(schema.is_malformed.then_some(schema)),
    }
}
