//! Cuts a skeleton into documents, and finds where white space or a separator has gone missing.

use xpvet_syntax::Range;
use xpvet_syntax::yaml::{self, SyntaxError};

use super::FlawKind;
use super::skeleton::{PieceKind, Scope, Skeleton};

pub(super) struct Slice {
    pub(super) range: Range,
    /// No separator parts it from a neighbour, so the two may share some of their lines.
    pub(super) is_partial: bool,
}

/// A flaw at a range of the template.
pub(super) type Found = (FlawKind, Range);

impl Skeleton<'_> {
    /// Branches that exclude each other often hold a document each, with no separator between them.
    pub(super) fn slices(&self, flaws: &mut Vec<Found>) -> Vec<Slice> {
        let mut slices = Vec::new();
        for range in yaml::split(&self.text) {
            let (mut start, mut at, mut seen) = (range.start(), range.start(), [None, None]);
            for line in range.slice(&self.text).split_inclusive('\n') {
                if let Some(key) = ["apiVersion:", "kind:"].iter().position(|key| line.starts_with(key)) {
                    let scope = self.piece_at(at).scope;
                    if let Some(earlier) = seen[key] {
                        if scope.runs_with(earlier) && !self.text[..at].trim_end().ends_with("---") {
                            flaws.push((FlawKind::MissingSeparator, self.key_at(at)));
                        }
                        slices.push(Slice { range: Range::new(start, at), is_partial: true });
                        (start, seen) = (at, [None, None]);
                    }
                    seen[key] = Some(scope);
                }
                at += line.len();
            }
            slices.push(Slice { range: Range::new(start, range.end()), is_partial: start > range.start() });
        }
        slices
    }

    fn key_at(&self, at: usize) -> Range {
        self.origin(Range::new(at, at + self.text[at..].find(':').unwrap_or(0)))
    }

    /// What goes wrong at the second turn of the loop that prints a document.
    pub(super) fn flaw_of_loop(&self, slice: Range, key: Range) -> Option<Found> {
        self.repeats_unseparated(slice, key).or_else(|| self.glued_turns(self.piece_at(key.start()).scope))
    }

    /// Trim markers at both ends of a loop leave no line break between its turns.
    fn glued_turns(&self, scope: Scope) -> Option<Found> {
        let later = &self.pieces[self.pieces.partition_point(|piece| piece.origin.start() < scope.range.start())..];
        let (inside, after) = later.split_at(later.partition_point(|piece| piece.origin.start() < scope.range.end()));
        let (first, last) = (inside.first()?, inside.last()?);
        let turn = &self.text[first.at..after.first().map_or(self.text.len(), |next| next.at)];
        let word = turn.split(char::is_whitespace).next().filter(|word| *word == "---" || word.ends_with(':'))?;
        let is_certain = matches!(first.kind, PieceKind::Text) && [first, last].iter().all(|it| it.scope == scope);
        let is_glued = is_certain && !last.may_hold_lines() && !turn.trim_end_matches(' ').ends_with('\n');
        is_glued.then(|| (FlawKind::Glued, self.origin(Range::new(first.at, first.at + word.len()))))
    }

    /// A loop that prints a document needs a separator within it.
    fn repeats_unseparated(&self, slice: Range, key: Range) -> Option<Found> {
        let scope = self.piece_at(key.start()).scope;
        let is_in_loop = |offset: usize| scope.holds(self.piece_at(offset).scope);
        let is_separated = (slice.start() > 0 && is_in_loop(slice.start() - 1))
            || (slice.end() < self.text.len() && is_in_loop(slice.end()));
        let has_blocks = self.blocks_in(slice).iter().any(|block| block.column == 0);
        (scope.is_loop && !is_separated && !has_blocks).then(|| (FlawKind::UnseparatedLoop, self.origin(key)))
    }

    /// The first place where a trim marker joins a line of YAML to the one before. Inside a scalar that may be meant,
    /// so it counts only where the document breaks, or a comment or a separator takes part.
    pub(super) fn glued(&self, template: &str, slice: Range, is_broken: bool) -> Option<Found> {
        let pieces = self.pieces_in(slice);
        let mut line_start = slice.start();
        pieces.iter().zip(&pieces[1..]).find_map(|(before, piece)| {
            let from = before.at.max(line_start);
            line_start = self.text[from..piece.at].rfind('\n').map_or(line_start, |at| from + at + 1);
            let written_before = template[..piece.origin.start()].trim_end_matches([' ', '\t']);
            if !matches!(piece.kind, PieceKind::Text) || !written_before.ends_with('\n') || before.may_hold_lines() {
                return None;
            }
            let left = self.text[line_start..piece.at].trim_start();
            let word = piece.origin.slice(template).split(char::is_whitespace).next().unwrap_or_default();
            let is_key = word.len() > 1 && word.ends_with(':') && word.starts_with(char::is_alphabetic);
            let is_in_comment = self.text[line_start..].starts_with('#');
            let has_content = || self.text[slice.start()..line_start].lines().any(|it| it.starts_with("kind:"));
            let is_wrong = match word {
                "---" => !is_in_comment || has_content(),
                _ => (is_key || word == "-") && (is_broken || (is_key && is_in_comment)),
            };
            let is_together = self.piece_at(piece.at.saturating_sub(left.len())).scope.runs_with(piece.scope);
            let range = Range::new(piece.origin.start(), piece.origin.start() + word.len());
            (is_wrong && is_together && !matches!(left, "" | "- ")).then_some((FlawKind::Glued, range))
        })
    }

    /// A YAML error that is not owed to a hole or to branches that exclude each other.
    pub(super) fn certain_error(&self, slice: Range, error: &SyntaxError) -> Option<Found> {
        let before = Range::new(slice.start(), error.range.start()).slice(&self.text);
        let earlier = &before[..before.rfind('\n').unwrap_or(0)].trim_end();
        let context = Range::new(slice.start() + earlier.rfind('\n').map_or(0, |at| at + 1), error.range.end());
        let scope = self.piece_at(error.range.start()).scope;
        let is_certain = self.blocks_in(context).is_empty()
            && !context.slice(&self.text).contains("<<")
            && matches!(self.piece_at(error.range.start()).kind, PieceKind::Text)
            && self.pieces_in(context).iter().all(|piece| piece.scope.runs_with(scope) && !piece.may_hold_lines());
        is_certain.then(|| (FlawKind::InvalidYaml(error.message.clone()), self.origin(error.range)))
    }
}
