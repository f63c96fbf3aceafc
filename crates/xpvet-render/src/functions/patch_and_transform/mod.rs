//! function-patch-and-transform, and Crossplane 1's native mode, from which it was made.

mod connection;
mod input;
mod native;
mod patch;
mod readiness;
mod transform;

use smol_str::SmolStr;
use xpvet_model::Engine;
use xpvet_model::functions::patch_and_transform::{AppliedPatch, Patch, Side, Template, Templates};
use xpvet_syntax::yaml::Node;

pub(crate) use self::native::run as run_native;
use self::patch::Patcher;
use super::{Desired, ENVIRONMENT, Live, Request, Response, with_environment_type};
use crate::failure::{Failure, Result, malformed};
use crate::output::Event;
use crate::path::Miss;
use crate::value::Value;

pub(super) fn run(request: &Request<'_, '_>, response: &mut Response) -> Result<()> {
    let templates = Templates::read(&request.written.input().cloned().unwrap_or_default(), Engine::Function);
    let patcher = Patcher { file: request.view.file, engine: Engine::Function };
    patcher.check_input(&templates)?;
    // Everything reaches a function as protobuf, in which every number is a float.
    let composite = request.observed.composite.value.clone().with_floats();
    let environment = response.context.at(&[ENVIRONMENT]).cloned().unwrap_or_default().with_floats();
    let mut run = Run::new(patcher, composite, environment, response);
    run.patch_environment(&templates)?;
    for template in &templates.resources {
        let name = SmolStr::new(text(&template.node, "name"));
        let live = request.observed.resources.get(&name);
        let live =
            live.map(|live| Live { value: live.value.clone().with_floats(), connection: live.connection.clone() });
        let base = match (template.base(), run.response.resources.get(&name)) {
            (Some(base), _) => Desired::new(patcher.base(base)?),
            (None, Some(earlier)) => Desired { is_ready: None, ..earlier.clone() },
            (None, None) => {
                let message = format!("resource `{name}` has no `base`, and no earlier step made it");
                return Err(patcher.at(malformed(message), &template.node));
            }
        };
        match run.compose(template, &name, base, live.as_ref()) {
            Ok(desired) => _ = run.response.resources.insert(name, desired),
            Err(Miss::NotFound(warning)) => {
                run.response.events.push(Event::warning(warning));
                run.response.composite.is_ready = Some(false);
            }
            Err(Miss::Failed(failure)) => return Err(failure.within(format_args!("resource `{name}`"))),
        }
    }
    run.compose_secret(&templates)?;
    run.response.context.put(&[ENVIRONMENT], run.environment);
    Ok(())
}

/// The objects that patches run between.
struct Run<'a> {
    patcher: Patcher<'a>,
    /// As it is observed. Patches write to the desired one, in `response`.
    composite: Value,
    environment: Value,
    response: &'a mut Response,
}

impl<'a> Run<'a> {
    fn new(patcher: Patcher<'a>, composite: Value, environment: Value, response: &'a mut Response) -> Self {
        let environment = if environment.as_map().is_some() { environment } else { Value::empty() };
        let desired = response.take_up_composite();
        ["apiVersion", "kind"].iter().for_each(|key| desired.put(&[key], composite.text(&[key])));
        Self { patcher, composite, environment: with_environment_type(environment), response }
    }

    fn patch_environment(&mut self, templates: &Templates) -> Result<()> {
        for patch in &templates.environment {
            match self.apply(patch, None, &mut Value::default()) {
                Err(Miss::NotFound(_)) if !patch.is_required() => {}
                outcome => outcome.map_err(|miss| self.patcher.at(miss.into(), source_of(patch)))?,
            }
        }
        Ok(())
    }

