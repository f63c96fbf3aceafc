//! What to render, and finding whatever was not given.

use std::sync::Arc;
use std::time::SystemTime;

use xpvet_model::{Found, Key, Mode, Project, View, Xrd, XrdScope};

use crate::crossplane::{self, claim, defaults};
use crate::failure::{Result, bad_input, past_limit};
use crate::output::Rendered;
use crate::value::{Fields, Value};

const MAX_NESTING: usize = 16;
const MAX_COMPOSITES: usize = 1000;

#[derive(Clone)]
pub struct Job<'p> {
    pub project: &'p Project,
    /// A composite or a claim.
    pub subject: Found<'p>,
    /// By default, the one that the subject selects in the project.
    pub composition: Option<Found<'p>>,
    /// Gives the subject its defaults, and decides where Crossplane's own fields go.
    pub xrd: Option<Arc<Xrd>>,
    /// Whether to look for the XRD in the project, if none is given.
    pub finds_xrd: bool,
    /// The Functions that steps may call. By default, those of the project.
    pub functions: Option<Vec<Found<'p>>>,
    /// Whether to render each composed resource that the project has a Composition for.
    pub is_recursive: bool,
    pub inputs: Inputs,
}

/// What stands in for the cluster.
#[derive(Clone, Default)]
pub struct Inputs {
    pub observed: Vec<Value>,
    /// What steps may ask for.
    pub required: Vec<Value>,
    /// Whether to act as if the project were applied: steps may also ask for its objects, such as EnvironmentConfigs,
    /// and the subject gets the metadata that an API server adds.
    pub is_applied: bool,
    /// Secrets.
    pub credentials: Vec<Value>,
    pub context: Fields,
    /// What a template's `now` gives, and the seed of its random values. By default the start of 2024.
    pub now: Option<SystemTime>,
}

/// A composite as the API server would store it.
pub(crate) struct Composite {
    pub(crate) value: Value,
    pub(crate) xrd: Option<Arc<Xrd>>,
}

impl<'p> Job<'p> {
    pub fn new(project: &'p Project, subject: Found<'p>) -> Self {
        let (composition, xrd, functions, inputs) = Default::default();
        Self { project, subject, composition, xrd, finds_xrd: true, functions, is_recursive: false, inputs }
    }

    pub fn run(&self) -> Result<Rendered<'p>> {
        let view = self.project.view(self.subject.file);
        let subject = Value::read(self.subject.file, &self.subject.object.node);
        let xrd = self.xrd.clone().or_else(|| self.finds_xrd.then(|| xrd_of(&view, &subject))?);
        let mut composite = Composite::new(subject, xrd)?;
        if self.inputs.is_applied {
            composite.add_server_metadata();
        }
        let composition = self.composition.map_or_else(|| composite.select(&view), Ok)?;
        self.render(&composite, composition, &self.inputs, 0, &mut 0)
    }

    fn render(
        &self,
        composite: &Composite,
        composition: Found<'p>,
        inputs: &Inputs,
        depth: usize,
        count: &mut usize,
    ) -> Result<Rendered<'p>> {
        *count += 1;
        if depth > MAX_NESTING || *count > MAX_COMPOSITES {
            let limits = format!("{MAX_NESTING} levels or {MAX_COMPOSITES} in all");
            return Err(past_limit(format!("composites nest past the limit of {limits}")).at(composite.span("kind")));
        }
        let mut rendered = crossplane::reconcile(self, composite, composition, inputs)?;
        if !self.is_recursive {
            return Ok(rendered);
        }
        let view = self.project.view(composition.file);
        let inputs = Inputs { observed: Vec::new(), ..inputs.clone() };
        for resource in &rendered.resources {
            let Some(xrd) = xrd_of(&view, &resource.value) else { continue };
            rendered.nested.push(
                Composite::new(resource.value.clone(), Some(xrd))
                    .and_then(|nested| self.render(&nested, nested.select(&view)?, &inputs, depth + 1, count)),
            );
        }
        Ok(rendered)
    }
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

    fn add_server_metadata(&mut self) {
        let is_namespaced = self.xrd.as_ref().is_some_and(|xrd| xrd.scope == XrdScope::Namespaced);
        let namespace = Some(self.value.namespace()).filter(|it| !it.is_empty()).unwrap_or("default").to_owned();
        self.value.set_metadata("namespace", if is_namespaced { &namespace } else { "" });
        self.value.set_metadata("creationTimestamp", crossplane::conditions::FIXED_TIME);
        self.value.put(&["metadata", "generation"], crate::Data::Int(1));
        // Crossplane picks a revision before it runs the pipeline.
        let is_legacy = self.xrd.as_ref().is_some_and(|xrd| xrd.scope == XrdScope::Legacy);
        let holder: &[&str] = if is_legacy { &["spec"] } else { &["spec", "crossplane"] };
        let revision = [holder, &["compositionRevisionRef", "name"]].concat();
        if self.value.at(&revision).is_none() {
            self.value.put(&revision, Value::unless_empty("revision-0000000"));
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

    fn select<'p>(&self, view: &View<'p>) -> Result<Found<'p>> {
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
