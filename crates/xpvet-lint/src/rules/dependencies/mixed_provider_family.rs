use xpvet_model::{Dependency, Object};
use xpvet_packages::Reference;

use super::declaration::{earlier, effective, publisher, skips_resolution, span};
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    name: "mixed-provider-family",
    severity: Severity::Warning,
    summary: "Members of one provider family from different registries or organisations",
    explanation: "\
Each member of a family depends on the family package of its own registry and organisation. Mixing them installs two
family packages, which claim the same ProviderConfig CRDs, so one stays unhealthy. Members from different sources also
get no permission to resolve references to each other's kinds.",
    example: Example {
        place: Place::Alone("crossplane.yaml"),
        bad: "\
apiVersion: meta.pkg.crossplane.io/v1
kind: Configuration
metadata: {name: platform}
spec:
  dependsOn:
    - {provider: xpkg.upbound.io/upbound/provider-aws-s3, version: v1}
    - {provider: xpkg.crossplane.io/crossplane-contrib/provider-aws-iam, version: v1}",
        good: "\
apiVersion: meta.pkg.crossplane.io/v1
kind: Configuration
metadata: {name: platform}
spec:
  dependsOn:
    - {provider: xpkg.upbound.io/upbound/provider-aws-s3, version: v1}
    - {provider: xpkg.upbound.io/upbound/provider-aws-iam, version: v1}",
    },
    checks: &[Check::Object(check)],
};

fn check(cx: &mut Context<'_>, object: &Object) {
    for dependency in effective(cx, object) {
        let Some((family, ours)) = dependency.family().zip(resolved_from(dependency)) else { continue };
        let mut members = earlier(cx, object, dependency, &family);
        members.retain(|member| member.dependency.family().as_ref() == Some(&family));
        let is_duplicate = members.iter().any(|member| member.dependency.ids == dependency.ids);
        let first = members.iter().find_map(|member| Some((member, resolved_from(member.dependency)?)));
        let Some((first, theirs)) = first.filter(|(_, theirs)| *theirs != ours && !is_duplicate) else { continue };
        let moved = dependency.source.as_str().unwrap_or_default().replacen(&ours, &theirs, 1);
        let keeps_meaning = Reference::parse(&moved).is_ok_and(|moved| moved.digest.is_none());
        let edit = cx.editor().set_string(&dependency.source, &moved).filter(|_| keeps_meaning);
        let message = format!(
            "this comes from `{ours}` and another of its family from `{theirs}`, so two copies of {family} claim the \
             same CRDs"
        );
        cx.warning(dependency.source.range, message)
            .related(span(first), "the other member")
            .fix(format!("Take it from `{theirs}`"), edit);
    }
}

/// Where it gets its family package. A mirrored member still asks for that of its origin, which the files do not show.
fn resolved_from(dependency: &Dependency) -> Option<String> {
    let reference = dependency.literal().filter(|_| !skips_resolution(dependency))?;
    let is_origin = matches!(reference.registry.as_deref()?, "xpkg.upbound.io" | "xpkg.crossplane.io");
    publisher(reference).filter(|_| is_origin)
}
