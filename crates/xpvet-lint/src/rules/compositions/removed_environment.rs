use xpvet_model::functions::patch_and_transform::{Side, Site, Templates};
use xpvet_model::{Engine, Mode, Pipeline};

use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    name: "removed-environment",
    severity: Severity::Error,
    summary: "The built-in environment, on a release that no longer has it",
    explanation: "\
Crossplane 1.18 removed `spec.environment`, and the environment patches of native mode. In a pipeline,
function-environment-configs loads EnvironmentConfigs, and function-patch-and-transform has the patches.
`crossplane beta convert composition-environment` rewrites a Composition that is already a pipeline.

It is reported only where every release in question is 1.18 or newer.",
    example: Example {
        place: Place::Alone("composition.yaml"),
        bad: concat!(
            xrd_v2!(),
            composition!(
                "XDatabase",
                "environment:",
                "  environmentConfigs: [{ref: {name: shared}}]",
                "pipeline:",
                step!()
            )
        ),
        good: concat!(
            xrd_v2!(),
            composition!(
                "XDatabase",
                "pipeline:",
                "  - step: environment",
                "    functionRef: {name: function-environment-configs}",
                "    input:",
                "      apiVersion: environmentconfigs.fn.crossplane.io/v1beta1",
                "      kind: Input",
                "      spec:",
                "        environmentConfigs: [{ref: {name: shared}}]",
                step!()
            )
        ),
    },
    checks: &[Check::Pipeline(check_field), Check::Templates(check_patches)],
};

const HELP: &str = "use a pipeline that starts with function-environment-configs";

fn check_field(cx: &mut Context<'_>, pipeline: &Pipeline<'_>) {
    let (Some(composition), releases) = (pipeline.composition, cx.view.releases()) else { return };
    // On Crossplane 2 a native Composition is refused as a whole.
    let is_judged = releases.all_from(1, 18) && !(composition.mode == Mode::Native && releases.is_v2());
    if let Some(environment) = composition.spec.get("environment").filter(|_| is_judged) {
        let (severity, outcome) = match cx.view.package_root() {
            Some(_) => (Severity::Warning, "it is dropped silently"),
            None => (Severity::Error, "this Composition is refused"),
        };
        cx.report(severity, environment.head, format!("Crossplane 1.18 removed `spec.environment`, so {outcome}"))
            .help(HELP);
    }
}

fn check_patches(cx: &mut Context<'_>, site: Site<'_>, templates: &Templates) {
    let releases = cx.view.releases();
    if site.engine != Engine::Native
        || !releases.all_from(1, 18)
        || releases.is_v2()
        || templates.node.get("environment").is_some()
    {
        return;
    }
    let uses_environment = |(from, to): (Side, Side)| from == Side::Environment || to == Side::Environment;
    for ty in templates
        .written_patches()
        .filter(|patch| patch.sides().is_some_and(uses_environment))
        .filter_map(|patch| patch.node.get("type"))
    {
        cx.error(
            ty.range,
            "Crossplane 1.18 removed environment patches from native mode, so this Composition is refused",
        )
        .help(HELP);
    }
}
