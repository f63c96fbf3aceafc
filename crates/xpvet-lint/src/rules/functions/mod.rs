mod invalid_function_input;
mod invalid_selection;
mod step_order;
mod unknown_input_path;
mod unmatched_resource_name;

use crate::Rule;

pub(super) static RULES: &[&Rule] = &[
    &invalid_function_input::RULE,
    &invalid_selection::RULE,
    &step_order::RULE,
    &unknown_input_path::RULE,
    &unmatched_resource_name::RULE,
];
