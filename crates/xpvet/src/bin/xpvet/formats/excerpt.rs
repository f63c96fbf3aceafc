//! The few lines of source that a finding shows.
//!
//! Given whole files, miette would scan each from its start for every finding, print lines of any length as they are,
//! and label only one file. So it gets these excerpts instead, laid end to end as one source.

use std::collections::HashMap;
use std::ops::Range;

use miette::{LabeledSpan, MietteError, MietteSpanContents, SourceCode, SourceSpan, SpanContents};
use xpvet::{Finding, Location, Position};
use xpvet_syntax::{Encoding, LineIndex};

use super::Run;
use crate::terminal::printable;

/// Longer lines are cut to this many characters.
const MAX_COLUMNS: usize = 160;
/// How many characters are kept before a label that is too far to the right.
const LEAD_COLUMNS: usize = 40;
/// Labels this many lines apart share an excerpt.
const NEAR_LINES: usize = 4;

/// A place to underline, with a text unless it is the finding's own.
type Mark<'a> = (&'a Location, Option<&'a str>);

pub(super) struct Sources<'a> {
    run: &'a Run<'a>,
    indexes: HashMap<&'a str, LineIndex>,
}

#[derive(Debug, Default)]
pub(super) struct Excerpts {
    text: String,
    parts: Vec<Part>,
    labels: Vec<(LabeledSpan, Position)>,
}

#[derive(Debug)]
struct Part {
    file: String,
    /// Its place in the text of all excerpts.
    bytes: Range<usize>,
    /// Its place in the file, from 0.
    lines: Range<usize>,
}

impl<'a> Sources<'a> {
    pub(super) fn new(run: &'a Run<'a>) -> Self {
        Self { run, indexes: HashMap::new() }
    }

    pub(super) fn excerpts(&mut self, finding: &'a Finding) -> Excerpts {
        let related = finding.related.iter().map(|related| (&related.location, Some(related.message.as_str())));
        let mut marks: Vec<Mark<'a>> = [(&finding.location, None)].into_iter().chain(related).collect();
        let mut excerpts = Excerpts::default();
        while let Some(&(anchor, _)) = marks.first() {
            let columns = visible_columns(anchor);
            let is_near = |(other, _): &mut Mark<'a>| {
                other.file == anchor.file
                    && other.start.line.abs_diff(anchor.start.line) <= NEAR_LINES
                    && columns.contains(&(other.start.column - 1))
            };
            let near: Vec<Mark<'a>> = marks.extract_if(.., is_near).collect();
            self.add(&mut excerpts, &anchor.file, &near, &columns);
        }
        excerpts
    }

    fn add(&mut self, excerpts: &mut Excerpts, file: &'a str, marks: &[Mark<'_>], columns: &Range<usize>) {
        let text = self.run.project.text(file).unwrap_or_default();
        let index = self.indexes.entry(file).or_insert_with(|| LineIndex::new(text));
        let start_of = |line| index.offset(text, xpvet_syntax::Position { line, column: 0 }, Encoding::Chars);
        let marked = || marks.iter().map(|(location, _)| location.start.line - 1);
        let (first, last) = (marked().min().unwrap_or_default(), marked().max().unwrap_or_default());
        let lines = first.saturating_sub(1)..last + if start_of(last + 1) < text.len() { 2 } else { 1 };
        let start = excerpts.text.len();
        for line in lines.clone() {
            let content = text.get(start_of(line)..start_of(line + 1)).unwrap_or_default();
            let on_line = marks.iter().filter(|(location, _)| location.start.line - 1 == line);
            excerpts.add_line(content.trim_end_matches(['\r', '\n']), columns, on_line);
        }
        excerpts.parts.push(Part {
            file: printable(&self.run.names.of(file)),
            bytes: start..excerpts.text.len(),
            lines,
        });
    }
}

/// From 0.
fn visible_columns(anchor: &Location) -> Range<usize> {
    let column = anchor.start.column - 1;
    let first = if column + LEAD_COLUMNS <= MAX_COLUMNS { 0 } else { column - LEAD_COLUMNS };
    first..first + MAX_COLUMNS
}

impl Excerpts {
    pub(super) fn labels(&self) -> impl Iterator<Item = LabeledSpan> {
        self.labels.iter().map(|(label, _)| label.clone())
    }

    /// A mark that spans several lines is underlined on its first.
    fn add_line<'m>(&mut self, line: &str, columns: &Range<usize>, marks: impl Iterator<Item = &'m Mark<'m>>) {
        let mut characters = line.chars().skip(columns.start);
        let shown = printable(&characters.by_ref().take(columns.len()).collect::<String>());
        if columns.start > 0 && !line.is_empty() {
            self.text.push('…');
        }
        let offset_of = |at: Position| {
            let character = shown.char_indices().nth((at.column - 1).saturating_sub(columns.start));
            character.map_or(shown.len(), |(offset, _)| offset)
        };
        for &(&Location { start, end, .. }, message) in marks {
            let (from, to) = (offset_of(start), if end.line == start.line { offset_of(end) } else { shown.len() });
            let span = self.text.len() + from..self.text.len() + to;
            let label = match message {
                Some(message) => LabeledSpan::new_with_span(Some(printable(message)), span),
                None => LabeledSpan::new_primary_with_span(None, span),
            };
            self.labels.push((label, start));
        }
        self.text += &shown;
        self.text += if characters.next().is_some() { "…\n" } else { "\n" };
    }
}

impl SourceCode for Excerpts {
    /// Refusing a span that crosses excerpts keeps miette from joining them. It asks with no context only to learn
    /// where a label starts.
    fn read_span(
        &self,
        span: &SourceSpan,
        context: usize,
        _: usize,
    ) -> Result<Box<dyn SpanContents<'_> + '_>, MietteError> {
        let holds = |part: &&Part| part.bytes.contains(&span.offset()) && span.offset() + span.len() < part.bytes.end;
        let Part { file, bytes, lines } = self.parts.iter().find(holds).ok_or(MietteError::OutOfBounds)?;
        let label = self.labels.iter().find(|(label, _)| context == 0 && label.inner() == span);
        let (line, column) = label.map_or((lines.start, 0), |(_, at)| (at.line - 1, at.column - 1));
        let data = self.text.as_bytes().get(bytes.clone()).unwrap_or_default();
        Ok(Box::new(MietteSpanContents::new_named(file.clone(), data, bytes.clone().into(), line, column, lines.len())))
    }
}
