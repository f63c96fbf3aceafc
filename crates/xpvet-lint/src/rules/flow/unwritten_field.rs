use rustc_hash::FxHashSet;
use xpvet_model::flow::{Gate, Link, Part, Place as Source, Read, Tracer, Wiring, overlaps};
use xpvet_model::{Engine, Span};

use super::show_trail;
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    name: "unwritten-field",
    severity: Severity::Error,
    summary: "A wait for a field that nothing writes",
    explanation: "\
An XRD only declares the fields of `status`: a Composition has to write each of them. The value is followed through every
nested composite to where it should come from.

| What reads it | What happens | Severity |
|---|---|---|
| a patch with `policy.fromFieldPath: Required` | the resource is never created | error |
| a readiness check | the composite never becomes ready | error |
| a template's condition | the resource is never composed | warning |
| an optional patch | it is skipped silently | warning |

The same goes for a field of `spec` that a nested composite's Composition waits for, and that its parent does not set.
Nothing is reported where a step that cannot be read may write the field.",
    example: Example {
        place: Place::Resource,
        bad: "\
- name: subnets
  base: {apiVersion: rds.aws.upbound.io/v1beta1, kind: SubnetGroup}
  patches:
    - fromFieldPath: status.address
      toFieldPath: metadata.annotations.address
      policy: {fromFieldPath: Required}",
        good: "\
- name: primary
  base: {apiVersion: rds.aws.upbound.io/v1beta1, kind: Instance, spec: {forProvider: {region: eu-west-1}}}
  patches:
    - {type: ToCompositeFieldPath, fromFieldPath: status.atProvider.address, toFieldPath: status.address}
- name: subnets
  base: {apiVersion: rds.aws.upbound.io/v1beta1, kind: SubnetGroup}
  patches:
    - fromFieldPath: status.address
      toFieldPath: metadata.annotations.address
      policy: {fromFieldPath: Required}",
    },
    checks: &[Check::Wiring(check)],
};

struct Reporter<'a, 'p> {
    tracer: &'a Tracer<'a, 'p>,
    wiring: &'a Wiring<'p>,
    /// The places that a finding already points to.
    shown: FxHashSet<Span>,
    /// What has been reported as missing, and where.
    causes: FxHashSet<(Span, String)>,
}

/// The gravest reader of each missing field is reported, and no other.
fn check<'p>(cx: &mut Context<'_>, tracer: &Tracer<'_, 'p>, wiring: &Wiring<'p>) {
    let mut reporter = Reporter { tracer, wiring, shown: FxHashSet::default(), causes: FxHashSet::default() };
    for (at, part) in wiring.parts.iter().enumerate() {
        let name = part.label();
        for wait in part.waits.iter().filter(|wait| wait.is_certain && wiring.namesakes(at).count() == 1) {
            match wait.gate {
                Gate::Condition => {
                    reporter.check(cx, &wait.on, Severity::Warning, &format!("`{name}` is never composed"))
                }
                _ => reporter.check(cx, &wait.on, Severity::Error, &format!("`{name}` is never created")),
            }
        }
        part.probes.iter().for_each(|it| reporter.check(cx, it, Severity::Error, &format!("`{name}` is never ready")));
        check_parameters(cx, tracer, part);
    }
    let transfers = || wiring.outputs.iter().chain(wiring.parts.iter().flat_map(|part| &part.inputs));
    for output in wiring.outputs.iter().filter(|output| output.is_required && wiring.engine == Engine::Native) {
        let outcome = "this required patch stops every reconcile";
        output.from.iter().for_each(|read| reporter.check(cx, read, Severity::Error, outcome));
    }
    for read in transfers().filter(|transfer| transfer.patch.is_some()).flat_map(|transfer| &transfer.from) {
        // A value that gets lost further down is reported there.
        if tracer.unwritten(wiring, &read.place).is_some_and(|trail| trail.len() == 1) {
            reporter.check(cx, read, Severity::Warning, "this patch never has a value");
        }
    }
}

impl Reporter<'_, '_> {
    fn check(&mut self, cx: &mut Context<'_>, read: &Read, severity: Severity, outcome: &str) {
        let Some(trail) = self.tracer.unwritten(self.wiring, &read.place) else { return };
        let Some(Link { span, note }) = trail.last().cloned() else { return };
        let field = match &read.place {
            Source::Observed(part, path) => format!("`{path}` of `{}`", self.wiring.parts[*part].label()),
            Source::Composite(path) => format!("`{path}`"),
            _ => return,
        };
        if self.shown.contains(&read.span) || !self.causes.insert((span, note)) {
            return;
        }
        self.shown.extend(trail.iter().map(|link| link.span.clone()));
        let finding = cx.report_at(severity, read.span.clone(), format!("nothing writes {field}, so {outcome}"));
        finding.help("copy the value into the composite's `status` from the resource that has it");
        show_trail(finding, trail);
    }
}

fn check_parameters<'p>(cx: &mut Context<'_>, tracer: &Tracer<'_, 'p>, part: &Part<'p>) {
    let Some((kind, schema)) = part.lookup.best() else { return };
    // A patch with a wrong target may have been meant for the field, and a required one is reported as missing.
    if part.inputs.iter().any(|input| schema.resolve(&input.to, true).is_wrong()) {
        return;
    }
    let mut injected: Vec<&str> = kind.xrd.iter().flat_map(|xrd| xrd.injected_spec_fields(false)).collect();
    injected.retain(|field| *field != "claimRef");
    for (field, reader) in tracer.parameters_of(part, None) {
        let is_set = part.may_have(&field) || part.inputs.iter().any(|input| overlaps(&input.to, &field));
        let holder = schema.resolve(&field.prefix(field.segments.len().saturating_sub(1)), false).known();
        let is_required =
            holder.zip(field.steps().last().and_then(|it| it.field())).is_some_and(|(it, name)| it.needs(name));
        let is_injected = injected.iter().any(|name| field.starts_with(&["spec", name]));
        if !is_set && !is_required && !is_injected && !schema.resolve(&field, false).is_wrong() {
            let message = format!("{kind} waits for `{field}`, which nothing sets here, so it is never complete");
            cx.report_at(Severity::Warning, part.span.clone(), message).related(reader, "it is needed here");
        }
    }
}
