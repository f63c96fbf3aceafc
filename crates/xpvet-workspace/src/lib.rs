//! A project on disk: its root, its configuration, its files and its packages. The command and the language server
//! share it.
//!
//! Internal to xpvet.

mod error;
mod fetch;
mod git;
mod needs;
mod read;
pub mod root;
mod walk;
mod workspace;
mod write;

pub use error::Error;
pub use fetch::cli_cache_dir;
pub use needs::Needs;
pub use read::{MAX_FILE_BYTES, Unreadable, read_file, read_text};
pub use workspace::{Loaded, Overrides, Workspace, cache_dir};
pub use write::{create_or_replace_file, replace_file};
