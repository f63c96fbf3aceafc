use xpvet_model::flow::{Part, Place as Source, Read, Tracer, Transfer, Wiring, overlaps};
use xpvet_schema::Schema;
use xpvet_syntax::FieldPath;

use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    name: "missing-wait",
    severity: Severity::Warning,
    summary: "A required field that only an optional patch from `status` fills",
    explanation: "\
A new composite has no `status`, so the patch is skipped and the resource is applied without a field that it requires. The
API server refuses it (`Required value`) on every reconcile until the value comes, and that error hides whatever is really
holding the value up.

With `policy.fromFieldPath: Required` the resource is left out until then. Nothing is reported for a resource that already
waits for something.",
    example: Example {
        place: Place::Resource,
        bad: "\
- name: subnets
  base: {apiVersion: rds.aws.upbound.io/v1beta1, kind: SubnetGroup}
  patches:
    - {type: ToCompositeFieldPath, fromFieldPath: spec.forProvider.region, toFieldPath: status.address}
- name: replica
  base: {apiVersion: rds.aws.upbound.io/v1beta1, kind: Instance}
  patches:
    - fromFieldPath: status.address
      toFieldPath: spec.forProvider.region",
        good: "\
- name: subnets
  base: {apiVersion: rds.aws.upbound.io/v1beta1, kind: SubnetGroup}
  patches:
    - {type: ToCompositeFieldPath, fromFieldPath: spec.forProvider.region, toFieldPath: status.address}
- name: replica
  base: {apiVersion: rds.aws.upbound.io/v1beta1, kind: Instance}
  patches:
    - fromFieldPath: status.address
      toFieldPath: spec.forProvider.region
      policy: {fromFieldPath: Required}",
    },
    checks: &[Check::Wiring(check)],
};

fn check<'p>(cx: &mut Context<'_>, tracer: &Tracer<'_, 'p>, wiring: &Wiring<'p>) {
    let waits = |part: &Part<'_>| {
        part.waits.iter().any(|wait| !matches!(&wait.on.place, Source::Composite(it) if !it.starts_with(&["status"])))
    };
    for part in wiring.parts.iter().filter(|part| !waits(part)) {
        let (late, early): (Vec<&Transfer>, Vec<&Transfer>) =
            part.inputs.iter().partition(|input| late_source(wiring, input).is_some());
        for input in late.into_iter().filter(|input| !input.is_required) {
            let Some((patch, (source, path))) = input.patch.as_ref().zip(late_source(wiring, input)) else { continue };
            if tracer.unwritten(wiring, &source.place).is_some() {
                continue;
            }
            cx.under(&part.lookup, |cx, kind, schema| {
                let Some(field) = missing_field(part, &early, &input.to, schema) else { return };
                let edit = cx.editor().append_entries(patch, "policy:\n  fromFieldPath: Required");
                let message = format!(
                    "{kind} requires `{field}`, and this patch is skipped until `{path}` is set, so the API server \
                     refuses `{}` until then",
                    part.label()
                );
                cx.report_at(Severity::Warning, source.span.clone(), message)
                    .help("with `policy.fromFieldPath: Required` the resource waits for the value")
                    .fix("Wait for the value", edit.filter(|_| patch.entry("policy").is_none()));
            });
        }
    }
}

/// A source that a new composite does not have yet.
fn late_source<'a>(wiring: &Wiring<'_>, input: &'a Transfer) -> Option<(&'a Read, &'a FieldPath)> {
    input.from.iter().find_map(|read| match &read.place {
        Source::Composite(path) if wiring.is_own_output(path) => Some((read, path)),
        _ => None,
    })
}

/// The outermost field on the way to `target` that is absent at first, if that one is required.
fn missing_field(part: &Part<'_>, early: &[&Transfer], target: &FieldPath, root: &Schema) -> Option<FieldPath> {
    let is_there = |path: &FieldPath| part.may_have(path) || early.iter().any(|input| overlaps(&input.to, path));
    let absent = (1..=target.segments.len()).map(|length| target.prefix(length)).find(|path| !is_there(path))?;
    let (last, holder) = absent.segments.split_last()?;
    root.resolve(&absent.prefix(holder.len()), false).known()?.needs(last.step.field()?).then_some(absent)
}
