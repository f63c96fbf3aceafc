/// An XRD for an example, with a name and some lines of `spec`. It ends inside its schema, so that more can follow.
macro_rules! xrd {
    ($name:literal, $($line:literal),+) => {
        concat!(
            "apiVersion: apiextensions.crossplane.io/v1\nkind: CompositeResourceDefinition\nmetadata:\n  name: ",
            $name,
            "\nspec:\n  group: example.org",
            $("\n  ", $line,)+
            "
  versions:
    - name: v1
      served: true
      referenceable: true
      schema:
        openAPIV3Schema:
          type: object"
        )
    };
}

mod api_names;
mod claim_name_clash;
mod contradictory_schema;
mod dropped_schema;
mod duplicate_api;
mod empty_printer_column;
mod fieldless_object;
mod invalid_api_name;
mod invalid_default;
mod invalid_printer_column;
mod invalid_schema;
mod invalid_schema_extension;
mod invalid_xrd_version;
mod keywords;
mod legacy_xrd_field;
mod malformed_schema;
mod reserved_field;
mod schema_walk;
mod unknown_schema_keyword;
mod wrong_xrd_name;

use crate::Rule;

pub(super) static RULES: &[&Rule] = &[
    &claim_name_clash::RULE,
    &contradictory_schema::RULE,
    &dropped_schema::RULE,
    &duplicate_api::RULE,
    &empty_printer_column::RULE,
    &fieldless_object::RULE,
    &invalid_api_name::RULE,
    &invalid_default::RULE,
    &invalid_printer_column::RULE,
    &invalid_schema::RULE,
    &invalid_schema_extension::RULE,
    &invalid_xrd_version::RULE,
    &legacy_xrd_field::RULE,
    &malformed_schema::RULE,
    &reserved_field::RULE,
    &unknown_schema_keyword::RULE,
    &wrong_xrd_name::RULE,
];
