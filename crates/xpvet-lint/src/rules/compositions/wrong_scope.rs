use xpvet_model::{Composed, Engine, Kind, Lookup, Pipeline, TypeRef};
use xpvet_packages::catalog;
use xpvet_schema::Scope;

use crate::rules::prelude::*;

macro_rules! example {
    ($api_version:literal) => {
        concat!(
            xrd_v2!(),
            composition!(
                "XDatabase",
                "pipeline:",
                "  - step: compose",
                "    functionRef: {name: function-patch-and-transform}",
                "    input:",
                "      apiVersion: pt.fn.crossplane.io/v1beta1",
                "      kind: Resources",
                "      resources:",
                "        - name: subnets",
                "          base:",
                concat!("            apiVersion: ", $api_version),
                "            kind: SubnetGroup"
            )
        )
    };
}

pub(super) static RULE: Rule = Rule {
    name: "wrong-scope",
    severity: Severity::Error,
    summary: "A composed resource whose scope or namespace does not suit its composite",
    explanation: "\
| Composite | Cluster-scoped resource | Namespaced resource |
|---|---|---|
| `Namespaced` | the reconcile stops: `cannot apply cluster scoped composed resource` | put in the composite's namespace; another is overwritten, which is a warning |
| `Cluster`, `LegacyCluster` | fine | the Composition must set `metadata.namespace` |
| any, in a pipeline on Crossplane 1 | fine, unless it is given a namespace | fails with `field not declared in schema`; wrap it in a provider-kubernetes `Object` |

A provider's namespaced kinds are in groups with `.m.`, such as `s3.aws.m.upbound.io`. The scope is taken from the CRD or,
without one, from the group.",
    example: Example {
        place: Place::Alone("composition.yaml"),
        bad: example!("rds.aws.upbound.io/v1beta1"),
        good: example!("rds.aws.m.upbound.io/v1beta1"),
    },
    checks: &[Check::Resource(check)],
};

fn check(cx: &mut Context<'_>, pipeline: &Pipeline<'_>, resource: &Composed<'_>) {
    let (Some(type_ref), Some(composite)) = (&resource.type_ref, pipeline.composite.kinds.first()) else { return };
    let lookup = cx.view.lookup(type_ref);
    let by_group = || match &type_ref.group {
        group if catalog::is_cluster_scoped_group(group) => Some(Scope::Cluster),
        _ if type_ref.kind.starts_with("ClusterProviderConfig") => None,
        group => catalog::is_namespaced_group(group).then_some(Scope::Namespaced),
    };
    let scope = if lookup.kinds.is_empty() { by_group() } else { scope_of(&lookup) };
    let scopes =
        scope_of(&pipeline.composite).zip(scope).filter(|_| !cx.view.is_partial(cx.view.file, pipeline.object));
    match scopes {
        Some((Scope::Namespaced, Scope::Cluster)) => report_cluster_scoped(cx, composite, resource, type_ref),
        Some((Scope::Namespaced, Scope::Namespaced)) => check_overwritten(cx, composite, resource),
        // A claim with no namespace is reported as the wrong kind.
        Some((Scope::Cluster, Scope::Namespaced))
            if resource.may_have_namespace() || !lookup.kinds.iter().any(Kind::is_claim) =>
        {
            check_placed(cx, composite, resource, type_ref);
        }
        Some((Scope::Cluster, Scope::Cluster)) if resource.engine == Engine::Function && cx.view.releases().is_v1() => {
            if let Some(namespace) = written_namespace(resource) {
                let message = "a pipeline on Crossplane 1 cannot refer to a resource that has a namespace, so the reconcile stops";
                cx.error(namespace.range, message).help(format!("remove it: `{}` is cluster scoped", type_ref.kind));
            }
        }
        _ => {}
    }
}

fn written_namespace<'r>(resource: &'r Composed<'_>) -> Option<&'r Node> {
    resource.body.at(&["metadata", "namespace"]).filter(|node| node.as_str().is_some_and(|name| !name.is_empty()))
}

/// The scope on which all candidates agree.
fn scope_of(lookup: &Lookup) -> Option<Scope> {
    let scope = lookup.kinds.first()?.definition.scope;
    lookup.kinds.iter().all(|kind| kind.definition.scope == scope).then_some(scope)
}

fn report_cluster_scoped(cx: &mut Context<'_>, composite: &Kind, resource: &Composed<'_>, type_ref: &TypeRef) {
    let TypeRef { group, version, kind, .. } = type_ref;
    let twin = match (group.as_str(), kind.as_str()) {
        ("apiextensions.crossplane.io", "Usage") => Some("protection.crossplane.io".to_owned()),
        _ => catalog::namespaced_twin(group),
    };
    // Crossplane skips its check for a resource that has a namespace, and does not promise what follows.
    let (severity, outcome) = match resource.body.at(&["metadata", "namespace"]) {
        Some(_) => (Severity::Info, "which Crossplane does not support"),
        None => (Severity::Error, "so the reconcile stops"),
    };
    let (view, editor) = (cx.view, cx.editor());
    let range = if twin.is_some() { type_ref.api_version_node.range } else { type_ref.kind_node.range };
    let finding = cx.report(
        severity,
        range,
        format!("{composite} is namespaced, but this `{kind}` is cluster scoped, {outcome}"),
    );
    finding.related(composite.definition_span(), "the namespaced composite");
    let Some(twin) = twin else {
        finding
            .help("give the XRD `scope: Cluster`, or wrap the resource in a namespaced provider-kubernetes `Object`");
        return;
    };
    // The namespaced kind often has fewer versions.
    let lookup = view.lookup_by_name(&twin, version, kind);
    let served =
        lookup.kinds.first().filter(|kind| !kind.is_served()).and_then(|kind| kind.definition.served_versions().last());
    let api_version = format!("{twin}/{}", served.map_or(version, |served| &served.name));
    finding
        .help(format!("the namespaced kind is in `{twin}`"))
        .change_to(&api_version, editor.set_string(&type_ref.api_version_node, &api_version));
}

fn check_overwritten(cx: &mut Context<'_>, composite: &Kind, resource: &Composed<'_>) {
    if let Some(namespace) = written_namespace(resource) {
        cx.warning(
            namespace.range,
            format!("{composite} is namespaced, so Crossplane overwrites this with the composite's own namespace"),
        )
        .help("remove it; only a composite with `scope: Cluster` can compose into other namespaces");
    }
}

fn check_placed(cx: &mut Context<'_>, composite: &Kind, resource: &Composed<'_>, type_ref: &TypeRef) {
    let (kind, range) = (&type_ref.kind, type_ref.kind_node.range);
    if resource.engine == Engine::Function && cx.view.releases().is_v1() {
        cx.error(
            range,
            format!("`{kind}` is namespaced, which a pipeline on Crossplane 1 cannot compose, so the reconcile stops"),
        )
        .help("wrap it in a provider-kubernetes `Object`");
    } else if !resource.may_have_namespace() {
        cx.error(
            range,
            format!(
                "{composite} is cluster scoped and nothing gives this `{kind}` a namespace, so it cannot be applied"
            ),
        )
        .help(match resource.engine {
            Engine::Native => "patch `metadata.namespace`; native mode discards the one in a `base`",
            Engine::Function => "set its `metadata.namespace`",
        });
    }
}
