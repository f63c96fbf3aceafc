use xpvet_model::functions::patch_and_transform::{Access, PathUse, Side};
use xpvet_schema::Child;
use xpvet_syntax::{Segment, Step};

use super::wrong_path::segment_range;
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    name: "unmatched-wildcard",
    severity: Severity::Error,
    summary: "A `[*]` that matches nothing, or stands where it is not expanded",
    explanation: "\
A wildcard expands only to paths that already exist in full, the last field included. If the `base` and the other patches
have none, the patch fails with `cannot expand ToFieldPath`. Give the field a stand-in value in the `base`.

Wildcards work only in the `toFieldPath` of a patch that is not a combine. Anywhere else, `*` is an ordinary key.",
    example: Example {
        place: Place::Patch,
        bad: "- fromFieldPath: spec.parameters.storageGB\n  toFieldPath: spec.forProvider.rules[*].port",
        good: "- fromFieldPath: spec.parameters.storageGB\n  toFieldPath: spec.forProvider.rules[0].port",
    },
    checks: &[Check::Path(check)],
};

fn check(cx: &mut Context<'_>, used: &PathUse<'_>) {
    let Some(path) = used.path.path() else { return };
    let Some(depth) = path.steps().position(Step::is_star) else { return };
    let lookup = used.site.lookup(cx.view, used.side);
    if lookup.best().is_some_and(|(_, schema)| used.resolve(schema).is_wrong()) {
        return;
    }
    match used.access {
        Access::Target(patch) if patch.expands_wildcards() => {
            let body = used.site.resource.filter(|_| used.side == Side::Composed).map(|resource| &resource.body);
            if body.is_some_and(|body| !may_exist(body, &path.segments)) {
                let message =
                    "nothing in the `base` has this path in full, so the patch fails with `cannot expand ToFieldPath`";
                cx.error(used.path.node.range, message)
                    .help("a wildcard only overwrites: give the field a value in the `base`");
            }
        }
        // Where anything may be, so may a key that is really called `*`.
        _ if lookup
            .best()
            .and_then(|(_, schema)| schema.resolve(&path.prefix(depth), false).known())
            .is_some_and(|holder| matches!(holder.field("*"), Child::Known(_))) =>
        {
            cx.warning(segment_range(cx, used.path, depth), "`*` is not a wildcard here, but a key with that name")
                .help("`[*]` is expanded only in the `toFieldPath` of a patch that is not a combine");
        }
        _ => {}
    }
}

fn may_exist(node: &Node, path: &[Segment]) -> bool {
    match path.split_first() {
        Some(_) if node.is_unknown() || node.is_open => true,
        Some((first, rest)) if first.step.is_star() => node.children().any(|child| may_exist(child, rest)),
        Some((first, rest)) => node.child(&first.step).is_some_and(|child| may_exist(child, rest)),
        None => true,
    }
}
