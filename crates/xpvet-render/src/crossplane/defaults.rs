//! An XRD's defaults. Unlike an API server, `crossplane render` drops neither nulls nor unknown fields.

use std::sync::Arc;

use xpvet_schema::{Child, Definition, Schema};

use crate::failure::{Result, bad_input};
use crate::value::{Data, Value};

pub(crate) fn apply(object: &mut Value, definition: &Definition) -> Result<()> {
    let name = object.group_and_version().1;
    let Some(version) = definition.versions.iter().find(|version| version.name == name) else {
        return Err(bad_input(format!("the XRD has no version `{name}`")).at(object.span_at(&["apiVersion"])));
    };
    if let Some(schema) = version.schema.get() {
        fill(object, schema);
    }
    Ok(())
}

fn fill(value: &mut Value, schema: &Schema) {
    if let Some(default) = schema.default.as_ref().filter(|_| value.is_null() && !schema.nullable) {
        *value = (&default.0).into();
    }
    match (&mut value.data, &schema.items) {
        (Data::Map(fields), _) => {
            let fields = Arc::make_mut(fields);
            for (name, default) in schema.properties.iter().filter_map(|(name, it)| Some((name, it.default.as_ref()?)))
            {
                fields.entry(name.clone()).or_insert_with(|| (&default.0).into());
            }
            for (name, field) in fields {
                if let Child::Known(schema) = schema.field(name) {
                    fill(field, schema);
                }
            }
        }
        (Data::List(items), Some(schema)) => Arc::make_mut(items).iter_mut().for_each(|item| fill(item, schema)),
        _ => {}
    }
}
