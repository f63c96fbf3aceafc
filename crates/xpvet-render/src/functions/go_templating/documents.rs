//! What each document of a template's output means: a resource, the composite's status, or one of the meta kinds.

use super::NAME_ANNOTATION;
use crate::crossplane::cluster::Selector;
use crate::crossplane::conditions::condition;
use crate::failure::{Result, fatal};
use crate::functions::{Desired, Request, Response};
use crate::go::codec;
use crate::merge::Merge;
use crate::value::Value;

const META_API_VERSION: &str = "meta.gotemplating.fn.crossplane.io/v1alpha1";
const READY_ANNOTATION: &str = "gotemplating.fn.crossplane.io/ready";
const RESERVED_CONDITIONS: [&str; 4] = ["Ready", "Synced", "Healthy", "UpToDate"];

pub(super) struct Reader<'a, 'p> {
    pub(super) request: &'a Request<'a, 'p>,
    /// As the step got it. Each `Context` document starts from this, and so undoes the one before.
    pub(super) context: Value,
    pub(super) is_provisional: bool,
}

impl Reader<'_, '_> {
    pub(super) fn read(&self, mut document: Value, response: &mut Response) -> Result<()> {
        if document.kind().is_empty() {
            return Err(fatal("a document has no `kind`").at(document.span()));
        }
        check_strings(&document, &["metadata", "annotations"])?;
        if document.api_version() == META_API_VERSION {
            return self.meta(&document, response);
        }
        let is_ready = document.remove(&["metadata", "annotations", READY_ANNOTATION]).map(readiness).transpose()?;
        let composite = &self.request.observed.composite.value;
        match document.remove(&["metadata", "annotations", NAME_ANNOTATION]) {
            Some(name) => {
                let desired =
                    Desired { value: document, is_ready: is_ready.flatten(), is_provisional: self.is_provisional };
                response.resources.insert(name.text(&[]).into(), desired);
            }
            None if (document.api_version(), document.kind()) == (composite.api_version(), composite.kind()) => {
                response.composite.is_ready = is_ready.unwrap_or(response.composite.is_ready);
                if let Some(status) = mapping(&document, "status")? {
                    Merge::OVERWRITE.apply(&mut response.composite.value, &Value::object([("status", status)]))?;
                }
            }
            None => {
                let message = format!("this {} lacks the annotation `{NAME_ANNOTATION}`", document.kind());
                return Err(fatal(message).at(document.span_at(&["kind"])));
            }
        }
        Ok(())
    }

    fn meta(&self, document: &Value, response: &mut Response) -> Result<()> {
        match document.kind() {
            // One value that is no string loses them all, and bad base64 is cut short.
            "CompositeConnectionDetails" => {
                let data = document.at(&["data"]).filter(|_| check_strings(document, &["data"]).is_ok());
                let decoded = |text: &Value| codec::from_base64(text.text(&[])).bytes;
                response
                    .connection
                    .extend(data.into_iter().flat_map(Value::fields).map(|(key, text)| (key.clone(), decoded(text))));
            }
            "Context" => {
                let mut merged = self.context.clone();
                Merge::OVERWRITE.apply(&mut merged, &required_mapping(document, "data")?)?;
                merged.fields().for_each(|(key, value)| response.context.put(&[key], value.clone()));
            }
            "ExtraResources" => {
                for (name, written) in required_mapping(document, "requirements")?.fields() {
                    check_texts(written, &["apiVersion", "kind", "matchName", "namespace"])?;
                    let labels = mapping(written, "matchLabels")?.unwrap_or_default();
                    labels.fields().try_for_each(|(key, _)| check_texts(&labels, &[key]))?;
                    let earlier = response.requirements.insert(name.clone(), Selector::read(written, "matchName"));
                    if earlier.is_some_and(|earlier| earlier.namespace.is_empty()) {
                        return Err(fatal(format!("the extra resource `{name}` is asked for twice")).at(written.span()));
                    }
                }
            }
            "ClaimConditions" => {
                let missing = || fatal("`conditions` is missing").at(document.span_at(&["kind"]));
                for written in document.at(&["conditions"]).ok_or_else(missing)?.items() {
                    response
                        .conditions
                        .push((claim_condition(written)?, written.text(&["target"]) == "CompositeAndClaim"));
                }
            }
            kind => return Err(fatal(format!("`{kind}` is not one of the meta kinds")).at(document.span_at(&["kind"]))),
        }
        Ok(())
    }
}

fn readiness(written: Value) -> Result<Option<bool>> {
    match written.text(&[]) {
        "True" => Ok(Some(true)),
        "False" => Ok(Some(false)),
        "Unspecified" | "Unknown" => Ok(None),
        other => {
            Err(fatal(format!("`{READY_ANNOTATION}` must be True, False or Unspecified, not `{other}`"))
                .at(written.span()))
        }
    }
}

fn claim_condition(written: &Value) -> Result<Value> {
    let keys = ["type", "status", "reason", "message", "target"];
    check_texts(written, &keys)?;
    let [ty, status, reason, message, _] = keys.map(|key| written.text(&[key]));
    if RESERVED_CONDITIONS.contains(&ty) {
        return Err(fatal(format!("the condition `{ty}` is Crossplane's own")).at(written.span_at(&["type"])));
    }
    Ok(condition(ty, if matches!(status, "True" | "False") { status } else { "Unknown" }, reason, message))
}

/// A null passes for an empty one.
fn mapping(holder: &Value, key: &str) -> Result<Option<Value>> {
    match holder.at(&[key]) {
        Some(value) if value.is_null() => Ok(Some(Value::empty())),
        Some(value) if value.as_map().is_none() => Err(fatal(format!("`{key}` must be a mapping")).at(value.span())),
        value => Ok(value.cloned()),
    }
}

fn required_mapping(document: &Value, key: &str) -> Result<Value> {
    mapping(document, key)?.ok_or_else(|| fatal(format!("`{key}` is missing")).at(document.span_at(&["kind"])))
}

/// Each of these fields is a string, null or absent.
fn check_texts(holder: &Value, keys: &[&str]) -> Result<()> {
    let is_wrong = |(key, value): &(&smol_str::SmolStr, &Value)| {
        keys.contains(&key.as_str()) && !value.is_null() && value.as_str().is_none()
    };
    holder.fields().find(is_wrong).map_or(Ok(()), |(key, value)| Err(not_a_string(key, value)))
}

/// What is there, if anything, is a mapping of strings.
fn check_strings(document: &Value, path: &[&str]) -> Result<()> {
    let Some(strings) = document.at(path) else { return Ok(()) };
    let fields =
        strings.as_map().ok_or_else(|| fatal(format!("`{}` must be a mapping", path.join("."))).at(strings.span()))?;
    fields
        .iter()
        .find(|(_, value)| value.as_str().is_none())
        .map_or(Ok(()), |(key, value)| Err(not_a_string(key, value)))
}

fn not_a_string(key: &str, value: &Value) -> crate::Failure {
    fatal(format!("`{key}` must be a string; quote its value")).at(value.span())
}
