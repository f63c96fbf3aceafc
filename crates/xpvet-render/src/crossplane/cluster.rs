//! The objects that steps can ask for.

use std::cell::Cell;
use std::collections::BTreeMap;

use smol_str::SmolStr;
use xpvet_model::{Key, View};

use crate::failure::{Result, bad_input};
use crate::go::codec;
use crate::job::Inputs;
use crate::value::Value;

/// A Secret's data, decoded.
pub(crate) type Details = BTreeMap<SmolStr, Vec<u8>>;

#[derive(Clone, Default, PartialEq)]
pub(crate) struct Selector {
    pub(crate) api_version: String,
    pub(crate) kind: String,
    /// With labels, an empty one stands for every namespace.
    pub(crate) namespace: String,
    /// It wins over labels.
    pub(crate) name: Option<String>,
    pub(crate) labels: BTreeMap<String, String>,
}

impl Selector {
    /// From a mapping that keeps the name under `name_key`.
    pub(crate) fn read(value: &Value, name_key: &str) -> Self {
        let [api_version, kind, namespace, name] =
            ["apiVersion", "kind", "namespace", name_key].map(|key| value.text(&[key]).to_owned());
        let labels = value.at(&["matchLabels"]).into_iter().flat_map(Value::fields);
        let labels = labels.map(|(key, value)| (key.to_string(), value.text(&[]).to_owned())).collect();
        Self { api_version, kind, namespace, name: Some(name).filter(|name| !name.is_empty()), labels }
    }

    fn admits(&self, object: &Value) -> bool {
        let has_label = |(key, text): (&String, &String)| {
            object.at(&["metadata", "labels", key]).and_then(Value::as_str) == Some(text)
        };
        let is_in_namespace = object.namespace() == self.namespace;
        match &self.name {
            Some(name) => is_in_namespace && object.name() == name,
            None => (is_in_namespace || self.namespace.is_empty()) && self.labels.iter().all(has_label),
        }
    }
}

pub(crate) struct Cluster<'a, 'p> {
    objects: Vec<&'a Value>,
    project: Option<&'a View<'p>>,
    /// Whether something was asked for in vain, which a real cluster may well have.
    pub(crate) has_missed: Cell<bool>,
}

impl<'a, 'p> Cluster<'a, 'p> {
    pub(super) fn new(view: &'a View<'p>, composite: &'a Value, inputs: &'a Inputs) -> Self {
        let given = inputs.observed.iter().chain(&inputs.required).chain(&inputs.credentials);
        let project = inputs.is_applied.then_some(view);
        Self { objects: std::iter::once(composite).chain(given).collect(), project, has_missed: Cell::new(false) }
    }

    pub(crate) fn fetch(&self, selector: &Selector) -> Vec<Value> {
        let found = self.find(selector);
        self.has_missed.set(self.has_missed.get() || found.is_empty());
        found
    }

    /// In order of namespace and name. Of two with the same, the later wins.
    fn find(&self, selector: &Selector) -> Vec<Value> {
        let has_type = |object: &Value| object.api_version() == selector.api_version && object.kind() == selector.kind;
        let given = self.objects.iter().filter(|object| has_type(object)).map(|&object| object.clone());
        let named = |object: Value| (format!("{}/{}", object.namespace(), object.name()), object);
        let found: BTreeMap<String, Value> = self.in_project(selector).into_iter().chain(given).map(named).collect();
        found.into_values().filter(|object| selector.admits(object)).collect()
    }

    /// A cluster serves an object at every version of its kind.
    fn in_project(&self, selector: &Selector) -> Vec<Value> {
        let group = selector.api_version.rsplit_once('/').map_or("", |(group, _)| group);
        let key = Key::Instance(group.into(), selector.kind.as_str().into());
        let read = |found: &xpvet_model::Found<'_>| Value::read(found.file, &found.object.node);
        let nearest = self.project.map(|view| view.nearest_where(&key, |found| selector.admits(&read(found))));
        nearest.iter().flatten().map(read).collect()
    }

    pub(super) fn secret(&self, namespace: &str, name: &str) -> Result<Option<Details>> {
        let (api_version, kind, namespace, name) = ("v1".into(), "Secret".into(), namespace.into(), Some(name.into()));
        let secret = self.find(&Selector { api_version, kind, namespace, name, ..Selector::default() }).pop();
        let decode = |(key, value): (&SmolStr, &Value)| match codec::from_base64(value.text(&[])) {
            codec::Decoded { bytes, error: None } => Ok((key.clone(), bytes)),
            _ => Err(bad_input(format!("the key `{key}` of a Secret's `data` is not base64")).at(value.span())),
        };
        secret.map(|secret| secret.at(&["data"]).into_iter().flat_map(Value::fields).map(decode).collect()).transpose()
    }

    pub(super) fn connection_details(&self, owner: &Value) -> Result<Details> {
        let Some(reference) = owner.at(&["spec", "writeConnectionSecretToRef"]) else { return Ok(Details::new()) };
        let namespace = if owner.namespace().is_empty() { reference.text(&["namespace"]) } else { owner.namespace() };
        Ok(self.secret(namespace, reference.text(&["name"]))?.unwrap_or_default())
    }

    /// A failure after a vain search says more about what was given than about the Composition.
    pub(crate) fn excuse(&self, mut failure: crate::Failure) -> crate::Failure {
        if self.has_missed.get() && failure.cause == crate::Cause::Fatal {
            failure.cause = crate::Cause::Input;
        }
        failure
    }
}
