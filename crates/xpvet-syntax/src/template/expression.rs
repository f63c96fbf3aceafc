//! What stands inside one action: pipelines, commands and operands.

use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use super::lex::{Action, syntax_error};
use super::parse::too_deep;
use super::{Command, Error, ErrorKind, Literal, MAX_DEPTH, Name, Operand, Pipeline, Term, Token, TokenKind, literal};
use crate::Range;

/// The variables that Go's parser takes as declared.
#[derive(Default)]
pub(super) struct Variables {
    stack: Vec<SmolStr>,
    counts: FxHashMap<SmolStr, usize>,
}

impl Variables {
    pub(super) fn len(&self) -> usize {
        self.stack.len()
    }

    pub(super) fn truncate(&mut self, length: usize) {
        for name in self.stack.drain(length..) {
            self.counts.entry(name).and_modify(|count| *count -= 1);
        }
    }

    fn declare(&mut self, name: &SmolStr) {
        self.stack.push(name.clone());
        *self.counts.entry(name.clone()).or_default() += 1;
    }

    fn has(&self, name: &str) -> bool {
        name == "$" || self.counts.get(name).is_some_and(|count| *count > 0)
    }
}

/// Reads the tokens of one action, and keeps the first mistake among them.
pub(super) struct Reader<'a> {
    text: &'a str,
    action: &'a Action,
    tokens: &'a [Token],
    variables: &'a mut Variables,
    depth: usize,
    error: Option<Error>,
    undefined: Vec<Error>,
}

impl<'a> Reader<'a> {
    /// Starts after the action's first `keywords` tokens.
    pub(super) fn new(text: &'a str, action: &'a Action, keywords: usize, variables: &'a mut Variables) -> Self {
        let (tokens, error) = (&action.tokens[keywords..], action.error.clone());
        Self { text, action, tokens, variables, depth: 0, error, undefined: Vec::new() }
    }

    pub(super) fn finish(mut self) -> Vec<Error> {
        if let Some(token) = self.take() {
            self.unexpected(token);
        }
        self.error.map_or(self.undefined, |error| vec![error])
    }

    pub(super) fn is_done(&self) -> bool {
        self.tokens.is_empty()
    }

    fn fail(&mut self, range: Range, message: impl Into<String>) {
        self.error.get_or_insert_with(|| syntax_error(range, message));
    }

    fn unexpected(&mut self, token: Token) {
        self.fail(token.range, format!("`{}` is not expected here", token.range.slice(self.text)));
    }

    fn take(&mut self) -> Option<Token> {
        self.tokens.split_off_first().copied()
    }

