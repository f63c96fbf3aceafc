//! One module for each way to print a report.

pub(crate) mod diff;
mod excerpt;
mod github;
mod gitlab;
mod json;
mod junit;
mod pretty;
mod sarif;
mod short;
mod summary;

use std::path::{MAIN_SEPARATOR, PathBuf};
use std::{fs, io};

use xpvet::{Finding, Project, Report};

use crate::terminal::Stream;

#[derive(Clone, Copy, Default, clap::ValueEnum)]
pub(crate) enum Format {
    /// Each finding with its source
    #[default]
    Pretty,
    /// One line for each finding
    Short,
    /// One JSON object, for programs
    Json,
    /// SARIF 2.1.0, for code scanning
    Sarif,
    /// Annotations for GitHub Actions
    Github,
    /// A Code Quality report for GitLab
    Gitlab,
    /// JUnit XML
    Junit,
}

/// All that a format may show.
pub(crate) struct Run<'a> {
    pub(crate) project: &'a Project,
    pub(crate) report: &'a Report,
    pub(crate) names: &'a Names,
    /// How many fixes were applied before the report was made.
    pub(crate) fixed: usize,
}

impl Format {
    pub(crate) fn print(self, run: &Run<'_>, stream: Stream) -> io::Result<()> {
        stream.print(|out| match self {
            Self::Pretty => pretty::write(out, run, stream),
            Self::Short => short::write(out, run),
            Self::Json => json::write(out, run),
            Self::Sarif => sarif::write(out, run),
            Self::Github => github::write(out, run),
            Self::Gitlab => gitlab::write(out, run),
            Self::Junit => junit::write(out, run),
        })?;
        // That report has no place for what went unchecked.
        if matches!(self, Self::Gitlab) { Stream::Error.print(|out| summary::write(out, run)) } else { Ok(()) }
    }
}

/// The message with its help, for a format that has room for one text.
fn explained(Finding { message, help, .. }: &Finding) -> String {
    help.as_ref().map_or_else(|| message.clone(), |help| format!("{message} ({help})"))
}

/// Names a project's files from the working directory.
pub(crate) struct Names {
    root: PathBuf,
    working_directory: PathBuf,
}

impl Names {
    pub(crate) fn new(project: &Project) -> Self {
        Self::under(project.root().map(PathBuf::from).unwrap_or_default())
    }

    pub(crate) fn under(root: PathBuf) -> Self {
        Self { root, working_directory: fs::canonicalize(".").unwrap_or_default() }
    }

    pub(crate) fn of(&self, file: &str) -> String {
        if file == Project::STREAM {
            return "<stdin>".to_owned();
        }
        let path = self.root.join(file);
        let relative = pathdiff::diff_paths(&path, &self.working_directory).unwrap_or(path);
        relative.to_string_lossy().replace(MAIN_SEPARATOR, "/")
    }
}
