use xpvet_model::{Object, Xrd};
use xpvet_schema::names::Form;

use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    name: "invalid-api-name",
    severity: Severity::Error,
    summary: "A group, kind, plural or version name that a CRD cannot have",
    explanation: "\
The API server refuses the CRD that Crossplane generates, so the kind never exists.

| Name | Form |
|---|---|
| `group` | a lower-case domain name with at least one dot |
| `plural`, `singular`, short names, categories, versions | up to 63 lower-case letters, digits and `-`, starting with a letter |
| `kind`, `listKind` | the same in any case, so `XGlobal-Vault-Access` is legal. The two must differ |

`listKind` defaults to the kind followed by `List`, which leaves 59 characters for the kind. A group under `k8s.io` or
`kubernetes.io` needs the annotation `api-approved.kubernetes.io` in `spec.metadata.annotations`.",
    example: Example {
        place: Place::Alone("xrd.yaml"),
        bad: xrd!("xqueues.example.org", "names: {kind: XQueue, plural: xQueues}"),
        good: xrd!("xqueues.example.org", "names: {kind: XQueue, plural: xqueues}"),
    },
    checks: &[Check::Xrd(check)],
};

const MAX_KIND_WITHOUT_LIST_KIND: usize = 63 - "List".len();

fn check(cx: &mut Context<'_>, _: &Object, xrd: &Xrd) {
    if let Some(group) = xrd.spec(&["group"]).filter(|group| has_form(cx, group, "group", Form::Subdomain)) {
        check_group(cx, xrd, group);
    }
    for names in ["names", "claimNames"].into_iter().filter_map(|key| xrd.spec(&[key])) {
        check_names(cx, names);
    }
    for name in xrd.versions().iter().filter_map(|version| version.get("name")) {
        has_form(cx, name, "version", Form::Identifier);
    }
}

fn check_group(cx: &mut Context<'_>, xrd: &Xrd, node: &Node) {
    let group = node.as_str().unwrap_or_default();
    let is_protected = [".k8s.io", ".kubernetes.io"].iter().any(|domain| format!(".{group}").ends_with(domain));
    if !group.contains('.') {
        cx.error(node.range, format!("the group `{group}` has no dot, so the CRD is refused"))
            .help("use a domain that you own, such as `platform.example.org`");
    } else if is_protected && xrd.spec(&["metadata", "annotations", "api-approved.kubernetes.io"]).is_none() {
        cx.error(node.range, format!("the group `{group}` is reserved for Kubernetes, so the CRD is refused"))
            .help("use a domain that you own, such as `platform.example.org`");
    }
}

fn check_names(cx: &mut Context<'_>, names: &Node) {
    let single = ["plural", "singular"].into_iter().filter_map(|key| Some((key, names.get(key)?)));
    let listed = [("short name", "shortNames"), ("category", "categories")]
        .into_iter()
        .flat_map(|(what, key)| names.items_at(&[key]).iter().map(move |item| (what, item)));
    for (what, node) in single.chain(listed).filter(|(what, node)| *what != "singular" || node.as_str() != Some("")) {
        has_form(cx, node, what, Form::Identifier);
    }
    let Some(kind) = names.get("kind").filter(|kind| has_form(cx, kind, "kind", Form::Kind)) else { return };
    match names.get("listKind").filter(|list| list.as_str() != Some("")) {
        Some(list) if list.as_str() == kind.as_str() => {
            cx.error(list.range, "`listKind` is the same as `kind`, so the CRD is refused")
                .help("leave `listKind` out");
        }
        Some(list) => _ = has_form(cx, list, "list kind", Form::Kind),
        None if kind.as_str().is_some_and(|kind| kind.len() > MAX_KIND_WITHOUT_LIST_KIND) => {
            cx.error(kind.range, "this kind followed by `List` has more than 63 characters, so the CRD is refused")
                .help("shorten it, or set a shorter `listKind`");
        }
        None => {}
    }
}

/// Whether the name is known and well formed. A malformed one is reported.
fn has_form(cx: &mut Context<'_>, node: &Node, what: &str, form: Form) -> bool {
    let Some(text) = node.as_str() else { return false };
    let Some(complaint) = form.complaint(text) else { return true };
    let editor = cx.editor();
    let message = format!("the {what} {} {complaint}, so the CRD is refused", wording::value(node));
    let finding = cx.error(node.focus(), message).help(form.advice());
    if let Some(mended) = form.mend(text) {
        finding.change_to(&mended, editor.set_string(node, &mended));
    }
    false
}
