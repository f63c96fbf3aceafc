//! The data that a template starts from: the request as protobuf's JSON, which leaves out whatever is empty.

use crate::crossplane::cluster::Details;
use crate::functions::{Desired, Live, Request, Response};
use crate::go::{Any, codec};
use crate::value::{Fields, Value};

const CAPABILITIES: [&str; 5] = ["CAPABILITIES", "REQUIRED_RESOURCES", "CREDENTIALS", "CONDITIONS", "REQUIRED_SCHEMAS"];

pub(super) fn data(request: &Request<'_, '_>, response: &Response) -> Any {
    let observed = request.observed;
    let live = |live: &Live| {
        Value::object([("resource", live.value.clone()), ("connectionDetails", encoded(&live.connection))])
    };
    let credential = |data: &Details| Value::object([("credentialData", Value::object([("data", encoded(data))]))]);
    let capabilities = CAPABILITIES.iter().map(|name| Value::from(format!("CAPABILITY_{name}"))).collect();
    // Crossplane's tag is a hash of the request's protobuf bytes, which is of no use to a template.
    let tag = codec::sha256(request.step.text(&["step"]));
    let composite = desired(&response.composite, encoded(&response.connection));
    let data = Value::object([
        ("meta", Value::object([("tag", tag.into()), ("capabilities", capabilities)])),
        (
            "observed",
            Value::object([("composite", live(&observed.composite)), ("resources", each(&observed.resources, live))]),
        ),
        (
            "desired",
            Value::object([
                ("composite", if response.composite.value.is_null() { Value::default() } else { composite }),
                ("resources", each(&response.resources, |resource| desired(resource, Value::default()))),
            ]),
        ),
        ("input", request.input()),
        ("context", response.context.clone()),
        ("credentials", each(&request.credentials, credential)),
        ("requiredResources", required(request)),
        ("extraResources", extra(request)),
    ]);
    (&data.with_integers()).into()
}

pub(super) fn required(request: &Request<'_, '_>) -> Value {
    each(&request.required, |objects| {
        let items = objects.iter().map(|object| Value::object([("resource", object.clone())]));
        Value::object([("items", if objects.is_empty() { Value::default() } else { items.collect() })])
    })
}

/// The older field holds only what was asked for without a namespace. If that is nothing, it copies the newer one.
fn extra(request: &Request<'_, '_>) -> Value {
    let all = required(request);
    let is_older = |name: &str| request.asked.get(name).is_some_and(|selector| selector.namespace.is_empty());
    let older: Fields =
        all.fields().filter(|(name, _)| is_older(name)).map(|(name, it)| (name.clone(), it.clone())).collect();
    if older.is_empty() { all } else { older.into() }
}

fn desired(desired: &Desired, connection: Value) -> Value {
    let ready = desired.is_ready.map(|is_ready| if is_ready { "READY_TRUE" } else { "READY_FALSE" }.into());
    Value::object([
        ("resource", desired.value.clone()),
        ("connectionDetails", connection),
        ("ready", ready.unwrap_or_default()),
    ])
}

fn encoded(details: &Details) -> Value {
    each(details, |bytes| codec::base64(bytes).into())
}

/// Null if there are no entries.
fn each<T>(entries: &std::collections::BTreeMap<smol_str::SmolStr, T>, convert: impl Fn(&T) -> Value) -> Value {
    let fields: Fields = entries.iter().map(|(key, value)| (key.clone(), convert(value))).collect();
    if fields.is_empty() { Value::default() } else { fields.into() }
}
