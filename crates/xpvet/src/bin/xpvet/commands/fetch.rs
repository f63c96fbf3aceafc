use std::collections::BTreeSet;
use std::io;
use std::path::PathBuf;
use std::process::ExitCode;

use xpvet_packages::{Lock, Outcome};
use xpvet_workspace::{Needs, Overrides, Workspace};

use super::Status;
use crate::progress::Bars;
use crate::terminal::{Stream, printable};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// A file or folder of the project
    #[arg(default_value = ".")]
    path: PathBuf,
    /// The project [default: the nearest folder with xpvet.toml, else the git work tree, else PATH]
    #[arg(long, value_name = "DIR")]
    root: Option<PathBuf>,
    /// The release whose default registry and constraint rules apply [default: inferred]
    #[arg(long, value_name = "VERSION")]
    crossplane_version: Option<String>,
    /// Write the digests to xpvet.lock, keeping those that it has
    #[arg(long)]
    lock: bool,
    /// Resolve every tag and constraint anew, and rewrite xpvet.lock if there is one
    #[arg(long)]
    update: bool,
    /// Fail unless xpvet.lock has exactly the project's packages
    #[arg(long, conflicts_with_all = ["lock", "update"])]
    locked: bool,
}

pub(super) fn run(arguments: &Arguments) -> Status {
    let releases = arguments.crossplane_version.as_deref().map(str::parse).transpose()?;
    let overrides = Overrides { root: arguments.root.clone(), releases, no_baseline: true, ..Overrides::default() };
    let is_root_enough = arguments.root.is_some() && arguments.path.as_os_str() == ".";
    let named = if is_root_enough { &[][..] } else { std::slice::from_ref(&arguments.path) };
    let mut workspace = Workspace::open(named, &overrides)?;
    if arguments.locked && workspace.lock.is_none() {
        return Err(format!("there is no {}; write it with `xpvet fetch --lock`", Lock::FILE_NAME).into());
    }
    let (needs, bars) = (Needs::of(&workspace.load().project), Bars::default());
    let fetch = if arguments.update { Workspace::update } else { Workspace::fetch };
    let outcomes = fetch(&workspace, &needs, &|progress| bars.show(progress));
    let is_complete = report(&needs, &outcomes)?;
    let say = |text: &str| Stream::Error.print(|out| writeln!(out, "{text}"));
    let resolved = Lock::of(&outcomes);
    let is_stale = workspace.lock.as_ref().is_some_and(|lock| *lock != resolved);
    if arguments.lock || (arguments.update && workspace.lock.is_some()) {
        if !is_complete {
            say("xpvet.lock was left as it is, since a package is missing.")?;
        } else if workspace.write_lock(resolved)? {
            say("Wrote xpvet.lock.")?;
        }
    } else if is_stale && is_complete {
        let severity = if arguments.locked { "error" } else { "warning" };
        say(&format!("{severity}: xpvet.lock does not match the project's packages; run `xpvet fetch --lock`"))?;
    }
    Ok(ExitCode::from(u8::from(!is_complete || (arguments.locked && is_stale))))
}

/// For `check --fetch`. What fails to come is named here, and counted as unchecked there.
pub(super) fn before_check(workspace: &Workspace, stream: Option<&str>) -> io::Result<()> {
    let mut project = workspace.load().project;
    project.set_file(xpvet::Project::STREAM, stream.map(str::to_owned));
    let (needs, bars) = (Needs::of(&project), Bars::default());
    report(&needs, &workspace.fetch(&needs, &|progress| bars.show(progress))).map(drop)
}

/// Whether every package came.
fn report(needs: &Needs, outcomes: &[Outcome]) -> io::Result<bool> {
    let failures: Vec<String> =
        outcomes.iter().filter_map(Outcome::failure).map(|failure| printable(&failure)).collect();
    let packages = || outcomes.iter().filter_map(|outcome| outcome.result.as_ref().ok());
    let all: BTreeSet<_> = packages().map(|package| &package.digest).collect();
    let new: BTreeSet<_> = packages().filter(|it| it.was_downloaded).map(|package| &package.digest).collect();
    Stream::Error.print(|out| {
        for package in needs.unreadable.iter().collect::<BTreeSet<_>>() {
            writeln!(out, "warning: skipped {}: its name or version is not spelt out", printable(package))?;
        }
        for conflict in outcomes.iter().filter_map(|outcome| outcome.conflict(outcomes)) {
            writeln!(out, "warning: {}", printable(&conflict))?;
        }
        failures.iter().try_for_each(|failure| writeln!(out, "error: {failure}"))?;
        if outcomes.is_empty() {
            return writeln!(out, "Nothing to fetch: no `dependsOn` or install object names a package.");
        }
        let (downloaded, cached, failed) = (new.len(), all.len() - new.len(), failures.len());
        writeln!(out, "Packages: {downloaded} downloaded, {cached} already cached, {failed} failed.")
    })?;
    Ok(failures.is_empty())
}
