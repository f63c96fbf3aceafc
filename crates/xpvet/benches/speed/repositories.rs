//! Real repositories: each alone, all together, and ten copies of all.

use std::fs;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use xpvet_model::paths;
use xpvet_syntax::yaml;

use crate::measure::{Bench, median, medians, testdata};
use crate::{Arguments, Result};

pub(crate) fn start(bench: &Bench, _: &Arguments) -> Result {
    println!("  the demo project: {:.1} ms", medians(&mut [bench.check(&testdata("demo"), None)])?[0]);
    Ok(())
}

pub(crate) fn run(bench: &Bench, arguments: &Arguments) -> Result {
    let Some(source) = &arguments.repositories else { return Ok(()) };
    let files = files_under(source)?;
    for file in &files {
        let (name, content) = (file.strip_prefix(source)?, fs::read(file)?);
        (0..10).try_for_each(|copy| bench.write(Path::new("all").join(copy.to_string()).join(name), &content))?;
    }
    let (one, ten) = (bench.path("all/0"), bench.path("all"));
    each_alone(bench, &one, arguments.packages.as_ref())?;

    let mut parsing = bench.command(std::env::current_exe()?);
    parsing.arg("--parse").arg(&ten);
    let check = |root| bench.check(root, &arguments.packages);
    let times = medians(&mut [check(&ten), check(&one), parsing])?;
    println!("  ten copies ({} files): {:.0} ms, {:.0} MB", files.len() * 10, times[0], bench.megabytes(&check(&ten))?);
    println!("    {:.1} times one copy ({:.0} ms)", times[0] / times[1], times[1]);
    println!("    {:.1} times only parsing ({:.0} ms)", times[0] / times[2], times[2]);
    Ok(())
}

fn each_alone(bench: &Bench, folder: &Path, packages: Option<&PathBuf>) -> Result {
    let roots = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    let mut checks: Vec<_> = roots.iter().map(|root| bench.check(root, packages)).collect();
    let times = medians(&mut checks)?;
    let sizes = checks.iter().map(|check| bench.megabytes(check)).collect::<Result<Vec<_>>>()?;
    let [slowest, largest] = [&times, &sizes].map(|values| values.iter().copied().fold(0.0, f64::max));
    let (time, size) = (median(times), median(sizes));
    println!("  one of {}: median {time:.0} ms, {size:.0} MB; at most {slowest:.0} ms, {largest:.0} MB", roots.len());
    Ok(())
}

/// Each tree is dropped at once, which is the quickest way.
pub(crate) fn parse(folder: &Path) -> Result {
    files_under(folder)?.par_iter().filter(|file| paths::is_manifest(&file.to_string_lossy())).try_for_each(|file| {
        std::hint::black_box(yaml::parse(&fs::read_to_string(file)?));
        Ok(())
    })
}

fn files_under(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = ignore::WalkBuilder::new(folder).standard_filters(false).build();
    let entries = entries.collect::<std::result::Result<Vec<_>, _>>()?.into_iter();
    Ok(entries.filter(|entry| entry.file_type().is_some_and(|kind| kind.is_file())).map(|it| it.into_path()).collect())
}
