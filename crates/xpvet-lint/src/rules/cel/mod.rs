mod cel_over_budget;
mod failed_cel_rule;
mod faults;
mod invalid_cel_rule;
mod missing_parameter;
mod unknown_cel_field;

use crate::Rule;

pub(super) static RULES: &[&Rule] = &[
    &cel_over_budget::RULE,
    &failed_cel_rule::RULE,
    &invalid_cel_rule::RULE,
    &missing_parameter::RULE,
    &unknown_cel_field::RULE,
];
