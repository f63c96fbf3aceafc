//! A template's `connectionDetails`, and the Secret that holds them for a composite that cannot.

use smol_str::{SmolStr, format_smolstr};
use xpvet_model::functions::patch_and_transform::{Side, Template, Templates};
use xpvet_syntax::yaml::Node;

use super::{Run, source_of, text};
use crate::failure::{Result, malformed};
use crate::functions::{Desired, Live};
use crate::go::{codec, json};
use crate::path;
use crate::value::{Fields, Value};

/// A detail that cannot be found is skipped.
pub(super) fn extract<'a>(template: &'a Template, live: &'a Live) -> impl Iterator<Item = (SmolStr, Vec<u8>)> {
    let value_of = |detail: &Node| match text(detail, "type") {
        "FromValue" => Some(text(detail, "value").into()),
        "FromFieldPath" => {
            let found = path::get(&live.value, &path::parse(text(detail, "fromFieldPath")).ok()?).ok()?;
            let as_json = || json::write(&found.into(), json::Style::default()).ok();
            found.as_str().map(str::to_owned).or_else(as_json).map(String::into_bytes)
        }
        _ => live.connection.get(text(detail, "fromConnectionSecretKey")).cloned(),
    };
    template.connection_details.iter().filter_map(move |it| Some((text(&it.node, "name").into(), value_of(&it.node)?)))
}

impl Run<'_> {
    pub(super) fn compose_secret(&mut self, templates: &Templates) -> Result<()> {
        if self.response.connection.is_empty() || self.composite.at(&["spec", "crossplane"]).is_none() {
            return Ok(());
        }
        let reference = self.secret_reference(templates)?;
        let data = self.response.connection.iter().map(|(key, bytes)| (key.clone(), codec::base64(bytes).into()));
        let mut secret = Value::object([
            ("apiVersion", "v1".into()),
            ("kind", "Secret".into()),
            ("type", "connection.crossplane.io/v1alpha1".into()),
            ("data", data.collect::<Fields>().into()),
        ]);
        ["name", "namespace"].iter().for_each(|field| secret.set_metadata(field, reference.text(&[field])));
        let name = format_smolstr!("{}-connection-secret", self.composite.name());
        self.response.resources.insert(name, Desired { is_ready: Some(true), ..Desired::new(secret) });
        Ok(())
    }

    fn secret_reference(&self, templates: &Templates) -> Result<Value> {
        let (patcher, composite) = (self.patcher, &self.composite);
        let in_input = templates.node.get("writeConnectionSecretToRef").map(|node| Value::read(patcher.file, node));
        let in_input = in_input.filter(|it| !it.text(&["name"]).is_empty() || !it.text(&["namespace"]).is_empty());
        let mut reference =
            composite.at(&["spec", "writeConnectionSecretToRef"]).cloned().or(in_input).unwrap_or_else(|| {
                let name = ("name", format!("{}-connection", composite.name()).into());
                Value::object([name, ("namespace", composite.namespace().into())])
            });
        for patch in &templates.secret {
            if patch.sides() != Some((Side::Composite, Side::Composed)) {
                return Err(patcher.at(malformed("only a patch from the composite can name the Secret"), &patch.node));
            }
            // Here an optional patch is forgiven any failure, and a combine none.
            let outcome = patcher.apply(patch, composite, &mut reference);
            if let Some(miss) = outcome.err().filter(|_| patch.is_combine() || patch.is_required()) {
                return Err(patcher.at(miss.into(), source_of(patch)));
            }
        }
        Ok(reference)
    }
}
