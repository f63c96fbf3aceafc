//! The fields that every object has, whatever its own schema says.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use smol_str::SmolStr;
use xpvet_syntax::yaml::Type;

use crate::Schema;

type Fields = BTreeMap<SmolStr, Arc<Schema>>;

pub(crate) fn standard_fields() -> &'static Fields {
    static FIELDS: LazyLock<Fields> = LazyLock::new(|| {
        Schema::object([
            ("apiVersion", string(), "The API group and version of this object."),
            ("kind", string(), "The type of this object."),
            ("metadata", metadata(), "The object's name, labels and annotations."),
        ])
        .properties
    });
    &FIELDS
}

pub(crate) fn is_metadata(schema: &Schema) -> bool {
    std::ptr::eq(schema, &*standard_fields()["metadata"])
}

fn metadata() -> Schema {
    let owner = Schema::object([
        ("apiVersion", string(), "The owner's API group and version."),
        ("kind", string(), "The owner's kind."),
        ("name", string(), "The owner's name."),
        ("uid", string(), "The owner's UID."),
        ("controller", Schema::of(Type::Boolean), "Whether this owner manages the object."),
        ("blockOwnerDeletion", Schema::of(Type::Boolean), "Whether a foreground deletion of the owner waits."),
    ]);
    nullable(Schema::object([
        ("name", string(), "Unique among objects of this kind in one namespace."),
        ("generateName", string(), "A prefix from which the server makes a name, if there is none."),
        ("namespace", string(), "The namespace that holds the object, if its kind is namespaced."),
        ("labels", nullable(Schema::map(string())), "Short values that selectors can match."),
        ("annotations", nullable(Schema::map(string())), "Free-form values for tools and controllers."),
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
    ]))
}

/// Metadata is decoded by Go, which takes a null anywhere.
fn nullable(schema: Schema) -> Schema {
    Schema { nullable: true, ..schema }
}

fn string() -> Schema {
    nullable(Schema::of(Type::String))
}

fn list(item: Schema) -> Schema {
    nullable(Schema::list(item))
}
