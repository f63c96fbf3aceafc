use std::fmt;

use xpvet_model::Span;

pub(crate) type Result<T> = std::result::Result<T, Failure>;

/// Why there is no output.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Failure {
    pub cause: Cause,
    pub message: String,
    /// The patch, the template action or whatever else failed.
    pub span: Option<Span>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// A cluster would fail in the same way, for this composite.
    Fatal,
    /// The Composition is malformed, whatever the composite.
    Malformed,
    /// Something that a cluster may well have was not given, or does not fit the rest.
    Input,
    /// It takes a function or a feature that is not built in.
    Unsupported,
    /// It is past a limit on work, size or depth.
    Limit,
}

impl Failure {
    pub(crate) fn new(cause: Cause, message: impl Into<String>) -> Self {
        Self { cause, message: message.into(), span: None }
    }

    /// The first place given is the narrowest, and stays.
    pub(crate) fn at(self, span: impl Into<Option<Span>>) -> Self {
        Self { span: self.span.or(span.into()), ..self }
    }

    pub(crate) fn within(self, context: impl fmt::Display) -> Self {
        Self { message: format!("{context}: {}", self.message), ..self }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.message)
    }
}

impl std::error::Error for Failure {}

pub(crate) fn fatal(message: impl Into<String>) -> Failure {
    Failure::new(Cause::Fatal, message)
}

pub(crate) fn malformed(message: impl Into<String>) -> Failure {
    Failure::new(Cause::Malformed, message)
}

pub(crate) fn bad_input(message: impl Into<String>) -> Failure {
    Failure::new(Cause::Input, message)
}

/// `what` is the subject of "is not built in".
pub(crate) fn unsupported(what: impl fmt::Display) -> Failure {
    Failure::new(Cause::Unsupported, format!("{what} is not built in"))
}

pub(crate) fn past_limit(message: impl Into<String>) -> Failure {
    Failure::new(Cause::Limit, message)
}
