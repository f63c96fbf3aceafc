mod files;

use std::error::Error;
use std::mem::ManuallyDrop;
use std::path::{Component, Path, PathBuf};
use std::process::ExitCode;
use std::time::SystemTime;

use xpvet::{Options, Project, Severity};
use xpvet_model::{Found, Mode, Object, SourceFile};
use xpvet_render::{Cause, Failure, Include, Inputs, Job};
use xpvet_syntax::Encoding;
use xpvet_workspace::root;

use self::files::Files;
use super::Status;
use crate::formats::{Format, Names, Run};
use crate::terminal::{Stream, printable};

const MAX_EXCERPT_CHARS: usize = 200;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// A file with a composite resource or a claim
    xr: PathBuf,
    /// A file with the Composition [default: the one that XR selects in the project]
    composition: Option<PathBuf>,
    /// A file or folder with the Functions that steps call [default: those of the project]
    functions: Option<PathBuf>,
    /// A file with the XRD, for its defaults [default: the project's, unless FUNCTIONS is given]
    #[arg(long, value_name = "PATH")]
    xrd: Option<PathBuf>,
    /// A file or folder with composed resources that exist already
    #[arg(short, long, value_name = "PATH")]
    observed_resources: Option<PathBuf>,
    /// A file or folder with what steps may ask for, such as EnvironmentConfigs; may be repeated
    #[arg(short = 'e', long, alias = "extra-resources", value_name = "PATH", value_delimiter = ',')]
    required_resources: Vec<PathBuf>,
    /// A file or folder with the Secrets that steps name as credentials
    #[arg(long, value_name = "PATH")]
    function_credentials: Option<PathBuf>,
    /// A key of the first step's context, and a file with its value in JSON or YAML; may be repeated
    #[arg(long, value_name = "KEY=PATH", value_delimiter = ';', value_parser = pair)]
    context_files: Vec<(String, String)>,
    /// The same with the value itself, which wins over a file's
    #[arg(long, value_name = "KEY=VALUE", value_delimiter = ';', value_parser = pair)]
    context_values: Vec<(String, String)>,
    /// Print the whole composite, not only what Crossplane writes
    #[arg(short = 'x', long)]
    include_full_xr: bool,
    /// Print each event as a Result
    #[arg(short = 'r', long)]
    include_function_results: bool,
    /// Print the last step's context
    #[arg(short = 'c', long)]
    include_context: bool,
    /// Also render each composed resource that is itself a composite or a claim
    #[arg(long)]
    recursive: bool,
    /// Also check each rendered resource, and report on standard error at the line that produced the field
    #[arg(long)]
    check: bool,
    /// How --check prints findings
    #[arg(long, value_enum, default_value_t, requires = "check")]
    format: Format,
    /// The project [default: the nearest folder with xpvet.toml, else the git work tree, else the working directory]
    #[arg(long, value_name = "DIR")]
    root: Option<PathBuf>,
    /// A file or folder of CRDs or packages to take schemas from; may be repeated
    #[arg(long, value_name = "PATH")]
    schemas: Vec<PathBuf>,
    #[command(flatten)]
    _ignored: Ignored,
}

/// What `crossplane render` takes to start containers and the like.
#[derive(clap::Args)]
struct Ignored {
    #[arg(short = 'a', long, hide = true)]
    function_annotations: Vec<String>,
    #[arg(short = 'f', long, hide = true)]
    project_file: Option<String>,
    #[arg(short = 's', long, hide = true)]
    required_schemas: Option<String>,
    #[arg(long, hide = true)]
    crossplane_version: Option<String>,
    #[arg(long, hide = true)]
    crossplane_image: Option<String>,
    #[arg(long, hide = true)]
    crossplane_binary: Option<String>,
    #[arg(long, hide = true)]
    crossplane_docker_network: Option<String>,
    #[arg(long, hide = true)]
    cache_dir: Option<String>,
    #[arg(long, hide = true)]
    max_concurrency: Option<String>,
    #[arg(long, hide = true)]
    timeout: Option<String>,
    #[arg(long, hide = true)]
    verbose: bool,
}

fn pair(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=').map(|(key, value)| (key.to_owned(), value.to_owned())).ok_or("expected a key, `=` and a value")
}

