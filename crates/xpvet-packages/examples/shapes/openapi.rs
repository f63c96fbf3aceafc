//! Kinds from an API server's OpenAPI v3 documents, corrected where they are stricter than the server.

use serde_json::{Value as Json, json};

use crate::{Kind, children, entries, items, strip, text};

/// Listed as required, although the server has a default or takes the zero value.
const OPTIONAL: [(&str, &str); 23] = [
    ("CSIDriver", "spec"),
    ("CSINode", "spec"),
    ("CSINodeSpec", "drivers"),
    ("ControllerRevision", "revision"),
    ("CustomResourceConversion", "strategy"),
    ("CustomResourceDefinitionVersion", "served"),
    ("CustomResourceDefinitionVersion", "storage"),
    ("DeviceClass", "spec"),
    ("EndpointSlice", "endpoints"),
    ("Event", "involvedObject"),
    ("HTTPHeader", "value"),
    ("ISCSIPersistentVolumeSource", "lun"),
    ("ISCSIVolumeSource", "lun"),
    ("LimitRangeSpec", "limits"),
    ("PodFailurePolicy", "rules"),
    ("PodFailurePolicyOnPodConditionsPattern", "status"),
    ("PreferredSchedulingTerm", "preference"),
    ("PriorityClass", "value"),
    ("ResourceClaim", "spec"),
    ("RoleRef", "apiGroup"),
    ("SleepAction", "seconds"),
    ("Sysctl", "value"),
    ("TokenRequest", "audience"),
];

/// The kinds that can be created.
pub(crate) fn kinds(document: &Json) -> Vec<Kind> {
    let schemas = &document["components"]["schemas"];
    let kind = |(path, operations): (&String, &Json)| {
        let id = operations.pointer("/post/x-kubernetes-group-version-kind").filter(|_| !path.contains("{name}"))?;
        let declares = |schema: &Json| items(&schema["x-kubernetes-group-version-kind"]).contains(id);
        let (name, _) = entries(schemas).find(|(_, schema)| declares(schema))?;
        Some(Kind {
            group: text(&id["group"]),
            version: text(&id["version"]),
            name: text(&id["kind"]),
            plural: path.rsplit('/').next()?.to_owned(),
            scope: if path.contains("{namespace}") { "Namespaced" } else { "Cluster" }.to_owned(),
            is_go: true,
            schema: named(name, schemas, &[]),
        })
    };
    entries(&document["paths"]).filter_map(kind).collect()
}

/// The schema of this name, with what it refers to put in. `outer` are the schemas that hold it.
fn named(name: &str, schemas: &Json, outer: &[&str]) -> Json {
    let title = name.rsplit('.').next().unwrap_or(name);
    let mut schema = schemas[name].clone();
    match title {
        "Quantity" => return json!({"type": "quantity"}),
        "IntOrString" => return json!({"x-kubernetes-int-or-string": true}),
        _ if outer.contains(&name) || schema["properties"].is_null() => {
            return json!({"type": schema["type"], "x-kubernetes-preserve-unknown-fields": schema["type"] == "object"});
        }
        _ => {}
    }
    let outer = [outer, &[name]].concat();
    children(&mut schema).for_each(|child| inline(child, schemas, &outer));
    if let Some(Json::Array(required)) = schema.get_mut("required") {
        required.retain(|field| !OPTIONAL.contains(&(title, &text(field))));
    }
    allow_empty_enums(&mut schema);
    // The server ignores the status of a new object.
    if let Some(status) = schema.pointer_mut("/properties/status") {
        strip(status, "required");
    }
    schema["title"] = title.into();
    schema
}

fn inline(schema: &mut Json, schemas: &Json, outer: &[&str]) {
    let reference = text(schema.pointer("/allOf/0/$ref").unwrap_or(&schema["$ref"]));
    if let Some(name) = reference.strip_prefix("#/components/schemas/") {
        *schema = named(name, schemas, outer);
        return;
    }
    // The documents give a zero default to each field that is no pointer in Go, required ones too.
    if [json!({}), json!(""), json!(0), json!(false)].contains(&schema["default"]) {
        schema["default"] = Json::Null;
    }
    children(schema).for_each(|child| inline(child, schemas, outer));
}

/// To Go, an empty string is a field left out.
fn allow_empty_enums(schema: &mut Json) {
    let required = items(&schema["required"]).to_vec();
    for (name, field) in schema["properties"].as_object_mut().into_iter().flatten() {
        if let Some(Json::Array(values)) = field.get_mut("enum")
            && !required.contains(&json!(name))
            && !values.contains(&json!(""))
        {
            values.push(json!(""));
        }
    }
}
