use xpvet_model::{Callee, Declared, Dependency, Found, Key, PackageKind, Pipeline, Step};
use xpvet_packages::{PackageId, Reference, catalog};

use super::addition::Wanted;
use super::declaration::{note_hidden, span};
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    name: "unknown-function",
    severity: Severity::Warning,
    summary: "A `functionRef` that names no Function",
    explanation: "\
A step calls a Function object by its `metadata.name`. If there is none, the pipeline stops at that step.

| How the function is installed | Its name |
|---|---|
| a Function object | what its author chose |
| a dependency on `xpkg.example.org/acme/function-tags` | `acme-function-tags` |
| the folder `functions/db` of the project `xpkg.example.org/acme/platform` | `acme-platformdb` |

Nothing is reported until the project holds some Function. It is an info where a package calls one of its dependencies
by a name that only a Function kept for `crossplane render` has.",
    example: Example {
        place: Place::Step,
        bad: "\
- step: ready
  functionRef: {name: function-auto-ready}",
        good: "\
- step: more
  functionRef: {name: function-patch-and-transform}
  input:
    apiVersion: pt.fn.crossplane.io/v1beta1
    kind: Resources
    resources: [{name: instance}]",
    },
    checks: &[Check::Pipeline(check)],
};

fn check(cx: &mut Context<'_>, pipeline: &Pipeline<'_>) {
    for step in pipeline.stages.iter().filter_map(|stage| stage.step) {
        let Some((node, name)) = step.function_ref().and_then(|node| Some((node, node.as_str()?))) else { continue };
        match cx.view.callee(name) {
            Callee::Declared(declared) => check_render_only(cx, node, name, &declared),
            Callee::MayBeHidden(cover) => note_hidden(cx, name, cover),
            Callee::Unknown if cx.view.declares_packages() => {
                cx.unchecked("no Function to compare with", name, "declare the function, or list it in `xpvet.toml`");
            }
            Callee::Undeclared if !cx.view.is_partial(cx.file, pipeline.object) => report(cx, step, node, name),
            _ => {}
        }
    }
}

fn report(cx: &mut Context<'_>, step: &Step, node: &Node, name: &str) {
    let id = meant_package(step, name);
    let declared = namesake(cx, name, id.as_ref());
    // An overlay may rename the Function, and someone else chose the name of one that the cluster provides.
    if declared.is_some_and(|declared| cx.view.is_partial(declared.file, declared.object))
        || id.as_ref().is_some_and(|id| cx.view.is_provided(id))
    {
        return;
    }
    let embedded = cx.view.embedded_functions();
    let closest = spelling::closest(name, embedded.iter().map(String::as_str)).filter(|_| id.is_none());
    let right = declared.and_then(|it| it.dependency.object_name.as_deref()).or(closest.map(|closest| closest.name));
    // Adding the package mends every step that calls it.
    if right.is_none() && !cx.is_new(name) {
        return;
    }
    let addition = id.as_ref().and_then(|id| Wanted { id, name: Some(name), is_namespaced: false }.addition(cx.view));
    let editor = cx.editor();
    let finding = cx.warning(node.range, format!("no Function is named `{name}`, so the pipeline stops at this step"));
    if let Some(right) = right {
        finding.suggest(right, editor.set_string(node, right));
        finding.related(declared.as_ref().map(span), format!("this is installed as `{right}`"));
    } else if let Some(addition) = addition {
        addition.offer(finding);
    }
}

fn meant_package(step: &Step, name: &str) -> Option<PackageId> {
    let by_name = Reference::parse(name).ok().and_then(|name| catalog::identify(&name).pop());
    let by_input = || catalog::function_for_input(step.input()?.str_at(&["apiVersion"])?);
    by_name.filter(PackageId::is_function).or_else(by_input)
}

/// The declared Function that is the same package or, if the package is not known, has nearly that name.
fn namesake<'p>(cx: &Context<'p>, name: &str, id: Option<&PackageId>) -> Option<Declared<'p>> {
    let is_function = |it: &Dependency| it.kind == PackageKind::Function && it.object_name.is_some();
    if let Some(same) = id.and_then(|id| cx.view.declarations_of(id).into_iter().find(|it| is_function(it.dependency)))
    {
        return Some(same);
    }
    let functions = cx.view.declarations(&Key::DeclaresAny(PackageKind::Function), is_function);
    let names = functions.iter().filter_map(|declared| declared.dependency.object_name.as_deref());
    let closest = spelling::typo_of(name, names);
    functions.iter().copied().find(|Declared { dependency, .. }| {
        dependency.name() == Some(name) || dependency.object_name.as_deref() == closest
    })
}

fn check_render_only(cx: &mut Context<'_>, node: &Node, name: &str, declared: &[Declared<'_>]) {
    let is_for_render = |found: Found<'_>| found.object.as_install().is_some_and(|install| install.is_for_render);
    let Some(identity) = declared.first().and_then(|first| first.dependency.identity()) else { return };
    let mut own = cx.view.configurations().flat_map(Found::declared);
    if let Some(dependency) = own.find(|own| own.dependency.identity() == Some(identity))
        && let Some(right) = dependency.dependency.object_name.as_deref().filter(|right| *right != name)
        && cx.view.all(&Key::DeclaresFunction(name.into())).all(is_for_render)
    {
        let edit = cx.editor().set_string(node, right);
        let message = format!("this package installs the function as `{right}`, so `{name}` must be installed by hand");
        cx.info(node.range, message).suggest(right, edit).related(span(&dependency), "the dependency");
    }
}
