use std::collections::BTreeSet;

use xpvet_model::{Callee, Key, Object, Serving, Stage, View};

use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    name: "no-packages-declared",
    severity: Severity::Info,
    summary: "A project that needs packages and does not say which",
    explanation: "\
With no package file and no Provider, Function or Configuration object, the packages must be installed from somewhere
else. Instead of an error for each resource, the project gets this one list. Functions that are kept for
`crossplane render` say nothing about the cluster, and do not count.

Declaring the packages, or listing them in `xpvet.toml`, also tells xpvet which versions to check against.",
    example: Example {
        place: Place::Alone("bucket.yaml"),
        bad: "\
apiVersion: s3.aws.upbound.io/v1beta1
kind: Bucket
metadata: {name: logs}",
        good: "\
apiVersion: pkg.crossplane.io/v1
kind: Provider
metadata: {name: provider-aws-s3}
spec: {package: 'xpkg.crossplane.io/crossplane-contrib/provider-aws-s3:v1.23.0'}
---
apiVersion: s3.aws.upbound.io/v1beta1
kind: Bucket
metadata: {name: logs}",
    },
    checks: &[Check::Object(check)],
};

/// Only the project's first object that needs a package looks at the others.
fn check(cx: &mut Context<'_>, object: &Object) {
    if cx.view.declares_packages() || !cx.view.is_first(&Key::NeedsPackages, object) {
        return;
    }
    let users = cx.view.all(&Key::NeedsPackages);
    let needed: BTreeSet<String> =
        users.flat_map(|user| cx.view.as_seen_from(user.file, |view| needs(view, user.object))).collect();
    if let Some(type_ref) = object.type_ref.as_ref().filter(|_| !needed.is_empty()) {
        let listed = Vec::from_iter(needed).join(", ");
        cx.info(type_ref.kind_node.range, format!("this project declares no packages; its cluster needs {listed}"))
            .help("declare them in a `crossplane.yaml` or as install objects, or list them in `xpvet.toml`");
    }
}

fn needs<'p>(view: &View<'p>, object: &'p Object) -> Vec<String> {
    let pipeline = view.pipeline(object);
    let composed = pipeline.iter().flat_map(|pipeline| &pipeline.resources).filter_map(|it| it.type_ref.as_ref());
    let providers = composed.chain(&object.type_ref).filter_map(|type_ref| match view.serving(type_ref) {
        Serving::Undeclared(id) => Some(id.to_string()),
        _ => None,
    });
    let stages = pipeline.iter().flat_map(|pipeline| &pipeline.stages);
    providers.chain(stages.filter_map(|stage| function(view, stage))).collect()
}

fn function(view: &View<'_>, stage: &Stage<'_>) -> Option<String> {
    let name = stage.step?.function_ref()?.as_str()?;
    let is_needed = !matches!(view.callee(name), Callee::Provided | Callee::MayBeHidden(_));
    is_needed.then(|| stage.function.package_name().unwrap_or(name).to_owned())
}
