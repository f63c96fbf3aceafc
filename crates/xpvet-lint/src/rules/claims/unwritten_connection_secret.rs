use xpvet_model::{Choice, Found, Kind, Mode};

use super::selection;
use crate::rules::prelude::*;
use crate::subject::{Subject, Usage};

pub(super) static RULE: Rule = Rule {
    name: "unwritten-connection-secret",
    severity: Severity::Warning,
    summary: "A claim that asks for a connection Secret which no Composition writes",
    explanation: "\
A claim's Secret is a copy of its composite's, and the claim's `writeConnectionSecretToRef` is not passed on to the
composite. That gets a Secret only if its Composition sets `writeConnectionSecretsToNamespace`. Without it the claim becomes
ready, and its Secret never appears.",
    example: Example {
        place: Place::Document,
        bad: "\
apiVersion: platform.example.org/v1alpha1
kind: Database
metadata:
  name: reports
spec:
  parameters: {region: eu-west-1}
  writeConnectionSecretToRef: {name: reports}",
        good: "\
apiVersion: platform.example.org/v1alpha1
kind: XDatabase
metadata:
  name: reports
spec:
  parameters: {region: eu-west-1}
  writeConnectionSecretToRef: {name: reports, namespace: finance}",
    },
    checks: &[Check::Instance(check)],
};

fn check(cx: &mut Context<'_>, subject: &Subject<'_>, kind: &Kind) {
    let (view, Some(xrd), Usage::Applied) = (cx.view, &kind.xrd, subject.usage) else { return };
    let Some(secret) = subject.node.at(&["spec", "writeConnectionSecretToRef"]) else { return };
    // A Secret with a namespace is refused, and reported for that.
    if !kind.is_claim() || kind.definition_span().is_none() || subject.is_partial || secret.get("namespace").is_some() {
        return;
    }
    let choice =
        xrd.spec(&["enforcedCompositionRef", "name"]).map_or_else(|| Choice::of(subject.node, xrd), Choice::Named);
    let mut candidates = selection::compositions_for(view, xrd);
    candidates.retain(|&found| choice.may_pick(view, found));
    let Some(first) = candidates.first() else { return };
    if candidates.iter().any(|found| may_write(found) || view.is_partial(found.file, found.object)) {
        return;
    }
    cx.warning(
        secret.head,
        "this Secret is never written, because the Composition has no `writeConnectionSecretsToNamespace`",
    )
    .help("set it in the Composition's `spec`, for example to `crossplane-system`")
    .related(first.object.node.get("spec").map(|spec| first.file.span(spec.head)), "the Composition");
}

/// Native mode can also patch the reference onto the composite. A function cannot write its `spec`.
fn may_write(found: &Found<'_>) -> bool {
    let Some(composition) = found.object.as_composition() else { return true };
    let holders = ["resources", "patchSets"].into_iter().flat_map(|key| composition.spec.items_at(&[key]));
    let mut patches =
        holders.chain(composition.spec.get("environment")).flat_map(|holder| holder.items_at(&["patches"]));
    let sets_reference = |patch: &Node| {
        let target = patch.str_at(&["toFieldPath"]).or_else(|| patch.str_at(&["fromFieldPath"]));
        patch.str_at(&["type"]).is_some_and(|ty| ty.contains("ToComposite"))
            && target.is_none_or(|target| target.contains("writeConnectionSecretToRef"))
    };
    composition.spec.get("writeConnectionSecretsToNamespace").is_some()
        || (composition.mode == Mode::Native && patches.any(sets_reference))
}
