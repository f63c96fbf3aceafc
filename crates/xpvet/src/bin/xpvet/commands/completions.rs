use std::process::ExitCode;

use clap::CommandFactory;
use clap_complete::{Generator, Shell};

use super::Status;
use crate::Cli;
use crate::terminal::Stream;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    shell: Shell,
}

pub(super) fn run(Arguments { shell }: &Arguments) -> Status {
    let mut command = Cli::command().bin_name("xpvet");
    command.build();
    Stream::Output.print(|out| shell.try_generate(&command, out))?;
    Ok(ExitCode::SUCCESS)
}
