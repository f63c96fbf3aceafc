use std::io;
use std::path::{Path, PathBuf};

use xpvet_lint::config::ConfigError;
use xpvet_syntax::{Encoding, LineIndex, Position};

use crate::Unreadable;

/// Why a run cannot go on.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot read {}: {cause}", path.display())]
    Read { path: PathBuf, cause: Unreadable },
    #[error("{}:{}:{}: {message}", path.display(), at.line + 1, at.column + 1)]
    Config { path: PathBuf, at: Position, message: String },
    #[error("{} is outside the project's root, {}", path.display(), root.display())]
    OutsideRoot { path: PathBuf, root: PathBuf },
    #[error("{}: {cause}; mend it, or delete it and run `xpvet fetch --lock`", path.display())]
    Lock { path: PathBuf, cause: String },
    #[error("cannot use {}: {cause}; resolve any merge conflict, or delete it and run `xpvet check --update-baseline`", path.display())]
    Baseline { path: PathBuf, cause: String },
    #[error("{0}")]
    Schemas(String),
    #[error("cannot read the project as it was at `{revision}`: {cause}")]
    Past { revision: String, cause: io::Error },
    #[error("cannot write {}: {cause}", path.display())]
    Write { path: PathBuf, cause: io::Error },
    #[error("{} changed after it was read, so it was left as it is", path.display())]
    Changed { path: PathBuf },
}

impl Error {
    pub(crate) fn read(path: &Path, cause: impl Into<Unreadable>) -> Self {
        Self::Read { path: path.to_owned(), cause: cause.into() }
    }

    /// `text` is that of the configuration file at `path`.
    pub fn config(path: &Path, text: &str, error: ConfigError) -> Self {
        let at = LineIndex::new(text).position(text, error.range.start(), Encoding::Chars);
        Self::Config { path: path.to_owned(), at, message: error.message }
    }
}
