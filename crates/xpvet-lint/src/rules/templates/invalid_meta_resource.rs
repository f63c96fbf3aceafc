use xpvet_model::functions::go_templating::{Document, Purpose, Script};
use xpvet_model::{Pipeline, Stage};

use super::{report, respell};
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    name: "invalid-meta-resource",
    severity: Severity::Error,
    summary: "A mistake in one of function-go-templating's own kinds",
    explanation: "\
| Kind of `meta.gotemplating.fn.crossplane.io/v1alpha1` | Its content is under | Since |
|---|---|---|
| `CompositeConnectionDetails` | `data`, in base64 | |
| `ExtraResources` | `requirements` | v0.6.0 |
| `Context` | `data` | v0.7.0 |
| `ClaimConditions` | `conditions`; the types `Ready`, `Synced` and `Healthy` fail the step | v0.9.0 |

Any other kind fails the step. Content under another key is ignored, and a connection detail that is not base64 is cut short
without a word; those are warnings.",
    example: Example {
        place: Place::Template,
        bad: "\
apiVersion: meta.gotemplating.fn.crossplane.io/v1alpha1
kind: ConnectionDetails
data:
  user: {{ \"admin\" | b64enc }}",
        good: "\
apiVersion: meta.gotemplating.fn.crossplane.io/v1alpha1
kind: CompositeConnectionDetails
data:
  user: {{ \"admin\" | b64enc }}",
    },
    checks: &[Check::Script(check)],
};

/// Each with the key of its content and its first minor release.
const KINDS: [(&str, &str, u64); 4] = [
    ("ClaimConditions", "conditions", 9),
    ("CompositeConnectionDetails", "data", 0),
    ("Context", "data", 7),
    ("ExtraResources", "requirements", 6),
];

fn check(cx: &mut Context<'_>, _: &Pipeline<'_>, stage: &Stage<'_>, script: &Script<'_>) {
    for document in script.documents.iter().filter(|document| document.purpose == Purpose::Meta) {
        check_kind(cx, stage, document);
        let conditions = document.body.items_at(&["conditions"]).iter().filter(|_| document.is_meta("ClaimConditions"));
        for ty in conditions.filter_map(|condition| condition.get("type")) {
            if let Some(name @ ("Ready" | "Synced" | "Healthy")) = ty.as_str() {
                let message = format!("only Crossplane may set the condition `{name}`, so the step fails");
                report(cx, Severity::Error, &document.file.span(ty.range), message);
            }
        }
    }
    for (document, data) in script.connection_writes() {
        for node in data.children().filter(|node| node.as_str().is_some_and(is_not_base64)) {
            let message = "this connection detail is not base64, so it is cut short or lost without a word";
            report(cx, Severity::Warning, &document.file.span(node.focus()), message).help("pipe it into `b64enc`");
        }
    }
}

fn check_kind(cx: &mut Context<'_>, stage: &Stage<'_>, document: &Document<'_>) {
    let Some((node, kind)) = document.body.get("kind").and_then(|node| Some((node, node.as_str()?))) else { return };
    let span = document.file.span(node.range);
    match KINDS.iter().find(|(name, ..)| *name == kind) {
        None => {
            let message = format!("function-go-templating has no kind `{kind}`, so the step fails");
            let (finding, names) = (report(cx, Severity::Error, &span, message), KINDS.map(|(name, ..)| name));
            if !respell(finding, kind, names) {
                finding.help(format!("its kinds are {}", wording::list(names, "and")));
            }
        }
        Some(&(_, _, since)) if stage.is_before(since) => {
            let message = format!("`{kind}` needs function-go-templating v0.{since}.0, so the step fails");
            report(cx, Severity::Error, &span, message).help(format!("the project asks for `{}`", stage.pin));
        }
        Some((_, key, _)) => {
            let is_stray = |name: &str| !["apiVersion", "kind", "metadata", key].contains(&name);
            let stray = document.body.entries().iter().find(|entry| is_stray(&entry.key));
            if let Some(stray) = stray.filter(|_| document.body.entry(key).is_none() && !document.body.is_open) {
                let message = format!("`{kind}` reads only `{key}`, so `{}` is ignored", stray.key);
                report(cx, Severity::Warning, &document.file.span(stray.node.head), message);
            }
        }
    }
}

fn is_not_base64(text: &str) -> bool {
    let text = text.replace(['\r', '\n'], "");
    !text.len().is_multiple_of(4) || text.contains(|it: char| !it.is_ascii_alphanumeric() && !"+/=".contains(it))
}
