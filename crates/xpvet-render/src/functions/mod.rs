//! The functions that are built in, and what passes between them and Crossplane.

mod auto_ready;
mod environment_configs;
mod extra_resources;
mod go_templating;
pub(crate) mod patch_and_transform;
mod selection;
mod sequencer;

use std::collections::BTreeMap;
use std::time::SystemTime;

use smol_str::SmolStr;
use xpvet_model::functions::Function;
use xpvet_model::{Dependency, Found, Step, View};
use xpvet_packages::{Pin, Version, builtin, catalog};
use xpvet_schema::{Problem, validate};
use xpvet_syntax::yaml::Node;

use crate::crossplane::cluster::{Details, Selector};
use crate::failure::{Result, bad_input, malformed, unsupported};
use crate::output::Event;
use crate::value::Value;

const ENVIRONMENT: &str = "apiextensions.crossplane.io/environment";
const EXTRA_RESOURCES: &str = "apiextensions.crossplane.io/extra-resources";

pub(crate) struct Observed {
    pub(crate) composite: Live,
    pub(crate) resources: BTreeMap<SmolStr, Live>,
}

#[derive(Default)]
pub(crate) struct Live {
    pub(crate) value: Value,
    pub(crate) connection: Details,
}

#[derive(Clone, Default)]
pub(crate) struct Desired {
    /// Null for a composite that no step has written yet.
    pub(crate) value: Value,
    pub(crate) is_ready: Option<bool>,
    pub(crate) is_provisional: bool,
}

pub(crate) struct Request<'a, 'p> {
    /// That of the Composition's file.
    pub(crate) view: &'a View<'p>,
    pub(crate) written: &'a Step,
    /// The same as a value.
    pub(crate) step: &'a Value,
    pub(crate) observed: &'a Observed,
    pub(crate) credentials: BTreeMap<SmolStr, Details>,
    /// What the function's last call asked for.
    pub(crate) asked: BTreeMap<SmolStr, Selector>,
    /// What was found of that, and of the step's own requirements.
    pub(crate) required: BTreeMap<SmolStr, Vec<Value>>,
    pub(crate) now: Option<SystemTime>,
}

/// What the steps so far have made. Each function changes it in place.
#[derive(Clone, Default)]
pub(crate) struct Response {
    pub(crate) composite: Desired,
    pub(crate) connection: Details,
    pub(crate) resources: BTreeMap<SmolStr, Desired>,
    /// In native mode, the resources that could not be rendered.
    pub(crate) unsynced: Vec<SmolStr>,
    pub(crate) context: Value,
    pub(crate) requirements: BTreeMap<SmolStr, Selector>,
    pub(crate) events: Vec<Event>,
    /// Each with whether it is for the claim too.
    pub(crate) conditions: Vec<(Value, bool)>,
}

impl Desired {
    fn new(value: Value) -> Self {
        Self { value, ..Self::default() }
    }
}

impl Response {
    /// As a function reads it in order to write it back, which loses the readiness that an earlier step gave it.
    fn take_up_composite(&mut self) -> &mut Value {
        let value = std::mem::take(&mut self.composite.value);
        self.composite = Desired::new(if value.is_null() { Value::empty() } else { value });
        &mut self.composite.value
    }
}

impl Request<'_, '_> {
    fn input(&self) -> Value {
        self.step.at(&["input"]).cloned().unwrap_or_default()
    }
}

type Run = fn(&Request<'_, '_>, &mut Response) -> Result<()>;

const BUILT_IN: &[(Function, Run)] = &[
    (Function::PatchAndTransform, patch_and_transform::run),
    (Function::GoTemplating, go_templating::run),
    (Function::AutoReady, auto_ready::run),
    (Function::EnvironmentConfigs, environment_configs::run),
    (Function::ExtraResources, extra_resources::run),
    (Function::Sequencer, sequencer::run),
];

#[derive(Clone, Copy)]
pub(crate) struct Builtin {
    package: &'static str,
    run: Run,
    ignores_unknown_input: bool,
}

