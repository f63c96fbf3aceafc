//! What it costs to have many packages at hand that a project does not use.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use flate2::read::GzDecoder;
use ignore::overrides::OverrideBuilder;
use xpvet_syntax::yaml::{self, Node};

use crate::measure::{Bench, medians};
use crate::{Arguments, Result};

const KINDS: usize = 10;

pub(crate) fn run(bench: &Bench, arguments: &Arguments) -> Result {
    let all = family(arguments)?;
    let used: Vec<&PathBuf> = all.iter().step_by((all.len() / KINDS).max(1)).take(KINDS).collect();
    if used.is_empty() {
        return Ok(());
    }
    for (number, package) in used.iter().enumerate() {
        let crds = crds(package)?;
        let crd = crds.first().ok_or("a package has no CRD")?;
        let (group, version, kind) =
            crd.items_at(&["spec", "versions"]).iter().find_map(|it| names(crd, it)).ok_or("a CRD has no names")?;
        let object = format!(
            "apiVersion: {group}/{version}\nkind: {kind}\nmetadata: {{name: one}}\nspec: {{forProvider: {{}}}}\n"
        );
        bench.write(format!("project/{number}.yaml"), object)?;
    }
    let (root, count) = (bench.path("project"), used.len());
    let mut crowded = bench.check(&root, used.iter().copied());
    bench.check(&root, &all).env("XPVET_CACHE_DIR", bench.path("full")).output()?;
    crowded.env("XPVET_CACHE_DIR", bench.path("full"));
    let times = medians(&mut [bench.check(&root, used), crowded, bench.check(&root, &all)])?;
    println!("  {count} kinds, with only their packages cached: {:.1} ms", times[0]);
    println!("    with all {} cached: {:.2} times that", all.len(), times[1] / times[0]);
    println!("    with all also given as `--schemas`: {:.2} times that", times[2] / times[0]);
    Ok(())
}

/// The files that `--family` picks, in order.
pub(crate) fn family(arguments: &Arguments) -> Result<Vec<PathBuf>> {
    let Some(folder) = &arguments.packages else { return Ok(Vec::new()) };
    let pattern = OverrideBuilder::new(folder).add(&arguments.family)?.build()?;
    let mut files = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    files.retain(|file| pattern.matched(file, false).is_whitelist());
    files.sort();
    Ok(files)
}

pub(crate) fn crds(package: &Path) -> Result<Vec<Node>> {
    let text = io::read_to_string(GzDecoder::new(File::open(package)?))?;
    let documents = yaml::parse(&text).into_iter().filter_map(|document| document.root.ok());
    Ok(documents.filter(|node| node.str_at(&["kind"]) == Some("CustomResourceDefinition")).collect())
}

/// The group, version and kind.
pub(crate) fn names<'n>(crd: &'n Node, version: &'n Node) -> Option<(&'n str, &'n str, &'n str)> {
    Some((crd.str_at(&["spec", "group"])?, version.str_at(&["name"])?, crd.str_at(&["spec", "names", "kind"])?))
}
