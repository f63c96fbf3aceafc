use std::collections::BTreeSet;
use std::sync::Arc;

use xpvet_model::{Choice, Found, Key, Kind, View, Xrd, paths};

use super::selection;
use crate::rules::installed;
use crate::rules::prelude::*;
use crate::subject::{Subject, Usage};

macro_rules! example {
    ($choice:literal) => {
        concat!(
            "\
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: database-subnets
spec:
  compositeTypeRef: {apiVersion: platform.example.org/v1alpha1, kind: XDatabase}
  resources:
    - base: {apiVersion: rds.aws.upbound.io/v1beta1, kind: SubnetGroup}
---
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: database-instance
spec:
  compositeTypeRef: {apiVersion: platform.example.org/v1alpha1, kind: XDatabase}
  resources:
    - base: {apiVersion: rds.aws.upbound.io/v1beta1, kind: Instance, spec: {forProvider: {region: eu-west-1}}}
---
apiVersion: platform.example.org/v1alpha1
kind: Database
metadata:
  name: reports
spec:
  parameters: {region: eu-west-1}",
            $choice
        )
    };
}

pub(super) static RULE: Rule = Rule {
    name: "ambiguous-composition",
    severity: Severity::Info,
    summary: "A claim or composite that several Compositions suit",
    explanation: "\
With no reference and no default in the XRD, Crossplane picks one of the matching Compositions at random, and keeps it. The
same file can then give different infrastructure in two clusters.

It is an info, because the Compositions may not all be installed. Those in folders of tests or examples do not count.",
    example: Example {
        place: Place::Document,
        bad: example!(""),
        good: example!("\n  compositionRef: {name: database-instance}"),
    },
    checks: &[Check::Instance(check)],
};

const MAX_NAMED: usize = 12;

fn check(cx: &mut Context<'_>, subject: &Subject<'_>, kind: &Kind) {
    let (view, Some(xrd), Usage::Applied) = (cx.view, &kind.xrd, subject.usage) else { return };
    let (Some(composite), Some(kind_node)) = (&xrd.composite, subject.node.get("kind")) else { return };
    let choice = Choice::of(subject.node, xrd);
    let (range, is_open) = match choice {
        Choice::Labelled(labels) => (labels.head, labels.children().all(|value| value.as_str().is_some())),
        Choice::Any => {
            (kind_node.range, xrd.spec(&["defaultCompositionRef"]).is_none() && !selection::asks(subject.node))
        }
        Choice::Named(_) => return,
    };
    if !is_open || subject.is_partial || xrd.spec(&["enforcedCompositionRef"]).is_some() {
        return;
    }
    let version = xrd.referenceable().and_then(|version| version.str_at(&["name"]));
    let is_for_version = |found: &Found<'_>| {
        found.object.as_composition().and_then(|it| Some(it.type_ref.as_ref()?.version.as_str())) == version
    };
    let candidates = view.nearest(&Key::Composes(composite.group.clone(), composite.kind.clone()));
    let suitable = candidates.into_iter().filter(|&found| {
        is_for_version(&found)
            && goes_with(view, found, xrd)
            && !installed::is_sample(view, paths::folder(&found.file.path))
            && !view.is_partial(found.file, found.object)
            && choice.may_pick(view, found)
    });
    let names: BTreeSet<&str> = suitable.filter_map(|found| found.object.name()).take(MAX_NAMED).collect();
    if names.len() > 1 {
        cx.info(
            range,
            format!("the Compositions {} all suit this, so one is picked at random", wording::list(names, "and")),
        )
        .help("choose one with `compositionRef`, or with a selector that matches no other");
    }
}

/// Each copy of an XRD is installed with the Compositions that are nearest to it.
fn goes_with<'p>(view: &View<'p>, composition: Found<'p>, xrd: &Arc<Xrd>) -> bool {
    let Some(type_ref) = composition.object.as_composition().and_then(|it| it.type_ref.as_ref()) else { return false };
    let lookup = view.as_seen_from(composition.file, |view| view.lookup(type_ref));
    lookup.kinds.iter().any(|kind| kind.xrd.as_ref().is_some_and(|other| Arc::ptr_eq(other, xrd)))
}
