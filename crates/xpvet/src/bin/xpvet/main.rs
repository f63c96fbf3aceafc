//! The `xpvet` command.

mod commands;
mod formats;
mod graph;
mod progress;
mod terminal;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::Parser;

use crate::commands::Command;

/// A static linter for Crossplane: no cluster, no Docker, no network.
#[derive(Parser)]
#[command(version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

fn main() -> ExitCode {
    Cli::parse().command.run().unwrap_or_else(|failure| {
        // Nowhere is left to report a failure to write this.
        _ = writeln!(io::stderr(), "error: {}", terminal::printable(&failure.to_string()));
        ExitCode::from(2)
    })
}