    fn peek(&self, ahead: usize) -> &'a str {
        self.tokens.get(ahead).map_or("", |token| token.range.slice(self.text))
    }

    fn name(&self, range: Range) -> Name {
        Name { text: range.slice(self.text).into(), range }
    }

    /// The name after `define`, `block` or `template`.
    pub(super) fn template_name(&mut self) -> Name {
        let token = self.take();
        let range = token.map_or(self.action.tag.range, |token| token.range);
        let Some(text) = literal::string(range.slice(self.text)) else {
            self.fail(range, "a template's name must be a string in quotes");
            return Name { range, ..Name::default() };
        };
        Name { text, range: Range::new(range.start() + 1, range.end() - 1) }
    }

    pub(super) fn pipeline(&mut self, is_range: bool) -> Pipeline {
        let tokens = self.tokens;
        let mut pipeline = Pipeline::default();
        self.declarations(&mut pipeline, is_range);
        while !self.is_done() && (self.depth == 0 || self.peek(0) != ")") {
            let Some(command) = self.command() else { continue };
            let first = &command.operands[0];
            let is_constant = matches!(first.term, Term::Literal(_) | Term::Dot) && first.fields.is_empty();
            if is_constant && !pipeline.commands.is_empty() {
                self.fail(first.range, "what follows `|` must be a function");
            }
            pipeline.commands.push(command);
        }
        let taken = tokens[..tokens.len() - self.tokens.len()].iter().map(|token| token.range);
        pipeline.range = taken.reduce(Range::cover).unwrap_or(self.action.tag.range);
        if pipeline.commands.is_empty() {
            self.fail(pipeline.range, "a value is missing here");
        }
        pipeline
    }

    fn declarations(&mut self, pipeline: &mut Pipeline, is_range: bool) {
        while let [variable @ Token { kind: TokenKind::Variable, .. }, operator, rest @ ..] = self.tokens {
            let written = self.peek(1);
            if !matches!(written, ":=" | "=" | ",") {
                return;
            }
            self.tokens = rest;
            let name = self.name(variable.range);
            self.variables.declare(&name.text);
            pipeline.variables.push(name);
            pipeline.is_assignment = written == "=";
            if written != "," {
                return;
            }
            if !is_range || pipeline.variables.len() > 1 || !self.peek(0).starts_with('$') {
                self.fail(operator.range, "only `range` sets two variables, as in `range $key, $value := ...`");
            }
        }
    }

    /// Takes the operands up to a `|`, which it takes too, or to the end of the pipeline.
    fn command(&mut self) -> Option<Command> {
        let mut operands: Vec<Operand> = Vec::new();
        while self.depth == 0 || self.peek(0) != ")" {
            let Some(token) = self.take() else { break };
            if token.range.slice(self.text) == "|" {
                if operands.is_empty() {
                    self.unexpected(token);
                }
                break;
            }
            let Some(operand) = self.operand(token) else { continue };
            if operands.last().is_some_and(|last| last.range.end() == token.range.start()) {
                self.fail(token.range, "arguments are separated by spaces, as in `printf \"%s\" (upper .name)`");
            }
            operands.push(operand);
        }
        Some(Command { range: operands.first()?.range.cover(operands.last()?.range), operands })
    }

    fn operand(&mut self, token: Token) -> Option<Operand> {
        let (written, mut range) = (token.range.slice(self.text), token.range);
        let field_name = |reader: &Self, range: Range| reader.name(Range::new(range.start() + 1, range.end()));
        let mut fields = Vec::new();
        let term = match token.kind {
            TokenKind::Dot => Term::Dot,
            TokenKind::Field => {
                fields.push(field_name(self, range));
                Term::Dot
            }
            TokenKind::Function => Term::Function(self.name(range)),
            TokenKind::Variable => self.variable(range),
            TokenKind::Constant | TokenKind::Number | TokenKind::String => self.literal(token),
            TokenKind::Operator if written == "(" => self.parenthesized(&mut range),
            _ => {
                self.unexpected(token);
                return None;
            }
        };
        while let [next @ Token { kind: TokenKind::Field | TokenKind::Dot, .. }, rest @ ..] = self.tokens
            && next.range.start() == range.end()
        {
            if next.kind == TokenKind::Dot {
                self.fail(next.range, "a field's name is missing after this dot");
            } else if token.kind == TokenKind::Dot || matches!(term, Term::Literal(_)) {
                self.fail(next.range, format!("a field cannot follow `{written}`"));
            }
            fields.push(field_name(self, next.range));
            (self.tokens, range) = (rest, range.cover(next.range));
        }
        Some(Operand { range, term, fields })
    }

    fn variable(&mut self, range: Range) -> Term {
        let name = self.name(range);
        if !self.variables.has(&name.text) {
            let message = format!("`{}` is not defined here", name.text);
            self.undefined.push(Error { kind: ErrorKind::UndefinedVariable, range, message });
        }
        Term::Variable(name)
    }

    fn literal(&mut self, token: Token) -> Term {
        let written = token.range.slice(self.text);
        let value = match token.kind {
            TokenKind::String => literal::string(written).map(Literal::String),
            TokenKind::Number => literal::number(written),
            _ if written == "nil" => Some(Literal::Nil),
            _ => Some(Literal::Bool(written == "true")),
        };
        value.map(Term::Literal).unwrap_or_else(|| {
            let message = match written.as_bytes() {
                [b'"', ..] => "this string has an escape that Go does not know; write `\\\\` for a backslash",
                [b'\'', ..] => "single quotes hold one character; a string needs double quotes",
                [b'-'] => "a trim marker must touch its delimiter, and have a space on its other side",
                _ => "this is not a number",
            };
            self.fail(token.range, message);
            Term::Invalid
        })
    }

    fn parenthesized(&mut self, range: &mut Range) -> Term {
        let opener = *range;
        if self.depth >= MAX_DEPTH {
            (self.tokens, self.error) = (&[], Some(too_deep(opener)));
            return Term::Invalid;
        }
        let last = self.tokens.last().map_or(opener, |token| token.range);
        self.depth += 1;
        let mut pipeline = self.pipeline(false);
        self.depth -= 1;
        let closer = self.take().map(|closer| closer.range);
        if closer.is_none() {
            self.fail(opener, "this parenthesis is never closed");
        }
        *range = opener.cover(closer.unwrap_or(last));
        if !range.contains(pipeline.range) {
            pipeline.range = Range::empty(opener.end());
        }
        Term::Parenthesized(pipeline)
    }
}
