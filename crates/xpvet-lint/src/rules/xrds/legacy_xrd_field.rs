use xpvet_model::{Object, Xrd, XrdScope};

use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    name: "legacy-xrd-field",
    severity: Severity::Error,
    summary: "Claims or connection secrets on an XRD whose scope has neither",
    explanation: "\
Only `LegacyCluster` composites have claims and connection Secrets, and only `apiextensions.crossplane.io/v1` has that
scope, as its default. Changing just the `apiVersion` to `v2` makes the scope `Namespaced`.

| Field | With `Namespaced` or `Cluster` |
|---|---|
| `claimNames` | refused (`Claims aren't supported`). Users create the composite itself, in their namespace |
| `connectionSecretKeys` | refused. The Composition composes a Secret instead |
| `defaultCompositeDeletePolicy` | has no effect, which is an info |",
    example: Example {
        place: Place::Alone("xrd.yaml"),
        bad: xrd!(
            "queues.example.org",
            "scope: Namespaced",
            "names: {kind: Queue, plural: queues}",
            "connectionSecretKeys: [url]"
        ),
        good: xrd!("queues.example.org", "scope: Namespaced", "names: {kind: Queue, plural: queues}"),
    },
    checks: &[Check::Xrd(check)],
};

fn check(cx: &mut Context<'_>, _: &Object, xrd: &Xrd) {
    let (Some(spec), scope) = (xrd.node.get("spec"), xrd.spec(&["scope"])) else { return };
    if xrd.scope == XrdScope::Legacy {
        if let Some(scope) = scope.filter(|_| xrd.is_v2) {
            let api_version = xrd.node.get("apiVersion");
            let edit = api_version.and_then(|node| cx.editor().set_string(node, "apiextensions.crossplane.io/v1"));
            cx.error(scope.range, "a v2 XRD cannot be `LegacyCluster`, so the API server refuses it")
                .help("keep `apiextensions.crossplane.io/v1` for claims; Crossplane 2 still serves it")
                .fix("Change the XRD to `v1`", edit);
        }
        return;
    }
    let name = if xrd.scope == XrdScope::Cluster { "Cluster" } else { "Namespaced" };
    let refused = [
        ("claimNames", "claims", "let users create the composite itself"),
        ("connectionSecretKeys", "connection Secrets", "compose a Secret instead"),
    ];
    for (key, what, instead) in refused {
        let Some(node) = spec.get(key).filter(|node| node.children().next().is_some()) else { continue };
        let scope = scope.map(|scope| cx.file.span(scope.range));
        cx.error(node.head, format!("a `{name}` composite has no {what}, so the API server refuses this XRD"))
            .help(format!("{instead}, or use `apiextensions.crossplane.io/v1` with no `scope`"))
            .related(scope, "the scope");
    }
    if let Some(node) = spec.get("defaultCompositeDeletePolicy") {
        cx.info(
            node.head,
            format!("a `{name}` composite has no claims, so `defaultCompositeDeletePolicy` does nothing"),
        );
    }
}
