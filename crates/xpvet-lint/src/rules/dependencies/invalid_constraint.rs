use xpvet_model::Object;
use xpvet_packages::{Constraint, ConstraintError, Dialect, is_digest};

use super::declaration::effective;
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    name: "invalid-constraint",
    severity: Severity::Error,
    summary: "A version constraint that Crossplane cannot read",
    explanation: "\
The `version` of a dependency is a constraint on semantic versions, or a digest; `crossplane.version` is a constraint.
A tag such as `latest` is neither, and `==` is no operator. The package then fails with `improper constraint`.

Before Crossplane 2.3 the terms of a constraint must be separated by a comma. Where the package may also run on a later
release, a missing comma is an info.",
    example: Example {
        place: Place::Alone("crossplane.yaml"),
        bad: "\
apiVersion: meta.pkg.crossplane.io/v1
kind: Configuration
metadata: {name: platform}
spec:
  dependsOn:
    - provider: xpkg.crossplane.io/crossplane-contrib/provider-helm
      version: latest",
        good: "\
apiVersion: meta.pkg.crossplane.io/v1
kind: Configuration
metadata: {name: platform}
spec:
  dependsOn:
    - provider: xpkg.crossplane.io/crossplane-contrib/provider-helm
      version: '>=v1.0.0'",
    },
    checks: &[Check::Object(check)],
};

fn check(cx: &mut Context<'_>, object: &Object) {
    let Some(package) = object.as_package() else { return };
    if let Some(node) = package.spec.at(&["crossplane", "version"]) {
        check_constraint(cx, node);
    }
    for node in effective(cx, object).into_iter().filter_map(|dependency| dependency.entry.get("version")) {
        match node.as_str().filter(|text| text.starts_with("sha256:")) {
            Some(digest) if !is_digest(digest) => {
                cx.error(node.range, "this is not a digest, so the package cannot be installed")
                    .help("a digest is `sha256:` and 64 lower-case hex digits");
            }
            Some(_) if cx.view.releases().all_before(1, 18) => {
                cx.error(node.range, "before Crossplane 1.18 a dependency cannot be pinned to a digest");
            }
            Some(_) => {}
            None => check_constraint(cx, node),
        }
    }
}

fn check_constraint(cx: &mut Context<'_>, node: &Node) {
    let Some(text) = node.as_str().filter(|text| !text.contains(['$', '{'])) else { return };
    let releases = cx.view.releases();
    let [old, new] = Dialect::ALL.map(|dialect| Constraint::parse(text, dialect).err());
    let (severity, error) = match (old, new) {
        (Some(_), Some(error)) => (Severity::Error, error),
        (Some(error), None) if releases.all_before(2, 3) => (Severity::Error, error),
        (Some(error), None) if !releases.all_from(2, 3) => (Severity::Info, error),
        (None, Some(error)) if releases.all_from(2, 3) => (Severity::Error, error),
        _ => return,
    };
    let mended = mend(text, &error).filter(|new| Dialect::ALL.iter().all(|&it| Constraint::parse(new, it).is_ok()));
    let edit = mended.as_ref().and_then(|mended| cx.editor().set_string(node, mended));
    let reader = if severity == Severity::Info { "Crossplane before 2.3" } else { "Crossplane" };
    let message = format!("{reader} cannot read {} as a constraint, and refuses the package", wording::value(node));
    let finding = cx.report(severity, node.range, message).help(error.to_string());
    let is_safe = matches!(error, ConstraintError::MissingComma | ConstraintError::Operator(_));
    finding.fix_in(finding.span.file.clone(), format!("Change to `{}`", mended.unwrap_or_default()), is_safe, edit);
}

fn mend(text: &str, error: &ConstraintError) -> Option<String> {
    match error {
        ConstraintError::Operator(operator) if operator == "==" => Some(text.replace("==", "=")),
        ConstraintError::NotAVersion(_) if text == "latest" => Some(">=v0.0.0".to_owned()),
        ConstraintError::MissingComma => Some(with_commas(text)),
        _ => None,
    }
}

/// Puts a comma wherever a version is followed by another term.
fn with_commas(text: &str) -> String {
    let mut result = String::new();
    for word in text.split_whitespace() {
        let follows_version = result.ends_with(|last: char| last.is_alphanumeric() || last == '*');
        if !result.is_empty() {
            result += if follows_version && !word.starts_with(['|', '-', ',']) { ", " } else { " " };
        }
        result += word;
    }
    result
}
