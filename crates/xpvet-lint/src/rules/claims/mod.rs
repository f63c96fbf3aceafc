mod ambiguous_composition;
mod claim_or_composite;
mod ignored_composition_choice;
mod invalid_metadata;
mod legacy_composite_field;
mod selection;
mod unknown_composition;
mod unknown_observed_resource;
mod unwritten_connection_secret;

use crate::Rule;

pub(super) static RULES: &[&Rule] = &[
    &ambiguous_composition::RULE,
    &claim_or_composite::RULE,
    &ignored_composition_choice::RULE,
    &invalid_metadata::RULE,
    &legacy_composite_field::RULE,
    &unknown_composition::RULE,
    &unknown_observed_resource::RULE,
    &unwritten_connection_secret::RULE,
];
