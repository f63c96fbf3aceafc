//! Turns a native Composition into a pipeline that does the same, or says why that cannot be done.

mod functions;
mod layout;
mod mending;
mod trial;

use xpvet_model::Pipeline;
use xpvet_model::functions::Function;
use xpvet_syntax::Range;

use self::functions::Callees;
use crate::rules::prelude::*;
use crate::{FileEdit, Fix};

/// The fields of `spec` that stay, or that move into a step.
const CARRIED: [&str; 6] =
    ["compositeTypeRef", "writeConnectionSecretsToNamespace", "mode", "resources", "patchSets", "environment"];

pub(super) struct Conversion {
    pub(super) fix: Fix,
    /// What the user still has to know or do.
    pub(super) advice: String,
}

/// Something that only the user can mend.
pub(super) struct Blocker {
    pub(super) range: Range,
    pub(super) reason: String,
    pub(super) help: Option<String>,
}

impl Blocker {
    fn new(range: Range, reason: impl Into<String>, help: &str) -> Self {
        Self { range, reason: reason.into(), help: Some(help.to_owned()) }
    }
}

/// `known` holds the findings on the Composition as it is, which are no reason to leave it alone.
pub(super) fn convert(cx: &Context<'_>, native: &Pipeline<'_>, known: &[Finding]) -> Result<Conversion, Vec<Blocker>> {
    let root = &native.object.node;
    let spec = root.get("spec").unwrap_or(root);
    let loads_environment = spec.entries_at(&["environment"]).iter().any(|entry| entry.key != "patches");
    let callees = Callees::find(cx.view, loads_environment);

    let (mut edits, mut blockers) = mending::keep_behaviour(cx, native, spec);
    blockers.extend(leftovers(spec));
    let trial = trial::run(cx, native, &callees, known, &edits);
    edits.extend(trial.edits);
    blockers.extend(trial.blockers);
    blockers.sort_by_key(|blocker| blocker.range);
    blockers.dedup_by_key(|blocker| blocker.range);
    if !blockers.is_empty() {
        return Err(blockers);
    }
    let edit = layout::rewrite(&cx.file.text, root, edits, &callees).ok_or_else(|| {
        let reason = "its `spec` cannot be moved safely as it is written";
        vec![Blocker::new(
            spec.head,
            reason,
            "write `spec` as block YAML, with each anchor above its aliases' new place",
        )]
    })?;

    let mut advice = "move `resources` into a function-patch-and-transform step".to_owned();
    if spec.items_at(&["resources"]).iter().any(|resource| resource.get("name").is_none()) {
        advice += "; if composites exist, first apply just the resources' names on Crossplane 1, so that a pipeline finds them";
    }
    if !callees.undeclared.is_empty() {
        let names = callees.undeclared.iter().filter_map(|function| Function::package_name(*function));
        advice += &format!("; the cluster needs {}", wording::list(names, "and"));
    }
    let edits = [FileEdit { file: cx.file.path.clone(), edit }].into_iter().chain(callees.additions).collect();
    Ok(Conversion { fix: Fix { title: "Convert to a pipeline".to_owned(), is_safe: false, edits }, advice })
}

fn leftovers(spec: &Node) -> impl Iterator<Item = Blocker> {
    spec.entries().iter().filter(|entry| !CARRIED.contains(&entry.key.as_str())).map(|entry| {
        let reason = match entry.key.as_str() {
            "pipeline" => "the Composition has a `pipeline` already, which native mode never ran".to_owned(),
            key => format!("a Composition of Crossplane 2 has no place for `{key}`"),
        };
        Blocker::new(entry.node.head, reason, "remove it, if nothing relies on it")
    })
}
