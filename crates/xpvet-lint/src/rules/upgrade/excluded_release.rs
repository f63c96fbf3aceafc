use xpvet_model::Object;

use crate::rules::prelude::*;

macro_rules! package {
    ($version:literal) => {
        concat!(
            "apiVersion: meta.pkg.crossplane.io/v1\nkind: Configuration\nmetadata: {name: platform}\nspec:\n",
            "  crossplane:\n    version: '",
            $version,
            "'"
        )
    };
}

pub(super) static RULE: Rule = Rule {
    name: "excluded-release",
    severity: Severity::Error,
    summary: "A package whose `crossplane.version` excludes the release that you named",
    explanation: "\
Crossplane does not install such a package: `package is not compatible with Crossplane version`. Constraints such as
`^v1.14` and `<v2.0.0` end before Crossplane 2.

It is reported only where `--crossplane-version` or `xpvet.toml` names a release.",
    example: Example { place: Place::OnV2("crossplane.yaml"), bad: package!("^v1.14.0"), good: package!(">=v1.14.0") },
    checks: &[Check::Object(check)],
};

fn check(cx: &mut Context<'_>, object: &Object) {
    if let Some((package, named)) = object.as_package().zip(cx.view.project.settings.releases)
        && let Some(constraint) = package.spec.at(&["crossplane", "version"]).filter(|node| node.as_str().is_some())
        && package.releases.narrow(named).is_none()
    {
        let written = wording::value(constraint);
        cx.error(constraint.range, format!("{written} excludes {named}, which refuses to install this package"))
            .help("widen the constraint once the package works there");
    }
}
