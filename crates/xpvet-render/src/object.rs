//! A value as a Kubernetes object.

use crate::value::{Data, Fields, Value};

pub(crate) use xpvet_model::RESOURCE_NAME;

impl Value {
    pub fn api_version(&self) -> &str {
        self.text(&["apiVersion"])
    }

    /// The group is empty for Kubernetes' core kinds.
    pub(crate) fn group_and_version(&self) -> (&str, &str) {
        self.api_version().rsplit_once('/').unwrap_or(("", self.api_version()))
    }

    pub fn kind(&self) -> &str {
        self.text(&["kind"])
    }

    pub fn name(&self) -> &str {
        self.text(&["metadata", "name"])
    }

    pub(crate) fn namespace(&self) -> &str {
        self.text(&["metadata", "namespace"])
    }

    pub(crate) fn uid(&self) -> &str {
        self.text(&["metadata", "uid"])
    }

    pub(crate) fn label(&self, key: &str) -> &str {
        self.text(&["metadata", "labels", key])
    }

    pub(crate) fn annotation(&self, key: &str) -> &str {
        self.text(&["metadata", "annotations", key])
    }

    /// An empty string removes the field.
    pub(crate) fn set_metadata(&mut self, field: &str, text: &str) {
        if text.is_empty() {
            self.remove(&["metadata", field]);
        } else if self.text(&["metadata", field]) != text {
            self.put(&["metadata", field], text);
        }
    }

    /// Adds a label or an annotation. As in Kubernetes' own accessors, a null among the others becomes an empty
    /// string, and any other value that is no string loses them all.
    pub(crate) fn tag(&mut self, section: &str, key: &str, text: &str) {
        let old = self.remove(&["metadata", section]).unwrap_or_default();
        let as_string = |value: &Self| match value.data {
            Data::Null => Some(Self { origin: value.origin.clone(), ..Self::from("") }),
            Data::Str(_) => Some(value.clone()),
            _ => None,
        };
        let kept: Option<Fields> = old.fields().map(|(key, value)| Some((key.clone(), as_string(value)?))).collect();
        let mut fields = kept.unwrap_or_default();
        fields.insert(key.into(), text.into());
        self.put(&["metadata", section], Self { origin: old.origin, ..fields.into() });
    }

    pub(crate) fn controller(&self) -> Option<&Self> {
        self.items_at(&["metadata", "ownerReferences"]).iter().find(|owner| owner.is_true(&["controller"]))
    }

    pub(crate) fn condition(&self, ty: &str) -> Option<&Self> {
        self.items_at(&["status", "conditions"]).iter().find(|condition| condition.text(&["type"]) == ty)
    }

    pub(crate) fn condition_status(&self, ty: &str) -> &str {
        self.condition(ty).map_or("Unknown", |condition| condition.text(&["status"]))
    }
}
