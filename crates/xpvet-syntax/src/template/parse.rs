//! Nests actions into a tree: `if`, `with`, `range`, `define` and `block`, each up to its `end`.

use rustc_hash::FxHashSet;
use smol_str::SmolStr;

use super::expression::{Reader, Variables};
use super::lex::{Action, Lexer, Piece, syntax_error};
use super::{
    Branch, Control, Definition, Delimiters, Else, Error, ErrorKind, Name, Node, NodeKind, Tag, Template, TokenKind,
};
use crate::Range;

/// How deep blocks may nest, and parentheses within an action.
pub const MAX_DEPTH: usize = 64;

pub fn parse(text: &str, delimiters: Delimiters<'_>) -> Template {
    let mut parser = Parser {
        text,
        lexer: Lexer::new(text, delimiters),
        template: Template::default(),
        variables: Variables::default(),
        defined: FxHashSet::default(),
        depth: 0,
        loops: 0,
        has_given_up: false,
    };
    let (body, _) = parser.list();
    parser.template.errors.sort_by_key(|error| error.range);
    Template { body, tokens: parser.lexer.tokens, ..parser.template }
}

pub(super) fn too_deep(range: Range) -> Error {
    let message = format!("this is nested more than {MAX_DEPTH} levels deep, which is past xpvet's limit");
    Error { kind: ErrorKind::TooDeep, range, message }
}

struct Parser<'a> {
    text: &'a str,
    lexer: Lexer<'a>,
    template: Template,
    variables: Variables,
    /// The names of the definitions that are not empty.
    defined: FxHashSet<SmolStr>,
    depth: usize,
    loops: usize,
    has_given_up: bool,
}

impl<'a> Parser<'a> {
    /// The nodes up to an `else` or an `end`, and that action. Outside any block, all the rest.
    fn list(&mut self) -> (Vec<Node>, Option<Action>) {
        let mut nodes = Vec::new();
        while let Some(piece) = self.lexer.next() {
            match piece {
                Piece::Text(range) => nodes.push(Node { range, kind: NodeKind::Text }),
                Piece::Comment { tag, text, error } => {
                    self.template.errors.extend(error);
                    nodes.push(Node { range: tag.range, kind: NodeKind::Comment { tag, text } });
                }
                Piece::Action(action) => match self.keyword(&action, 0) {
                    "else" | "end" if self.depth > 0 => return (nodes, Some(action)),
                    keyword @ ("else" | "end") => {
                        self.fail(&action, format!("this `{keyword}` belongs to no `if`, `with` or `range`"));
                    }
                    "if" | "with" | "range" | "define" | "block" if self.depth >= MAX_DEPTH => {
                        self.template.errors.push(too_deep(action.tag.range));
                        self.has_given_up = true;
                        self.lexer.stop();
                    }
                    _ => nodes.push(self.node(&action)),
                },
            }
        }
        (nodes, None)
    }

