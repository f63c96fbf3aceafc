use xpvet_model::{Dependency, Form, Object};
use xpvet_packages::{Reference, ReferenceError};

use super::declaration::effective;
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    name: "invalid-package-reference",
    severity: Severity::Error,
    summary: "A package reference that does not parse, or a dependency with a tag in its source",
    explanation: "\
A reference is `registry/repository:tag`, `registry/repository@sha256:…`, or has both. Crossplane cannot pull anything
else, and the package stays unhealthy.

A dependency names only the repository, because Crossplane appends the version that it picks. `crossplane xpkg build`
checks none of this, so the mistake shows at install.",
    example: Example {
        place: Place::Document,
        bad: "\
apiVersion: pkg.crossplane.io/v1
kind: Provider
metadata: {name: provider-helm}
spec:
  package: oci://xpkg.crossplane.io/crossplane-contrib/provider-helm:v1.0.0",
        good: "\
apiVersion: pkg.crossplane.io/v1
kind: Provider
metadata: {name: provider-helm}
spec:
  package: xpkg.crossplane.io/crossplane-contrib/provider-helm:v1.0.0",
    },
    checks: &[Check::Object(check)],
};

fn check(cx: &mut Context<'_>, object: &Object) {
    for dependency in effective(cx, object) {
        let Some(text) = dependency.source.as_str().filter(|text| !is_stand_in(text)) else { continue };
        match Reference::parse(text) {
            Err(error) => report_syntax(cx, &dependency.source, text, &error),
            Ok(reference) if dependency.form != Form::Install => check_bare(cx, dependency, &reference),
            Ok(_) => {}
        }
    }
}

/// `$VERSION`, `{{ .tag }}`, `<registry>` and `__TAG__` are for a script or a reader to replace.
fn is_stand_in(text: &str) -> bool {
    let is_shouted = |part: &str| part.contains(char::is_uppercase) && !part.contains(char::is_lowercase);
    text.contains(['$', '{', '%'])
        || text.split_once('<').is_some_and(|(_, rest)| rest.contains('>'))
        || text.split(['/', '@']).any(is_shouted)
}

fn report_syntax(cx: &mut Context<'_>, source: &Node, text: &str, error: &ReferenceError) {
    let mended = match error {
        ReferenceError::Scheme(_) => text.split_once("://").map(|(_, rest)| rest.to_owned()),
        ReferenceError::Digest if !text.contains("@sha") => Some(text.replacen('@', ":", 1)),
        ReferenceError::RepositoryCharacter(_) => Some(text.trim().to_lowercase()),
        _ => None,
    };
    let editor = cx.editor();
    let message = format!("{} is not a package reference, so nothing is installed", wording::value(source));
    let finding = cx.error(source.range, message).help(error.to_string());
    if let Some(mended) = mended.filter(|mended| Reference::parse(mended).is_ok()) {
        finding.change_to(&mended, editor.set_string(source, &mended));
    }
}

fn check_bare(cx: &mut Context<'_>, dependency: &Dependency, reference: &Reference) {
    let Some(version) = reference.digest.as_ref().or(reference.tag.as_ref()) else { return };
    let (editor, file) = (cx.editor(), cx.file.path.clone());
    let mut edits = vec![editor.set_string(&dependency.source, &reference.source())];
    if dependency.entry.entry("version").is_none() {
        let entry = format!("version: {}", xpvet_syntax::edit::scalar(version));
        edits.push(editor.append_entries(&dependency.entry, &entry));
    }
    let message = format!("the source of a dependency cannot hold `{version}`: Crossplane appends a version to it");
    cx.error(dependency.source.range, message)
        .help("name only the repository, and put the version in `version`")
        .fix_in(
            file,
            "Name only the repository",
            false,
            edits.into_iter().collect::<Option<Vec<_>>>().unwrap_or_default(),
        );
}
