//! `mode: Resources`, in which a resource that cannot be rendered holds back no other.

use smol_str::{SmolStr, ToSmolStr};
use xpvet_model::functions::patch_and_transform::Templates;
use xpvet_model::{Engine, View};
use xpvet_syntax::yaml::Node;

use super::{Patcher, Run, text};
use crate::crossplane::cluster::Cluster;
use crate::failure::Result;
use crate::functions::{Desired, Observed, Response, environment_configs};
use crate::output::Event;
use crate::path::Miss;
use crate::value::Value;

pub(crate) fn run(view: &View<'_>, spec: &Node, observed: &Observed, cluster: &Cluster<'_, '_>) -> Result<Response> {
    let templates = Templates::read(spec, Engine::Native);
    let patcher = Patcher { file: view.file, engine: Engine::Native };
    patcher.check_input(&templates)?;
    let composite = &observed.composite.value;
    let environment =
        spec.get("environment").map(|node| environment(&Value::read(view.file, node), composite, cluster));
    let mut response = Response { context: Value::empty(), ..Response::default() };
    let mut run = Run::new(patcher, composite.clone(), environment.transpose()?.unwrap_or_default(), &mut response);
    run.patch_environment(&templates).map_err(|failure| cluster.excuse(failure))?;
    for (position, template) in templates.resources.iter().enumerate() {
        let name = Some(text(&template.node, "name")).filter(|name| !name.is_empty());
        let name = name.map_or_else(|| position.to_smolstr(), SmolStr::new);
        let mut base = patcher.base(patcher.need(&template.node, "base")?)?;
        // The API server mends an empty `metadata:` when it stores the Composition.
        if base.at(&["metadata"]).is_some_and(Value::is_null) {
            base.remove(&["metadata"]);
        }
        // Only a patch can name a resource, or give it a namespace.
        ["name", "namespace", "generateName"].iter().for_each(|field| base.set_metadata(field, ""));
        match run.compose(template, &name, Desired::new(base), observed.resources.get(&name)) {
            Ok(desired) => _ = run.response.resources.insert(name, desired),
            Err(Miss::NotFound(warning)) => {
                run.response.events.push(Event::warning(warning));
                run.response.unsynced.push(name);
            }
            // Crossplane would only warn, for ever, and leave the resource out.
            Err(Miss::Failed(failure)) => {
                return Err(cluster.excuse(failure).within(format_args!("resource `{name}`")));
            }
        }
    }
    response.unsynced.sort();
    Ok(response)
}

/// Up to Crossplane 1.17, `spec.environment` did the work of function-environment-configs.
fn environment(spec: &Value, composite: &Value, cluster: &Cluster<'_, '_>) -> Result<Value> {
    let nothing = Value::default();
    let asked = environment_configs::requirements(spec, composite, &nothing)?;
    let found = asked.into_iter().map(|(name, mut selector)| {
        selector.api_version = "apiextensions.crossplane.io/v1alpha1".to_owned();
        (name, cluster.fetch(&selector))
    });
    environment_configs::merged(spec, &nothing, &found.collect())
}
