use xpvet_model::{Object, Xrd};
use xpvet_schema::Schema;
use xpvet_syntax::{FieldPath, Range, Step};

use super::implementations;
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    name: "unused-parameter",
    severity: Severity::Info,
    summary: "A field of an XRD's `spec` that no Composition reads",
    explanation: "\
Users can set the field, and nothing comes of it. Usually a patch was forgotten, or the field outlived its use.

Nothing is reported for an XRD whose Compositions in the project compose nothing, or if one has a step that cannot be read.",
    example: Example {
        place: Place::Alone("cache.yaml"),
        bad: "\
apiVersion: apiextensions.crossplane.io/v1
kind: CompositeResourceDefinition
metadata: {name: xcaches.example.org}
spec:
  group: example.org
  names: {kind: XCache, plural: xcaches}
  versions:
    - name: v1
      served: true
      referenceable: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties: {team: {type: string}}
---
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata: {name: cache}
spec:
  compositeTypeRef: {apiVersion: example.org/v1, kind: XCache}
  resources:
    - name: server
      base: {apiVersion: nop.crossplane.io/v1alpha1, kind: NopResource}",
        good: "\
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata: {name: cache}
spec:
  compositeTypeRef: {apiVersion: example.org/v1, kind: XCache}
  resources:
    - name: server
      base: {apiVersion: nop.crossplane.io/v1alpha1, kind: NopResource}
      patches: [{fromFieldPath: spec.team, toFieldPath: metadata.labels.team}]",
    },
    checks: &[Check::Xrd(check)],
};

fn check(cx: &mut Context<'_>, object: &Object, xrd: &Xrd) {
    let Some((kind, wirings)) = implementations::of(cx, object, xrd) else { return };
    let Some(spec) = kind.schema().and_then(|root| root.property("spec")) else { return };
    let reads = wirings.iter().flat_map(|wiring| &wiring.reads);
    let reads: Vec<&FieldPath> = reads.filter(|path| path.segments.is_empty() || path.starts_with(&["spec"])).collect();
    // A composite that composes nothing is a record, for others to read.
    let is_record = wirings.iter().all(|wiring| wiring.parts.is_empty());
    if is_record || wirings.iter().any(|wiring| wiring.may_read_more) {
        return;
    }
    let mut unread = Vec::new();
    find_unread(spec, &mut vec![Step::Field("spec".into())], &reads, &mut unread);
    let may_be_read = |name: &str| wirings.iter().any(|wiring| wiring.names_read.contains(name));
    for (path, declared) in unread {
        if !path.steps().skip(1).filter_map(Step::field).any(may_be_read) {
            cx.info(declared, format!("no Composition of {kind} reads `{path}`, so setting it does nothing"));
        }
    }
}

/// `reads` are those that lead to the object at `path`, or into it.
fn find_unread(object: &Schema, path: &mut Vec<Step>, reads: &[&FieldPath], unread: &mut Vec<(FieldPath, Range)>) {
    let depth = path.len();
    if reads.iter().any(|read| read.segments.len() <= depth) {
        return;
    }
    // The fields that Crossplane adds are declared nowhere.
    for (name, field, declared) in object.fields().filter_map(|(name, it)| Some((name, it, it.declared_at?))) {
        let own: Vec<&FieldPath> =
            reads.iter().copied().filter(|it| it.segments[depth].step.field() == Some(name)).collect();
        path.push(Step::Field(name.into()));
        if own.is_empty() {
            unread.push((path.iter().cloned().collect(), declared));
        } else {
            find_unread(field, path, &own, unread);
        }
        path.pop();
    }
}
