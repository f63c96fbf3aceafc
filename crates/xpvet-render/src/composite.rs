//! The subject of a render: its XRD, its defaults, and the Composition that it selects.

use std::sync::Arc;

use xpvet_model::{Found, Key, Mode, View, Xrd, XrdScope};

use crate::crossplane::{self, claim, defaults};
use crate::failure::{Result, bad_input};
use crate::value::{Data, Value};

/// A composite as the API server would store it.
pub(crate) struct Composite {
    pub(crate) value: Value,
    pub(crate) xrd: Option<Arc<Xrd>>,
}

pub(crate) fn xrd_of(view: &View<'_>, object: &Value) -> Option<Arc<Xrd>> {
    let (group, version) = object.group_and_version();
    view.lookup_by_name(group, version, object.kind()).kinds.iter().find_map(|kind| kind.xrd.clone())
}

impl Composite {
    pub(crate) fn new(mut value: Value, xrd: Option<Arc<Xrd>>) -> Result<Self> {
        if value.kind().is_empty() || value.name().is_empty() {
            return Err(bad_input("a composite or claim needs a `kind` and a `metadata.name`").at(value.span()));
        }
        let Some(xrd) = xrd else { return Ok(Self { value, xrd: None }) };
        let (group, kind) = (value.group_and_version().0, value.kind());
        let Some(definition) = xrd.definitions().find(|it| it.group == group && it.kind == kind) else {
            let message = format!("the XRD does not define {kind} ({})", value.api_version());
            return Err(bad_input(message).at(value.span_at(&["kind"])));
        };
        defaults::apply(&mut value, definition)?;
        if let Some(composite) = xrd.composite.as_ref().filter(|composite| !Arc::ptr_eq(composite, definition)) {
            value = claim::composite_for(&value, &composite.kind);
        }
        Ok(Self { value, xrd: Some(xrd) })
    }

    pub(crate) fn add_server_metadata(&mut self) {
        let is_namespaced = self.xrd.as_ref().is_some_and(|xrd| xrd.scope == XrdScope::Namespaced);
        let namespace = Some(self.value.namespace()).filter(|it| !it.is_empty()).unwrap_or("default").to_owned();
        self.value.set_metadata("namespace", if is_namespaced { &namespace } else { "" });
        self.value.set_metadata("creationTimestamp", crossplane::conditions::FIXED_TIME);
        self.value.put(&["metadata", "generation"], Data::Int(1));
        // Crossplane picks a revision before it runs the pipeline.
        let is_legacy = self.xrd.as_ref().is_some_and(|xrd| xrd.scope == XrdScope::Legacy);
        let revision = [crossplane::Layout { is_legacy }.path("compositionRevisionRef"), vec!["name"]].concat();
        if self.value.at(&revision).is_none() {
            self.value.put(&revision, "revision-0000000");
        }
    }

    pub(crate) fn span(&self, key: &str) -> Option<xpvet_model::Span> {
        self.value.span_at(&[key])
    }

    /// Without an XRD, `crossplane render` takes every composite for a new one.
    pub(crate) fn is_legacy(&self, mode: Mode) -> bool {
        self.xrd.as_ref().map_or(mode == Mode::Native, |xrd| xrd.scope == XrdScope::Legacy)
    }

    /// Whether Crossplane may choose this Composition for it.
    pub(crate) fn may_select(&self, composition: &Found<'_>) -> bool {
        let own = |field: &str| self.value.at(&["spec", "crossplane", field]).or(self.value.at(&["spec", field]));
        let of_xrd = |field: &str| self.xrd.as_ref()?.spec(&[field, "name"])?.as_text();
        let named = of_xrd("enforcedCompositionRef").or_else(|| own("compositionRef")?.at(&["name"])?.as_str());
        let labels = own("compositionSelector").and_then(|selector| selector.at(&["matchLabels"]));
        let label = |key: &str| composition.object.node.at(&["metadata", "labels", key])?.as_text();
        match (named, labels) {
            (None, Some(labels)) => labels.fields().all(|(key, value)| label(key) == value.as_str()),
            _ => named.or(of_xrd("defaultCompositionRef")).is_none_or(|name| composition.object.name() == Some(name)),
        }
    }

    /// The nearest Compositions that Crossplane may choose.
    pub(crate) fn candidates<'p>(&self, view: &View<'p>) -> Vec<Found<'p>> {
        let key = Key::Composes(self.value.group_and_version().0.into(), self.value.kind().into());
        view.nearest_where(&key, |found| self.may_select(found))
    }

    pub(crate) fn select<'p>(&self, view: &View<'p>) -> Result<Found<'p>> {
        let (kind, name) = (self.value.kind(), self.value.name());
        let message = match &self.candidates(view)[..] {
            [only] => return Ok(*only),
            [] => format!("the project has no Composition that {kind} `{name}` selects"),
            several => {
                let name_of =
                    |it: &Found<'_>| format!("`{}` in {}", it.object.name().unwrap_or_default(), it.file.path);
                let names: Vec<String> = several.iter().map(name_of).collect();
                format!("{kind} `{name}` may select any of {}; give one, or set `compositionRef`", names.join(", "))
            }
        };
        Err(bad_input(message).at(self.span("kind")))
    }
}
