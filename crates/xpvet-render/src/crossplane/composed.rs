//! The name, labels and owner that Crossplane gives a composed resource.

use xpvet_schema::names::Form;

use super::{CLAIM_LABELS, COMPOSITE_LABEL};
use crate::failure::{Result, fatal};
use crate::go::codec;
use crate::object::RESOURCE_NAME;
use crate::output::Event;
use crate::value::Value;

const HASH_LENGTH: usize = 12;
const MAX_GENERATED_LENGTH: usize = 63;

pub(super) fn finish(
    desired: &Value,
    name: &str,
    live: Option<&Value>,
    composite: &Value,
    events: &mut Vec<Event>,
) -> Result<Value> {
    let mut resource = desired.clone();
    if let Some(live) = live {
        for field in ["namespace", "name", "generateName"] {
            resource.set_metadata(field, live.text(&["metadata", field]));
        }
    }
    let (namespace, prefix) = (composite.namespace(), composite.label(COMPOSITE_LABEL));
    if !namespace.is_empty() {
        let asked = resource.namespace();
        if !asked.is_empty() && asked != namespace {
            let message = format!(
                "cannot create composed resource {name:?} in namespace {asked:?}, using XR namespace {namespace:?} instead"
            );
            events.push(Event { reason: "NamespaceOverridden", ..Event::warning(message) });
        }
        resource.set_metadata("namespace", namespace);
    }
    if resource.name().is_empty() {
        if resource.text(&["metadata", "generateName"]).is_empty() {
            resource.set_metadata("generateName", &format!("{prefix}-"));
        }
        let generated = generated_name(resource.text(&["metadata", "generateName"]), composite.uid(), name);
        resource.set_metadata("name", &generated);
    }
    resource.tag("annotations", RESOURCE_NAME, name);
    resource.tag("labels", COMPOSITE_LABEL, prefix);
    if CLAIM_LABELS.iter().all(|key| !composite.label(key).is_empty()) {
        CLAIM_LABELS.iter().for_each(|key| resource.tag("labels", key, composite.label(key)));
    }
    add_owner(&mut resource, composite)?;
    if !has_valid_name(&resource) {
        let message = format!("resource `{name}` has the name `{}`, which is not a DNS subdomain", resource.name());
        return Err(fatal(message).at(desired.span_at(&["metadata", "name"])));
    }
    Ok(resource)
}

fn generated_name(prefix: &str, owner: &str, name: &str) -> String {
    let kept = &prefix[..prefix.floor_char_boundary(MAX_GENERATED_LENGTH - HASH_LENGTH)];
    let kept = kept.strip_suffix('-').unwrap_or(kept);
    let kept = &kept[..kept.floor_char_boundary(MAX_GENERATED_LENGTH - HASH_LENGTH - 1)];
    format!("{kept}-{}", &codec::sha256(&format!("{owner}{name}"))[..HASH_LENGTH])
}

fn add_owner(resource: &mut Value, composite: &Value) -> Result<()> {
    let path = ["metadata", "ownerReferences"];
    if let Some(other) = resource.controller().filter(|owner| owner.text(&["uid"]) != composite.uid()) {
        let message =
            format!("{} is already controlled by {} {}", resource.name(), other.kind(), other.text(&["name"]));
        return Err(fatal(message).at(other.span()));
    }
    let owner = Value::object([
        ("apiVersion", composite.api_version().into()),
        ("kind", composite.kind().into()),
        ("name", composite.name().into()),
        ("uid", composite.uid().into()),
        ("controller", true.into()),
        ("blockOwnerDeletion", true.into()),
    ]);
    let decoded = |old: &Value| {
        let texts = ["apiVersion", "kind", "name", "uid"].map(|key| (key, old.text(&[key]).into()));
        let flags = ["controller", "blockOwnerDeletion"].map(|key| (key, old.at(&[key]).cloned().unwrap_or_default()));
        Value::object(texts.into_iter().chain(flags))
    };
    let mut owners: Vec<Value> = resource.items_at(&path).iter().map(decoded).collect();
    match owners.iter_mut().find(|old| old.text(&["uid"]) == composite.uid()) {
        Some(old) => *old = owner,
        None => owners.push(owner),
    }
    resource.put(&path, Value::from_iter(owners));
    Ok(())
}

fn has_valid_name(resource: &Value) -> bool {
    let is_rbac = resource.group_and_version().0 == "rbac.authorization.k8s.io";
    let name = if is_rbac { resource.name().replace(':', "") } else { resource.name().to_owned() };
    !name.is_empty() && Form::Subdomain.complaint(&name).is_none()
}
