mod invalid_value;
mod missing_field;
mod unknown_field;
mod unknown_kind;
mod unknown_version;
mod wrong_type;

use crate::Rule;

pub(super) static RULES: &[&Rule] = &[
    &invalid_value::RULE,
    &missing_field::RULE,
    &unknown_field::RULE,
    &unknown_kind::RULE,
    &unknown_version::RULE,
    &wrong_type::RULE,
];
