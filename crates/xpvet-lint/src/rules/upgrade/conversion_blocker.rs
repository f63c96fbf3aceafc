use xpvet_model::{Mode, Pipeline};

use super::conversion::{self, Blocker};
use crate::rules::prelude::*;

macro_rules! native {
    ($target:literal) => {
        concat!(
            "\
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata: {name: queue}
spec:
  compositeTypeRef: {apiVersion: example.org/v1, kind: XQueue}
  # xpvet: ignore[wrong-composition-mode]
  resources:
    - name: queue
      base: {apiVersion: sqs.aws.upbound.io/v1beta1, kind: Queue}
      patches:
        - type: ToCompositeFieldPath
          fromFieldPath: status.atProvider.url
          toFieldPath: ",
            $target
        )
    };
}

pub(super) static RULE: Rule = Rule {
    name: "conversion-blocker",
    severity: Severity::Warning,
    summary: "A part of a native Composition that would break in the pipeline which Crossplane 2 needs",
    explanation: "\
`--fix --unsafe-fixes` turns a native Composition into a pipeline, but only if the result does the same. It leaves the
Composition alone while it has any of these, since mending them takes a decision:

- a field that native mode prunes, and that would stop a pipeline
- a patch to the composite's `spec` or `metadata`, which a function cannot write
- a feature that the functions, or their pinned versions, do not have
- a kustomize overlay, whose patches may name the places that would move

Where another rule reports the place already, the `wrong-composition-mode` finding points to it instead.",
    example: Example {
        place: Place::OnV2("composition.yaml"),
        bad: native!("metadata.annotations[example.org/url]"),
        good: native!("status.url"),
    },
    checks: &[Check::Reviewed(check)],
};

const MAX_RELATED: usize = 10;

fn check(cx: &mut Context<'_>, pipeline: &Pipeline<'_>, first: usize) {
    let Some(composition) = pipeline.composition.filter(|composition| composition.mode == Mode::Native) else { return };
    let Some(resources) = composition.spec.get("resources").filter(|resources| !resources.items().is_empty()) else {
        return;
    };
    if cx.view.is_partial(cx.file, pipeline.object) && cx.view.releases().is_v2() {
        cx.warning(
            resources.head,
            "Crossplane 2 has no native mode, and this is not converted: kustomize may patch it",
        )
        .help("convert it by hand, together with the patches that name its `resources`");
        return;
    }
    let is_refusal = |found: &Finding| found.rule.name == "wrong-composition-mode" && found.severity == Severity::Error;
    let Some(position) = cx.findings[first..].iter().position(is_refusal) else { return };
    let converted = conversion::convert(cx, pipeline, &cx.findings[first..]);
    let mut refusal = cx.findings.remove(first + position);
    // They move with `resources`, so they are the same mistake.
    let moved = ["patchSets", "environment"].map(|key| composition.spec.entry(key).map(|node| cx.file.span(node.head)));
    let mut own = cx.findings.split_off(first);
    own.retain(|found| found.rule.name != "unknown-field" || !moved.iter().flatten().any(|span| *span == found.span));
    match converted {
        Ok(conversion) => refusal.help(conversion.advice).fixes.insert(0, conversion.fix),
        Err(blockers) => {
            report(cx, &mut refusal, &own, &blockers);
            // Mending a field that was pruned switches it on, which must not hide in the diff of a conversion.
            let is_pruned = |found: &&mut Finding| matches!(found.rule.name, "unknown-field" | "unknown-patch-target");
            own.iter_mut().filter(is_pruned).for_each(|found| found.fixes.clear());
        }
    }
    cx.findings.extend(own.into_iter().chain([refusal]));
}

fn report(cx: &mut Context<'_>, refusal: &mut Finding, others: &[Finding], blockers: &[Blocker]) {
    let Some(first) = blockers.first() else { return };
    let line = cx.file.line_index().line_of(first.range.start()) + 1;
    let more = if blockers.len() > 1 { format!("; and {} more", blockers.len() - 1) } else { String::new() };
    refusal.help(format!("it is not converted, because of line {line}: {}{more}", first.reason));
    for Blocker { range, reason, .. } in blockers.iter().take(MAX_RELATED) {
        refusal.related(cx.file.span(*range), reason);
    }
    let reported: rustc_hash::FxHashSet<_> =
        others.iter().filter(|found| found.severity > Severity::Info).map(|found| found.span.range).collect();
    for Blocker { range, reason, help } in blockers.iter().filter(|blocker| !reported.contains(&blocker.range)) {
        cx.warning(*range, reason).help.clone_from(help);
    }
}
