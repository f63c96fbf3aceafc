//! Changes that hurt what already runs. These rules need a past, which `--since` gives.

/// An XRD for an example, with the lines of its schema's `spec`.
macro_rules! xrd {
    ($($line:literal),+) => {
        concat!(
            "\
apiVersion: apiextensions.crossplane.io/v2
kind: CompositeResourceDefinition
metadata: {name: queues.example.org}
spec:
  group: example.org
  names: {kind: Queue, plural: queues}
  versions:
    - name: v1
      served: true
      referenceable: true
      schema:
        openAPIV3Schema:
          properties:
            spec:",
            $("\n              ", $line,)+
        )
    };
}

/// A Composition for an example, with the other lines of its `spec`.
macro_rules! composition {
    ($($line:literal),+) => {
        concat!(
            "\
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata: {name: queue}
spec:
  compositeTypeRef: {apiVersion: example.org/v1, kind: Queue}",
            $("\n  ", $line,)+
        )
    };
}

mod deleted_resource;
mod fields;
mod immutable_field;
mod moved_package;
mod narrowed_field;
mod newly_required_field;
mod removed_field;
mod retyped_field;
mod unpaired_resource;
mod withdrawn_version;

use xpvet_model::{Object, Pipeline, View, Xrd};

use crate::rules::prelude::*;

pub(super) static RULES: &[&Rule] = &[
    &deleted_resource::RULE,
    &immutable_field::RULE,
    &moved_package::RULE,
    &narrowed_field::RULE,
    &newly_required_field::RULE,
    &removed_field::RULE,
    &retyped_field::RULE,
    &unpaired_resource::RULE,
    &withdrawn_version::RULE,
];

/// Runs `check` on each object that this one may have been, and keeps what it finds under all of them.
fn compare<'p>(cx: &mut Context<'p>, object: &Object, mut check: impl FnMut(&mut Context<'p>, &View<'p>, &'p Object)) {
    let (view, earlier) = (cx.view, cx.view.earlier(object));
    // What an overlay makes of either side is not known.
    if earlier.is_empty()
        || view.is_partial(view.file, object)
        || earlier.iter().any(|(then, old)| then.is_partial(then.file, old))
    {
        return;
    }
    cx.agree(&earlier, |cx, (then, old)| check(cx, then, old));
}

fn compare_xrds(cx: &mut Context<'_>, object: &Object, mut check: impl FnMut(&mut Context<'_>, &Xrd)) {
    compare(cx, object, |cx, _, old| old.as_xrd().into_iter().for_each(|old| check(cx, old)));
}

fn compare_pipelines(cx: &mut Context<'_>, new: &Pipeline<'_>, mut check: impl FnMut(&mut Context<'_>, &Pipeline<'_>)) {
    compare(cx, new.object, |cx, then, old| then.pipeline(old).iter().for_each(|old| check(cx, old)));
}
