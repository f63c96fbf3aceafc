use std::path::PathBuf;
use std::process::ExitCode;

use xpvet_model::graph::Graph;
use xpvet_syntax::spelling;
use xpvet_workspace::{Overrides, Workspace};

use super::Status;
use crate::formats::Names;
use crate::graph::{Scene, diagram, dot, json, mermaid, packages, text};
use crate::terminal::Stream;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// The kind of a claim or a composite, as `Kind` or `Kind.group` [default: all]
    kind: Option<String>,
    /// The project [default: the nearest folder with xpvet.toml, else the git work tree, else this folder]
    #[arg(long, value_name = "DIR")]
    root: Option<PathBuf>,
    /// A file or folder of CRDs or packages to take schemas from; may be repeated
    #[arg(long, value_name = "PATH")]
    schemas: Vec<PathBuf>,
    /// How to print the graph
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Print only the packages that it needs, ready to paste
    #[arg(long, value_enum, value_name = "FORM", conflicts_with = "format")]
    packages: Option<packages::Form>,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    /// A tree
    #[default]
    Text,
    /// A Mermaid flowchart
    Mermaid,
    /// Graphviz's DOT
    Dot,
    /// One JSON object, for programs
    Json,
}

pub(super) fn run(arguments: &Arguments) -> Status {
    let Arguments { root, schemas, .. } = arguments;
    let overrides = Overrides { root: root.clone(), schemas: schemas.clone(), ..Overrides::default() };
    let workspace = Workspace::open(&[root.clone().unwrap_or_else(|| ".".into())], &overrides)?;
    let project = workspace.load().project;
    let graph = Graph::of(&project);
    let roots = arguments.kind.as_deref().map_or_else(|| Ok(graph.roots()), |kind| named(&graph, kind))?;
    let names = Names::under(workspace.root);
    let scene = Scene { project: &project, graph: &graph, compositions: graph.reach(&roots), roots, names: &names };
    Stream::Output.print(|out| match (arguments.packages, arguments.format) {
        (Some(form), _) => packages::write(out, &scene, form),
        (None, Format::Text) => text::write(out, &scene),
        (None, Format::Mermaid) => mermaid::write(out, &diagram::of(&scene)),
        (None, Format::Dot) => dot::write(out, &diagram::of(&scene)),
        (None, Format::Json) => json::write(out, &scene),
    })?;
    if project.files().flat_map(|file| &file.broken).any(|it| it.kind.starts_with("Composit")) {
        let note = "note: some XRDs or Compositions are templates or do not parse, and are left out";
        Stream::Error.print(|out| writeln!(out, "{note}"))?;
    }
    Ok(ExitCode::SUCCESS)
}

fn named(graph: &Graph, name: &str) -> Result<Vec<usize>, String> {
    let found = graph.named(name);
    if !found.is_empty() {
        return Ok(found);
    }
    let closest = spelling::closest(name, graph.composites.iter().flat_map(|composite| composite.kinds()));
    let hint = closest.map_or("`xpvet graph` shows them all".to_owned(), |it| format!("did you mean `{}`?", it.name));
    Err(format!("the project has no claim or composite of kind `{name}`; {hint}"))
}
