//! Checks the pipeline that a Composition would become. It is made of the Composition's own nodes, so that findings and
//! fixes refer to the text as it is.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use xpvet_model::{Composition, Mode, Object, Pipeline, Role, Step};
use xpvet_syntax::Range;
use xpvet_syntax::edit::Edit;
use xpvet_syntax::yaml::{Entry, Value};

use super::Blocker;
use super::functions::Callees;
use crate::driver;
use crate::rules::prelude::*;

#[derive(Default)]
pub(super) struct Trial {
    /// What spells out the defaults of native mode.
    pub(super) edits: Vec<Edit>,
    pub(super) blockers: Vec<Blocker>,
}

/// Whatever is graver than it is in `known`, and is not touched by `mended`, is new.
pub(super) fn run(
    cx: &Context<'_>,
    native: &Pipeline<'_>,
    callees: &Callees,
    known: &[Finding],
    mended: &[Edit],
) -> Trial {
    let mut trial = Trial::default();
    let Some(composition) = native.composition else { return trial };
    let mut before: FxHashMap<(&str, Range), Severity> = FxHashMap::default();
    for found in known {
        let severity = before.entry((found.rule.name, found.span.range)).or_insert(found.severity);
        *severity = found.severity.max(*severity);
    }
    let mended: BTreeSet<usize> = mended.iter().map(|edit| edit.range.start()).collect();
    // Elsewhere, a rule could only take the draft for a second copy of the Composition.
    let moved = composition.spec.entries().iter().filter(|entry| !is_kept(&entry.key));
    let moved: Vec<Range> = moved.map(|entry| entry.node.head.cover(entry.node.range)).collect();
    for found in driver::check_draft(cx.view, &draft(native.object, composition, callees)) {
        let range = found.span.range;
        let was = before.get(&(found.rule.name, range)).copied().unwrap_or(Severity::Info);
        let is_mended = mended.range(range.start()..range.end()).next().is_some() && found.rule.name == "format-verbs";
        if found.span.file != cx.file.path || !moved.iter().any(|extent| extent.contains(range)) || is_mended {
            continue;
        }
        match found.fixes.first().filter(|_| found.rule.name == "native-habit") {
            Some(fix) => trial.edits.extend(fix.edits.iter().map(|it| it.edit.clone())),
            None if found.severity > was => trial.blockers.push(blocker(found, callees)),
            None => {}
        }
    }
    trial
}

fn blocker(found: Finding, callees: &Callees) -> Blocker {
    let range = found.span.range;
    match callees.old_pin.as_ref().filter(|_| matches!(found.rule.name, "native-habit" | "function-too-old")) {
        Some(pin) => {
            let reason = format!("the project pins the function to {pin}, and {}", found.message);
            Blocker::new(range, reason, "upgrade function-patch-and-transform first")
        }
        None => Blocker { range, reason: format!("in a pipeline, {}", found.message), help: found.help },
    }
}

fn draft(object: &Object, native: &Composition, callees: &Callees) -> Object {
    let steps = steps(&native.spec, callees);
    let kept = native.spec.entries().iter().filter(|entry| is_kept(&entry.key)).cloned();
    let added = [entry("mode", text("Pipeline")), entry("pipeline", made(Value::Seq(steps.as_slice().into())))];
    let spec = map(kept.chain(added));
    let others = object.node.entries().iter().filter(|entry| entry.key != "spec").cloned();
    let node = map(others.chain([entry("spec", spec.clone())]));
    let steps = steps.into_iter().map(|node| Step { node }).collect();
    let composition = Composition { spec, type_ref: native.type_ref.clone(), mode: Mode::Pipeline, steps };
    Object { node, type_ref: object.type_ref.clone(), role: Role::Composition(composition.into()), hazards: Vec::new() }
}

/// Whether a field of `spec` stays where it is.
pub(super) fn is_kept(key: &str) -> bool {
    !["mode", "resources", "patchSets", "environment"].contains(&key)
}

/// The pipeline for a native `spec`.
pub(super) fn steps(spec: &Node, callees: &Callees) -> Vec<Node> {
    let (patches, mut selection): (Vec<Entry>, Vec<Entry>) =
        spec.entries_at(&["environment"]).iter().cloned().partition(|entry| entry.key == "patches");
    // The function has no `policy.resolve`, which is dealt with apart.
    for Entry { node, .. } in selection.iter_mut().filter(|entry| entry.key == "policy" && entry.node.is_map()) {
        node.value = Value::Map(node.entries().iter().filter(|entry| entry.key != "resolve").cloned().collect());
    }
    let environment = callees.environment_configs.as_ref().map(|function| {
        let input = [entry("spec", map(selection))];
        step("environment-configs", function, ("environmentconfigs.fn.crossplane.io/v1beta1", "Input"), input)
    });
    let templates = spec.entries().iter().filter(|entry| matches!(&*entry.key, "patchSets" | "resources")).cloned();
    let input = templates.chain((!patches.is_empty()).then(|| entry("environment", map(patches))));
    let input_type = ("pt.fn.crossplane.io/v1beta1", "Resources");
    environment
        .into_iter()
        .chain([step("patch-and-transform", &callees.patch_and_transform, input_type, input)])
        .collect()
}

fn step(name: &str, function: &str, (api_version, kind): (&str, &str), input: impl IntoIterator<Item = Entry>) -> Node {
    let input = map([entry("apiVersion", text(api_version)), entry("kind", text(kind))].into_iter().chain(input));
    map([entry("step", text(name)), entry("functionRef", map([entry("name", text(function))])), entry("input", input)])
}

/// A node that is not in the file, and so has no place.
fn made(value: Value) -> Node {
    Node::new(value, Range::default())
}

fn text(text: &str) -> Node {
    made(Value::Str(text.into()))
}

fn map(entries: impl IntoIterator<Item = Entry>) -> Node {
    made(Value::Map(entries.into_iter().collect()))
}

fn entry(key: &str, node: Node) -> Entry {
    Entry { key: key.into(), node }
}
