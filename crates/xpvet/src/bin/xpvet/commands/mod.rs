//! One module for each command.

mod check;
mod completions;
mod explain;
mod fetch;
mod graph;
mod lsp;
mod render;
mod validate;

use std::process::ExitCode;

/// An error means that the run itself failed.
type Status = Result<ExitCode, Box<dyn std::error::Error>>;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Find mistakes in XRDs, Compositions, claims and packages
    Check(check::Arguments),
    /// Download the schemas of the project's packages, for `check` to use offline
    Fetch(fetch::Arguments),
    /// Validate resources against schemas, as `crossplane resource validate` does
    Validate(validate::Arguments),
    /// Show what a claim or composite expands to, what waits for what, and which packages it needs
    Graph(graph::Arguments),
    /// Explain a rule, or an error message from a cluster
    Explain(explain::Arguments),
    /// Print what a Composition makes of a composite or a claim, without Docker
    Render(Box<render::Arguments>),
    /// Run the language server on standard input and output
    Lsp(lsp::Arguments),
    /// Print a script that completes commands and flags in a shell
    Completions(completions::Arguments),
}

impl Command {
    pub(crate) fn run(self) -> Status {
        match self {
            Self::Check(arguments) => check::run(&arguments),
            Self::Fetch(arguments) => fetch::run(&arguments),
            Self::Validate(arguments) => validate::run(&arguments),
            Self::Graph(arguments) => graph::run(&arguments),
            Self::Explain(arguments) => explain::run(&arguments),
            Self::Render(arguments) => render::run(&arguments),
            Self::Lsp(_) => lsp::run(),
            Self::Completions(arguments) => completions::run(&arguments),
        }
    }
}
