//! Keeps, of the API server's objections to a resource, those that the original raises.

use xpvet_model::RESOURCE_NAME;
use xpvet_packages::builtin;
use xpvet_schema::{Complaint, Stage, verdict};

use super::bytes;
use super::extensions::{self, Extensions};
use super::input::Manifest;
use super::output::{Failure, FailureType, Resource, Status};

pub(super) fn judge(manifest: &Manifest, extensions: &Extensions) -> Resource {
    let (group, version, kind) = manifest.type_names();
    let mut undecided_rules = 0;
    let mut failures = |schema, restate: fn(&Manifest, Complaint) -> Option<Failure>| {
        let mut verdict = verdict(&manifest.node, schema);
        undecided_rules = verdict.undecided_rules;
        // The original lists unknown fields by their paths.
        verdict
            .complaints
            .sort_by_cached_key(|it| (it.stage, (it.stage == Stage::UnknownField).then(|| it.field.clone())));
        verdict.complaints.into_iter().filter_map(|it| restate(manifest, it)).collect()
    };
    let errors: Option<Vec<Failure>> = match extensions.schema(group, version, kind) {
        Some(schema) => Some(failures(schema, of_custom_kind)),
        None => extensions::find(builtin::kubernetes(group), version, kind).map(|it| failures(it, of_kubernetes_kind)),
    };
    let errors = bytes::failure(manifest).map(|failure| vec![failure]).or(errors);
    let name = match manifest.text(&["metadata", "name"]) {
        "" => manifest.text(&["metadata", "annotations", RESOURCE_NAME]),
        name => name,
    };
    let status = match &errors {
        None => Status::MissingSchema,
        Some(errors) if errors.is_empty() => Status::Valid,
        Some(_) => Status::Invalid,
    };
    Resource {
        api_version: manifest.text(&["apiVersion"]).to_owned(),
        kind: kind.to_owned(),
        name: name.to_owned(),
        namespace: manifest.text(&["metadata", "namespace"]).to_owned(),
        status,
        errors: errors.unwrap_or_default(),
        undecided_rules,
    }
}

fn of_custom_kind(manifest: &Manifest, mut complaint: Complaint) -> Option<Failure> {
    let r#type = match complaint.stage {
        Stage::Schema => FailureType::Schema,
        Stage::UnknownField => FailureType::UnknownField,
        Stage::Rule => FailureType::Cel,
        Stage::ListType | Stage::Metadata => return None,
    };
    // The original takes an object through JSON first, which makes every integer a number.
    if let Some(demand) = complaint.detail.strip_suffix(": \"integer\"").filter(|_| complaint.value == "integer") {
        (complaint.detail, complaint.value) = (format!("{demand}: \"number\""), "number".into());
    }
    complaint.value = complaint.newer_value.take().unwrap_or(complaint.value);
    let (message, place) = (complaint.to_string(), manifest.place(complaint.range));
    Some(Failure { r#type, field: complaint.field, message, value: complaint.value, place })
}

/// The original only decodes these, so it sees unknown fields and wrong types, and nothing else.
fn of_kubernetes_kind(manifest: &Manifest, complaint: Complaint) -> Option<Failure> {
    let message = if complaint.detail.starts_with("unknown field") {
        format!("unknown field \"{}\"", complaint.field)
    } else {
        complaint.detail.contains("in body must be of type").then(|| complaint.to_string())?
    };
    Some(Failure::of_decoding(message, manifest.place(complaint.range)))
}