    /// `Miss::NotFound` tells why the resource must wait.
    fn compose(
        &mut self,
        template: &Template,
        name: &str,
        mut desired: Desired,
        live: Option<&Live>,
    ) -> std::result::Result<Desired, Miss> {
        if let Some(live) = live {
            desired.value.set_metadata("namespace", live.value.namespace());
            desired.value.set_metadata("name", live.value.name());
            self.response.connection.extend(connection::extract(template, live));
            match readiness::is_ready(template, &live.value) {
                Ok(is_ready) => desired.is_ready = is_ready.then_some(true),
                Err(failure) => {
                    let warning = format!("cannot check readiness of composed resource {name:?}: {failure}");
                    self.response.events.push(Event::warning(warning));
                }
            }
        }
        for (index, AppliedPatch { patch, .. }) in template.patches.iter().enumerate() {
            let why = match self.apply(patch, live.map(|live| &live.value), &mut desired.value) {
                Err(Miss::NotFound(why)) => why,
                outcome => {
                    outcome?;
                    continue;
                }
            };
            let is_inward = patch.sides().is_some_and(|(_, to)| to == Side::Composed);
            desired.is_provisional |= is_inward && may_arrive_later(patch);
            let ty = patch.node.str_at(&["type"]).unwrap_or("FromCompositeFieldPath");
            let (which, policy) = (format!("{ty:?} patch at index {index}"), "'policy.fromFieldPath: Required'");
            if patch.is_required() && is_inward && (live.is_none() || self.patcher.engine == Engine::Native) {
                return Err(Miss::NotFound(format!(
                    "not adding new composed resource {name:?} to desired state because {which} has {policy}: {why}"
                )));
            } else if patch.is_required() {
                self.response.events.push(Event::warning(format!(
                    "cannot render composed resource {name:?} {which}: ignoring {policy} because 'to' resource already exists: {why}"
                )));
            }
        }
        Ok(desired)
    }

    fn apply(&mut self, patch: &Patch, live: Option<&Value>, composed: &mut Value) -> std::result::Result<(), Miss> {
        let Some((from, to)) = patch.sides() else { return Ok(()) };
        let source = match (from, live) {
            (Side::Composite, _) => self.composite.clone(),
            (Side::Environment, _) => self.environment.clone(),
            (Side::Composed, Some(live)) => live.clone(),
            (Side::Composed, None) => return Ok(()),
        };
        match to {
            Side::Composed => self.patcher.apply(patch, &source, composed),
            Side::Composite => {
                // Natively there is only one composite, so later patches read what this one writes.
                if self.patcher.engine == Engine::Native {
                    self.patcher.apply(patch, &source, &mut self.composite)?;
                }
                self.patcher.apply(patch, &source, &mut self.response.composite.value)
            }
            Side::Environment => {
                self.patcher.apply(patch, &source, &mut self.environment)?;
                // A write passes the whole target through JSON.
                self.environment = std::mem::take(&mut self.environment).with_integers();
                Ok(())
            }
        }
    }
}

/// Only what the user writes under `spec` is there from the start.
fn may_arrive_later(patch: &Patch) -> bool {
    let is_written =
        |path: &xpvet_syntax::FieldPath| path.starts_with(&["spec"]) && !path.starts_with(&["spec", "claimRef"]);
    patch.sides().is_some_and(|(from, _)| from != Side::Composite)
        || !patch.sources.iter().all(|source| source.path().is_some_and(is_written))
}

fn source_of(patch: &Patch) -> &Node {
    patch.sources.first().map_or(&patch.node, |source| &source.node)
}

/// Empty if there is no string there.
fn text<'n>(holder: &'n Node, key: &str) -> &'n str {
    holder.get(key).and_then(Node::as_text).unwrap_or_default()
}

impl Patcher<'_> {
    fn at(self, failure: Failure, node: &Node) -> Failure {
        failure.at(self.file.span(node.focus()))
    }

    fn base(self, node: &Node) -> Result<Value> {
        self.need(node, "kind")?;
        Ok(Value::read(self.file, node))
    }
}
