//! Kinds from Crossplane's own CRDs.

use serde_json::Value as Json;

use crate::{Kind, entries, items, strip, text};

pub(crate) fn kinds(crd: &Json) -> Vec<Kind> {
    let spec = &crd["spec"];
    // The CRDs of `crossplane.yaml` are never installed, so they require and default nothing, and their scope means nothing.
    let is_go = spec["group"] == "meta.pkg.crossplane.io";
    let kind = |version: &Json| {
        let mut schema = version["schema"]["openAPIV3Schema"].clone();
        if is_go {
            strip(&mut schema, "required");
            strip(&mut schema, "default");
        }
        Kind {
            group: text(&spec["group"]),
            version: text(&version["name"]),
            name: text(&spec["names"]["kind"]),
            plural: text(&spec["names"]["plural"]),
            scope: if is_go { "Cluster".to_owned() } else { text(&spec["scope"]) },
            is_go,
            schema,
        }
    };
    items(&spec["versions"]).iter().filter(|version| version["served"] == true).map(kind).collect()
}

/// Makes a schema also accept the fields and the values that another release's does.
pub(crate) fn widen(schema: &mut Json, other: &Json) {
    for (name, field) in entries(&other["properties"]) {
        match schema.get_mut("properties").map(|fields| &mut fields[name]) {
            Some(own @ Json::Null) => *own = field.clone(),
            Some(own) => widen(own, field),
            None => {}
        }
    }
    for keyword in ["items", "additionalProperties"] {
        if let Some(own) = schema.get_mut(keyword).filter(|own| own.is_object()) {
            widen(own, &other[keyword]);
        }
    }
    if let Some(Json::Array(values)) = schema.get_mut("enum") {
        let more: Vec<Json> = items(&other["enum"]).iter().filter(|value| !values.contains(value)).cloned().collect();
        values.extend(more);
    }
    if let Some(Json::Array(required)) = schema.get_mut("required") {
        required.retain(|name| items(&other["required"]).contains(name));
    }
}
