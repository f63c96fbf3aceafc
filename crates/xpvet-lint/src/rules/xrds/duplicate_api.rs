use xpvet_model::{Key, Object, Xrd};

use super::api_names;
use crate::rules::installed;
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    name: "duplicate-api",
    severity: Severity::Warning,
    summary: "Two differently named XRDs that define one kind, plural or short name",
    explanation: "\
Only one CRD of a group can have a name. The XRD that comes second is accepted, but is never Established or Offered, and
its status does not say why. This usually starts as a copy of an XRD in which `claimNames` was not changed.

It is an error within one package, and a warning among XRDs that are in none. XRDs of different packages are not compared,
nor are copies with the same `metadata.name`. One in a folder of tests or examples is compared only with its neighbours.",
    example: Example {
        place: Place::Alone("xrds.yaml"),
        bad: concat!(
            xrd!("xqueues.example.org", "names: {kind: XQueue, plural: xqueues}", "claimNames: {kind: Queue, plural: queues}"),
            "\n---\n",
            xrd!("xtopics.example.org", "names: {kind: XTopic, plural: xtopics}", "claimNames: {kind: Queue, plural: queues}"),
        ),
        good: concat!(
            xrd!("xqueues.example.org", "names: {kind: XQueue, plural: xqueues}", "claimNames: {kind: Queue, plural: queues}"),
            "\n---\n",
            xrd!("xtopics.example.org", "names: {kind: XTopic, plural: xtopics}", "claimNames: {kind: Topic, plural: topics}"),
        ),
    },
    checks: &[Check::Xrd(check)],
};

fn check(cx: &mut Context<'_>, object: &Object, xrd: &Xrd) {
    let (Some(composite), view) = (&xrd.composite, cx.view) else { return };
    let root = view.package_root();
    // Of each pair, the later one is reported.
    let group = view.under(&Key::DefinesIn(composite.group.clone()), root.unwrap_or_default());
    for found in group.take_while(|found| !std::ptr::eq(found.object, object)) {
        let Some(other) = found.object.as_xrd() else { continue };
        // With the same plural it is a copy, which has or should have the same name.
        let is_copy =
            other.name() == xrd.name() || other.composite.as_ref().is_none_or(|it| it.plural == composite.plural);
        let Some((ours, theirs)) = (!is_copy).then(|| clash(xrd, other)).flatten() else { continue };
        if !installed::together(view, object, found) {
            continue;
        }
        let (name, owner) = (wording::value(ours), other.name().unwrap_or("another XRD"));
        let severity = if root.is_some() { Severity::Error } else { Severity::Warning };
        let message = format!("`{owner}` defines {name} too, so whichever XRD is installed second never gets its CRD");
        cx.report(severity, ours.range, message)
            .help(format!("each kind, plural and short name must be unique in `{}`", composite.group))
            .related(found.file.span(theirs.range), "also defined here");
        return;
    }
}

fn clash<'n>(ours: &'n Xrd, theirs: &'n Xrd) -> Option<(&'n Node, &'n Node)> {
    let blocks = |xrd: &'n Xrd| ["names", "claimNames"].into_iter().filter_map(|key| xrd.spec(&[key]));
    blocks(ours).find_map(|our| blocks(theirs).find_map(|their| api_names::clash(our, their)))
}
