use xpvet_model::{Choice, Kind, Xrd};

use super::selection;
use crate::rules::prelude::*;
use crate::subject::{Subject, Usage};

pub(super) static RULE: Rule = Rule {
    name: "ignored-composition-choice",
    severity: Severity::Warning,
    summary: "A choice of Composition or revision that something else overrides",
    explanation: "\
| Field | Is ignored when |
|---|---|
| `compositionRef` | the XRD's `enforcedCompositionRef` names another |
| `compositionRevisionRef` | the update policy is `Automatic`, which moves to each new revision |
| `compositionRevisionSelector` | the update policy is `Manual` |

The policy is the object's `compositionUpdatePolicy`, else the XRD's `defaultCompositionUpdatePolicy`, else `Automatic`.
An object that was read back from a cluster is not judged, because Crossplane fills in these fields itself.",
    example: Example {
        place: Place::Document,
        bad: "\
apiVersion: platform.example.org/v1alpha1
kind: Database
metadata:
  name: reports
spec:
  compositionRevisionRef: {name: database-aws-1a2b3c4}
  parameters: {region: eu-west-1}",
        good: "\
apiVersion: platform.example.org/v1alpha1
kind: Database
metadata:
  name: reports
spec:
  compositionUpdatePolicy: Manual
  compositionRevisionRef: {name: database-aws-1a2b3c4}
  parameters: {region: eu-west-1}",
    },
    checks: &[Check::Instance(check)],
};

fn check(cx: &mut Context<'_>, subject: &Subject<'_>, kind: &Kind) {
    let (Some(xrd), Usage::Applied | Usage::Composed(_)) = (&kind.xrd, subject.usage) else { return };
    let Some(holder) = Choice::holder(subject.node, xrd) else { return };
    if !subject.is_partial && !selection::is_read_back(subject.node, holder) {
        check_enforced(cx, subject.node, kind, xrd);
        check_revision(cx, holder, xrd);
    }
}

fn check_enforced(cx: &mut Context<'_>, object: &Node, kind: &Kind, xrd: &Xrd) {
    if let (Choice::Named(asked), Some(enforced)) =
        (Choice::of(object, xrd), xrd.spec(&["enforcedCompositionRef", "name"]))
        && asked.as_str().zip(enforced.as_str()).is_some_and(|(asked, enforced)| asked != enforced)
    {
        let name = wording::value(enforced);
        cx.warning(asked.range, format!("the XRD enforces the Composition {name}, so this reference is overwritten"))
            .related(kind.span(enforced.range), "enforced here");
    }
}

fn check_revision(cx: &mut Context<'_>, holder: &Node, xrd: &Xrd) {
    let policy = holder.get("compositionUpdatePolicy").or_else(|| xrd.spec(&["defaultCompositionUpdatePolicy"]));
    let (policy, key, help) = match policy.map_or(Some("Automatic"), Node::as_str) {
        Some(policy @ "Automatic") => {
            (policy, "compositionRevisionRef", "to stay on it, set `compositionUpdatePolicy: Manual`")
        }
        Some(policy @ "Manual") => {
            (policy, "compositionRevisionSelector", "name the revision in `compositionRevisionRef`, or use `Automatic`")
        }
        _ => return,
    };
    // A patch that passes the field on does so only when the parent has it.
    if let Some(node) = holder.get(key).filter(|node| !node.is_supplied && !node.is_unknown()) {
        cx.warning(node.head, format!("the update policy is `{policy}`, so `{key}` is ignored")).help(help);
    }
}
