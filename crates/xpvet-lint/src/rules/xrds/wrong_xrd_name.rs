use xpvet_model::{Object, Xrd};
use xpvet_schema::names::Form;
use xpvet_syntax::edit;

use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    name: "wrong-xrd-name",
    severity: Severity::Error,
    summary: "An XRD that is not named `<plural>.<group>`",
    explanation: "\
The composite's CRD takes the XRD's name, and the API server refuses a CRD with any other (`must be
spec.names.plural+\".\"+spec.group`). Crossplane 1 refuses such an XRD. Crossplane 2 stores it, and it never becomes
Established.

The plural is that of `names`, not of `claimNames`.",
    example: Example {
        place: Place::Alone("xrd.yaml"),
        bad: xrd!("xqueue.example.org", "names: {kind: XQueue, plural: xqueues}"),
        good: xrd!("xqueues.example.org", "names: {kind: XQueue, plural: xqueues}"),
    },
    checks: &[Check::Xrd(check)],
};

fn check(cx: &mut Context<'_>, object: &Object, xrd: &Xrd) {
    let text = |keys: &[&str]| xrd.spec(keys).and_then(Node::as_str);
    let (Some(plural), Some(group)) = (text(&["names", "plural"]), text(&["group"])) else { return };
    // A malformed part is reported where it is written.
    let is_malformed = Form::Identifier.complaint(plural).or_else(|| Form::Subdomain.complaint(group)).is_some();
    let expected = format!("{plural}.{group}");
    if is_malformed || xrd.name() == Some(&expected) || cx.view.is_partial(cx.file, object) {
        return;
    }
    let (editor, metadata) = (cx.editor(), xrd.node.entry("metadata"));
    let (range, edit) = match (xrd.node.at(&["metadata", "name"]), metadata) {
        (Some(name), _) if name.as_str().is_some() => (name.range, editor.set_string(name, &expected)),
        (None, Some(metadata)) if metadata.is_null() || surely_lacks(metadata, "name") => {
            let entry = format!("name: {}", edit::scalar(&expected));
            (metadata.head, editor.prepend_entries(metadata, &entry).filter(|_| metadata.entry("name").is_none()))
        }
        (None, None) if surely_lacks(&xrd.node, "metadata") => (xrd.node.head, None),
        _ => return,
    };
    let uses_claim =
        text(&["claimNames", "plural"]).is_some_and(|claim| xrd.name() == Some(&format!("{claim}.{group}")));
    let plural_span = xrd.spec(&["names", "plural"]).map(|plural| cx.file.span(plural.range));
    cx.error(range, format!("this XRD must be named `{expected}`, or its CRD is refused and it is never Established"))
        .help(match uses_claim {
            true => "the name takes the plural of `names`, not that of `claimNames`",
            false => "the name is `spec.names.plural`, a dot, and `spec.group`",
        })
        .related(plural_span, "the plural")
        .fix(format!("Name it `{expected}`"), edit);
}
