use xpvet_model::{Object, Tool};

use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    name: "invalid-yaml",
    severity: Severity::Error,
    summary: "A document that Kubernetes cannot read as an object",
    explanation: "\
kubectl and Crossplane's package builder stop at a document that does not parse (`error converting YAML to JSON`), or
that lacks `apiVersion` or `kind`. xpvet reports it once, and still checks the file's other documents.

YAML that has nothing to do with Crossplane is left alone, and so are the templates of Helm, ytt and the like, which are
counted as unchecked.",
    example: Example {
        place: Place::Document,
        bad: "\
apiVersion: platform.example.org/v1alpha1
kind: Database
metadata:
  name: orders
spec:
  parameters:
    region eu-west-1
    size: small",
        good: "\
apiVersion: platform.example.org/v1alpha1
kind: Database
metadata:
  name: orders
spec:
  parameters:
    region: eu-west-1
    size: small",
    },
    checks: &[Check::File(broken_documents), Check::Object(untyped_object)],
};

fn broken_documents(cx: &mut Context<'_>) {
    for broken in &cx.file.broken {
        let group = broken.api_version.rsplit_once('/').map_or("", |(group, _)| group);
        if !cx.view.is_crossplane_api(group, &broken.kind) {
            continue;
        }
        match (&broken.error, cx.file.template_of) {
            (Some(error), _) => _ = cx.error(error.range, format!("this document cannot be read: {}", error.message)),
            (None, Some(Tool::TestRunner)) => cx.unchecked("test file", Tool::TestRunner.to_string(), "run the tests"),
            (None, Some(tool)) => {
                let subject = if tool == Tool::Other { cx.file.path.to_string() } else { tool.to_string() };
                cx.unchecked("template", subject, "pipe the rendered output into `xpvet check -`")
            }
            (None, None) => {}
        }
    }
}

fn untyped_object(cx: &mut Context<'_>, object: &Object) {
    for key in ["apiVersion", "kind"].into_iter().filter(|key| object.node.get(key).is_none()) {
        let misspelt = spelling::typo_of(key, object.node.entries().iter().map(|entry| entry.key.as_str()));
        let written = misspelt.and_then(|misspelt| object.node.entry(misspelt));
        let edit = written.map(|node| cx.editor().rename_key(node, key));
        let message = format!("this object has no `{key}`, so it cannot be applied or packaged");
        let finding = cx.error(written.unwrap_or(&object.node).head, message);
        if edit.is_some() {
            finding.suggest(key, edit);
        }
    }
}
