//! The keywords of a schema in an XRD, as a schema of their own.

use std::sync::LazyLock;

use xpvet_schema::{Literal, Schema};
use xpvet_syntax::yaml::Type;

/// It describes one level: each nested schema is a region of its own.
pub(super) static KEYWORDS: LazyLock<Schema> = LazyLock::new(|| {
    let [string, boolean, integer, number] =
        [Type::String, Type::Boolean, Type::Integer, Type::Number].map(|ty| move || Schema::of(ty));
    let (names, schemas) = (|| Schema::list(string()), || Schema::list(open_object()));
    let keywords = Schema::object([
        ("type", one_of(Type::ALL.map(Type::name)), "The type of the value."),
        ("description", string(), "Shown by `kubectl explain` and by editors."),
        ("properties", Schema::map(open_object()), "The object's fields. Any other is refused or pruned."),
        ("required", names(), "The fields that must be present once defaults are applied."),
        ("additionalProperties", open_object(), "Makes the object a map, with this schema for every value."),
        ("items", open_object(), "The schema of every item of the array."),
        ("default", Schema::any(), "Used if the field is absent and its parent is present."),
        ("enum", Schema::list(Schema::any()), "The only values that are accepted."),
        ("format", string(), "A form that the value must have, such as date-time, cidr or int32."),
        ("pattern", string(), "A regular expression, in Go's syntax, that must match somewhere in the string."),
        ("nullable", boolean(), "Keeps a null, which is otherwise dropped."),
        ("minimum", number(), "The least value that is accepted."),
        ("maximum", number(), "The greatest value that is accepted."),
        ("exclusiveMinimum", boolean(), "Refuses the minimum itself."),
        ("exclusiveMaximum", boolean(), "Refuses the maximum itself."),
        ("multipleOf", number(), "The value must be a multiple of this."),
        ("minLength", integer(), "The fewest characters of the string."),
        ("maxLength", integer(), "The most characters of the string."),
        ("minItems", integer(), "The fewest items of the array."),
        ("maxItems", integer(), "The most items of the array."),
        ("minProperties", integer(), "The fewest entries of the object."),
        ("maxProperties", integer(), "The most entries of the object."),
        ("allOf", schemas(), "The value must meet all of these constraints."),
        ("anyOf", schemas(), "The value must meet at least one of these constraints."),
        ("oneOf", schemas(), "The value must meet exactly one of these constraints."),
        ("not", open_object(), "The value must not meet this constraint."),
        ("title", string(), "A short name, for documentation."),
        ("example", Schema::any(), "A sample value, for documentation."),
        ("x-kubernetes-preserve-unknown-fields", boolean(), "Keeps fields that the schema does not declare."),
        ("x-kubernetes-int-or-string", boolean(), "Accepts an integer or a string. Leave out `type`."),
        ("x-kubernetes-embedded-resource", boolean(), "The object is a whole resource, with apiVersion and kind."),
        ("x-kubernetes-list-type", one_of(["atomic", "set", "map"]), "How the array is merged, and what is unique."),
        ("x-kubernetes-list-map-keys", names(), "The fields that identify an item, in a list of type map."),
        ("x-kubernetes-map-type", one_of(["granular", "atomic"]), "Whether the object is merged field by field."),
        ("x-kubernetes-validations", Schema::list(validation()), "Rules in CEL that the value must meet."),
    ]);
    Schema { required: vec!["type".into()], ..keywords }
});

fn validation() -> Schema {
    let string = || Schema::of(Type::String);
    let reasons = ["FieldValueInvalid", "FieldValueForbidden", "FieldValueRequired", "FieldValueDuplicate"];
    let fields = Schema::object([
        ("rule", string(), "An expression that must be true. The value is `self`, and on an update was `oldSelf`."),
        ("message", string(), "What to say if the rule is false."),
        ("messageExpression", string(), "An expression that gives the message."),
        ("reason", one_of(reasons), "The reason that the API server returns."),
        ("fieldPath", string(), "The field to blame, relative to this value."),
        ("optionalOldSelf", Schema::of(Type::Boolean), "Runs a rule that reads `oldSelf` on creation too."),
    ]);
    Schema { required: vec!["rule".into()], ..fields }
}

fn open_object() -> Schema {
    Schema { ty: Some(Type::Object), ..Schema::any() }
}

fn one_of(values: impl IntoIterator<Item = &'static str>) -> Schema {
    Schema { allowed: values.into_iter().map(|value| Literal(value.into())).collect(), ..Schema::of(Type::String) }
}
