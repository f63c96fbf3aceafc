//! Deep merges, as the Go library mergo does them for Crossplane and its functions.

use std::sync::Arc;

use crate::failure::{Result, fatal};
use crate::value::{Data, Value};

#[derive(Clone, Copy)]
pub(crate) struct Merge {
    /// Otherwise only empty values, `false` and `0` among them, are replaced.
    pub(crate) overwrites: bool,
    pub(crate) appends: bool,
}

impl Merge {
    pub(crate) const OVERWRITE: Self = Self { overwrites: true, appends: false };

    pub(crate) fn apply(self, target: &mut Value, source: &Value) -> Result<()> {
        let is_replaced = self.overwrites || is_empty(target);
        match (&mut target.data, &source.data) {
            (Data::Map(fields), Data::Map(others)) => {
                let fields = Arc::make_mut(fields);
                for (key, other) in others.iter().filter(|(_, other)| self.overwrites || !other.is_null()) {
                    self.apply(fields.entry(key.clone()).or_default(), other)?;
                }
            }
            (Data::List(items), Data::List(others)) if self.appends => Arc::make_mut(items).extend_from_slice(others),
            (data, Data::List(_)) if self.appends && !matches!(data, Data::Null) => {
                return Err(fatal("cannot append a list to a value that is not one"));
            }
            _ if is_replaced => target.clone_from(source),
            _ => {}
        }
        Ok(())
    }
}

fn is_empty(value: &Value) -> bool {
    match &value.data {
        Data::Null => true,
        Data::Bool(value) => !value,
        Data::Int(_) | Data::Float(_) => value.as_f64() == Some(0.0),
        Data::Str(text) => text.is_empty(),
        Data::List(items) => items.is_empty(),
        Data::Map(fields) => fields.is_empty(),
    }
}
