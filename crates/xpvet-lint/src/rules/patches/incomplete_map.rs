use rustc_hash::FxHashSet;
use xpvet_model::Key;
use xpvet_model::functions::patch_and_transform::Flow;

use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    name: "incomplete-map",
    severity: Severity::Warning,
    summary: "A `map` transform that lacks a value which its source can have",
    explanation: "\
A `map` has no fallback. When the source has a value that it does not list, the patch fails with `key … is not found in
map`, so the XRD offers a choice that cannot be used. The values come from the source's `enum` or, if it has none, its
`default`, or from the transform before.

It is an info where the map lacks half of the values or more, and another Composition may be the one for those.

To pass unlisted values through, use `match` with `fallbackTo: Input`.",
    example: Example {
        place: Place::Patch,
        bad: "\
- fromFieldPath: spec.parameters.size
  toFieldPath: spec.forProvider.instanceClass
  transforms:
    - type: map
      map: {small: db.t4g.micro, large: db.m7g.xlarge}",
        good: "\
- fromFieldPath: spec.parameters.size
  toFieldPath: spec.forProvider.instanceClass
  transforms:
    - type: map
      map: {small: db.t4g.micro, medium: db.m7g.large, large: db.m7g.xlarge}",
    },
    checks: &[Check::Flow(check)],
};

fn check(cx: &mut Context<'_>, flow: &Flow<'_>) {
    for (position, (transform, input)) in flow.transforms.iter().enumerate() {
        let Some(("map", map)) = transform.configured() else { continue };
        let mut seen = FxHashSet::default();
        let values: Vec<&str> =
            input.values.iter().filter_map(|known| known.value.as_str()).filter(|value| seen.insert(*value)).collect();
        let missing: Vec<&str> = values.iter().copied().filter(|value| map.entry(value).is_none()).collect();
        if missing.is_empty() || map.entries().is_empty() || map.entries().iter().any(|entry| entry.key.contains("${"))
        {
            continue;
        }
        let spare = map.entries().iter().map(|entry| entry.key.as_str()).filter(|key| !values.contains(key));
        let misspelt = spelling::typo_of(missing[0], spare)
            .and_then(|key| map.entry(key))
            .filter(|_| missing.len() == 1 && values.len() > 1);
        let edit = misspelt.map(|node| cx.editor().rename_key(node, missing[0]));
        let source = flow.source().filter(|_| position == 0).and_then(|source| source.declaration());
        let message =
            format!("this `map` has no entry for {}, so the patch fails for that value", wording::list(&missing, "or"));
        let is_share =
            misspelt.is_none() && values.len() > 1 && 2 * missing.len() >= values.len() && has_rival(cx, flow);
        let severity = if is_share { Severity::Info } else { Severity::Warning };
        let finding = cx
            .report(severity, misspelt.unwrap_or(map).head, message)
            .related(source, "the source's values are declared here");
        if edit.is_some() {
            finding.suggest(missing[0], edit);
        }
    }
}

/// Whether the composite has another Composition, which may be the one for the other values.
fn has_rival(cx: &Context<'_>, flow: &Flow<'_>) -> bool {
    let composite = flow.site.pipeline.composition.and_then(|composition| composition.type_ref.as_ref());
    composite.is_some_and(|composite| {
        let mut compositions = cx.view.all(&Key::Composes(composite.group.clone(), composite.kind.clone()));
        compositions.any(|other| other.object.name() != flow.site.pipeline.object.name())
    })
}
