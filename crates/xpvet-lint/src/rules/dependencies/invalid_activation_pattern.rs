use xpvet_model::Object;

use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    name: "invalid-activation-pattern",
    severity: Severity::Warning,
    summary: "A pattern of an activation policy that can match nothing",
    explanation: "\
Each entry of `activate` is a glob (`*`, `?`, `[a-z]`) that must match the whole name of a managed resource definition:
`<plural>.<group>`, in lower case. A malformed pattern raises no error. It activates nothing, and the kinds that it was
meant for stay unknown to the cluster.",
    example: Example {
        place: Place::Alone("activation.yaml"),
        bad: "\
apiVersion: apiextensions.crossplane.io/v1alpha1
kind: ManagedResourceActivationPolicy
metadata: {name: storage}
spec:
  activate: [Bucket.s3.aws.m.upbound.io]",
        good: "\
apiVersion: apiextensions.crossplane.io/v1alpha1
kind: ManagedResourceActivationPolicy
metadata: {name: storage}
spec:
  activate: [buckets.s3.aws.m.upbound.io]",
    },
    checks: &[Check::Object(check)],
};

fn check(cx: &mut Context<'_>, object: &Object) {
    if !object.is("apiextensions.crossplane.io", "ManagedResourceActivationPolicy") {
        return;
    }
    for node in object.node.items_at(&["spec", "activate"]) {
        if let Some(flaw) = node.as_str().filter(|pattern| !pattern.contains("{{")).and_then(flaw) {
            cx.warning(node.range, format!("{} activates nothing: {flaw}", wording::value(node)))
                .help("write `<plural>.<group>`, with `*` for any text, as in `*.s3.aws.m.upbound.io`");
        }
    }
}

fn flaw(pattern: &str) -> Option<String> {
    if pattern.starts_with('.') {
        return Some("a pattern is a glob, not a regular expression, and no name starts with `.`".to_owned());
    }
    let mut rest = pattern.chars();
    while let Some(character) = rest.next() {
        match character {
            'a'..='z' | '0'..='9' | '.' | '-' | '*' | '?' => {}
            '\\' if !rest.as_str().is_empty() => {}
            '[' => match rest.as_str().split_once(']').filter(|(class, _)| is_class(class)) {
                Some((_, after)) => rest = after.chars(),
                None => return Some("its `[` starts no valid set of characters".to_owned()),
            },
            other => return Some(format!("no name holds `{other}`")),
        }
    }
    (!pattern.contains(['.', '*', '?', '['])).then(|| "it lacks the API group".to_owned())
}

/// Whether Go accepts this between brackets: characters and ranges, with no `-` of its own.
fn is_class(class: &str) -> bool {
    let members = class.strip_prefix('^').unwrap_or(class);
    members.contains('\\') || members.split('-').all(|part| !part.is_empty())
}
