use std::fmt;

use xpvet_model::{FilePath, Span};
use xpvet_syntax::edit::Edit;

use crate::Rule;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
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

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    pub rule: &'static Rule,
    pub severity: Severity,
    pub span: Span,
    /// What is wrong, and what the cluster would do about it.
    pub message: String,
    pub help: Option<String>,
    pub related: Vec<Label>,
    /// The best first.
    pub fixes: Vec<Fix>,
    /// Whether a name is within two edits of a real one, which is evidence even under a schema that does not fit.
    pub(crate) is_typo: bool,
    /// Whether the related places are parts of this mistake, so that a schema's complaints about them give way too.
    pub(crate) covers_related: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Label {
    pub span: Span,
    pub message: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fix {
    pub title: String,
    /// Whether it only spells out what the text already means, as opposed to guessing at it.
    pub is_safe: bool,
    pub edits: Vec<FileEdit>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct FileEdit {
    pub file: FilePath,
    pub edit: Edit,
}

/// Something that went unchecked.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Gap {
    pub reason: &'static str,
    pub subject: String,
    /// What would close the gap.
    pub remedy: &'static str,
}

impl Finding {
    pub(crate) fn new(rule: &'static Rule, severity: Severity, span: Span, message: String) -> Self {
        let (help, related, fixes) = Default::default();
        Self { rule, severity, span, message, help, related, fixes, is_typo: false, covers_related: false }
    }

    pub(crate) fn help(&mut self, help: impl Into<String>) -> &mut Self {
        self.help = Some(help.into());
        self
    }

    pub(crate) fn related(&mut self, span: impl Into<Option<Span>>, message: impl Into<String>) -> &mut Self {
        let elsewhere = span.into().filter(|span| *span != self.span);
        self.related.extend(elsewhere.map(|span| Label { span, message: message.into() }));
        self
    }

    /// Adds a fix that needs a person's eye. Nothing is added if the edit could not be made.
    pub(crate) fn fix(&mut self, title: impl Into<String>, edit: impl Into<Option<Edit>>) -> &mut Self {
        self.fix_in(self.span.file.clone(), title, false, edit.into())
    }

    pub(crate) fn safe_fix(&mut self, title: impl Into<String>, edit: impl Into<Option<Edit>>) -> &mut Self {
        self.fix_in(self.span.file.clone(), title, true, edit.into())
    }

    pub(crate) fn fix_in(
        &mut self,
        file: FilePath,
        title: impl Into<String>,
        is_safe: bool,
        edits: impl IntoIterator<Item = Edit>,
    ) -> &mut Self {
        let edits: Vec<FileEdit> = edits.into_iter().map(|edit| FileEdit { file: file.clone(), edit }).collect();
        if !edits.is_empty() {
            self.fixes.push(Fix { title: title.into(), is_safe, edits });
        }
        self
    }

    /// Asks "did you mean", and offers the change.
    pub(crate) fn suggest(&mut self, name: &str, edit: impl Into<Option<Edit>>) -> &mut Self {
        self.help(format!("did you mean `{name}`?")).change_to(name, edit)
    }

    /// Offers the change, and leaves the help as it is.
    pub(crate) fn change_to(&mut self, text: &str, edit: impl Into<Option<Edit>>) -> &mut Self {
        self.fix(format!("Change to `{text}`"), edit)
    }

    pub(crate) fn typo(&mut self, is_typo: bool) -> &mut Self {
        self.is_typo = is_typo;
        self
    }
}
