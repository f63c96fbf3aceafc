//! The parts of Go's standard library whose behaviour shows in the API server's verdict.

pub(crate) mod net;
pub(crate) mod text;
pub(crate) mod time;
pub(crate) mod url;
