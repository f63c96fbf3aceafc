//! The original's three formats, with a place added to each failure.

use std::collections::BTreeSet;
use std::fmt;
use std::io::{self, Write};

use serde::Serialize;
use serde_json::Value as Json;

use crate::terminal::{Stream, printable};

#[derive(Clone, Copy, Default, clap::ValueEnum)]
pub(super) enum Format {
    #[default]
    Text,
    Json,
    Yaml,
}

#[derive(Serialize)]
pub(super) struct Results {
    pub(super) summary: Summary,
    resources: Vec<Resource>,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Summary {
    total: usize,
    valid: usize,
    pub(super) invalid: usize,
    pub(super) missing_schemas: usize,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Resource {
    pub(super) api_version: String,
    pub(super) kind: String,
    pub(super) name: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub(super) namespace: String,
    pub(super) status: Status,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) errors: Vec<Failure>,
    #[serde(skip)]
    pub(super) undecided_rules: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum Status {
    Valid,
    Invalid,
    MissingSchema,
}

#[derive(Serialize)]
pub(super) struct Failure {
    pub(super) r#type: FailureType,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub(super) field: String,
    pub(super) message: String,
    #[serde(skip_serializing_if = "Json::is_null")]
    pub(super) value: Json,
    #[serde(flatten)]
    pub(super) place: Place,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum FailureType {
    Schema,
    UnknownField,
    Cel,
}

#[derive(Serialize)]
pub(super) struct Place {
    pub(super) file: String,
    pub(super) line: usize,
    pub(super) column: usize,
}

impl Failure {
    /// Of one of Kubernetes' own kinds, for which the original names no field or value.
    pub(super) fn of_decoding(message: String, place: Place) -> Self {
        Self { r#type: FailureType::Schema, field: String::new(), message, value: Json::Null, place }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}:{}:{}", self.file, self.line, self.column)
    }
}

impl Results {
    pub(super) fn new(resources: Vec<Resource>) -> Self {
        let count = |status| resources.iter().filter(|resource| resource.status == status).count();
        let [valid, invalid, missing_schemas] = [Status::Valid, Status::Invalid, Status::MissingSchema].map(count);
        Self { summary: Summary { total: resources.len(), valid, invalid, missing_schemas }, resources }
    }

    /// On standard error, where it disturbs no script.
    pub(super) fn print_unchecked(&self) -> io::Result<()> {
        let undecided = self.resources.iter().filter(|resource| resource.undecided_rules > 0);
        let kinds: BTreeSet<&str> = undecided.map(|resource| resource.kind.as_str()).collect();
        let warn =
            |out: &mut dyn Write, kind| writeln!(out, "warning: some CEL rules of {kind} could not be evaluated");
        Stream::Error.print(|out| kinds.into_iter().try_for_each(|kind| warn(out, printable(kind))))
    }

    pub(super) fn print(&self, format: Format, skips_successes: bool) -> io::Result<()> {
        match format {
            Format::Text => Stream::Output.print(|out| self.write_text(out, skips_successes)),
            Format::Json => Stream::Output.print_verbatim(&(serde_json::to_string_pretty(self)? + "\n")),
            Format::Yaml => {
                let yaml = xpvet_render::Value::from(&serde_json::to_value(self)?).to_yaml();
                Stream::Output.print_verbatim(&yaml.map_err(|cause| io::Error::other(cause.to_string()))?)
            }
        }
    }

    fn write_text(&self, out: &mut dyn Write, skips_successes: bool) -> io::Result<()> {
        let mut line = |text: String| writeln!(out, "{}", printable(&text));
        for Resource { api_version, kind, name, status, errors, .. } in &self.resources {
            let gvk = format!("{api_version}, Kind={kind}");
            match status {
                Status::MissingSchema => line(format!("[!] could not find CRD/XRD for: {gvk}"))?,
                Status::Valid if !skips_successes => line(format!("[✓] {gvk}, {name} validated successfully"))?,
                _ => {}
            }
            for Failure { r#type, message, place, .. } in errors {
                let check = if *r#type == FailureType::Cel { "CEL" } else { "schema" };
                line(format!("[x] {check} validation error {gvk}, {name} : {message} ({place})"))?;
            }
        }
        let Summary { total, valid, invalid, missing_schemas } = self.summary;
        line(format!(
            "Total {total} resources: {missing_schemas} missing schemas, {valid} success cases, {invalid} failure cases"
        ))
    }
}
