use std::fmt;

/// What a check found, and what it could not look at.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// In order of file and place.
    pub findings: Vec<Finding>,
    /// In order of reason and subject.
    pub unchecked: Vec<Unchecked>,
    /// How many files held something that was checked.
    pub files: usize,
    /// How many findings are left out because `xpvet.baseline` accepts them.
    pub accepted: usize,
}

impl Report {
    /// How many findings have exactly this severity.
    pub fn count(&self, severity: Severity) -> usize {
        self.findings.iter().filter(|finding| finding.severity == severity).count()
    }
}

/// One mistake.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding {
    /// The rule's name, such as `unknown-patch-source`.
    pub rule: String,
    /// How much it matters.
    pub severity: Severity,
    /// The narrowest text that is wrong.
    pub location: Location,
    /// What is wrong, and what the cluster would do about it.
    pub message: String,
    /// How to mend it.
    pub help: Option<String>,
    /// Other places that explain it, such as the other end of a mismatch.
    pub related: Vec<Related>,
    /// Alternatives, the best first.
    pub fixes: Vec<Fix>,
}

/// How much a finding matters. A graver one compares greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Severity {
    /// Advice, deprecations, and things that may well exist outside the project.
    Info,
    /// It is accepted, but cannot do what it says.
    Warning,
    /// It is refused, or can never become Synced or Ready.
    Error,
}

impl fmt::Display for Severity {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Info => "info",
            Self::Warning => "warning",
            Self::Error => "error",
        })
    }
}

/// A run of text in a file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Location {
    /// Relative to the project's root, with `/` between folders.
    pub file: String,
    /// The first character.
    pub start: Position,
    /// Just past the last character.
    pub end: Position,
}

/// A place in a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct Position {
    /// From 1.
    pub line: usize,
    /// From 1, in characters. A byte order mark is not counted.
    pub column: usize,
}

/// A place that explains a finding.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Related {
    /// It may be in another file than the finding.
    pub location: Location,
    /// What stands there.
    pub message: String,
}

/// One way to mend a finding.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fix {
    /// What it does, such as "Change to `region`".
    pub title: String,
    /// Whether it only spells out what the text already means, as opposed to guessing at it.
    pub is_safe: bool,
    /// They do not overlap, and all refer to the text before any of them is applied.
    pub edits: Vec<Edit>,
}

/// A replacement of some text.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Edit {
    /// The text that goes. It is empty for an insertion.
    pub location: Location,
    /// The text that takes its place.
    pub text: String,
}

/// Something that could not be checked.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Unchecked {
    /// Such as `no schema`.
    pub reason: String,
    /// The API group, function, tool or file that it concerns.
    pub subject: String,
    /// How many times it was met.
    pub count: usize,
    /// What would get it checked.
    pub remedy: String,
}
