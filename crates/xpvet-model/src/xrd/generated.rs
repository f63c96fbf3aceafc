//! The CRDs that Crossplane makes of an XRD: a fixed skeleton, into which it copies selected parts of the schema.

use std::sync::Arc;

use xpvet_schema::{ApiVersion, Constraints, Definition, LazySchema, Schema, Scope};
use xpvet_syntax::yaml::{Node, Type};

use super::{XrdScope, injected};

const MAX_NAME: u64 = 63;

/// The composite's definition and the claim's.
pub(super) fn definitions(xrd: &Node, scope: XrdScope) -> (Option<Arc<Definition>>, Option<Arc<Definition>>) {
    let Some(spec) = xrd.get("spec") else { return (None, None) };
    let written = |version: &Node| {
        let node = version.at(&["schema", "openAPIV3Schema"]).filter(|node| node.is_map()).cloned();
        Arc::new(LazySchema::new(move || node.as_ref().map(Schema::read)))
    };
    let versions: Vec<_> = spec.items_at(&["versions"]).iter().map(|version| (version, written(version))).collect();
    let define = |names: &str, is_claim: bool| {
        let versions = versions.iter().filter_map(|(version, written)| {
            let written = Arc::clone(written);
            Some(ApiVersion {
                name: version.str_at(&["name"])?.into(),
                served: version.get("served").and_then(Node::as_bool) != Some(false),
                schema: LazySchema::new(move || Some(root(written.get()?, scope, is_claim))),
            })
        });
        Some(Arc::new(Definition {
            group: spec.str_at(&["group"])?.into(),
            kind: spec.str_at(&[names, "kind"])?.into(),
            plural: spec.str_at(&[names, "plural"]).unwrap_or_default().into(),
            scope: if is_claim || scope == XrdScope::Namespaced { Scope::Namespaced } else { Scope::Cluster },
            versions: versions.collect(),
        }))
    };
    (define("names", false), define("claimNames", true))
}

fn root(written: &Schema, scope: XrdScope, is_claim: bool) -> Schema {
    let mut spec = section(written.properties.get("spec"), injected::spec(scope, is_claim));
    let status = section(written.properties.get("status"), injected::status(scope));
    spec.preserves_unknown = written.properties.get("spec").is_some_and(|spec| spec.preserves_unknown);
    let metadata = metadata(written.properties.get("metadata"));
    Schema {
        description: written.description.clone(),
        properties: [
            ("spec".into(), spec.into()),
            ("status".into(), status.into()),
            ("metadata".into(), metadata.into()),
        ]
        .into(),
        required: vec!["spec".into()],
        rules: written.rules.clone(),
        is_resource: true,
        declared_at: written.declared_at,
        ..Schema::of(Type::Object)
    }
}

/// All that is kept of it is a `maxLength` of the name that is below Crossplane's own.
fn metadata(written: Option<&Arc<Schema>>) -> Schema {
    let own = written.and_then(|metadata| metadata.property("name")?.limit("maxLength"));
    let constraints = Constraints::max_length(own.map_or(MAX_NAME, |own| own.min(MAX_NAME)));
    let name = Schema { constraints: Some(constraints.into()), ..Schema::of(Type::String) };
    Schema { properties: [("name".into(), name.into())].into(), ..Schema::of(Type::Object) }
}

/// `spec` or `status`. Every keyword that is not copied here is dropped by Crossplane too.
fn section(written: Option<&Arc<Schema>>, injected: &Schema) -> Schema {
    let Some(written) = written else { return injected.clone() };
    Schema {
        description: written.description.clone().or_else(|| injected.description.clone()),
        properties: written.properties.clone().into_iter().chain(injected.properties.clone()).collect(),
        required: written.required.clone(),
        rules: written.rules.clone(),
        constraints: written.constraints.as_deref().and_then(Constraints::only_one_of).map(Arc::new),
        declared_at: written.declared_at,
        ..Schema::of(Type::Object)
    }
}
