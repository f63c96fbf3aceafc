//! function-extra-resources: puts the objects that it selects into the context.

use super::{EXTRA_RESOURCES, Request, Response, need, selection};
use crate::crossplane::cluster::Selector;
use crate::failure::{Result, fatal};
use crate::value::Value;

pub(super) fn run(request: &Request<'_, '_>, response: &mut Response) -> Result<()> {
    let input = request.input();
    let sources = input.items_at(&["spec", "extraResources"]);
    for source in sources {
        let composite = &request.observed.composite.value;
        let selector = selection::request(source, Selector::read(source, ""), composite, &Value::default())?;
        response.requirements.extend(selector.map(|selector| (source.text(&["into"]).into(), selector)));
    }
    if !response.requirements.keys().any(|name| request.required.contains_key(name)) {
        return Ok(());
    }
    let mut selected = Value::empty();
    for source in sources {
        let name = source.text(&["into"]);
        let no_labels = || fatal(format!("the selector for `{name}` is left with no labels")).at(source.span());
        let found = match request.required.get(name).ok_or_else(no_labels)? {
            found if !selection::is_reference(source) => selection::narrow(need(source, "selector")?, found)?,
            found if !found.is_empty() => found.clone(),
            _ if input.text(&["spec", "policy", "resolution"]) == "Optional" => continue,
            _ => return Err(selection::not_found(source, source.kind())),
        };
        selected.put(&[name], Value::from_iter(found));
    }
    let key = input.at(&["spec", "context", "key"]).and_then(Value::as_str).unwrap_or(EXTRA_RESOURCES);
    response.context.put(&[key], selected);
    Ok(())
}