    fn keyword(&self, action: &Action, position: usize) -> &'a str {
        let keyword = action.tokens.get(position).filter(|token| token.kind == TokenKind::Keyword);
        keyword.map_or("", |token| token.range.slice(self.text))
    }

    /// Reports an action that is out of place, unless it has a mistake already.
    fn fail(&mut self, action: &Action, message: impl Into<String>) {
        let is_reported = self.template.errors.last().is_some_and(|last| action.tag.range.contains(last.range));
        if !is_reported {
            self.template.errors.push(syntax_error(action.tokens[0].range, message));
        }
    }

    fn read<T>(&mut self, action: &Action, keywords: usize, read: impl FnOnce(&mut Reader<'_>) -> T) -> T {
        let mut reader = Reader::new(self.text, action, keywords, &mut self.variables);
        let value = read(&mut reader);
        self.template.errors.extend(reader.finish());
        value
    }

    fn node(&mut self, action: &Action) -> Node {
        let (tag, mut range) = (action.tag, action.tag.range);
        let kind = match self.keyword(action, 0) {
            "if" => NodeKind::If(self.control(action, &mut range)),
            "with" => NodeKind::With(self.control(action, &mut range)),
            "range" => NodeKind::Range(self.control(action, &mut range)),
            keyword @ ("break" | "continue") => {
                self.read(action, 1, |_| ());
                if self.loops == 0 {
                    self.fail(action, format!("`{keyword}` must be inside a `range`"));
                }
                if keyword == "break" { NodeKind::Break(tag) } else { NodeKind::Continue(tag) }
            }
            "define" => {
                let name = self.read(action, 1, |reader| reader.template_name());
                if self.depth > 0 {
                    self.fail(action, "`define` must stand outside every other block");
                }
                self.definition(action, name, &mut range);
                NodeKind::Define(self.template.definitions.len() - 1)
            }
            keyword @ ("template" | "block") => {
                let (name, argument) = self.read(action, 1, |reader| {
                    let name = reader.template_name();
                    (name, (keyword == "block" || !reader.is_done()).then(|| reader.pipeline(false)))
                });
                if keyword == "block" {
                    self.definition(action, name.clone(), &mut range);
                }
                NodeKind::Call { tag, name, argument }
            }
            _ => NodeKind::Action { tag, pipeline: self.read(action, 0, |reader| reader.pipeline(false)) },
        };
        Node { range, kind }
    }

    fn control(&mut self, opener: &Action, range: &mut Range) -> Control {
        let (keyword, outer) = (self.keyword(opener, 0), self.variables.len());
        let is_range = keyword == "range";
        let mut control = Control { branches: Vec::new(), otherwise: None, end: None };
        let mut closer = self.branch(&mut control, opener, 1, is_range);
        while let Some(action) = closer.take_if(|action| self.keyword(action, 0) == "else") {
            let chained = self.keyword(&action, 1);
            if !is_range && matches!(chained, "if" | "with") {
                if chained != keyword {
                    self.fail(&action, format!("`else {chained}` cannot continue `{keyword}`"));
                }
                closer = self.branch(&mut control, &action, 2, false);
            } else {
                self.read(&action, 1, |_| ());
                let body;
                (body, closer) = self.last_body();
                control.otherwise = Some(Else { tag: action.tag, body });
            }
        }
        self.variables.truncate(outer);
        control.end = self.end(opener, closer, range);
        control
    }

    fn branch(&mut self, control: &mut Control, action: &Action, keywords: usize, is_range: bool) -> Option<Action> {
        let pipeline = self.read(action, keywords, |reader| reader.pipeline(is_range));
        self.loops += usize::from(is_range);
        let (body, closer) = self.body();
        self.loops -= usize::from(is_range);
        control.branches.push(Branch { tag: action.tag, pipeline, body });
        closer
    }

    fn body(&mut self) -> (Vec<Node>, Option<Action>) {
        self.depth += 1;
        let body = self.list();
        self.depth -= 1;
        body
    }

    /// A body that only `end` may close.
    fn last_body(&mut self) -> (Vec<Node>, Option<Action>) {
        let mut nodes = Vec::new();
        loop {
            let (more, closer) = self.body();
            nodes.extend(more);
            match closer {
                Some(action) if self.keyword(&action, 0) == "else" => self.fail(&action, "only `end` can come here"),
                closer => return (nodes, closer),
            }
        }
    }

    /// Extends `range` to the block's end.
    fn end(&mut self, opener: &Action, closer: Option<Action>, range: &mut Range) -> Option<Tag> {
        let Some(closer) = closer else {
            if !self.has_given_up {
                self.fail(opener, format!("this `{}` has no `end`", self.keyword(opener, 0)));
            }
            *range = Range::new(range.start(), self.text.len());
            return None;
        };
        self.read(&closer, 1, |_| ());
        *range = range.cover(closer.tag.range);
        Some(closer.tag)
    }

    fn definition(&mut self, opener: &Action, name: Name, range: &mut Range) {
        let outer = (std::mem::take(&mut self.variables), std::mem::take(&mut self.loops));
        let (body, closer) = self.last_body();
        (self.variables, self.loops) = outer;
        self.end(opener, closer, range);
        let is_empty = body.iter().all(|node| match node.kind {
            NodeKind::Text => node.range.slice(self.text).trim().is_empty(),
            _ => matches!(node.kind, NodeKind::Comment { .. }),
        });
        if !is_empty && !self.defined.insert(name.text.clone()) {
            self.template.errors.push(syntax_error(name.range, format!("`{}` is already defined", name.text)));
        }
        self.template.definitions.push(Definition { name, body, range: *range, is_empty });
    }
}
