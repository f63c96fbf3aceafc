//! What a template prints, with a hole for each value, under a few choices of branches that together take them all.
//!
//! An `if` with no `else` is always taken, and a `range` runs once.

use rustc_hash::{FxHashMap, FxHashSet};
use xpvet_syntax::Range;
use xpvet_syntax::template::{Control, Node, NodeKind, Pipeline, Tag, Template, Term};

use super::NAME_ANNOTATION;
use super::value::{Lines, Shape, Value};

/// One byte that may stand in any scalar, and makes it a string.
const HOLE: &str = "x";

#[derive(Default)]
pub(super) struct Skeleton<'a> {
    pub(super) text: String,
    /// In order, and without gaps.
    pub(super) pieces: Vec<Piece<'a>>,
    /// The holes that stand on lines of their own. They are blanked in the text.
    pub(super) blocks: Vec<Block>,
}

#[derive(Clone, Copy)]
pub(super) struct Piece<'a> {
    /// Its start in the skeleton.
    pub(super) at: usize,
    /// What prints it, in the template.
    pub(super) origin: Range,
    pub(super) scope: Scope,
    pub(super) kind: PieceKind<'a>,
}

#[derive(Clone, Copy)]
pub(super) enum PieceKind<'a> {
    Text,
    /// Known text that an action prints.
    Printed,
    /// `None` for the output of `template`.
    Hole(Option<&'a Value>),
}

impl Piece<'_> {
    pub(super) fn may_hold_lines(self) -> bool {
        matches!(self.kind, PieceKind::Hole(value) if value.is_none_or(|value| value.layout.lines != Lines::Unknown))
    }
}

/// The innermost branch around something, as a range of the template.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Scope {
    pub(super) range: Range,
    /// It is the body of a `range`, and every turn runs all of it.
    pub(super) is_loop: bool,
}

impl Scope {
    /// Whether this one runs whenever the other does.
    pub(super) fn holds(self, other: Self) -> bool {
        self.range.contains(other.range)
    }

    /// Otherwise the two may exclude each other.
    pub(super) fn runs_with(self, other: Self) -> bool {
        self.holds(other) || other.holds(self)
    }
}

pub(super) struct Block {
    pub(super) at: usize,
    pub(super) column: usize,
    /// Otherwise its lines may be indented further.
    pub(super) is_exact: bool,
}

pub(super) struct Printer<'a> {
    template: &'a str,
    printed: &'a FxHashMap<usize, Value>,
    /// The defined templates whose output starts with a line break.
    line_starters: FxHashSet<&'a str>,
    /// How many choices each branch needs, by the start of its tag.
    weights: FxHashMap<usize, usize>,
    /// How many choices take every branch.
    pub(super) choices: usize,
}

fn branches(control: &Control) -> impl Iterator<Item = (Tag, &[Node])> {
    let last = control.otherwise.iter().map(|otherwise| (otherwise.tag, &otherwise.body[..]));
    control.branches.iter().map(|branch| (branch.tag, &branch.body[..])).chain(last)
}

impl<'a> Printer<'a> {
    pub(super) fn new(template: &'a str, tree: &'a Template, printed: &'a FxHashMap<usize, Value>) -> Self {
        let starts_line =
            |node: &Node| matches!(node.kind, NodeKind::Text) && node.range.slice(template).starts_with(['\r', '\n']);
        let defined = tree.definitions.iter().filter(|it| it.body.first().is_some_and(starts_line));
        let line_starters = defined.map(|definition| definition.name.text.as_str()).collect();
        let mut printer = Self { template, printed, line_starters, weights: FxHashMap::default(), choices: 0 };
        printer.choices = printer.weigh(&tree.body).max(1);
        printer
    }

    /// Zero for nodes that print nothing but white space.
    fn weigh(&mut self, nodes: &[Node]) -> usize {
        let weight = |node: &Node| match &node.kind {
            NodeKind::If(control) | NodeKind::With(control) | NodeKind::Range(control) => {
                let weights = branches(control).map(|(tag, body)| {
                    let weight = self.weigh(body);
                    self.weights.insert(tag.range.start(), weight);
                    weight
                });
                weights.sum()
            }
            NodeKind::Text => usize::from(!node.range.slice(self.template).trim().is_empty()),
            NodeKind::Action { tag, .. } => usize::from(self.value_of(*tag).is_some()),
            kind => usize::from(matches!(kind, NodeKind::Call { .. })),
        };
        nodes.iter().map(weight).max().unwrap_or(0)
    }

