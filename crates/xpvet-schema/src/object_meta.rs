//! The fields that every object has, whatever its own schema says.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use smol_str::SmolStr;
use xpvet_syntax::yaml::Type;

use crate::{Additional, Schema};

type Fields = BTreeMap<SmolStr, Arc<Schema>>;

pub(crate) fn standard_fields() -> &'static Fields {
    static FIELDS: LazyLock<Fields> = LazyLock::new(|| {
        fields([
            ("apiVersion", string(), "The API group and version of this object."),
            ("kind", string(), "The type of this object."),
            ("metadata", metadata(), "The object's name, labels and annotations."),
        ])
    });
    &FIELDS
}

fn metadata() -> Schema {
    let owner = object([
        ("apiVersion", string(), "The owner's API group and version."),
        ("kind", string(), "The owner's kind."),
        ("name", string(), "The owner's name."),
        ("uid", string(), "The owner's UID."),
        ("controller", Schema::of(Type::Boolean), "Whether this owner manages the object."),
        ("blockOwnerDeletion", Schema::of(Type::Boolean), "Whether a foreground deletion of the owner waits."),
    ]);
    object([
        ("name", string(), "Unique among objects of this kind in one namespace."),
        ("generateName", string(), "A prefix from which the server makes a name, if there is none."),
        ("namespace", string(), "The namespace that holds the object, if its kind is namespaced."),
        ("labels", string_map(), "Short values that selectors can match."),
        ("annotations", string_map(), "Free-form values for tools and controllers."),
        ("finalizers", list(string()), "Deletion waits until controllers have removed all of these."),
        ("ownerReferences", list(owner), "The object is deleted when all of these are gone."),
        ("uid", string(), "Set by the server; never used for another object."),
        ("resourceVersion", string(), "Set by the server; changes with every write."),
        ("generation", Schema::of(Type::Integer), "Set by the server; grows with each change of the spec."),
        ("creationTimestamp", string(), "Set by the server on creation."),
        ("deletionTimestamp", string(), "Set by the server when deletion is asked for."),
        ("deletionGracePeriodSeconds", Schema::of(Type::Integer), "Set by the server when deletion is asked for."),
        ("managedFields", list(Schema::any()), "Set by the server; records who wrote each field."),
        ("selfLink", string(), "No longer filled in."),
    ])
}

fn fields<const N: usize>(list: [(&'static str, Schema, &str); N]) -> Fields {
    let described = |schema: Schema, text: &str| Arc::new(Schema { description: Some(text.into()), ..schema });
    list.into_iter().map(|(name, schema, text)| (SmolStr::new_static(name), described(schema, text))).collect()
}

fn object<const N: usize>(list: [(&'static str, Schema, &str); N]) -> Schema {
    Schema { properties: fields(list), nullable: true, ..Schema::of(Type::Object) }
}

/// Metadata is decoded by Go, which takes a null anywhere.
fn string() -> Schema {
    Schema { nullable: true, ..Schema::of(Type::String) }
}

fn string_map() -> Schema {
    Schema { additional: Additional::Each(string().into()), nullable: true, ..Schema::of(Type::Object) }
}

fn list(item: Schema) -> Schema {
    Schema { items: Some(item.into()), nullable: true, ..Schema::of(Type::Array) }
}
