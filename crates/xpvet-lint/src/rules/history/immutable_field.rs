use xpvet_model::{Object, Role, Xrd, XrdScope};

use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    name: "immutable-field",
    severity: Severity::Error,
    summary: "A change to a field that cannot change once the object exists",
    explanation: "\
The API server refuses the update with `Value is immutable`, and a package that holds the object never becomes healthy.

| Object | Fixed fields |
|---|---|
| XRD | `group`, `names`, `scope`, and `claimNames` and `enforcedCompositionRef` once they are set |
| Composition | `compositeTypeRef` |

Two changes are warnings, because the cluster may accept them. Changing only an XRD's `apiVersion` from `v1` to `v2`
changes its default scope, which then holds in new clusters but not in existing ones. A new `group` or `plural` also
changes the XRD's name, which makes a second XRD: the composites stay with the first, and are deleted with it.

Before Crossplane 1.17, only an XRD's group, kinds and plurals were fixed.",
    example: Example {
        place: Place::Changed(xrd!("type: object")),
        bad: concat!(xrd!("type: object"), "\n  scope: Cluster"),
        good: concat!(xrd!("type: object"), "\n  scope: Namespaced"),
    },
    checks: &[Check::Object(check)],
};

const REFUSAL: &str = "so the update is refused with `Value is immutable`";
const NEW_XRD: &str = "define a second XRD under a new name, and move the composites to it";

fn check(cx: &mut Context<'_>, object: &Object) {
    super::compare(cx, object, |cx, _, old| match (&old.role, &object.role) {
        (Role::Xrd(old), Role::Xrd(new)) if old.name() == new.name() => check_xrd(cx, old, new),
        (Role::Xrd(old), Role::Xrd(new)) => check_renamed(cx, old, new),
        (Role::Composition(old), Role::Composition(new)) if !cx.view.releases().all_before(1, 17) => {
            for key in ["apiVersion", "kind"] {
                let help = "give the Composition a new name, or delete it before this one is applied";
                check_field(cx, &old.spec, &new.spec, &["compositeTypeRef", key], help);
            }
        }
        _ => {}
    });
}

fn check_xrd(cx: &mut Context<'_>, old: &Xrd, new: &Xrd) {
    let Some((was, now)) = old.spec(&[]).zip(new.spec(&[])) else { return };
    let is_strict = !cx.view.releases().all_before(1, 17);
    check_field(cx, was, now, &["group"], NEW_XRD);
    for names in ["names", "claimNames"] {
        let others = ["singular", "listKind", "shortNames", "categories"].into_iter().filter(|_| is_strict);
        for key in ["kind", "plural"].into_iter().chain(others) {
            check_field(cx, was, now, &[names, key], NEW_XRD);
        }
    }
    if is_strict {
        check_field(cx, was, now, &["enforcedCompositionRef", "name"], "change the enforced Composition itself");
    }
    let is_known = [was, now].iter().all(|spec| spec.get("scope").is_none_or(|scope| !scope.is_unknown()));
    if is_known && old.scope != new.scope {
        check_scope(cx, scope_name(old.scope), new);
    }
}

fn check_scope(cx: &mut Context<'_>, was: &str, new: &Xrd) {
    let now = scope_name(new.scope);
    if let Some(written) = new.spec(&["scope"]) {
        cx.error(written.range, format!("the scope was `{was}` and is now `{now}`, {REFUSAL}")).help(NEW_XRD);
    } else if let Some(api_version) = new.node.get("apiVersion") {
        let message = format!("the scope now defaults to `{now}`, but a cluster that has this XRD stays at `{was}`");
        cx.warning(api_version.range, message).help(NEW_XRD);
    }
}

fn scope_name(scope: XrdScope) -> &'static str {
    match scope {
        XrdScope::Namespaced => "Namespaced",
        XrdScope::Cluster => "Cluster",
        XrdScope::Legacy => "LegacyCluster",
    }
}

/// The cluster compares a field's holder as a whole, and only if both states have it.
fn check_field(cx: &mut Context<'_>, old: &Node, new: &Node, path: &[&str], help: &str) {
    let Some((key, above)) = path.split_last() else { return };
    let Some((old, new)) = old.at(above).zip(new.at(above)).filter(|(old, new)| old.is_map() && new.is_map()) else {
        return;
    };
    let (was, now) = (old.get(key), new.get(key));
    let is_known = [was, now].into_iter().flatten().all(Node::is_fully_known);
    if is_known && was.map(Node::to_json) != now.map(Node::to_json) {
        let was = was.map_or_else(|| "not set".to_owned(), wording::value);
        cx.error(now.map_or(new.head, Node::focus), format!("`{}` was {was}, {REFUSAL}", path.join("."))).help(help);
    }
}

fn check_renamed(cx: &mut Context<'_>, old: &Xrd, new: &Xrd) {
    // An XRD that was not named `<plural>.<group>` never had a composite.
    let worked = |name: &&str| old.composite.as_ref().is_some_and(|it| *name == format!("{}.{}", it.plural, it.group));
    let now = new.node.at(&["metadata", "name"]).filter(|name| !name.is_unknown());
    if let Some((was, now)) = old.name().filter(worked).zip(now) {
        let message = format!("this XRD was `{was}`; its composites stay with that one, and are deleted with it");
        cx.warning(now.range, message).help("keep the old XRD until its composites have been moved");
    }
}
