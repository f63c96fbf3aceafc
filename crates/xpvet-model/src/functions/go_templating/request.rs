//! The data that a template starts from: the function's request, as protobuf writes it in JSON.

use std::sync::LazyLock;

use xpvet_schema::Schema;
use xpvet_syntax::yaml::Type;

pub(super) static REQUEST: LazyLock<Schema> = LazyLock::new(|| {
    let found = || {
        let items = Schema::list(resource());
        Schema::map(Schema::object([("items", items, "What the requirement found. Absent if it found nothing.")]))
    };
    let data = Schema::object([("data", Schema::map(string()), "The Secret's values, in base64.")]);
    let credentials = Schema::object([("credentialData", data, "The content of the Secret.")]);
    Schema::object([
        ("observed", state(), "What exists in the cluster now."),
        ("desired", state(), "What the earlier steps of the pipeline have produced."),
        ("context", Schema::any(), "Values that earlier steps left for later ones, such as the environment."),
        ("extraResources", found(), "The resources that were asked for, by requirement."),
        ("requiredResources", found(), "The resources that were asked for, by requirement."),
        ("requiredSchemas", Schema::any(), "The schemas that were asked for, by requirement."),
        ("credentials", Schema::map(credentials), "The step's `credentials`, by name."),
        ("input", Schema::any(), "The step's `input`."),
        ("meta", Schema::any(), "The request's `tag` and Crossplane's `capabilities`."),
    ])
});

/// What `getResourceCondition` gives: a Go struct, so its fields start with capitals.
pub(super) static CONDITION: LazyLock<Schema> = LazyLock::new(|| {
    Schema::object([
        ("Type", string(), "What the condition is about, such as `Ready`."),
        ("Status", string(), "`True`, `False` or `Unknown`."),
        ("Reason", string(), "Why it has this status, in one word."),
        ("Message", string(), "Why it has this status, for people."),
        ("LastTransitionTime", Schema::any(), "When the status last changed."),
        ("ObservedGeneration", Schema::of(Type::Integer), "The generation of the object that it was set for."),
    ])
});

fn string() -> Schema {
    Schema::of(Type::String)
}

fn state() -> Schema {
    Schema::object([
        ("composite", resource(), "The composite resource."),
        ("resources", Schema::map(resource()), "The composed resources, by name. Absent until there is one."),
    ])
}

fn resource() -> Schema {
    Schema::object([
        ("resource", Schema::any(), "The object itself."),
        ("connectionDetails", Schema::map(string()), "Its connection details, in base64."),
        ("ready", string(), "`READY_TRUE` or `READY_FALSE`, if a step has said."),
    ])
}
