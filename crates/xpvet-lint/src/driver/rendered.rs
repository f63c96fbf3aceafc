//! Rendered resources, against their kinds. Each finding goes to the text that produced the field.

use xpvet_model::{Composed, Engine, Mode, Project, SourceFile, Span, TypeRef};
use xpvet_render::{Origin, Rendered, Resource, Value};
use xpvet_syntax::Range;
use xpvet_syntax::yaml::Node;

use super::{FileReport, objects, one_per_mistake, values};
use crate::Finding;
use crate::context::Context;
use crate::rule::Check;

/// The name of a resource's printed text, to which no finding is left pointing.
const PRINTED: &str = "<rendered>";

/// Checks the resources of one render, but not those of the renders nested in it.
pub(crate) fn check_rendered(project: &Project, rendered: &Rendered<'_>) -> FileReport {
    let composition = rendered.composition;
    let is_native = composition.object.as_composition().is_some_and(|it| it.mode == Mode::Native);
    let engine = if is_native { Engine::Native } else { Engine::Function };
    let printed =
        |resource: &Resource| SourceFile::parse_plain(PRINTED.into(), resource.value.to_yaml().unwrap_or_default());
    let files: Vec<SourceFile> = rendered.resources.iter().map(printed).collect();
    let view = project.view(composition.file);
    let written = Resource { name: "".into(), value: rendered.composite.clone(), is_provisional: true };
    let (composite, fallback) = (printed(&written), composition.file.span(composition.object.node.head));
    let mut cx = Context::new(&view);
    let mut findings = Vec::new();
    // Native mode prunes the status, which the rules for patches say.
    for object in composite.objects.iter().filter(|_| !is_native) {
        let Some((type_ref, status)) = object.type_ref.as_ref().zip(object.node.get("status")) else { continue };
        cx.file = &composite;
        values::check_status(&mut cx, &view.lookup(type_ref), status);
        findings.extend(cx.findings.drain(..).filter_map(|it| relocate(it, &object.node, &written, &fallback)));
    }
    for (resource, file) in rendered.resources.iter().zip(&files) {
        let Some(body) = file.objects.first().map(|object| object.node.clone()) else { continue };
        cx.file = file;
        let composed =
            Composed { file, engine, name: None, type_ref: TypeRef::read(&body), body, may_be_completed: false };
        objects::check_composed(&mut cx, &composed, resource.is_provisional);
        let moved = cx.findings.drain(..).filter_map(|finding| relocate(finding, &composed.body, resource, &fallback));
        findings.extend(moved);
    }
    FileReport { findings: one_per_mistake(findings), gaps: cx.gaps, ..FileReport::default() }
}

fn relocate(mut finding: Finding, body: &Node, resource: &Resource, fallback: &Span) -> Option<Finding> {
    // Which packages a project declares does not depend on what is rendered.
    let is_about_packages = finding.rule.checks.iter().any(|check| matches!(check, Check::TypeRef(_)))
        && !matches!(finding.rule.name, "unknown-kind" | "unknown-version");
    if is_about_packages || &*finding.span.file != PRINTED {
        return None;
    }
    let (node, origin) = trace(body, &resource.value, finding.span.range);
    let is_key = node.head == finding.span.range;
    if resource.is_provisional && values::is_awaited(node) && finding.rule.name != "unknown-field" {
        return None;
    }
    finding.span =
        origin.map_or(fallback.clone(), |origin| origin.span(if is_key { origin.key } else { origin.value }));
    finding.related.retain(|label| &*label.span.file != PRINTED);
    finding.fixes.clear();
    Some(finding)
}

/// The narrowest printed node at a range, and the last origin on the way there.
fn trace<'a>(mut node: &'a Node, mut value: &'a Value, range: Range) -> (&'a Node, Option<&'a Origin>) {
    let mut origin = value.origin.as_ref();
    // A mapping with no key of its own is pointed at by its first key, which then stands for that field instead.
    while node.head != range || node.entries().first().is_some_and(|first| first.node.head == range) {
        let fields = node.entries().iter().filter_map(|entry| Some((&entry.node, value.at(&[&entry.key])?)));
        let mut children = fields.chain(node.items().iter().zip(value.items()));
        let Some(child) = children.find(|(child, _)| child.head.cover(child.range).contains(range)) else { break };
        (node, value) = child;
        origin = value.origin.as_ref().or(origin);
    }
    (node, origin)
}