impl Builtin {
    /// The package behind `functionRef` decides. Only where nothing declares it do the input and the name.
    pub(crate) fn identify(view: &View<'_>, given: Option<&[Found<'_>]>, step: &Step) -> Result<Self> {
        let name = step.function_ref().and_then(Node::as_text).unwrap_or_default();
        let declared: Option<&Dependency> = match given {
            Some(functions) => {
                let named = functions.iter().rfind(|found| found.object.name() == Some(name));
                let missing = || bad_input(format!("the Function `{name}` is not among those given"));
                Some(&named.and_then(|found| found.object.as_install()).ok_or_else(missing)?.dependency)
            }
            None => view.functions_named(name).first().map(|declared| declared.dependency),
        };
        let by_input = || catalog::function_for_input(step.input()?.str_at(&["apiVersion"])?);
        let package = match declared {
            Some(declared) => declared.ids.first().map(|id| id.name()).or(declared.name()).map(str::to_owned),
            None if go_templating::is_embedded(view, step) => Function::GoTemplating.package_name().map(str::to_owned),
            None => by_input().map(|id| id.name().to_owned()),
        };
        let is_meant = |known: &str| match &package {
            Some(package) => package == known,
            None => name.ends_with(known) || known.strip_prefix("function-") == Some(name),
        };
        let mut known = BUILT_IN.iter().filter_map(|&(function, run)| Some((function, function.package_name()?, run)));
        let (function, package, run) = known
            .find(|(_, known, _)| is_meant(known))
            .ok_or_else(|| unsupported(format_args!("the function `{}`", package.as_deref().unwrap_or(name))))?;
        let is_old = declared.is_some_and(|declared| is_before_strict_input(&declared.pin));
        Ok(Self { package, run, ignores_unknown_input: is_old && function == Function::PatchAndTransform })
    }

    pub(crate) fn run(self, request: &Request<'_, '_>, response: &mut Response) -> Result<()> {
        self.decode_input(request)?;
        (self.run)(request, response)
    }

    /// A function decodes its input strictly, but never applies its schema's other rules.
    fn decode_input(self, request: &Request<'_, '_>) -> Result<()> {
        let schema = builtin::function_input(self.package).and_then(|input| input.versions.first()?.schema.get());
        let Some((input, schema)) = request.written.input().zip(schema) else { return Ok(()) };
        for violation in validate(input, schema) {
            let (node, path) = (violation.node, &violation.path);
            let parent = path.prefix(path.segments.len().saturating_sub(1));
            if parent.steps().any(|step| step.field() == Some("base")) {
                continue;
            }
            let (range, complaint) = match violation.problem {
                Problem::UnknownField(_) if !self.ignores_unknown_input => (node.head, "is not a field".to_owned()),
                Problem::WrongType(_) => (node.focus(), format!("must be {}", violation.schema.expected())),
                _ => continue,
            };
            let message = format!("`{path}` {complaint} in the input of {}", self.package);
            return Err(malformed(message).at(request.view.file.span(range)));
        }
        Ok(())
    }
}

fn is_before_strict_input(pin: &Pin) -> bool {
    let admits = |minor: u64| (0..20).any(|patch| pin.admits(Some(&Version::new(0, minor, patch))));
    (0..4).any(admits) && !(4..24).any(admits)
}

/// The environment is passed around as an object, so it needs a type.
fn with_environment_type(mut environment: Value) -> Value {
    if environment.api_version().is_empty() && environment.kind().is_empty() {
        environment.put(&["apiVersion"], "internal.crossplane.io/v1alpha1");
        environment.put(&["kind"], "Environment");
    }
    environment
}

/// A field that a function cannot do without.
fn need<'v>(holder: &'v Value, key: &str) -> Result<&'v Value> {
    let missing = || malformed(format!("`{key}` is missing")).at(holder.span());
    holder.at(&[key]).filter(|value| !value.is_null()).ok_or_else(missing)
}
