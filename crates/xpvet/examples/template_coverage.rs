//! Counts how much of the Go templates in some projects gets a type: `template_coverage SCHEMAS PROJECT...`.

use std::collections::{BTreeMap, BTreeSet};
use std::error::Error;
use std::path::PathBuf;

use xpvet_model::functions::go_templating::{Access, Purpose, Script, Typed};
use xpvet_model::{Pipeline, TypeRef, View};
use xpvet_workspace::{Overrides, Workspace, cache_dir};

/// For each subject, how many have a type and how many there are.
type Counts = BTreeMap<&'static str, (usize, usize)>;

fn main() -> Result<(), Box<dyn Error>> {
    let mut paths = std::env::args_os().skip(1).map(PathBuf::from);
    let schemas = vec![paths.next().ok_or("usage: template_coverage SCHEMAS PROJECT...")?];
    let mut counts = Counts::new();
    for root in paths {
        let (schemas, cache_dir) = (schemas.clone(), cache_dir());
        let overrides = Overrides { root: Some(root.clone()), schemas, cache_dir, ..Overrides::default() };
        let project = Workspace::open(&[root], &overrides)?.load().project;
        for file in project.files() {
            let view = project.view(file);
            for pipeline in file.objects.iter().filter_map(|object| view.pipeline(object)) {
                for script in pipeline.stages.iter().flat_map(|stage| &stage.script) {
                    count(&mut counts, &view, &pipeline, script);
                }
            }
        }
    }
    for (subject, (typed, all)) in counts {
        println!("{subject}: {typed} of {all} ({:.1}%)", 100.0 * typed as f64 / all as f64);
    }
    Ok(())
}

fn count(counts: &mut Counts, view: &View<'_>, pipeline: &Pipeline<'_>, script: &Script<'_>) {
    let mut add = |subject, is_typed: bool| {
        let (typed, all) = counts.entry(subject).or_default();
        (*typed, *all) = (*typed + usize::from(is_typed), *all + 1);
    };
    // A chain counts once, by its last segment.
    let accesses = || script.facts.accesses.iter().filter(|access| !access.name.is_empty());
    let starts: BTreeSet<_> = accesses().map(|access| (&access.span.file, access.span.range.start())).collect();
    for access in accesses().filter(|access| !starts.contains(&(&access.span.file, access.span.range.end() + 1))) {
        let is_typed = is_typed(script, access);
        add("reads", is_typed);
        if access.holder.place().is_some_and(|place| place.is_in_composite()) {
            add("reads of the composite", is_typed);
            if pipeline.composite.best().is_some() {
                add("reads of a composite whose XRD is at hand", is_typed);
            }
        }
    }
    for document in &script.documents {
        let type_ref = TypeRef::read(&document.body);
        add("documents with a kind", type_ref.is_some());
        let has_schema = type_ref.is_some_and(|type_ref| view.lookup(&type_ref).best().is_some());
        add("documents with a schema or of a meta kind", has_schema || document.purpose == Purpose::Meta);
    }
    add("templates whose whole output is read", script.unread == 0);
}

/// Whether what it reads from is known well enough to say if the field exists.
fn is_typed(script: &Script<'_>, access: &Access) -> bool {
    match &access.holder {
        Typed::Dictionary(position) => script.facts.dictionaries[*position].contains(&access.name),
        holder => holder.schema().is_some_and(|it| !it.preserves_unknown || it.property(&access.name).is_some()),
    }
}
