//! Crossplane's own part: one pass of the composite reconciler, against a cluster that holds only what was given.

pub(crate) mod claim;
pub(crate) mod cluster;
mod composed;
pub(crate) mod conditions;
pub(crate) mod defaults;
mod pipeline;

use std::collections::BTreeMap;

use xpvet_model::{Composition, Found, Mode};

use self::cluster::Cluster;
use crate::composite::Composite;
use crate::failure::{Result, bad_input};
use crate::functions::{Live, Observed, Response, patch_and_transform};
use crate::go::codec;
use crate::job::{Inputs, Job};
use crate::object::RESOURCE_NAME;
use crate::output::{Event, Rendered, Resource};
use crate::value::Value;

const COMPOSITE_LABEL: &str = "crossplane.io/composite";
const CLAIM_LABELS: [&str; 2] = ["crossplane.io/claim-name", "crossplane.io/claim-namespace"];

/// Where a composite keeps Crossplane's own fields.
#[derive(Clone, Copy)]
pub(crate) struct Layout {
    pub(crate) is_legacy: bool,
}

impl Layout {
    pub(crate) fn path(self, field: &str) -> Vec<&str> {
        if self.is_legacy { vec!["spec", field] } else { vec!["spec", "crossplane", field] }
    }
}

pub(crate) fn reconcile<'p>(
    job: &Job<'p>,
    input: &Composite,
    found: Found<'p>,
    inputs: &Inputs,
) -> Result<Rendered<'p>> {
    let not_one = || bad_input("this is not a Composition").at(found.file.span(found.object.node.head));
    let composition = found.object.as_composition().ok_or_else(not_one)?;
    let layout = Layout { is_legacy: input.is_legacy(composition.mode) };
    check_fit(&input.value, found, composition)?;
    let mut composite = stored(&input.value, &inputs.observed, layout)?;
    let mut rendered = Rendered {
        composition: found,
        input: input.value.clone(),
        composite: Value::default(),
        resources: Vec::new(),
        events: Vec::new(),
        context: inputs.context.clone().into(),
        nested: Vec::new(),
    };
    if conditions::mark_if_idle(&mut composite, &mut rendered.events) {
        return Ok(Rendered { composite, ..rendered });
    }
    configure(&mut composite, found, composition, layout, &mut rendered.events);

    let view = job.project.view(found.file);
    let cluster = Cluster::new(&view, &composite, inputs);
    let observed = observe(&composite, &inputs.observed, &cluster, layout)?;
    let response = match composition.mode {
        Mode::Native => patch_and_transform::run_native(&view, &composition.spec, &observed, &cluster)?,
        Mode::Pipeline => pipeline::run(job, &view, &composition.steps, &observed, &cluster, inputs)?,
    };
    rendered.events.extend(response.events.iter().cloned());
    for (name, desired) in &response.resources {
        let live = observed.resources.get(name).map(|live| &live.value);
        let value = composed::finish(&desired.value, name, live, &composite, &mut rendered.events)?;
        rendered.resources.push(Resource { name: name.clone(), value, is_provisional: desired.is_provisional });
    }
    rendered.composite = written(&composite, &response, &rendered.resources, layout);
    conditions::mark_composed(&mut rendered.composite, &response, layout.is_legacy, &mut rendered.events);
    Ok(Rendered { context: response.context, ..rendered })
}

fn check_fit(composite: &Value, found: Found<'_>, composition: &Composition) -> Result<()> {
    for key in ["kind", "apiVersion"] {
        let written = composition.spec.at(&["compositeTypeRef", key]);
        let (wanted, given) = (written.and_then(|node| node.as_text()).unwrap_or_default(), composite.text(&[key]));
        if wanted != given {
            let message = format!("the Composition is for the {key} `{wanted}`, not `{given}`");
            return Err(bad_input(message).at(found.file.span(written.unwrap_or(&composition.spec).focus())));
        }
    }
    let selector = composite.at(&["spec", "crossplane", "compositionSelector", "matchLabels"]);
    for (key, wanted) in selector.into_iter().flat_map(Value::fields) {
        if found.object.node.at(&["metadata", "labels", key]).and_then(|label| label.as_text()) != wanted.as_str() {
            let message = format!("the Composition lacks the label `{key}: {}`", wanted.text(&[]));
            return Err(bad_input(message).at(wanted.span()));
        }
    }
    Ok(())
}

