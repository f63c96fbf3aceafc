//! A schema in which equal subtrees are stored once. Providers repeat every reference and selector many times over.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use smol_str::SmolStr;
use xpvet_schema::{Additional, Schema};

use super::pack::encode;

/// Children come before their parents, so the root is last.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Packed(Vec<Part>);

/// A node, with the positions of its children in place of them.
#[derive(Serialize, Deserialize)]
struct Part {
    own: Schema,
    properties: Vec<(SmolStr, usize)>,
    items: Option<usize>,
    values: Option<usize>,
}

impl Packed {
    pub(super) fn new(root: &Schema) -> Self {
        let mut packed = Self::default();
        packed.add(root, &mut FxHashMap::default());
        packed
    }

    fn add(&mut self, schema: &Schema, positions: &mut FxHashMap<Vec<u8>, usize>) -> usize {
        let (mut own, mut add) = (schema.clone(), |child: &Schema| self.add(child, positions));
        let properties = std::mem::take(&mut own.properties).into_iter().map(|(name, it)| (name, add(&it))).collect();
        let items = own.items.take().map(|item| add(&item));
        let mut values = None;
        if let Additional::Each(value) = &schema.additional {
            (values, own.additional) = (Some(add(value)), Additional::None);
        }
        let part = Part { own, properties, items, values };
        *positions.entry(encode(&part)).or_insert_with(|| {
            self.0.push(part);
            self.0.len() - 1
        })
    }

    pub(super) fn unpack(self) -> Option<Schema> {
        let mut built: Vec<Arc<Schema>> = Vec::with_capacity(self.0.len());
        for Part { mut own, properties, items, values } in self.0 {
            let child = |position: usize| built.get(position).cloned();
            own.properties =
                properties.into_iter().map(|(name, at)| Some((name, child(at)?))).collect::<Option<_>>()?;
            own.items = items.and_then(child);
            own.additional = values.and_then(child).map_or(own.additional, Additional::Each);
            built.push(own.into());
        }
        built.pop().map(Arc::unwrap_or_clone)
    }
}
