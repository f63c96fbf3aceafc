use globset::Glob;
use xpvet_model::{Composed, Key, TypeRef};
use xpvet_packages::catalog;

use crate::rules::prelude::*;

macro_rules! activating {
    ($pattern:literal) => {
        concat!(
            "apiVersion: apiextensions.crossplane.io/v1alpha1\nkind: ManagedResourceActivationPolicy\n",
            "metadata: {name: databases}\nspec:\n  activate: ['",
            $pattern,
            "']"
        )
    };
}

pub(super) static RULE: Rule = Rule {
    name: "inactive-kind",
    severity: Severity::Info,
    summary: "A composed kind that none of the project's activation policies activates",
    explanation: "\
On Crossplane 2, a provider with the `safe-start` capability creates a kind's CRD only once a
ManagedResourceActivationPolicy matches `<plural>.<group>`. Until then the composite fails with `no matches for kind`.
`*.aws.upbound.io` does not match the namespaced groups, which end in `aws.m.upbound.io`.

Crossplane's Helm chart activates everything by default. So this is an info, and is reported only in a project or package
that has a policy of its own, for some well-known provider.",
    example: Example {
        place: Place::Document,
        bad: activating!("*.rds.aws.m.upbound.io"),
        good: activating!("*.rds.aws.upbound.io"),
    },
    checks: &[Check::TypeRef(check)],
};

const POLICY: &str = "ManagedResourceActivationPolicy";

fn check(cx: &mut Context<'_>, type_ref: &TypeRef, composed: Option<&Composed<'_>>) {
    let (view, TypeRef { group, kind, .. }) = (cx.view, type_ref);
    let key = Key::Instance("apiextensions.crossplane.io".into(), POLICY.into());
    let is_always_active = ["ProviderConfig", "ProviderConfigUsage"]
        .iter()
        .any(|name| kind.strip_prefix("Cluster").unwrap_or(kind) == *name);
    if composed.is_none() || is_always_active || !view.exists(&key, view.package_root().unwrap_or_default()) {
        return;
    }
    let lookup = view.lookup(type_ref);
    let is_managed = !catalog::providers_of(group).is_empty() && lookup.kinds.iter().all(|kind| kind.xrd.is_none());
    if !is_managed || view.may_hide(POLICY) || !cx.is_new(format!("{kind}.{group}")) {
        return;
    }
    // Policies for nothing but a provider of the project's own say nothing of how the others are activated.
    let patterns = || view.all(&key).flat_map(|policy| policy.object.node.items_at(&["spec", "activate"]));
    let is_for_known = |(_, group): (&str, &str)| !catalog::providers_of(group).is_empty();
    if !patterns().any(|pattern| pattern.as_str().and_then(|pattern| pattern.split_once('.')).is_some_and(is_for_known))
    {
        return;
    }
    let plural = lookup.kinds.first().map(|kind| kind.definition.plural.as_str()).filter(|plural| !plural.is_empty());
    let name = format!("{}.{group}", plural.unwrap_or("*"));
    let may_activate = |pattern: &Node| pattern.as_str().is_none_or(|pattern| may_match(pattern, &name));
    if patterns().any(may_activate) || view.all(&key).any(|policy| view.is_partial(policy.file, policy.object)) {
        return;
    }
    if let Some(nearest) = view.nearest(&key).first() {
        let place = nearest.object.node.at(&["spec", "activate"]).map(|list| nearest.file.span(list.head));
        let message = format!("no activation policy here matches `{name}`, so `{kind}` exists only if another does");
        cx.info(type_ref.kind_node.range, message)
            .help(format!("add `{name}` to `activate`"))
            .related(place, "the nearest policy");
    }
}

/// `name` starts with `*` if the plural is not known.
fn may_match(pattern: &str, name: &str) -> bool {
    let last_special = pattern.bytes().rposition(|byte| matches!(byte, b'*' | b'?' | b']' | b'\\'));
    let ending = &pattern[last_special.map_or(0, |at| at + 1)..];
    let is_literal = ending.len() == pattern.len();
    match name.strip_prefix('*') {
        Some(group) if is_literal => pattern.strip_suffix(group).is_some_and(|plural| !plural.contains('.')),
        Some(group) => ending.ends_with(group) || group.ends_with(ending),
        None if is_literal => pattern == name,
        None if pattern.strip_suffix(ending) == Some("*") => name.ends_with(ending),
        None => name.ends_with(ending) && Glob::new(pattern).is_ok_and(|glob| glob.compile_matcher().is_match(name)),
    }
}
