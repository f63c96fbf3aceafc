use xpvet_model::{Object, Xrd};

use super::api_names;
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    name: "claim-name-clash",
    severity: Severity::Error,
    summary: "A name in `claimNames` that `names` has too",
    explanation: "\
The composite and the claim are two CRDs of one group, so they need different kinds, plurals, singulars and short names.
Crossplane does not offer the claim (`conflicts with composite resource name`), or the API server does not accept the
second CRD's names. By convention the composite is the claim's name with an `X` in front.",
    example: Example {
        place: Place::Alone("xrd.yaml"),
        bad: xrd!(
            "xqueues.example.org",
            "names: {kind: Queue, plural: xqueues}",
            "claimNames: {kind: Queue, plural: queues}"
        ),
        good: xrd!(
            "xqueues.example.org",
            "names: {kind: XQueue, plural: xqueues}",
            "claimNames: {kind: Queue, plural: queues}"
        ),
    },
    checks: &[Check::Xrd(check)],
};

fn check(cx: &mut Context<'_>, _: &Object, xrd: &Xrd) {
    let (Some(names), Some(claim_names)) = (xrd.spec(&["names"]), xrd.spec(&["claimNames"])) else { return };
    let Some((claim, composite)) = api_names::clash(claim_names, names) else { return };
    let message =
        format!("the claim and the composite are both called {}, so the claim is never offered", wording::value(claim));
    let other = cx.file.span(composite.range);
    cx.error(claim.range, message)
        .help("give the composite its own names, such as `XQueue` and `xqueues` for a claim `Queue`")
        .related(other, "the composite's name");
}
