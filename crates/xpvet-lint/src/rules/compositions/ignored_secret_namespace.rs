use xpvet_model::{Pipeline, XrdScope};

use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    name: "ignored-secret-namespace",
    severity: Severity::Warning,
    summary: "`writeConnectionSecretsToNamespace` for a composite that has no connection Secret",
    explanation: "\
Crossplane writes a connection Secret only for `LegacyCluster` composites. For a `Namespaced` or `Cluster` one the field is
accepted and ignored. Compose a Secret instead; function-patch-and-transform does that from v0.10.0, with
`writeConnectionSecretToRef` in its input.",
    example: Example {
        place: Place::Alone("composition.yaml"),
        bad: concat!(xrd_v2!(), composition!("XDatabase", "writeConnectionSecretsToNamespace: crossplane-system", "pipeline:", step!())),
        good: concat!(xrd_v2!(), composition!("XDatabase", "pipeline:", step!())),
    },
    checks: &[Check::Pipeline(check)],
};

fn check(cx: &mut Context<'_>, pipeline: &Pipeline<'_>) {
    let Some(node) = pipeline.composition.and_then(|it| it.spec.get("writeConnectionSecretsToNamespace")) else {
        return;
    };
    cx.agree(&pipeline.composite.kinds, |cx, kind| {
        if kind.xrd.as_ref().is_some_and(|xrd| xrd.scope != XrdScope::Legacy) {
            cx.warning(
                node.head,
                format!("{kind} is a Crossplane 2 composite, which has no connection Secret, so this is ignored"),
            )
            .help("compose a Secret instead");
        }
    });
}
