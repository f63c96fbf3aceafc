//! Calls each step's function, again and again until it has the resources that it asks for.

use std::collections::BTreeMap;

use smol_str::SmolStr;
use xpvet_model::{Step, View};

use super::cluster::{Cluster, Details, Selector};
use crate::failure::{Result, bad_input, fatal, malformed, past_limit};
use crate::functions::{Builtin, Observed, Request, Response};
use crate::job::{Inputs, Job};
use crate::value::Value;

/// Crossplane's own limit.
const MAX_CALLS: usize = 6;

/// What the desired state and the context may hold in all, so that steps cannot double it without end.
const MAX_VALUES: usize = 2_000_000;
const MAX_DEPTH: usize = 256;

pub(super) fn run<'p>(
    job: &Job<'p>,
    view: &View<'p>,
    steps: &[Step],
    observed: &Observed,
    cluster: &Cluster<'_, '_>,
    inputs: &Inputs,
) -> Result<Response> {
    let place = |step: &Step| view.file.span(step.function_ref().unwrap_or(&step.node).focus());
    // A function that is not built in is the first thing to know.
    let identify = |step| Builtin::identify(view, job.functions.as_deref(), step).map_err(|it| it.at(place(step)));
    let functions: Vec<Builtin> = steps.iter().map(identify).collect::<Result<_>>()?;
    if steps.is_empty() {
        return Err(malformed("the Composition has no `pipeline`").at(view.file.span(Default::default())));
    }
    let mut response = Response { context: inputs.context.clone().into(), ..Response::default() };
    for (step, function) in steps.iter().zip(functions) {
        let name = step.name().unwrap_or_default();
        let first_event = response.events.len();
        let call = || {
            let value = Value::read(view.file, &step.node);
            let credentials = credentials(&value, cluster)?;
            let (asked, required) = Default::default();
            let request =
                Request { view, written: step, step: &value, asked, observed, credentials, required, now: inputs.now };
            settle(function, request, &response, cluster)
        };
        response =
            call().map_err(|failure| cluster.excuse(failure).at(place(step)).within(format_args!("step `{name}`")))?;
        for event in &mut response.events[first_event..] {
            event.message = format!("Pipeline step {name:?}: {}", event.message);
        }
    }
    response.resources.values_mut().for_each(|resource| resource.is_provisional |= cluster.has_missed.get());
    Ok(response)
}

fn settle(
    function: Builtin,
    mut request: Request<'_, '_>,
    before: &Response,
    cluster: &Cluster<'_, '_>,
) -> Result<Response> {
    let declared = request.step.items_at(&["requirements", "requiredResources"]).iter();
    let declared: BTreeMap<SmolStr, Vec<Value>> =
        declared.map(|it| (it.text(&["requirementName"]).into(), cluster.fetch(&Selector::read(it, "name")))).collect();
    request.required = declared.clone();
    let mut context = before.context.clone();
    for _ in 0..MAX_CALLS {
        let mut response = Response { context, requirements: BTreeMap::new(), ..before.clone() };
        function.run(&request, &mut response)?;
        check_size(&response)?;
        if response.requirements == request.asked {
            return Ok(response);
        }
        (context, request.asked) = (response.context, response.requirements);
        request.required = declared.clone();
        request.required.extend(request.asked.iter().map(|(name, selector)| (name.clone(), cluster.fetch(selector))));
    }
    Err(fatal(format!("it still asks for other resources after {MAX_CALLS} calls")))
}

fn check_size(response: &Response) -> Result<()> {
    let values = response.resources.values().chain([&response.composite]).map(|desired| &desired.value);
    let measures: Vec<(usize, usize)> = values.chain([&response.context]).map(Value::measure).collect();
    if measures.iter().map(|(size, _)| size).sum::<usize>() > MAX_VALUES || measures.iter().any(|it| it.1 > MAX_DEPTH) {
        return Err(past_limit(format!("its output is past the limit of {MAX_VALUES} values or {MAX_DEPTH} levels")));
    }
    Ok(())
}

fn credentials(step: &Value, cluster: &Cluster<'_, '_>) -> Result<BTreeMap<SmolStr, Details>> {
    let secrets = step.items_at(&["credentials"]).iter().filter(|credential| credential.text(&["source"]) == "Secret");
    let read = |credential: &Value| {
        let [namespace, name] = ["namespace", "name"].map(|key| credential.text(&["secretRef", key]));
        let missing = || {
            let message = format!("it needs the Secret `{namespace}/{name}`; give it with `--function-credentials`");
            bad_input(message).at(credential.span_at(&["secretRef", "name"]))
        };
        Ok((credential.text(&["name"]).into(), cluster.secret(namespace, name)?.ok_or_else(missing)?))
    };
    secrets.filter(|credential| credential.at(&["secretRef"]).is_some()).map(read).collect()
}
