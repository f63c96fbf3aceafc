use xpvet_model::functions::patch_and_transform::{Access, PathUse, Side};

use super::wrong_path::segment_range;
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    name: "unknown-environment-field",
    severity: Severity::Warning,
    summary: "A patch that reads from the environment what nothing puts there",
    explanation: "\
The environment starts empty. An earlier function-environment-configs step fills it with the `data` of EnvironmentConfigs,
and patches can write to it, for the resources after theirs. A patch whose source is not there is skipped silently. Paths start inside `data`, so they
have no `data.` in front.

EnvironmentConfigs often differ between clusters, so where one is loaded, only a near miss of a key in the project's copy
is reported.",
    example: Example {
        place: Place::Patch,
        bad: "- type: FromEnvironmentFieldPath\n  fromFieldPath: region\n  toFieldPath: spec.forProvider.tags.region",
        good: "- type: FromCompositeFieldPath\n  fromFieldPath: spec.parameters.region\n  toFieldPath: spec.forProvider.tags.region",
    },
    checks: &[Check::Path(check)],
};

fn check(cx: &mut Context<'_>, used: &PathUse<'_>) {
    let (Access::Source(patch), Side::Environment, Some(path)) = (used.access, used.side, used.path.path()) else {
        return;
    };
    let Some(environment) = used.site.environment(cx.view) else { return };
    let Some((depth, known)) = environment.first_missing(path) else { return };
    let outcome =
        if patch.is_required() { "this required patch never gets a value" } else { "this patch is skipped silently" };
    let (node, segment) = (&used.path.node, &path.segments[depth]);
    let inside_data = path.steps().skip(1).cloned().collect();
    let guess = match segment.step.field().and_then(|name| spelling::typo_of(name, known)) {
        Some(name) => Some((name.to_owned(), cx.editor().replace_within(node, segment.range, name))),
        None if depth == 0
            && path.starts_with(&["data"])
            && path.segments.len() > 1
            && environment.first_missing(&inside_data).is_none() =>
        {
            Some((inside_data.to_string(), cx.editor().set_string(node, &inside_data.to_string())))
        }
        None if environment.loads_configs => return,
        None => None,
    };
    let message = format!("nothing puts `{}` in the environment, so {outcome}", path.prefix(depth + 1));
    let finding = cx.warning(segment_range(cx, used.path, depth), message);
    match guess {
        Some((name, edit)) => finding.suggest(&name, edit),
        None => finding.help(
            "before this patch runs, load it with function-environment-configs, or write it from an earlier resource",
        ),
    };
}
