use xpvet_model::flow::{Tracer, Wiring};

use super::show_trail;
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    name: "circular-wait",
    severity: Severity::Error,
    summary: "Resources that wait for each other",
    explanation: "\
A resource is held back by a patch with `policy.fromFieldPath: Required`, by function-sequencer, or by a template's `if` on
what is observed. If what it waits for can only come after it, neither is ever created, and no error says why.

The circle may pass through the composite's `status`, and through the Compositions of nested composites.",
    example: Example {
        place: Place::Patch,
        bad: "\
- type: ToCompositeFieldPath
  fromFieldPath: status.atProvider.address
  toFieldPath: status.address
- fromFieldPath: status.address
  toFieldPath: spec.forProvider.tags.address
  policy: {fromFieldPath: Required}",
        good: "\
- type: ToCompositeFieldPath
  fromFieldPath: status.atProvider.address
  toFieldPath: status.address
- fromFieldPath: status.address
  toFieldPath: spec.forProvider.tags.address",
    },
    checks: &[Check::Wiring(check)],
};

fn check<'p>(cx: &mut Context<'_>, tracer: &Tracer<'_, 'p>, wiring: &Wiring<'p>) {
    for (parts, links) in tracer.cycles(wiring) {
        let mut names: Vec<&str> = parts.iter().map(|&part| wiring.parts[part].label()).collect();
        names.dedup();
        let message = match names[..] {
            [] => continue,
            [only] => format!("`{only}` waits for what only it can bring about, so it never gets there"),
            _ => format!("{} wait for each other, so the composite is never complete", wording::list(&names, "and")),
        };
        let finding = cx.report_at(Severity::Error, links[0].span.clone(), message);
        finding.help("one of these waits has to go; an optional patch fills a field in once its value is there");
        show_trail(finding, links);
    }
}
