//! The composite that Crossplane makes for a claim.

use super::CLAIM_LABELS;
use crate::go::codec;
use crate::value::{Fields, Value};

const CLAIM_ONLY: [&str; 4] =
    ["resourceRef", "compositeDeletePolicy", "writeConnectionSecretToRef", "publishConnectionDetailsTo"];

pub(crate) fn composite_for(claim: &Value, kind: &str) -> Value {
    let namespace = if claim.namespace().is_empty() { "default" } else { claim.namespace() };
    let mut composite = claim.clone();
    composite.remove(&["status"]);
    composite.put(&["kind"], Value { origin: claim.at(&["kind"]).and_then(|it| it.origin.clone()), ..kind.into() });
    composite.put(
        &["metadata"],
        Value::object(["labels", "annotations"].map(|section| (section, passed_on(claim, section)))),
    );
    // In a cluster the suffix is random.
    let suffix = &codec::sha256(&format!("{namespace}/{}", claim.name()))[..5];
    let generated = format!("{}-{suffix}", &claim.name()[..claim.name().floor_char_boundary(57)]);
    composite
        .set_metadata("name", claim.at(&["spec", "resourceRef", "name"]).and_then(Value::as_str).unwrap_or(&generated));
    for (key, text) in CLAIM_LABELS.into_iter().zip([claim.name(), namespace]) {
        composite.tag("labels", key, text);
    }
    CLAIM_ONLY.iter().for_each(|field| _ = composite.remove(&["spec", field]));
    let reference =
        [("apiVersion", claim.api_version()), ("kind", claim.kind()), ("name", claim.name()), ("namespace", namespace)];
    composite.put(&["spec", "claimRef"], Value::object(reference.map(|(key, text)| (key, text.into()))));
    composite
}

/// Kubernetes' own labels and annotations stay behind.
fn passed_on(claim: &Value, section: &str) -> Value {
    let is_reserved = |key: &str| {
        let domain = key.split('/').next().unwrap_or_default();
        domain.ends_with("kubernetes.io") || domain.ends_with("k8s.io")
    };
    let all = claim.at(&["metadata", section]).into_iter().flat_map(Value::fields);
    let kept: Fields =
        all.filter(|(key, _)| !is_reserved(key)).map(|(key, value)| (key.clone(), value.clone())).collect();
    if kept.is_empty() { Value::default() } else { kept.into() }
}
