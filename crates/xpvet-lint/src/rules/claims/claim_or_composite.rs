use xpvet_model::{Composed, Engine, Kind, Pipeline, Xrd, XrdScope, paths};
use xpvet_syntax::edit::Edit;

use crate::rules::prelude::*;
use crate::subject::{Subject, Usage};

pub(super) static RULE: Rule = Rule {
    name: "claim-or-composite",
    severity: Severity::Warning,
    summary: "A claim written with the composite's kind, or a composite with the claim's",
    explanation: "\
An XRD with `claimNames` defines two kinds. The claim is namespaced, and is what users create. The composite is cluster
scoped, and is what Compositions compose.

| Mistake | What happens |
|---|---|
| a composite with `metadata.namespace` | the namespace is ignored, and there is no claim |
| a composite with `compositeDeletePolicy`, `resourceRef`, or a Secret with no namespace | refused |
| a claim with `claimRef`, `resourceRefs`, or a Secret with a namespace | refused |
| a Composition that composes a claim and gives it no namespace | it cannot be applied |",
    example: Example {
        place: Place::Document,
        bad: "\
apiVersion: platform.example.org/v1alpha1
kind: XDatabase
metadata:
  name: reports
  namespace: finance
spec:
  parameters: {region: eu-west-1}",
        good: "\
apiVersion: platform.example.org/v1alpha1
kind: Database
metadata:
  name: reports
  namespace: finance
spec:
  parameters: {region: eu-west-1}",
    },
    checks: &[Check::Instance(check_applied), Check::Resource(check_composed)],
};

const SECRET: &str = "writeConnectionSecretToRef";

fn check_applied(cx: &mut Context<'_>, subject: &Subject<'_>, kind: &Kind) {
    let Some(xrd) = kind.xrd.as_ref().filter(|xrd| xrd.scope != XrdScope::Namespaced) else { return };
    let (Some(composite), Usage::Applied) = (&xrd.composite, subject.usage) else { return };
    let Some(claim) = xrd.claim.as_ref().filter(|_| xrd.scope == XrdScope::Legacy) else {
        return note_namespace(cx, subject.node, kind);
    };
    if kind.is_claim() {
        check_claim(cx, subject.node, kind, xrd, &composite.kind);
    } else {
        check_composite(cx, subject, kind, xrd, &claim.kind);
    }
}

/// A field that the object has, but that only the XRD's other kind gets.
fn foreign_field<'n>(object: &'n Node, kind: &Kind, xrd: &Xrd) -> Option<(&'static str, &'n Node)> {
    let is_unknown = |name: &&str| {
        kind.schema()
            .and_then(|root| root.property("spec"))
            .is_some_and(|spec| !spec.preserves_unknown && spec.property(name).is_none())
    };
    xrd.injected_spec_fields(!kind.is_claim())
        .filter(is_unknown)
        .find_map(|name| Some((name, object.at(&["spec", name])?)))
}

fn check_claim(cx: &mut Context<'_>, object: &Node, kind: &Kind, xrd: &Xrd, composite: &str) {
    let name = kind.name();
    if let Some((field, node)) = foreign_field(object, kind, xrd) {
        let edit = retype(cx, object, composite).filter(|_| object.at(&["metadata", "namespace"]).is_none());
        cx.error(
            node.head,
            format!("`{name}` is a claim, and only its composite has `{field}`, so the API server refuses it"),
        )
        .help(format!("remove the field, or create the composite `{composite}` itself"))
        .fix(format!("Change the kind to `{composite}`"), edit);
    } else if let Some(node) = object.at(&["spec", SECRET, "namespace"]) {
        cx.error(
            node.head,
            format!("`{name}` is a claim, whose Secret takes no `namespace`, so the API server refuses it"),
        )
        .help(format!("the Secret is written beside the claim; only the composite `{composite}` names a namespace"));
    }
}

fn check_composite(cx: &mut Context<'_>, subject: &Subject<'_>, kind: &Kind, xrd: &Xrd, claim: &str) {
    let (object, name) = (subject.node, kind.name());
    let namespace = object.at(&["metadata", "namespace"]);
    let secret = object.at(&["spec", SECRET]);
    let is_meant = object.at(&["spec", "claimRef"]).or_else(|| secret?.get("namespace")).is_some();
    let local_secret =
        secret.filter(|secret| namespace.is_some() && !subject.is_partial && surely_lacks(secret, "namespace"));
    let edit = retype(cx, object, claim).filter(|_| !is_meant);
    let finding = match (foreign_field(object, kind, xrd), local_secret, namespace.zip(object.get("kind"))) {
        (Some((field, node)), ..) => cx.error(
            node.head,
            format!("`{name}` is a composite, and only its claim has `{field}`, so the API server refuses it"),
        ),
        (_, Some(secret), _) => cx.error(
            secret.head,
            format!("`{name}` is a composite, whose Secret needs a `namespace`, so the API server refuses it"),
        ),
        // `crossplane render` takes only composites, so a test writes its claim with the composite's kind.
        _ if is_meant || paths::is_for_tests(paths::folder(&cx.file.path)) => return note_namespace(cx, object, kind),
        (.., Some((namespace, kind_node))) => {
            let namespace = cx.file.span(namespace.range);
            cx.warning(
                kind_node.range,
                format!("`{name}` is the cluster-scoped composite, so the namespace is ignored and no claim is made"),
            )
            .related(namespace, "ignored")
        }
        _ => return,
    };
    finding.help(format!("the claim's kind is `{claim}`")).fix(format!("Change the kind to `{claim}`"), edit);
}

fn note_namespace(cx: &mut Context<'_>, object: &Node, kind: &Kind) {
    if let Some(namespace) = object.at(&["metadata", "namespace"]) {
        cx.info(namespace.head, format!("`{}` is cluster scoped, so its namespace is ignored", kind.name()));
    }
}

fn check_composed(cx: &mut Context<'_>, pipeline: &Pipeline<'_>, resource: &Composed<'_>) {
    let Some(type_ref) = &resource.type_ref else { return };
    let is_cluster_scoped = |kind: &Kind| kind.xrd.as_ref().is_some_and(|xrd| xrd.scope != XrdScope::Namespaced);
    let parents = &pipeline.composite.kinds;
    if parents.is_empty()
        || !parents.iter().all(is_cluster_scoped)
        || resource.may_have_namespace()
        || cx.view.is_partial(cx.view.file, pipeline.object)
    {
        return;
    }
    let lookup = cx.view.lookup(type_ref);
    cx.agree(&lookup.kinds, |cx, kind| {
        let Some(composite) = kind.xrd.as_ref().and_then(|xrd| xrd.composite.as_ref()).filter(|_| kind.is_claim())
        else {
            return;
        };
        let edit = cx.editor().set_string(&type_ref.kind_node, &composite.kind);
        let discarded = resource.engine == Engine::Native && resource.body.at(&["metadata", "namespace"]).is_some();
        let reason = if discarded { "native mode discards its namespace" } else { "it has no namespace" };
        cx.error(
            type_ref.kind_node.range,
            format!("`{}` is a claim, and {reason}, so it cannot be applied", type_ref.kind),
        )
        .help(format!("a Composition composes the composite, `{}`", composite.kind))
        .change_to(&composite.kind, edit);
    });
}

fn retype(cx: &Context<'_>, object: &Node, kind: &str) -> Option<Edit> {
    cx.editor().set_string(object.get("kind")?, kind)
}