pub(super) fn run(arguments: &Arguments) -> Status {
    let files = Files::read(arguments)?;
    let (subject, composition) = (files.subject()?, files.composition()?);
    // A command line that `crossplane render` would take gives the same output, whatever else the project holds.
    let is_official = arguments.functions.is_some()
        && !arguments.recursive
        && !arguments.check
        && is_pipeline_for(subject, composition);
    let project = ManuallyDrop::new(if is_official && !composition.is_some_and(loads_templates) {
        Project::from_memory(std::iter::empty::<(&str, &str)>(), &Options::default())?
    } else {
        load_project(arguments)?
    });
    let job = Job {
        composition: composition.map(|found| in_project(&project, found)),
        xrd: files.xrd()?,
        finds_xrd: !is_official,
        functions: files.functions()?,
        is_recursive: arguments.recursive,
        inputs: Inputs { now: Some(SystemTime::now()), ..files.inputs(arguments)? },
        ..Job::new(project.model(), in_project(&project, subject))
    };
    let include = Include {
        full_composite: arguments.include_full_xr,
        results: arguments.include_function_results,
        context: arguments.include_context,
    };
    let (yaml, rendered) = match job.run().and_then(|rendered| Ok((rendered.to_yaml(include)?, rendered))) {
        Ok(output) => output,
        Err(failure) => return explain(&failure, &project, &files, arguments),
    };
    Stream::Output.print_verbatim(&yaml)?;
    if !arguments.check {
        return Ok(ExitCode::SUCCESS);
    }
    let (report, names) = (project.check_render(&rendered), Names::new(&project));
    arguments.format.print(&Run { project: &project, report: &report, names: &names, fixed: 0 }, Stream::Error)?;
    Ok(ExitCode::from(u8::from(report.findings.iter().any(|finding| finding.severity >= Severity::Warning))))
}

fn is_pipeline_for(subject: Found<'_>, composition: Option<Found<'_>>) -> bool {
    let composition = composition.and_then(|found| found.object.as_composition());
    let kind =
        composition.filter(|it| it.mode == Mode::Pipeline).and_then(|it| it.spec.str_at(&["compositeTypeRef", "kind"]));
    kind.is_some() && kind == subject.object.node.str_at(&["kind"])
}

fn loads_templates(found: Found<'_>) -> bool {
    let mut inputs = found.object.as_composition().into_iter().flat_map(|it| &it.steps).filter_map(|step| step.input());
    inputs.any(|input| input.get("fileSystem").is_some())
}

fn load_project(arguments: &Arguments) -> Result<Project, Box<dyn Error>> {
    let named: Vec<&PathBuf> = std::iter::once(&arguments.xr).chain(&arguments.composition).collect();
    let is_below =
        |path: &&PathBuf| path.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
    let is_unmarked = root::find(&root::resolve(&arguments.xr)?).is_none();
    let mut options = Options::default();
    options.root = arguments.root.clone().or((is_unmarked && named.iter().all(is_below)).then(|| ".".into()));
    options.schemas.clone_from(&arguments.schemas);
    Ok(Project::load(named, &options)?)
}

/// The project's own copy of an object, from which it sees the files around it.
fn in_project<'p>(project: &'p Project, found: Found<'p>) -> Found<'p> {
    let own = || {
        let path = root::resolve(Path::new(&*found.file.path)).ok()?;
        let parts: Vec<_> =
            path.strip_prefix(project.root()?).ok()?.iter().map(|part| part.to_string_lossy()).collect();
        let file = project.model().file(&parts.join("/"))?;
        let is_same = |object: &&Object| object.node.range == found.object.node.range;
        Some(Found { file, object: file.objects.iter().find(is_same)? })
    };
    own().unwrap_or(found)
}

/// The status is 1 where a cluster would fail too, and 2 where it is the run that failed.
fn explain(failure: &Failure, project: &Project, files: &Files, arguments: &Arguments) -> Status {
    let place = failure.span.as_ref().and_then(|span| {
        let own = project.model().file(&span.file).map(|file| (&**file, Names::new(project).of(&file.path)));
        let (file, name) = own.or_else(|| files.named(&span.file).map(|file| (file, file.path.to_string())))?;
        Some(excerpt(file, &name, span.range.start()))
    });
    Stream::Error.print(|out| {
        writeln!(out, "error: {}", printable(&failure.message))?;
        place.iter().flatten().try_for_each(|line| writeln!(out, "{}", printable(line)))?;
        if failure.cause == Cause::Unsupported {
            let paths = [
                (Some(&arguments.xr), "XR"),
                (arguments.composition.as_ref(), "COMPOSITION"),
                (arguments.functions.as_ref(), "FUNCTIONS"),
            ];
            let paths = paths.map(|(path, name)| path.map_or(name.into(), |path| path.to_string_lossy())).join(" ");
            writeln!(out, "help: run the real functions: `crossplane render {} | xpvet check -`", printable(&paths))?;
        }
        Ok(())
    })?;
    Ok(ExitCode::from(if matches!(failure.cause, Cause::Fatal | Cause::Malformed) { 1 } else { 2 }))
}

fn excerpt(file: &SourceFile, name: &str, offset: usize) -> [String; 2] {
    let position = file.line_index().position(&file.text, offset, Encoding::Chars);
    let line: String =
        file.text.lines().nth(position.line).unwrap_or_default().trim().chars().take(MAX_EXCERPT_CHARS).collect();
    [format!("  --> {name}:{}:{}", position.line + 1, position.column + 1), format!("   | {line}")]
}
