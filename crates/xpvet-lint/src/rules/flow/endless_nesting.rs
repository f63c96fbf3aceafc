use xpvet_model::flow::{Tracer, Wiring};

use super::show_trail;
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    name: "endless-nesting",
    severity: Severity::Error,
    summary: "A composite that always composes another of its own kind",
    explanation: "\
Crossplane does not limit how deep composites nest. If a Composition makes a composite that gets the same Composition,
directly or through others, the cluster fills with composites and none becomes ready.

Recursion that can end is fine: under a template's condition, behind a filter or a wait, or with another Composition for
the inner composite.",
    example: Example {
        place: Place::Resource,
        bad: "\
- name: replica
  base:
    apiVersion: platform.example.org/v1alpha1
    kind: XDatabase
    spec:
      parameters: {region: eu-north-1}",
        good: "\
- name: replica
  base:
    apiVersion: rds.aws.upbound.io/v1beta1
    kind: Instance
    spec:
      forProvider: {region: eu-north-1}",
    },
    checks: &[Check::Wiring(check)],
};

fn check<'p>(cx: &mut Context<'_>, tracer: &Tracer<'_, 'p>, wiring: &Wiring<'p>) {
    for part in &wiring.parts {
        let Some(trail) = tracer.endless(wiring, part) else { continue };
        let (kind, name) = (wiring.kind(), part.label());
        let message = format!("through `{name}`, every {kind} makes another with this Composition, without end");
        let finding = cx.report_at(Severity::Error, part.span.clone(), message);
        finding.help("give the inner composite another Composition, or make it conditional");
        show_trail(finding, trail);
    }
}