/// The composite as the reconciler first reads it.
fn stored(input: &Value, observed: &[Value], layout: Layout) -> Result<Value> {
    let mut composite = input.clone();
    if input.uid().is_empty() {
        let ((group, version), kind) = (input.group_and_version(), input.kind());
        let identity = format!("{group}/{version}, Kind={kind}\0{}\0{}", input.namespace(), input.name());
        composite.set_metadata("uid", &codec::uuid_of(&identity));
    }
    composite.set_metadata("resourceVersion", "999");
    for resource in observed {
        let refuse = |why: &str, field| {
            let message = format!("the observed resource `{}` {why}", resource.name());
            Err(bad_input(message).at(resource.span_at(&["metadata", field])))
        };
        if resource.controller().is_some_and(|owner| owner.text(&["uid"]) != composite.uid()) {
            return refuse(&format!("has a controller whose uid is not `{}`", composite.uid()), "ownerReferences");
        }
        if !input.namespace().is_empty() && resource.namespace() != input.namespace() {
            return refuse("is not in the composite's namespace", "namespace");
        }
    }
    if !observed.is_empty() {
        let references: Value = observed.iter().map(|resource| reference(resource, input, "")).collect();
        composite.put(&layout.path("resourceRefs"), references);
    }
    Ok(composite)
}

fn reference(resource: &Value, composite: &Value, uid: &str) -> Value {
    let namespace = if composite.namespace().is_empty() { resource.namespace() } else { "" };
    let fields = [
        ("apiVersion", resource.api_version()),
        ("kind", resource.kind()),
        ("name", resource.name()),
        ("namespace", namespace),
        ("uid", uid),
    ];
    Value::object(fields.map(|(key, text)| (key, Value::unless_empty(text))))
}

fn configure(
    composite: &mut Value,
    found: Found<'_>,
    composition: &Composition,
    layout: Layout,
    events: &mut Vec<Event>,
) {
    let name = found.object.node.at(&["metadata", "name"]).and_then(|name| name.as_text()).unwrap_or_default();
    let (path, selected) = (layout.path("compositionRef"), Value::object([("name", Value::unless_empty(name))]));
    if composite.at(&path) != Some(&selected) {
        let message = format!("Successfully selected composition: {name}");
        events.push(Event { reason: "SelectComposition", ..Event::normal(message) });
        composite.put(&path, selected);
    }
    if composite.label(COMPOSITE_LABEL).is_empty() {
        let name = composite.name().to_owned();
        composite.tag("labels", COMPOSITE_LABEL, &name);
    }
    let secret = ["spec", "writeConnectionSecretToRef"];
    let namespace = composition.spec.get("writeConnectionSecretsToNamespace").and_then(|name| name.as_text());
    if let Some(namespace) = namespace.filter(|_| layout.is_legacy && composite.at(&secret).is_none()) {
        composite.put(&secret, Value::object([("name", composite.uid().into()), ("namespace", namespace.into())]));
    }
}

fn observe(composite: &Value, given: &[Value], cluster: &Cluster<'_, '_>, layout: Layout) -> Result<Observed> {
    let live =
        |value: &Value| cluster.connection_details(value).map(|connection| Live { value: value.clone(), connection });
    let mut resources = BTreeMap::new();
    for resource in given.iter().filter(|resource| !resource.name().is_empty()) {
        let name = resource.annotation(RESOURCE_NAME);
        if name.is_empty() {
            let message = format!("the observed resource `{}` needs the annotation `{RESOURCE_NAME}`", resource.name());
            return Err(bad_input(message).at(resource.span_at(&["metadata", "annotations"])));
        }
        resources.insert(name.into(), live(resource)?);
    }
    let composite =
        if layout.is_legacy { live(composite)? } else { Live { value: composite.clone(), ..Live::default() } };
    Ok(Observed { composite, resources })
}

/// Of what the functions want the composite to be, only the status is kept.
fn written(composite: &Value, response: &Response, resources: &[Resource], layout: Layout) -> Value {
    let status = response.composite.value.at(&["status"]).filter(|status| status.as_map().is_some());
    let mut written = Value::object([
        ("apiVersion", composite.api_version().into()),
        ("kind", composite.kind().into()),
        ("status", status.cloned().unwrap_or_default()),
    ]);
    written.set_metadata("name", composite.name());
    written.set_metadata("namespace", composite.namespace());
    let mut references: Vec<Value> =
        resources.iter().map(|it| reference(&it.value, composite, it.value.uid())).collect();
    references.sort_by_cached_key(|it| ["apiVersion", "kind", "name", "namespace"].map(|key| it.text(&[key])).concat());
    written.put(&layout.path("resourceRefs"), Value::from_iter(references));
    composite.items_at(&["status", "conditions"]).iter().for_each(|old| conditions::set(&mut written, old.clone()));
    written
}
