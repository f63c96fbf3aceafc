//! function-environment-configs: merges EnvironmentConfigs into the environment.

use std::collections::BTreeMap;

use smol_str::{SmolStr, format_smolstr};

use super::{ENVIRONMENT, Request, Response, selection, with_environment_type};
use crate::crossplane::cluster::Selector;
use crate::failure::{Result, bad_input, fatal, malformed};
use crate::path;
use crate::value::Value;

pub(super) fn run(request: &Request<'_, '_>, response: &mut Response) -> Result<()> {
    let (input, composite) = (request.input(), &request.observed.composite.value);
    let Some(spec) = input.at(&["spec"]).filter(|spec| spec.at(&["environmentConfigs"]).is_some()) else {
        return Ok(());
    };
    let mut environment = response.context.at(&[ENVIRONMENT]).cloned().unwrap_or_default();
    if !request.required.is_empty() {
        environment = with_environment_type(merged(spec, &environment, &request.required)?);
        response.context.put(&[ENVIRONMENT], environment.clone());
    }
    response.requirements = requirements(spec, composite, &environment)?;
    Ok(())
}

fn sources(spec: &Value) -> impl Iterator<Item = (SmolStr, &Value)> {
    (0..).map(|position| format_smolstr!("environment-config-{position}")).zip(spec.items_at(&["environmentConfigs"]))
}

pub(super) fn requirements(
    spec: &Value,
    composite: &Value,
    environment: &Value,
) -> Result<BTreeMap<SmolStr, Selector>> {
    let mut requirements = BTreeMap::new();
    for (name, source) in sources(spec) {
        let (api_version, kind) = ("apiextensions.crossplane.io/v1beta1".into(), "EnvironmentConfig".into());
        let of = Selector { api_version, kind, ..Selector::default() };
        requirements.extend(selection::request(source, of, composite, environment)?.map(|selector| (name, selector)));
    }
    Ok(requirements)
}

/// `defaultData`, then the environment so far, then each config in order.
pub(super) fn merged(spec: &Value, environment: &Value, required: &BTreeMap<SmolStr, Vec<Value>>) -> Result<Value> {
    let mut data = Value::empty();
    for (source, found) in sources(spec).filter_map(|(name, source)| Some((source, required.get(&name)?))) {
        for config in selected(spec, source, found)? {
            let own = config.at(&["data"]).cloned();
            let mut placed = Value::empty();
            match source.text(&["toFieldPath"]) {
                "" => {
                    let missing = || fatal(format!("the EnvironmentConfig `{}` has no `data`", config.name()));
                    placed = own.ok_or_else(|| missing().at(config.span()))?;
                }
                written => path::set(&mut placed, &path::parse(written)?, own.unwrap_or_default())?,
            }
            overlay(&mut data, &placed);
        }
    }
    let mut merged = Value::empty();
    let mut own = environment.as_map().map_or_else(Value::empty, |_| environment.clone());
    overlay(&mut own, &data);
    spec.at(&["defaultData"]).into_iter().chain([&own]).for_each(|layer| overlay(&mut merged, layer));
    Ok(merged)
}

fn selected(spec: &Value, source: &Value, found: &[Value]) -> Result<Vec<Value>> {
    if selection::is_reference(source) {
        let is_needed = found.is_empty() && spec.text(&["policy", "resolution"]) != "Optional";
        return if is_needed { Err(selection::not_found(source, "EnvironmentConfig")) } else { Ok(found.to_vec()) };
    }
    let selector = super::need(source, "selector")?;
    match selector.text(&["mode"]) {
        "" | "Single" if found.len() == 1 => Ok(found.to_vec()),
        "" | "Single" => {
            let message = format!("it needs exactly one match among `--required-resources`, and has {}", found.len());
            Err(bad_input(message).at(selector.span()))
        }
        "Multiple" => selection::narrow(selector, found),
        mode => Err(malformed(format!("unknown selector mode `{mode}`")).at(selector.span_at(&["mode"]))),
    }
}

fn overlay(base: &mut Value, layer: &Value) {
    let Some(fields) = base.as_map_mut() else { return };
    for (key, value) in layer.fields() {
        match fields.get_mut(key).filter(|old| old.as_map().is_some() && value.as_map().is_some()) {
            Some(old) => overlay(old, value),
            None => _ = fields.insert(key.clone(), value.clone()),
        }
    }
}
