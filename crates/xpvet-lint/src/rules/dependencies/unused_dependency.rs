use rustc_hash::FxHashSet;
use xpvet_model::functions::Function;
use xpvet_model::functions::go_templating::Source;
use xpvet_model::{Dependency, Key, Object, PackageKind, Role, View, paths};
use xpvet_packages::{PackageId, catalog};

use super::declaration::effective;
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    name: "unused-dependency",
    severity: Severity::Info,
    summary: "A dependency that nothing in its package uses",
    explanation: "\
Every cluster that installs the package also runs this provider or function, and gets a provider's CRDs.

Nothing is reported where the use may be out of sight: in a package with no Composition, with a template, or with a
Configuration among its dependencies, nor for a provider if some step's output is unknown.",
    example: Example {
        place: Place::Alone("crossplane.yaml"),
        bad: "\
apiVersion: meta.pkg.crossplane.io/v1
kind: Configuration
metadata: {name: platform}
spec:
  dependsOn:
    - {function: xpkg.crossplane.io/crossplane-contrib/function-auto-ready, version: v0.5.0}
    - {provider: xpkg.crossplane.io/crossplane-contrib/provider-helm, version: v1.0.0}
---
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata: {name: app}
spec:
  compositeTypeRef: {apiVersion: example.org/v1, kind: App}
  mode: Pipeline
  pipeline: [{step: ready, functionRef: {name: crossplane-contrib-function-auto-ready}}]",
        good: "\
apiVersion: meta.pkg.crossplane.io/v1
kind: Configuration
metadata: {name: platform}
spec:
  dependsOn:
    - {function: xpkg.crossplane.io/crossplane-contrib/function-auto-ready, version: v0.5.0}",
    },
    checks: &[Check::Object(check)],
};

/// What the objects of a package use.
#[derive(Default)]
struct Uses {
    providers: FxHashSet<PackageId>,
    /// The names in `functionRef`, and the packages that they seem to mean.
    functions: FxHashSet<String>,
    has_unknown_output: bool,
    has_unknown_call: bool,
}

fn check(cx: &mut Context<'_>, object: &Object) {
    let (Role::Package(package), root) = (&object.role, paths::folder(&cx.file.path)) else { return };
    let has_template =
        ["Composition", "Operation"].iter().any(|&kind| cx.view.exists(&Key::Unreadable(kind.into()), root));
    let has_configuration = package.dependencies.iter().any(|it| it.kind == PackageKind::Configuration);
    if has_template || has_configuration || !cx.view.exists(&Key::Composition, root) {
        return;
    }
    // The text alone shows most uses, and is far cheaper to search than a pipeline is to build.
    let (mut uses, mut unused) = (Uses::default(), effective(cx, object));
    let users = || cx.view.under(&Key::NeedsPackages, root);
    users().for_each(|user| cx.view.as_seen_from(user.file, |view| uses.add_written(view, user.object)));
    for user in users() {
        unused.retain(|dependency| uses.is_unused(dependency));
        if unused.iter().all(|dependency| dependency.kind == PackageKind::Function) {
            break;
        }
        cx.view.as_seen_from(user.file, |view| uses.add_composed(view, user.object));
    }
    for dependency in unused.into_iter().filter(|dependency| uses.is_unused(dependency)) {
        let name = dependency.name().unwrap_or_default();
        cx.info(
            dependency.source.range,
            format!("nothing in this package uses {name}, but installing it brings that too"),
        );
    }
}

impl Uses {
    fn add_written(&mut self, view: &View<'_>, object: &Object) {
        self.add_groups(&object.node);
        for step in object.steps() {
            let Some(name) = step.function_ref() else { continue };
            let (function, _) = Function::identify(view, step);
            self.has_unknown_call |= name.is_unknown();
            self.functions.extend(name.as_str().into_iter().chain(function.package_name()).map(str::to_owned));
            let template = Source::of_step(view, step, function);
            let lines = template.iter().flat_map(|template| template.text.lines());
            lines.filter_map(|line| line.trim_start().strip_prefix("apiVersion: ")).for_each(|it| self.add_group(it));
        }
    }

    fn add_composed<'p>(&mut self, view: &View<'p>, object: &'p Object) {
        let Some(pipeline) = view.pipeline(object) else { return };
        self.has_unknown_output |= pipeline.is_open() || pipeline.resources.iter().any(|it| it.type_ref.is_none());
        pipeline.resources.iter().for_each(|resource| self.add_groups(&resource.body));
    }

    /// At any depth, because one resource may wrap another.
    fn add_groups(&mut self, node: &Node) {
        self.add_group(node.str_at(&["apiVersion"]).unwrap_or_default());
        node.children().for_each(|child| self.add_groups(child));
    }

    fn add_group(&mut self, api_version: &str) {
        self.providers
            .extend(api_version.split_once('/').into_iter().flat_map(|(group, _)| catalog::providers_of(group)));
    }

    fn is_unused(&self, dependency: &Dependency) -> bool {
        let (Some(identity), Some(object_name)) = (dependency.identity(), &dependency.object_name) else {
            return false;
        };
        if dependency.kind == PackageKind::Function {
            let is_call = |name: &String| name == object_name || name.contains(identity);
            return !self.has_unknown_call && !self.functions.iter().any(is_call);
        }
        let is_used =
            |id: &PackageId| self.providers.iter().any(|used| used == id || used.brings().as_ref() == Some(id));
        !self.has_unknown_output && !dependency.ids.is_empty() && !dependency.ids.iter().any(is_used)
    }
}
