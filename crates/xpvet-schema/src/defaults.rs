use serde_json::Value as Json;
use xpvet_syntax::yaml::Node;

use crate::{Child, Schema};

impl Schema {
    /// The value as the API server validates it: without nulls that are not allowed, and with defaults.
    pub fn with_defaults(&self, node: &Node) -> Json {
        let mut value = node.to_json();
        self.apply_defaults(&mut value);
        value
    }

    pub fn apply_defaults(&self, value: &mut Json) {
        if let Some(default) = self.default.as_ref().filter(|_| value.is_null() && !self.nullable) {
            value.clone_from(&default.0);
        }
        match value {
            Json::Object(fields) => {
                for (name, property) in &self.properties {
                    if let Some(default) = &property.default {
                        fields.entry(name.as_str()).or_insert_with(|| default.0.clone());
                    }
                }
                fields.retain(|name, value| {
                    let Child::Known(schema) = self.field(name) else { return true };
                    schema.apply_defaults(value);
                    !value.is_null() || schema.nullable
                });
            }
            Json::Array(items) => {
                if let Some(schema) = &self.items {
                    items.iter_mut().for_each(|item| schema.apply_defaults(item));
                }
            }
            _ => {}
        }
    }
}
