use std::error::Error;
use std::io;
use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use xpvet::{Change, Options, Project, Report, Safety, Severity};
use xpvet_workspace::{Overrides, Workspace, read_file, read_text};

use super::{Status, fetch};
use crate::formats::{Format, Names, Run, diff};
use crate::terminal::Stream;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// Files and folders to report on, or `-` for standard input
    #[arg(value_name = "PATH", default_value = ".")]
    paths: Vec<PathBuf>,
    /// The project [default: the nearest folder with xpvet.toml, else the git work tree, else PATH]
    #[arg(long, value_name = "DIR")]
    root: Option<PathBuf>,
    /// A file or folder of CRDs or packages to take schemas from; may be repeated
    #[arg(long, value_name = "PATH")]
    schemas: Vec<PathBuf>,
    /// Run `fetch` first. Without it, `check` never uses the network
    #[arg(long)]
    fetch: bool,
    /// Also render each example claim and composite, and check what comes out
    #[arg(long)]
    render: bool,
    /// The release to judge by, such as `2` or `1.20` [default: inferred]
    #[arg(long, value_name = "VERSION")]
    crossplane_version: Option<String>,
    /// Also find changes since this git revision that would hurt what already runs
    #[arg(long, value_name = "GIT-REF")]
    since: Option<String>,
    /// How to print findings
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// The least severity that makes the exit status 1
    #[arg(long, value_enum, value_name = "SEVERITY", default_value_t)]
    fail_on: FailOn,
    /// Report the findings that xpvet.baseline accepts, too
    #[arg(long)]
    no_baseline: bool,
    /// Accept the findings that there now are, in xpvet.baseline
    #[arg(long, conflicts_with_all = ["no_baseline", "Fixing"])]
    update_baseline: bool,
    #[command(flatten)]
    fixing: Fixing,
    /// With --fix or --diff, include fixes that guess, such as the nearest name
    #[arg(long, requires = "Fixing")]
    unsafe_fixes: bool,
}

#[derive(clap::Args)]
struct Fixing {
    /// Apply safe fixes, and report what is left
    #[arg(long)]
    fix: bool,
    /// Print the fixes as a diff, and write nothing
    #[arg(long)]
    diff: bool,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum FailOn {
    Error,
    #[default]
    Warning,
    Info,
    Never,
}

impl FailOn {
    fn status(self, report: &Report) -> ExitCode {
        let least = match self {
            Self::Error => Severity::Error,
            Self::Warning => Severity::Warning,
            Self::Info => Severity::Info,
            Self::Never => return ExitCode::SUCCESS,
        };
        ExitCode::from(u8::from(report.findings.iter().any(|finding| finding.severity >= least)))
    }
}

pub(super) fn run(arguments: &Arguments) -> Status {
    // The process is about to end, which frees a large project far sooner than dropping it would.
    let mut project = ManuallyDrop::new(load(arguments)?);
    let names = Names::new(&project);
    let safety = if arguments.unsafe_fixes { Safety::IncludeUnsafe } else { Safety::SafeOnly };
    if arguments.fixing.diff {
        let report = project.check();
        diff::print(&report, &project.fix(safety), &names)?;
        return Ok(arguments.fail_on.status(&report));
    }
    if arguments.update_baseline {
        project.update_baseline()?;
    }
    let (mut stream, mut fixed) = (Stream::Output, 0);
    if arguments.fixing.fix {
        let repair = project.fix(safety);
        fixed = repair.fixes;
        if let Some(text) = project.text(Project::STREAM) {
            Stream::Output.print_verbatim(text)?;
            stream = Stream::Error;
        } else {
            save(&repair.changes)?;
        }
    }
    let report = project.check();
    arguments.format.print(&Run { project: &project, report: &report, names: &names, fixed }, stream)?;
    Ok(arguments.fail_on.status(&report))
}

fn load(arguments: &Arguments) -> Result<Project, Box<dyn Error>> {
    let mut options = Options::default();
    options.render = arguments.render;
    options.root.clone_from(&arguments.root);
    options.schemas.clone_from(&arguments.schemas);
    options.crossplane_version.clone_from(&arguments.crossplane_version);
    options.since.clone_from(&arguments.since);
    options.no_baseline = arguments.no_baseline;
    let Some(stream) = arguments.paths.iter().find(|path| is_stream(path)) else {
        fetch_if_asked(arguments, &arguments.paths, None)?;
        return Ok(Project::load(&arguments.paths, &options)?);
    };
    if arguments.paths.len() > 1 {
        return Err("`-` cannot be given with other paths; use `--root` to give standard input its context".into());
    }
    let text = if stream == Path::new("-") { read_text(io::stdin()) } else { read_file(stream) };
    let text = text.map_err(|cause| format!("cannot read standard input: {cause}"))?;
    if text.is_empty() {
        return Err("standard input is empty; did the command before the pipe fail?".into());
    }
    fetch_if_asked(arguments, &[], Some(text.as_str()))?;
    Ok(Project::load_stream(text, &options)?)
}

fn fetch_if_asked(arguments: &Arguments, paths: &[PathBuf], stream: Option<&str>) -> Result<(), Box<dyn Error>> {
    if arguments.fetch {
        let releases = arguments.crossplane_version.as_deref().map(str::parse).transpose()?;
        let (root, schemas) = (arguments.root.clone(), arguments.schemas.clone());
        let overrides = Overrides { root, schemas, releases, no_baseline: true, ..Overrides::default() };
        fetch::before_check(&Workspace::open(paths, &overrides)?, stream)?;
    }
    Ok(())
}

/// Also a pipe that has a name, as in `<(helm template .)`.
fn is_stream(path: &Path) -> bool {
    [Path::new("-"), Path::new("/dev/stdin")].contains(&path)
        || path.metadata().is_ok_and(|it| !it.is_file() && !it.is_dir())
}

/// One file that cannot be written does not hold back the others.
fn save(changes: &[Change]) -> Result<(), String> {
    let failures: Vec<String> = changes.iter().filter_map(|change| Some(change.write().err()?.to_string())).collect();
    if failures.is_empty() { Ok(()) } else { Err(failures.join("; ")) }
}
