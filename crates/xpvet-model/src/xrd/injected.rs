//! The fields that Crossplane adds to every composite and claim. Where releases differ, a field of any is accepted.

use std::sync::LazyLock;

use xpvet_schema::{ListType, Literal, Schema};
use xpvet_syntax::yaml::Type;

use super::XrdScope;

type Field = (&'static str, Schema, &'static str);

pub(super) fn spec(scope: XrdScope, on_claim: bool) -> &'static Schema {
    static CLAIM: LazyLock<Schema> = LazyLock::new(|| spec_of(selection().into_iter().chain(claim_only())));
    static LEGACY: LazyLock<Schema> = LazyLock::new(|| spec_of(selection().into_iter().chain(legacy_only())));
    static MODERN: LazyLock<Schema> = LazyLock::new(|| {
        let machinery = Schema::object(selection().into_iter().chain([resource_refs()]));
        spec_of([("crossplane", machinery, "How Crossplane composes this resource.")])
    });
    match scope {
        _ if on_claim => &CLAIM,
        XrdScope::Legacy => &LEGACY,
        XrdScope::Namespaced | XrdScope::Cluster => &MODERN,
    }
}

pub(super) fn status(scope: XrdScope) -> &'static Schema {
    static MODERN: LazyLock<Schema> = LazyLock::new(|| Schema::object([conditions()]));
    static LEGACY: LazyLock<Schema> = LazyLock::new(|| {
        Schema::object([
            conditions(),
            ("connectionDetails", strings(&[], &["lastPublishedTime"]), "When the connection Secret was last written."),
            ("claimConditionTypes", Schema::list(string()), "The conditions that are copied to the claim."),
        ])
    });
    if scope == XrdScope::Legacy { &LEGACY } else { &MODERN }
}

fn spec_of(fields: impl IntoIterator<Item = Field>) -> Schema {
    Schema { description: Some("The desired state.".into()), ..Schema::object(fields) }
}

fn selection() -> [Field; 5] {
    let labels = ("matchLabels", Schema::map(string()), "Labels that must all be present.");
    let selector = Schema { required: vec!["matchLabels".into()], ..Schema::object([labels]) };
    [
        ("compositionRef", strings(&["name"], &[]), "The Composition to use. It wins over a selector."),
        ("compositionSelector", selector.clone(), "Picks a Composition by its labels, once."),
        ("compositionRevisionRef", strings(&["name"], &[]), "The revision to stay on under the Manual policy."),
        ("compositionRevisionSelector", selector, "Narrows the revisions that the Automatic policy follows."),
        ("compositionUpdatePolicy", one_of(["Automatic", "Manual"]), "Whether to follow new Composition revisions."),
    ]
}

fn legacy_only() -> [Field; 5] {
    [
        resource_refs(),
        ("claimRef", strings(&["apiVersion", "kind", "namespace", "name"], &[]), "The claim, if there is one."),
        ("writeConnectionSecretToRef", strings(&["name", "namespace"], &[]), "The Secret for connection details."),
        ("environmentConfigRefs", Schema::list(Schema::any()), "The selected EnvironmentConfigs (up to 1.17)."),
        secret_store(),
    ]
}

fn claim_only() -> [Field; 4] {
    [
        ("resourceRef", strings(&["apiVersion", "kind", "name"], &[]), "The composite behind this claim."),
        ("compositeDeletePolicy", one_of(["Background", "Foreground"]), "Whether deletion waits for the composite."),
        ("writeConnectionSecretToRef", strings(&["name"], &[]), "A Secret beside the claim, for connection details."),
        secret_store(),
    ]
}

fn resource_refs() -> Field {
    ("resourceRefs", Schema::list(strings(&["apiVersion", "kind"], &["name", "namespace"])), "The composed resources.")
}

fn secret_store() -> Field {
    let metadata = Schema::object([
        ("labels", Schema::map(string()), "Labels for the secret."),
        ("annotations", Schema::map(string()), "Annotations for the secret."),
        ("type", string(), "The type of a Kubernetes Secret."),
    ]);
    let fields = Schema::object([
        ("name", string(), "The secret's name."),
        ("configRef", strings(&[], &["name"]), "The StoreConfig to publish through."),
        ("metadata", metadata, "Metadata for the secret."),
    ]);
    let schema = Schema { required: vec!["name".into()], ..fields };
    ("publishConnectionDetailsTo", schema, "An external secret store for connection details (Crossplane 1 only).")
}

fn conditions() -> Field {
    let mut condition = strings(&["type", "status", "reason", "lastTransitionTime"], &["message"]);
    condition.properties.insert("observedGeneration".into(), Schema::of(Type::Integer).into());
    let schema = Schema { list_type: ListType::Map(vec!["type".into()]), ..Schema::list(condition) };
    ("conditions", schema, "Synced, Ready, and any conditions that functions set.")
}

fn string() -> Schema {
    Schema::of(Type::String)
}

fn one_of(values: [&str; 2]) -> Schema {
    Schema { allowed: values.map(|value| Literal(value.into())).into(), ..string() }
}

/// An object whose fields are all strings.
fn strings(required: &[&str], optional: &[&str]) -> Schema {
    Schema {
        properties: required.iter().chain(optional).map(|&name| (name.into(), string().into())).collect(),
        required: required.iter().map(|&name| name.into()).collect(),
        ..Schema::of(Type::Object)
    }
}
