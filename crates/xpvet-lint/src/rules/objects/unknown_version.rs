use xpvet_model::{Composed, Fit, Source, TypeRef};

use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    name: "unknown-version",
    severity: Severity::Error,
    summary: "An `apiVersion` at which the kind is not served",
    explanation: "\
The API server answers `no matches for kind … in version …`. A provider's kinds do not share one version, and its
namespaced (`.m.`) groups often serve fewer versions than the cluster-scoped ones.

A provider's kind is judged only by a package version that the project pins.",
    example: Example {
        place: Place::Document,
        bad: "\
apiVersion: platform.example.org/v1
kind: Database
metadata:
  name: reports
spec:
  parameters: {region: eu-west-1}",
        good: "\
apiVersion: platform.example.org/v1alpha1
kind: Database
metadata:
  name: reports
spec:
  parameters: {region: eu-west-1}",
    },
    checks: &[Check::TypeRef(check)],
};

fn check(cx: &mut Context<'_>, type_ref: &TypeRef, _: Option<&Composed<'_>>) {
    let lookup = cx.view.lookup(type_ref);
    if type_ref.version.is_empty() && (lookup.fit != Fit::Exact || lookup.kinds.is_empty()) {
        cx.error(type_ref.api_version_node.range, no_version(type_ref)).help("write it as `GROUP/VERSION`");
        return;
    }
    if lookup.fit != Fit::Exact || lookup.kinds.iter().any(|kind| kind.is_served()) {
        return;
    }
    let Some(kind) = lookup.kinds.first() else { return };
    // Other releases of Kubernetes serve other versions.
    if matches!(kind.source, Source::Kubernetes) {
        return;
    }
    let served: Vec<&str> = kind.definition.served_versions().map(|version| version.name.as_str()).collect();
    let Some(newest) = served.last() else { return };
    let meant = spelling::typo_of(&type_ref.version, served.iter().copied()).unwrap_or(newest);
    let edit = cx.editor().set_string(&type_ref.api_version_node, &format!("{}/{meant}", type_ref.group));
    let message = match type_ref.version.as_str() {
        "" => no_version(type_ref),
        version => format!("{kind} is not served at `{version}`, so this fails with `no matches for kind`"),
    };
    cx.error(type_ref.api_version_node.range, message)
        .help(format!("it is served at {}", wording::list(&served, "and")))
        .related(kind.definition_span(), "defined here")
        .change_to(meant, edit);
}

fn no_version(type_ref: &TypeRef) -> String {
    format!("`{}` is a group with no version, so this fails with `no matches for kind`", type_ref.group)
}
