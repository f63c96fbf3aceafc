//! What to render, and finding whatever was not given.

use std::sync::Arc;
use std::time::SystemTime;

use xpvet_model::{Found, Project, Xrd};

use crate::composite::{Composite, xrd_of};
use crate::crossplane;
use crate::failure::{Result, past_limit};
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
