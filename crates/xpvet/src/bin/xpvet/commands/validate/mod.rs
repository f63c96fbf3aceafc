//! A stand-in for `crossplane resource validate`: its arguments, its result lines and its exit status.

mod bytes;
mod extensions;
mod input;
mod judge;
mod output;
mod packages;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::ArgAction;
use rayon::prelude::*;
use xpvet_packages::{Major, Reference};

use super::Status;
use crate::terminal::{Stream, printable};
use extensions::Extensions;
use output::{Format, Results};

#[derive(clap::Args)]
#[command(mut_args = takes_boolean)]
pub(crate) struct Arguments {
    /// CRDs, XRDs and packages: files or folders, separated by commas, or `-` for standard input
    extensions: String,
    /// What to validate: files or folders, separated by commas, or `-` for standard input
    resources: String,
    /// Keep downloads here, and read those of Crossplane's CLI from here [default: xpvet's cache, and ~/.crossplane/cache]
    #[arg(long, value_name = "DIR")]
    cache_dir: Option<PathBuf>,
    /// Ask the registries again about every package
    #[arg(long, visible_alias = "clean-cache", overrides_with = "update_cache")]
    update_cache: bool,
    /// Use no network, and only the packages that are cached
    #[arg(long)]
    offline: bool,
    /// A tag that starts with `v1` chooses the built-in kinds of Crossplane 1. Nothing is downloaded
    #[arg(long, value_name = "IMAGE")]
    crossplane_image: Option<String>,
    /// Fail if a resource has no schema
    #[arg(long)]
    error_on_missing_schemas: bool,
    /// Print no line for a valid resource
    #[arg(long)]
    skip_success_results: bool,
    /// How to print the results
    #[arg(long, short, value_enum, value_name = "FORMAT", default_value_t)]
    output: Format,
    /// Accepted because Crossplane's CLI does, whose `validate` also says no more with it
    #[arg(long, hide = true)]
    verbose: bool,
}

/// Crossplane's CLI takes `--flag=true` and `--flag=false` too.
fn takes_boolean(argument: clap::Arg) -> clap::Arg {
    if !matches!(argument.get_action(), ArgAction::SetTrue) {
        return argument;
    }
    argument
        .num_args(0..=1)
        .require_equals(true)
        .default_missing_value("true")
        .hide_possible_values(true)
        .value_name("BOOL")
}

/// The original exits with 1 whatever goes wrong.
pub(super) fn run(arguments: &Arguments) -> Status {
    let Err(failure) = validate(arguments) else { return Ok(ExitCode::SUCCESS) };
    Stream::Error.print(|out| writeln!(out, "error: {}", printable(&failure.to_string())))?;
    Ok(ExitCode::FAILURE)
}

fn validate(arguments: &Arguments) -> Result<(), Box<dyn std::error::Error>> {
    if [&arguments.extensions, &arguments.resources].iter().all(|list| list.split(',').any(|source| source == "-")) {
        return Err("cannot use stdin for both extensions and resources".into());
    }
    let given = input::load(&arguments.extensions).map_err(|cause| format!("cannot load extensions: {cause}"))?;
    let resources = input::load(&arguments.resources).map_err(|cause| format!("cannot load resources: {cause}"))?;
    let extensions = Extensions::new(&given, packages::obtain(&given, arguments)?, arguments.major());
    let results = Results::new(resources.par_iter().map(|resource| judge::judge(resource, &extensions)).collect());
    results.print(arguments.output, arguments.skip_success_results)?;
    results.print_unchecked()?;
    // The process is about to end, which frees them far sooner.
    std::mem::forget((given, resources, extensions));
    match results.summary {
        summary if summary.invalid > 0 => Err("could not validate all resources".into()),
        summary if summary.missing_schemas > 0 && arguments.error_on_missing_schemas => {
            Err("could not validate all resources, schema(s) missing".into())
        }
        _ => Ok(()),
    }
}

impl Arguments {
    fn major(&self) -> Major {
        let tag = self.crossplane_image.as_deref().and_then(|image| Reference::parse(image).ok()?.tag);
        let is_v1 = tag.is_some_and(|tag| tag.trim_start_matches('v').split('.').next() == Some("1"));
        if is_v1 { Major::V1 } else { Major::V2 }
    }
}
