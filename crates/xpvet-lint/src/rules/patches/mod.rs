mod format_verbs;
mod function_too_old;
mod ignored_patch_target;
mod incomplete_map;
mod invalid_connection_detail;
mod invalid_field_path;
mod invalid_patch;
mod invalid_readiness_check;
mod invalid_transform;
mod keywords;
mod native_habit;
mod patch_value;
mod transform_input;
mod unknown_environment_field;
mod unknown_patch_set;
mod unknown_patch_source;
mod unknown_patch_target;
mod unmatched_wildcard;
pub(super) mod wrong_path;

use crate::Rule;

pub(super) static RULES: &[&Rule] = &[
    &format_verbs::RULE,
    &function_too_old::RULE,
    &ignored_patch_target::RULE,
    &incomplete_map::RULE,
    &invalid_connection_detail::RULE,
    &invalid_field_path::RULE,
    &invalid_patch::RULE,
    &invalid_readiness_check::RULE,
    &invalid_transform::RULE,
    &native_habit::RULE,
    &patch_value::RULE,
    &transform_input::RULE,
    &unknown_environment_field::RULE,
    &unknown_patch_set::RULE,
    &unknown_patch_source::RULE,
    &unknown_patch_target::RULE,
    &unmatched_wildcard::RULE,
];
