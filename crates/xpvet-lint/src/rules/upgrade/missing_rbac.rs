use xpvet_model::{Composed, Found, Key, Serving, TypeRef, View};
use xpvet_packages::catalog;

use crate::rules::prelude::*;

macro_rules! composing {
    ($api_version:literal, $kind:literal) => {
        concat!(
            "- name: extra\n  base:\n    apiVersion: ",
            $api_version,
            "\n    kind: ",
            $kind,
            "\n    metadata: {name: reports, namespace: shop}\n  readinessChecks: [{type: None}]"
        )
    };
}

pub(super) static RULE: Rule = Rule {
    name: "missing-rbac",
    severity: Severity::Info,
    summary: "A composed kind that Crossplane is not allowed to manage",
    explanation: "\
Crossplane applies composed resources with its own service account. That may manage composites, providers' kinds, Secrets,
ConfigMaps, Services, ServiceAccounts, Deployments and a few more. For any other kind the composite fails with
`is forbidden`, until a ClusterRole grants it:

```yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: crossplane-compose-jobs
  labels:
    rbac.crossplane.io/aggregate-to-crossplane: \"true\"
rules:
  - apiGroups: [batch]
    resources: [jobs]
    verbs: [get, list, watch, create, update, patch, delete]
```

A Configuration package cannot hold a ClusterRole, so it may well be elsewhere, and this is an info. Granting access is
your decision, so there is no fix.",
    example: Example {
        place: Place::Resource,
        bad: composing!("networking.k8s.io/v1", "Ingress"),
        good: composing!("v1", "Service"),
    },
    checks: &[Check::TypeRef(check)],
};

const RBAC: &str = "rbac.authorization.k8s.io";
const LABEL: &str = "rbac.crossplane.io/aggregate-to-crossplane";

/// What Crossplane's Helm chart grants, besides Crossplane's own groups.
const GRANTED: [(&str, &[&str]); 5] = [
    ("", &["ConfigMap", "Secret", "Service", "ServiceAccount"]),
    ("apps", &["Deployment"]),
    ("coordination.k8s.io", &["Lease"]),
    ("apiextensions.k8s.io", &["CustomResourceDefinition"]),
    ("admissionregistration.k8s.io", &["MutatingWebhookConfiguration", "ValidatingWebhookConfiguration"]),
];

/// Domains of operators. Any other group without a schema may be a provider's or a Configuration's.
const OPERATORS: [&str; 11] = [
    "argoproj.io",
    "cert-manager.io",
    "cnpg.io",
    "coreos.com",
    "external-secrets.io",
    "fluxcd.io",
    "istio.io",
    "k8s.io",
    "keda.sh",
    "knative.dev",
    "x-k8s.io",
];

fn check(cx: &mut Context<'_>, type_ref: &TypeRef, composed: Option<&Composed<'_>>) {
    let (view, TypeRef { group, kind, .. }) = (cx.view, type_ref);
    if composed.is_none() || !cx.is_new(format!("{kind}.{group}")) || !needs_grant(view, type_ref) {
        return;
    }
    let lookup = view.lookup(type_ref);
    let plural = lookup.kinds.first().map(|kind| kind.definition.plural.as_str()).filter(|plural| !plural.is_empty());
    if may_be_granted(view, group, plural) {
        return;
    }
    let role = format!(
        "{{apiVersion: {RBAC}/v1, kind: ClusterRole, metadata: {{name: crossplane-compose-{}, labels: {{{LABEL}: \"true\"}}}}, \
         rules: [{{apiGroups: [\"{group}\"], resources: [\"{}\"], verbs: [get, list, watch, create, update, patch, delete]}}]}}",
        plural.unwrap_or(group),
        plural.unwrap_or("*"),
    );
    cx.info(
        type_ref.kind_node.range,
        format!("Crossplane may not manage `{kind}` by default, and nothing here grants it"),
    )
    .help(format!("unless the cluster has such a role, apply `{role}`"));
}

fn needs_grant(view: &View<'_>, type_ref: &TypeRef) -> bool {
    let TypeRef { group, kind, .. } = type_ref;
    let is_granted = GRANTED.iter().any(|(its, kinds)| group == its && kinds.contains(&kind.as_str()));
    if is_granted || catalog::is_crossplane_group(group) || !catalog::providers_of(group).is_empty() {
        return false;
    }
    let lookup = view.lookup(type_ref);
    if matches!(view.serving(type_ref), Serving::BuiltIn) {
        return !lookup.kinds.is_empty();
    }
    let is_in = |domain: &&str| group.strip_suffix(domain).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'));
    match lookup.best() {
        // Every managed resource has `providerConfigRef`.
        Some((found, schema)) => {
            found.xrd.is_none()
                && !kind.contains("ProviderConfig")
                && schema.at(&["spec", "providerConfigRef"]).is_none()
        }
        None => OPERATORS.iter().any(is_in),
    }
}

fn may_be_granted<'p>(view: &View<'p>, group: &str, plural: Option<&str>) -> bool {
    let all = |kind: &str| view.all(&Key::Instance(RBAC.into(), kind.into())).collect::<Vec<_>>();
    let covers = |rule: &Node, key: &str, wanted: Option<&str>| {
        let fits = |item: &Node| item.as_str().zip(wanted).is_none_or(|(item, wanted)| item == "*" || item == wanted);
        rule.items_at(&[key]).iter().any(fits)
    };
    let grants = |role: &Found<'p>| {
        let rules = role.object.node.items_at(&["rules"]);
        view.is_partial(role.file, role.object)
            || rules.iter().any(|rule| covers(rule, "apiGroups", Some(group)) && covers(rule, "resources", plural))
    };
    let is_crossplane = |subject: &Node| subject.str_at(&["name"]).is_none_or(|name| name == "crossplane");
    let mut bindings = [all("ClusterRoleBinding"), all("RoleBinding")].concat();
    bindings.retain(|binding| binding.object.node.items_at(&["subjects"]).iter().any(is_crossplane));
    let roles = [all("ClusterRole"), all("Role")].concat();
    let is_bound = bindings.iter().any(|binding| {
        let name = binding.object.node.str_at(&["roleRef", "name"]);
        roles.iter().find(|role| role.object.name() == name).is_none_or(grants)
    });
    let is_aggregated = |role: &&Found<'_>| role.object.node.str_at(&["metadata", "labels", LABEL]) == Some("true");
    is_bound || view.may_hide("ClusterRole") || roles.iter().filter(is_aggregated).any(grants)
}
