use xpvet_model::Object;
use xpvet_syntax::yaml::Hazard;

use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    name: "duplicate-key",
    severity: Severity::Warning,
    summary: "An entry that a later one with the same key replaces",
    explanation: "\
Kubernetes keeps the last of two equal keys, whole, and says nothing: the two values are not merged. It also applies
`<<` in the order of the text, so a merge that follows an entry replaces it, against the YAML specification.",
    example: Example {
        place: Place::Patch,
        bad: "\
- fromFieldPath: spec.parameters.region
  toFieldPath: spec.forProvider.region
  toFieldPath: spec.forProvider.tags.region",
        good: "\
- fromFieldPath: spec.parameters.region
  toFieldPath: spec.forProvider.region
- fromFieldPath: spec.parameters.region
  toFieldPath: spec.forProvider.tags.region",
    },
    checks: &[Check::Object(check)],
};

fn check(cx: &mut Context<'_>, object: &Object) {
    let doubled = |name| object.hazards.iter().any(|hazard| top_level_key(cx, hazard) == Some(name));
    let holds_two = doubled("apiVersion") && doubled("kind") && doubled("metadata");
    for hazard in &object.hazards {
        let (key, lost, winner, cause) = match hazard {
            Hazard::DuplicateKey { key, lost, kept } => (key, lost, kept, "the same key follows"),
            Hazard::MergeOverrides { key, lost, merge } => (key, lost, merge, "the `<<` after it has the same key"),
            _ => continue,
        };
        let message = match top_level_key(cx, hazard).filter(|_| holds_two) {
            Some("apiVersion") => "this object is dropped silently, because the next follows with no `---`".to_owned(),
            Some(_) => continue,
            None => format!("this `{key}` is dropped silently, because {cause}"),
        };
        let winner = cx.file.span(*winner);
        cx.warning(*lost, message).related(winner, "this one wins");
    }
}

fn top_level_key<'h>(cx: &Context<'_>, hazard: &'h Hazard) -> Option<&'h str> {
    let Hazard::DuplicateKey { key, kept, .. } = hazard else { return None };
    cx.file.text[..kept.start()].ends_with('\n').then_some(key)
}