    fn value_of(&self, tag: Tag) -> Option<&'a Value> {
        self.printed
            .get(&tag.range.start())
            .filter(|value| !matches!(&value.shape, Shape::Text(it) if it.is_empty()) || value.layout.is_quoted)
    }

    pub(super) fn print(&self, body: &[Node], choice: usize) -> Skeleton<'a> {
        let mut skeleton = Skeleton::default();
        let scope = Scope { range: Range::new(0, self.template.len()), is_loop: false };
        self.nodes(&mut skeleton, body, choice, scope);
        skeleton.find_blocks();
        skeleton
    }

    fn nodes(&self, out: &mut Skeleton<'a>, nodes: &[Node], choice: usize, scope: Scope) {
        for node in nodes {
            match &node.kind {
                NodeKind::Text => out.push(node.range.slice(self.template), node.range, scope, PieceKind::Text),
                NodeKind::Action { tag, pipeline } => {
                    if let Some(value) = self.value_of(*tag) {
                        out.action(*tag, pipeline, value, scope);
                    }
                }
                NodeKind::Call { tag, name, .. } => {
                    let follows_value = self.line_starters.contains(name.text.as_str())
                        && !out.text.trim_end_matches(' ').ends_with(['\n', ':']);
                    if tag.trims_before || follows_value {
                        out.push("\n", tag.range, scope, PieceKind::Printed);
                    }
                    out.push(HOLE, tag.range, scope, PieceKind::Hole(None));
                }
                NodeKind::If(control) | NodeKind::With(control) | NodeKind::Range(control) => {
                    let (mut chosen, mut rest) = (None, choice);
                    for (position, (tag, body)) in branches(control).enumerate() {
                        let weight = self.weights[&tag.range.start()];
                        if weight > 0 || chosen.is_none() {
                            let range = body.last().map_or(tag.range, |last| tag.range.cover(last.range));
                            let may_skip = |word| range.slice(self.template).contains(word);
                            let is_range = position == 0 && matches!(node.kind, NodeKind::Range(_));
                            let is_loop = is_range && !may_skip("break") && !may_skip("continue");
                            chosen = Some((body, rest, Scope { range, is_loop }));
                        }
                        let Some(later) = rest.checked_sub(weight) else { break };
                        rest = later;
                    }
                    if let Some((body, choice, scope)) = chosen {
                        self.nodes(out, body, choice, scope);
                    }
                }
                _ => {}
            }
        }
    }
}

impl<'a> Skeleton<'a> {
    fn push(&mut self, text: &str, origin: Range, scope: Scope, kind: PieceKind<'a>) {
        if !text.is_empty() {
            self.pieces.push(Piece { at: self.text.len(), origin, scope, kind });
            self.text.push_str(text);
        }
    }

    fn action(&mut self, tag: Tag, pipeline: &Pipeline, value: &'a Value, scope: Scope) {
        let layout = value.layout;
        let starts_line = layout.starts_line || (tag.trims_before && layout.lines == Lines::Included);
        let margin = format!("{}{}", if starts_line { "\n" } else { "" }, " ".repeat(layout.indent));
        self.push(&margin, tag.range, scope, PieceKind::Printed);
        let mut origin = tag.range;
        for command in &pipeline.commands {
            if matches!(&command.operands[0].term, Term::Function(name) if name.text == "setResourceNameAnnotation") {
                self.push(&format!("{NAME_ANNOTATION}: "), command.operands[0].range, scope, PieceKind::Printed);
                origin = command.operands.get(1).map_or(origin, |name| name.range);
            }
        }
        self.push(HOLE, origin, scope, PieceKind::Hole(Some(value)));
    }

    fn find_blocks(&mut self) {
        let mut pieces = self.pieces.iter().filter_map(|piece| match piece.kind {
            PieceKind::Hole(value) => Some((piece.at, value.map(|value| value.layout))),
            _ => None,
        });
        let (mut next, mut start, mut text) = (pieces.next(), 0, String::new());
        for line in self.text.split_inclusive('\n') {
            let end = start + line.len();
            let holes: Vec<_> = std::iter::from_fn(|| {
                let hole = next.take_if(|(at, _)| *at < end)?;
                next = pieces.next();
                Some(hole)
            })
            .collect();
            let code = line.split(" #").next().unwrap_or_default();
            match holes.first() {
                Some(&(at, layout))
                    if code.bytes().filter(|byte| !byte.is_ascii_whitespace()).count() == holes.len()
                        && holes.iter().all(|(at, _)| *at < start + code.len()) =>
                {
                    let is_exact = holes.len() == 1 && layout.is_some_and(|layout| layout.lines == Lines::Yaml);
                    self.blocks.push(Block { at, column: at - start, is_exact });
                    text.push_str(&"\n".repeat(line.len()));
                }
                _ => text.push_str(line),
            }
            start = end;
        }
        self.text = text;
    }

    /// The pieces that overlap a range; for an empty one, the piece in which it lies.
    pub(super) fn pieces_in(&self, range: Range) -> &[Piece<'a>] {
        let first = self.pieces.partition_point(|piece| piece.at <= range.start()).saturating_sub(1);
        &self.pieces[first..self.pieces.partition_point(|piece| piece.at < range.end()).max(first + 1)]
    }

    pub(super) fn piece_at(&self, offset: usize) -> Piece<'a> {
        self.pieces_in(Range::empty(offset))[0]
    }

    pub(super) fn blocks_in(&self, range: Range) -> &[Block] {
        let later = &self.blocks[self.blocks.partition_point(|block| block.at < range.start())..];
        &later[..later.partition_point(|block| block.at < range.end())]
    }

    /// The part of the template that prints a range.
    pub(super) fn origin(&self, range: Range) -> Range {
        let pieces = self.pieces_in(range);
        let (first, last) = (pieces[0], pieces[pieces.len() - 1]);
        let exactly = |piece: Piece<'_>, offset: usize| {
            matches!(piece.kind, PieceKind::Text).then(|| piece.origin.start() + offset - piece.at)
        };
        let start = exactly(first, range.start()).unwrap_or(first.origin.start());
        Range::new(start, exactly(last, range.end()).unwrap_or(last.origin.end()))
    }
}
