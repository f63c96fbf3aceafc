use xpvet_model::{Object, Xrd};

use crate::rules::prelude::*;

macro_rules! versions {
    ($($version:literal),+) => {
        concat!(
            "\
apiVersion: apiextensions.crossplane.io/v2
kind: CompositeResourceDefinition
metadata: {name: queues.example.org}
spec:
  group: example.org
  names: {kind: Queue, plural: queues}
  versions:",
            $("\n    - {", $version, ", schema: {openAPIV3Schema: {type: object}}}",)+
        )
    };
}

pub(super) static RULE: Rule = Rule {
    name: "withdrawn-version",
    severity: Severity::Error,
    summary: "A version or a claim that an XRD no longer serves",
    explanation: "\
| Change | What happens | Severity |
|---|---|---|
| the referenceable version is removed | objects are stored at it, so the CRD's update is refused: `must appear in spec.versions` | error |
| another served version is removed, or gets `served: false` | manifests that use it fail with `no matches for kind` | warning |
| the same, for a version that was marked `deprecated` | the same, but its users were told | info |
| `claimNames` is removed | nothing reconciles the claims any more | warning |",
    example: Example {
        place: Place::Changed(versions!("name: v1alpha1, served: true, referenceable: true")),
        bad: versions!("name: v1, served: true, referenceable: true"),
        good: versions!(
            "name: v1alpha1, served: true, referenceable: false",
            "name: v1, served: true, referenceable: true"
        ),
    },
    checks: &[Check::Xrd(check)],
};

fn check(cx: &mut Context<'_>, object: &Object, new: &Xrd) {
    super::compare_xrds(cx, object, |cx, old| {
        // Under another name it is another XRD, which is one finding of its own.
        if old.name() == new.name() {
            check_versions(cx, old, new);
            check_claim(cx, old, new);
        }
    });
}

fn check_versions(cx: &mut Context<'_>, old: &Xrd, new: &Xrd) {
    let are_named = new.versions().iter().all(|version| version.str_at(&["name"]).is_some());
    let Some(list) = new.spec(&["versions"]).filter(|list| list.is_seq() && are_named) else { return };
    let mut removed = Vec::new();
    for was in old.versions() {
        let Some(name) = was.str_at(&["name"]) else { continue };
        let severity = if was.is_true("deprecated") { Severity::Info } else { Severity::Warning };
        let now = new.versions().iter().find(|version| version.str_at(&["name"]) == Some(name));
        match now.map(|now| now.get("served")) {
            None if was.is_true("referenceable") => removed.push((Severity::Error, name)),
            None if was.is_true("served") => removed.push((severity, name)),
            Some(Some(served)) if was.is_true("served") && served.as_bool() == Some(false) => {
                cx.report(severity, served.range, format!("`{name}` is no longer served, so {UNSERVED}")).help(GENTLY);
            }
            _ => {}
        }
    }
    let Some(&(severity, gravest)) = removed.iter().max() else { return };
    let names = wording::list(removed.iter().map(|(_, name)| name), "or");
    let (outcome, help) = match severity {
        Severity::Error => (
            format!("the CRD cannot be updated: objects are stored at `{gravest}`"),
            "keep the version with `referenceable: false` until it is out of the CRD's `status.storedVersions`",
        ),
        _ => (UNSERVED.to_owned(), GENTLY),
    };
    cx.report(severity, list.head, format!("this XRD no longer has {names}, so {outcome}")).help(help);
}

const UNSERVED: &str = "manifests that use it fail with `no matches for kind`";
const GENTLY: &str = "first mark it `deprecated: true` for a release, so that its users are warned";

fn check_claim(cx: &mut Context<'_>, old: &Xrd, new: &Xrd) {
    // A change of scope takes the claim with it, and is reported as immutable.
    if let Some((claim, spec)) = old.claim.as_ref().zip(new.spec(&[]))
        && old.scope == new.scope
        && surely_lacks(spec, "claimNames")
    {
        cx.warning(
            spec.head,
            format!("this XRD no longer offers `{}`, so nothing reconciles those claims", claim.kind),
        )
        .help("keep `claimNames` until no claim is left");
    }
}
