//! upjet's "required parameter" rule: `EXEMPTION || has(self.forProvider.NAME) || has(self.initProvider.NAME)`.
//!
//! It stands for `required`, which cannot spare a resource that is only observed. So it is judged like `required`: a
//! field counts as set if anything may set it.

use xpvet_syntax::yaml::Node;

use super::data;
use super::expr::{Access, Expr, Shape};
use crate::Schema;
use crate::validate::is_placeholder;

const SECTIONS: [&str; 2] = ["forProvider", "initProvider"];

pub(super) struct Parameter<'a> {
    pub(super) name: &'a str,
    /// True if the management policies neither create nor update.
    pub(super) exemption: &'a Expr,
}

impl<'a> Parameter<'a> {
    pub(super) fn recognise(rule: &'a Expr, spec: &'a Schema) -> Option<Self> {
        let Shape::Or(operands) = &rule.shape else { return None };
        let [exemption, wanted, others @ ..] = &operands[..] else { return None };
        let name = tested_in(wanted, SECTIONS[0])?;
        let is_initial = |operand: &Expr| match &operand.shape {
            Shape::And(tests) => matches!(&tests[..], [guard, test]
                if field_of_self(guard) == Some(SECTIONS[1]) && tested_in(test, SECTIONS[1]) == Some(name)),
            _ => tested_in(operand, SECTIONS[1]) == Some(name),
        };
        let (name, property) = spec.property(SECTIONS[0])?.properties.get_key_value(&data::unescape(name))?;
        let is_upjets = others.iter().all(is_initial) && is_about_policies(exemption) && property.default.is_none();
        is_upjets.then_some(Self { name, exemption })
    }

    pub(super) fn may_be_set(&self, spec: &Node) -> bool {
        SECTIONS.into_iter().filter_map(|section| spec.get(section)).any(|section| {
            section.is_unknown()
                || section.is_open
                || section.get(self.name).is_some()
                || section.entries().iter().any(|entry| is_placeholder(&entry.key))
        })
    }
}

/// The `NAME` of `has(self.SECTION.NAME)`.
fn tested_in<'e>(test: &'e Expr, section: &str) -> Option<&'e str> {
    let Shape::Select(holder, name, Access::Presence) = &test.shape else { return None };
    (field_of_self(holder)? == section).then_some(&name.text)
}

fn field_of_self(expr: &Expr) -> Option<&str> {
    let Shape::Select(holder, name, _) = &expr.shape else { return None };
    matches!(&holder.shape, Shape::Variable(variable) if variable == "self").then_some(&name.text)
}

fn is_about_policies(expr: &Expr) -> bool {
    match &expr.shape {
        Shape::Not(operand) => is_about_policies(operand),
        Shape::Or(operands) => operands.iter().all(is_about_policies),
        Shape::Binary(_, operands) => operands.iter().any(is_about_policies),
        _ => matches!(field_of_self(expr), Some("managementPolicies" | "managementPolicy")),
    }
}
