use std::path::PathBuf;

use crate::Error;

/// Which fixes to apply.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Safety {
    /// Only those that spell out what the text already means.
    SafeOnly,
    /// Also those that guess, such as the nearest name.
    IncludeUnsafe,
}

/// What [`Project::fix`](crate::Project::fix) did.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Repair {
    /// How many fixes were applied.
    pub fixes: usize,
    /// One for each file that changed, in order of path.
    pub changes: Vec<Change>,
}

/// A file before and after its fixes.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Change {
    /// Relative to the project's root, with `/` between folders.
    pub file: String,
    /// The text before.
    pub before: String,
    /// The text after.
    pub after: String,
    pub(crate) on_disk: Option<PathBuf>,
}

impl Change {
    /// Replaces the file on disk in one step, keeping its permissions and any symbolic link to it.
    ///
    /// # Errors
    ///
    /// The file is left as it is if it no longer holds the text `before`, cannot be written, or did not come from disk.
    pub fn write(&self) -> Result<(), Error> {
        let path = self.on_disk.as_ref().ok_or_else(|| Error::new(format!("{} is not on disk", self.file)))?;
        xpvet_workspace::replace_file(path, &self.before, &self.after).map_err(Error::new)
    }
}
