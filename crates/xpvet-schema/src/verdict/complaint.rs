use std::fmt;

use serde_json::Value as Json;
use xpvet_syntax::Range;

use crate::go;

/// One of the API server's objections. It displays in the API server's words: `spec.region: Required value`.
#[derive(Clone, Debug, PartialEq)]
pub struct Complaint {
    pub stage: Stage,
    /// As the API server writes it, which is `<nil>` for the object itself.
    pub field: String,
    pub reason: Reason,
    /// What the API server calls the bad value.
    pub value: Json,
    /// What it is from Kubernetes 1.35, if that differs: the `self` of a false rule, or `{}` for a collection.
    pub newer_value: Option<Json>,
    /// May be empty.
    pub detail: String,
    /// The narrowest place in the file: the value, an unknown field's key, or the key of what lacks a field.
    pub range: Range,
}

/// The check that objects. Crossplane's CLI runs the first three, in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    /// Types, required fields, enums, bounds, patterns, formats and junctors. A null where none is allowed is among
    /// them, as under server-side apply.
    Schema,
    /// Worded as by Crossplane's CLI. The API server itself says only `unknown field "PATH"`.
    UnknownField,
    /// `x-kubernetes-validations`.
    Rule,
    /// Repeated items of a `set` or `map` list.
    ListType,
    /// `apiVersion`, `kind` and `metadata`, of the object and of those embedded in it.
    Metadata,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    Required,
    Invalid,
    NotSupported,
    Duplicate,
    Forbidden,
    TooLong,
    TooMany,
}

impl Complaint {
    pub(super) fn invalid(stage: Stage, field: &str, range: Range, value: impl Into<Json>, detail: String) -> Self {
        let field = if field.is_empty() { "<nil>" } else { field }.to_owned();
        Self { stage, field, reason: Reason::Invalid, value: value.into(), newer_value: None, detail, range }
    }

    pub(super) fn because(self, reason: Reason) -> Self {
        Self { reason, ..self }
    }

    pub(super) fn required(stage: Stage, field: &str, range: Range) -> Self {
        Self::invalid(stage, field, range, "", String::new()).because(Reason::Required)
    }

    pub(super) fn too_long(stage: Stage, field: &str, range: Range, limit: u64) -> Self {
        let detail = format!("may not be more than {limit} {}", if limit == 1 { "byte" } else { "bytes" });
        Self::invalid(stage, field, range, "<value omitted>", detail).because(Reason::TooLong)
    }
}

impl fmt::Display for Complaint {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (reason, shows_value) = match self.reason {
            Reason::Required => ("Required value", false),
            Reason::Invalid => ("Invalid value", true),
            Reason::NotSupported => ("Unsupported value", true),
            Reason::Duplicate => ("Duplicate value", true),
            Reason::Forbidden => ("Forbidden", false),
            Reason::TooLong => ("Too long", false),
            Reason::TooMany => ("Too many", true),
        };
        write!(out, "{}: {reason}", self.field)?;
        if shows_value && !(self.stage == Stage::Rule && self.value.is_object()) {
            write!(out, ": {}", go::text::value(&self.value))?;
        }
        if self.detail.is_empty() { Ok(()) } else { write!(out, ": {}", self.detail) }
    }
}
