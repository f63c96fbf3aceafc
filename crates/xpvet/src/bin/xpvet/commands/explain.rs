use std::error::Error;
use std::path::PathBuf;
use std::process::ExitCode;
use std::{env, io};

use xpvet_lint::cluster_errors::{self, Culprit, Recognised};
use xpvet_lint::{all_rules, page, rule_named};
use xpvet_model::{Project, Span};
use xpvet_syntax::{Encoding, spelling};
use xpvet_workspace::{Overrides, Workspace, root};

use super::Status;
use crate::formats::Names;
use crate::terminal::{Stream, printable};

const MAX_CULPRITS: usize = 20;
const WIDTH: usize = 100;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// A rule's name, an error message from a cluster, or `-` to read `kubectl describe` output from standard input
    #[arg(value_name = "RULE-OR-ERROR")]
    words: Vec<String>,
    /// The project in which to look for an error's cause [default: the one around the working directory]
    #[arg(long, value_name = "DIR")]
    root: Option<PathBuf>,
    /// A file or folder of CRDs or packages to take schemas from; may be repeated
    #[arg(long, value_name = "PATH")]
    schemas: Vec<PathBuf>,
    /// The release that gave the error, such as `2` or `1.20` [default: inferred]
    #[arg(long, value_name = "VERSION")]
    crossplane_version: Option<String>,
    /// Also look for the cause among the changes since this git revision
    #[arg(long, value_name = "GIT-REF")]
    since: Option<String>,
}

pub(super) fn run(arguments: &Arguments) -> Status {
    let given = arguments.words.join(" ");
    let text = match (given.as_str(), rule_named(&given)) {
        (_, Some(rule)) => return print(&page::of_rule(rule), ExitCode::SUCCESS),
        _ if arguments.words.is_empty() => return print(&page::list(), ExitCode::SUCCESS),
        ("-", _) => {
            xpvet_workspace::read_text(io::stdin()).map_err(|cause| format!("cannot read standard input: {cause}"))?
        }
        (word, _) if !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'-') => {
            return Err(unknown_rule(word).into());
        }
        _ => given,
    };
    let errors = cluster_errors::recognise(&text);
    if errors.is_empty() {
        let text = "This text is not recognised: it holds none of the messages that xpvet knows.\n\
                    If it is about your own files, `xpvet check` may still find the cause.\n";
        return print(text, ExitCode::FAILURE);
    }
    // The explanation is worth having even if the project cannot be read.
    let places = responsible(arguments, &errors);
    let place_of = |position: usize| places.as_ref().ok().and_then(|all| all.get(position)).map_or("", String::as_str);
    let sections = errors.iter().enumerate().map(|(position, error)| explanation(error) + place_of(position));
    print(&sections.collect::<Vec<_>>().join("\n"), ExitCode::SUCCESS)?;
    places.map(|_| ExitCode::SUCCESS)
}

fn print(text: &str, status: ExitCode) -> Status {
    Stream::Output.print(|out| out.write_all(text.as_bytes()))?;
    Ok(status)
}

fn unknown_rule(name: &str) -> String {
    match spelling::closest(name, all_rules().iter().map(|rule| rule.name)) {
        Some(suggestion) => format!("no rule is named `{name}`; did you mean `{}`?", suggestion.name),
        None => format!("no rule is named `{name}`; `xpvet explain` lists them"),
    }
}

fn explanation(Recognised { error, pattern, subjects }: &Recognised) -> String {
    let title = match subjects.is_empty() {
        true => cluster_errors::shown(pattern),
        false => pattern.replace("{}", &subjects.join(", ")),
    };
    let paragraph = |label: &str, text: &str| {
        let options = textwrap::Options::new(WIDTH).initial_indent(label).subsequent_indent("         ");
        textwrap::fill(
            text.trim(),
            options
                .break_words(false)
                .word_splitter(textwrap::WordSplitter::NoHyphenation)
                .word_separator(textwrap::WordSeparator::AsciiSpace),
        )
    };
    format!("{title}\n{}\n{}\n", paragraph("  Cause: ", &error.cause), paragraph("  Cure:  ", &error.cure))
}

/// What to say of the project under each error. Nothing, outside a project.
fn responsible(arguments: &Arguments, errors: &[Recognised]) -> Result<Vec<String>, Box<dyn Error>> {
    let releases = arguments.crossplane_version.as_deref().map(str::parse).transpose()?;
    let here = root::resolve(".".as_ref())?;
    // Where no mark says otherwise, a home folder, or one above it, is no project, and is long to walk.
    let is_too_wide = root::find(&here).is_none() && env::home_dir().is_some_and(|home| home.starts_with(&here));
    let may_show_in_files = errors.iter().any(|recognised| recognised.error.may_show_in_files());
    if !may_show_in_files || (is_too_wide && arguments.root.is_none()) {
        return Ok(Vec::new());
    }
    let start = arguments.root.clone().unwrap_or(here);
    let (root, schemas) = (arguments.root.clone(), arguments.schemas.clone());
    let workspace = Workspace::open(&[start], &Overrides { root, schemas, releases, ..Overrides::default() })?;
    let mut project = workspace.load().project;
    if !project.files().any(|file| file.objects.iter().any(|object| project.view(file).concerns_crossplane(object))) {
        return Ok(Vec::new());
    }
    if let Some(revision) = &arguments.since {
        workspace.load_past(&mut project, revision)?;
    }
    let culprits = cluster_errors::culprits(&mut project, &workspace.config, errors);
    let names = Names::under(workspace.root);
    let describe = |(recognised, culprits): (&Recognised, &Vec<Culprit>)| match recognised.error.may_show_in_files() {
        true => listing(&project, &names, culprits),
        false => String::new(),
    };
    Ok(errors.iter().zip(&culprits).map(describe).collect())
}

fn listing(project: &Project, names: &Names, culprits: &[Culprit]) -> String {
    let mut text = match culprits.first() {
        Some(Culprit::Finding(_)) => "  In this project, these may cause it:\n",
        Some(Culprit::Mention(_)) => "  No finding in this project explains it. These lines name what it names:\n",
        None => "  No finding in this project explains it. `xpvet check` tells what could not be checked.\n",
    }
    .to_owned();
    for culprit in culprits.iter().take(MAX_CULPRITS) {
        let Span { file, range } = match culprit {
            Culprit::Finding(found) => &found.span,
            Culprit::Mention(span) => span,
        };
        let Some(source) = project.file(file) else { continue };
        let at = source.line_index().position(&source.text, range.start(), Encoding::Chars);
        let what = match culprit {
            Culprit::Finding(found) => {
                let help = found.help.as_ref().map(|help| format!(" ({help})")).unwrap_or_default();
                format!("{}[{}]: {}{help}", found.severity, found.rule.name, found.message)
            }
            Culprit::Mention(_) => range.slice(&source.text).to_owned(),
        };
        let line = printable(&format!("{}:{}:{}: {what}", names.of(file), at.line + 1, at.column + 1));
        text += &format!("    {line}\n");
    }
    if culprits.len() > MAX_CULPRITS {
        text += &format!("    and {} more\n", culprits.len() - MAX_CULPRITS);
    }
    text
}
