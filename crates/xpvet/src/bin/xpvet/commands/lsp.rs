use super::Status;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// Has no effect; many editors pass it
    #[arg(long)]
    stdio: bool,
}

pub(super) fn run() -> Status {
    Ok(xpvet_lsp::serve()?)
}
