use std::fmt;

/// Why a project could not be loaded or written. A mistake in its files is a [`Finding`](crate::Finding) instead.
#[derive(Debug)]
#[non_exhaustive]
pub struct Error(String);

impl Error {
    pub(crate) fn new(cause: impl ToString) -> Self {
        Self(cause.to_string())
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0)
    }
}

impl std::error::Error for Error {}
