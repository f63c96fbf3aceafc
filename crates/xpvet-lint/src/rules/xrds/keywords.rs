//! The keywords of a CRD's schema.

use xpvet_syntax::yaml::Type::{self, Array, Boolean, Integer, Number, Object, String};

pub(super) struct Keyword {
    pub(super) name: &'static str,
    /// The types that its own value may have. Empty for any.
    pub(super) takes: &'static [Type],
    /// The types of field on which it has an effect. Empty for any.
    pub(super) applies_to: &'static [Type],
}

pub(super) const PRESERVE_UNKNOWN: &str = "x-kubernetes-preserve-unknown-fields";
pub(super) const INT_OR_STRING: &str = "x-kubernetes-int-or-string";
/// Losing one of these changes nothing about which objects are accepted.
pub(super) const DOCUMENTATION: [&str; 4] = ["description", "title", "example", "externalDocs"];
/// JSON Schema has these, but a CRD may not.
pub(super) const FORBIDDEN: [&str; 7] =
    ["$ref", "$schema", "id", "definitions", "dependencies", "patternProperties", "additionalItems"];

const NUMERIC: &[Type] = &[Integer, Number];

const fn keyword(name: &'static str, takes: &'static [Type], applies_to: &'static [Type]) -> Keyword {
    Keyword { name, takes, applies_to }
}

pub(super) static ALL: [Keyword; 37] = [
    keyword("type", &[String], &[]),
    keyword("description", &[String], &[]),
    keyword("title", &[String], &[]),
    keyword("example", &[], &[]),
    keyword("externalDocs", &[Object], &[]),
    keyword("default", &[], &[]),
    keyword("nullable", &[Boolean], &[]),
    keyword("enum", &[Array], &[]),
    keyword("format", &[String], &[]),
    keyword("pattern", &[String], &[String]),
    keyword("minLength", &[Integer], &[String]),
    keyword("maxLength", &[Integer], &[String]),
    keyword("minimum", NUMERIC, NUMERIC),
    keyword("maximum", NUMERIC, NUMERIC),
    keyword("exclusiveMinimum", &[Boolean], NUMERIC),
    keyword("exclusiveMaximum", &[Boolean], NUMERIC),
    keyword("multipleOf", NUMERIC, NUMERIC),
    keyword("items", &[], &[Array]),
    keyword("minItems", &[Integer], &[Array]),
    keyword("maxItems", &[Integer], &[Array]),
    keyword("uniqueItems", &[Boolean], &[]),
    keyword("properties", &[Object], &[Object]),
    keyword("required", &[Array], &[Object]),
    keyword("additionalProperties", &[Boolean, Object], &[Object]),
    keyword("minProperties", &[Integer], &[Object]),
    keyword("maxProperties", &[Integer], &[Object]),
    keyword("allOf", &[Array], &[]),
    keyword("anyOf", &[Array], &[]),
    keyword("oneOf", &[Array], &[]),
    keyword("not", &[Object], &[]),
    keyword(PRESERVE_UNKNOWN, &[Boolean], &[]),
    keyword(INT_OR_STRING, &[Boolean], &[]),
    keyword("x-kubernetes-embedded-resource", &[Boolean], &[]),
    keyword("x-kubernetes-list-type", &[String], &[]),
    keyword("x-kubernetes-list-map-keys", &[Array], &[]),
    keyword("x-kubernetes-map-type", &[String], &[]),
    keyword("x-kubernetes-validations", &[Array], &[]),
];

pub(super) fn named(name: &str) -> Option<&'static Keyword> {
    ALL.iter().find(|keyword| keyword.name == name)
}
