mod circular_wait;
mod endless_nesting;
mod implementations;
mod lost_connection_key;
mod missing_wait;
mod unused_parameter;
mod unwritten_field;

use xpvet_model::flow::Link;

use crate::{Finding, Rule};

pub(super) static RULES: &[&Rule] = &[
    &circular_wait::RULE,
    &endless_nesting::RULE,
    &lost_connection_key::RULE,
    &missing_wait::RULE,
    &unused_parameter::RULE,
    &unwritten_field::RULE,
];

fn show_trail(finding: &mut Finding, trail: Vec<Link>) {
    for Link { span, note } in trail {
        finding.related(span, note);
    }
}
