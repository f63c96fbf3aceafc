//! What a move to Crossplane 2 asks of a project, beyond what the other groups find under `--crossplane-version 2`.

mod conversion;
mod conversion_blocker;
mod excluded_release;
mod inactive_kind;
mod missing_rbac;
mod removed_secret_store;

use crate::Rule;

pub(super) static RULES: &[&Rule] = &[
    &conversion_blocker::RULE,
    &excluded_release::RULE,
    &inactive_kind::RULE,
    &missing_rbac::RULE,
    &removed_secret_store::RULE,
];
