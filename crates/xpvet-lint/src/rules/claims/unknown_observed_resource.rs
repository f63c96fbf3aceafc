use std::collections::BTreeSet;

use xpvet_model::{Found, Key, Object, TypeRef, View};

use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    name: "unknown-observed-resource",
    severity: Severity::Warning,
    summary: "An observed resource whose `composition-resource-name` no Composition has",
    explanation: "\
`crossplane render --observed-resources` pairs each observed resource with a composed one by the annotation
`crossplane.io/composition-resource-name`. One that matches none is ignored, so patches that read it never fire and the
test shows less than it seems to.

It is judged by the nearest Compositions, and only if all of their resources can be read.",
    example: Example {
        place: Place::Document,
        bad: "\
apiVersion: rds.aws.upbound.io/v1beta1
kind: Instance
metadata:
  name: reports-x7k2p
  annotations:
    crossplane.io/composition-resource-name: database",
        good: "\
apiVersion: rds.aws.upbound.io/v1beta1
kind: Instance
metadata:
  name: reports-x7k2p
  annotations:
    crossplane.io/composition-resource-name: instance",
    },
    checks: &[Check::Object(check)],
};

fn check(cx: &mut Context<'_>, object: &Object) {
    let (view, Some(node), Some(type_ref)) = (cx.view, object.observed_name(), &object.type_ref) else { return };
    let Some(name) = node.as_str().filter(|_| !view.may_hide("Composition")) else { return };
    let mut alike = BTreeSet::new();
    for found in view.nearest(&Key::Composition) {
        let Some(resources) = resources_of(view, found) else { return };
        if resources.iter().any(|(other, _)| other == name) {
            return;
        }
        let is_alike = |ty: &Option<TypeRef>| ty.as_ref().is_some_and(|ty| ty.is(&type_ref.group, &type_ref.kind));
        alike.extend(resources.into_iter().filter(|(_, ty)| is_alike(ty)).map(|(name, _)| name));
    }
    // If nothing near composes the kind, or something further away has the name, it belongs to another Composition.
    let has_name =
        |found| resources_of(view, found).is_some_and(|resources| resources.iter().any(|(other, _)| other == name));
    if alike.is_empty() || view.all(&Key::Composition).any(has_name) {
        return;
    }
    let editor = cx.editor();
    let finding =
        cx.warning(node.range, format!("no composed resource is called `{name}`, so rendering ignores this one"));
    let only = alike.first().filter(|_| alike.len() == 1).map(String::as_str);
    match only.or_else(|| Some(spelling::closest(name, alike.iter().map(String::as_str))?.name)) {
        Some(meant) => finding.suggest(meant, editor.set_string(node, meant)),
        None => finding.help(format!("the resources of this kind are {}", wording::list(&alike, "and"))),
    };
}

/// The name and type of each resource, if all are known.
fn resources_of<'p>(view: &View<'p>, found: Found<'p>) -> Option<Vec<(String, Option<TypeRef>)>> {
    let pipeline = view.as_seen_from(found.file, |view| view.pipeline(found.object))?;
    if pipeline.is_open() || view.is_partial(found.file, found.object) {
        return None;
    }
    pipeline.resources.iter().map(|resource| Some((resource.name()?.to_owned(), resource.type_ref.clone()))).collect()
}
