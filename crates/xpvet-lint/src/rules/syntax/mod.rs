mod duplicate_key;
mod invalid_yaml;
mod lost_document;
mod retyped_key;
pub(crate) mod unused_suppression;

use crate::Rule;

pub(super) static RULES: &[&Rule] =
    &[&duplicate_key::RULE, &invalid_yaml::RULE, &lost_document::RULE, &retyped_key::RULE, &unused_suppression::RULE];
