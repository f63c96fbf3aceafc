use smol_str::SmolStr;
use xpvet_syntax::Range;

use super::expr::{Access, Call, Constant, Expr, Fold, Loop, Name, ParseError, Shape};
use super::lexer::{self, Token};
use super::signatures;

/// Bounds the parser's own stack.
const MAX_DEPTH: usize = 64;
/// Bounds the stack of everything that walks the tree, which chains in nested brackets make taller than it is deep.
const MAX_HEIGHT: usize = 100;
const KEYWORDS: [&str; 4] = ["true", "false", "null", "in"];
const RESERVED: [&str; 17] = [
    "as",
    "break",
    "const",
    "continue",
    "else",
    "for",
    "function",
    "if",
    "import",
    "let",
    "loop",
    "package",
    "namespace",
    "return",
    "var",
    "void",
    "while",
];
/// From the loosest to the tightest.
const OPERATORS: [&[&str]; 3] = [&["==", "!=", "<", "<=", ">", ">=", "in"], &["+", "-"], &["*", "/", "%"]];

#[derive(Clone, Debug)]
pub(super) struct Parsed {
    pub(super) expr: Expr,
    /// Where it first reads `oldSelf`, which makes it a transition rule.
    pub(super) old_self: Option<Range>,
}

type Result<T> = std::result::Result<T, ParseError>;

pub(super) fn parse(text: &str) -> Result<Parsed> {
    let mut parser = Parser { text, tokens: lexer::tokens(text)?, at: 0, depth: 0, old_self: None };
    let expr = parser.expression()?;
    if *parser.peek() != Token::End {
        return Err(parser.unexpected("an operator"));
    }
    Ok(Parsed { expr, old_self: parser.old_self })
}

pub(super) fn is_reserved(word: &str) -> bool {
    KEYWORDS.contains(&word) || RESERVED.contains(&word)
}

struct Parser<'t> {
    text: &'t str,
    tokens: Vec<(Token<'t>, Range)>,
    at: usize,
    depth: usize,
    old_self: Option<Range>,
}

impl<'t> Parser<'t> {
    fn peek(&self) -> &Token<'t> {
        &self.tokens[self.at].0
    }

    fn range(&self) -> Range {
        self.tokens[self.at].1
    }

    fn eat(&mut self, text: &str) -> bool {
        let is_there = matches!(self.peek(), Token::Symbol(next) | Token::Word(next) if *next == text);
        self.at += usize::from(is_there);
        is_there
    }

    fn expect(&mut self, symbol: &str) -> Result<()> {
        if self.eat(symbol) { Ok(()) } else { Err(self.unexpected(&format!("`{symbol}`"))) }
    }

    fn unexpected(&self, wanted: &str) -> ParseError {
        let complaint = match self.peek() {
            Token::End => format!("the expression ends where it needs {wanted}"),
            _ => format!("`{}` stands where CEL needs {wanted}", self.range().slice(self.text)),
        };
        let help = match self.peek() {
            Token::Word("and" | "or" | "not" | "AND" | "OR") => Some("the logical operators are `&&`, `||` and `!`"),
            Token::Word("in") => Some("a field called `in` is written `__in__`"),
            _ => None,
        };
        ParseError::Syntax { range: self.range(), complaint, help }
    }

    /// What was read since `start`.
    fn finish(&self, start: Range, shape: Shape) -> Result<Expr> {
        let height = shape.inner_height() + 1;
        if height > MAX_HEIGHT {
            return Err(ParseError::Unsupported);
        }
        Ok(Expr { shape, range: start.cover(self.tokens[self.at - 1].1), height })
    }

    fn descend(&mut self) -> Result<()> {
        self.depth += 1;
        if self.depth > MAX_DEPTH { Err(ParseError::Unsupported) } else { Ok(()) }
    }

    /// Runs `read`, and forgets how deep it went.
    fn nested(&mut self, read: impl FnOnce(&mut Self) -> Result<Expr>) -> Result<Expr> {
        let depth = self.depth;
        read(self).inspect(|_| self.depth = depth)
    }

    fn expression(&mut self) -> Result<Expr> {
        self.nested(|parser| {
            parser.descend()?;
            let condition = parser.or()?;
            if !parser.eat("?") {
                return Ok(condition);
            }
            let (start, chosen) = (condition.range, parser.or()?);
            parser.expect(":")?;
            let other = parser.expression()?;
            parser.finish(start, Shape::Conditional([condition, chosen, other].into()))
        })
    }

    fn or(&mut self) -> Result<Expr> {
        self.joined("||", Shape::Or, |parser| parser.joined("&&", Shape::And, |parser| parser.binary(0)))
    }

    fn joined(
        &mut self,
        symbol: &str,
        shape: fn(Vec<Expr>) -> Shape,
        read: fn(&mut Self) -> Result<Expr>,
    ) -> Result<Expr> {
        let first = self.nested(read)?;
        if !self.eat(symbol) {
            return Ok(first);
        }
        let (start, mut operands) = (first.range, vec![first, self.nested(read)?]);
        while self.eat(symbol) {
            operands.push(self.nested(read)?);
        }
        self.finish(start, shape(operands))
    }

    fn binary(&mut self, level: usize) -> Result<Expr> {
        let Some(symbols) = OPERATORS.get(level) else { return self.unary() };
        let mut left = self.binary(level + 1)?;
        while let Some(symbol) = symbols.iter().find(|symbol| self.eat(symbol)) {
            self.descend()?;
            let name = Name { text: SmolStr::new_static(symbol), range: self.tokens[self.at - 1].1 };
            let right = self.nested(|parser| parser.binary(level + 1))?;
            left = self.finish(left.range, Shape::Binary(name, [left, right].into()))?;
        }
        Ok(left)
    }

    fn unary(&mut self) -> Result<Expr> {
        let start = self.range();
        let is_sign = matches!(self.tokens[self.at..], [(Token::Symbol("-"), _), (Token::Int(_), _), ..]);
        let shape = if self.eat("!") {
            Shape::Not
        } else if !is_sign && self.eat("-") {
            Shape::Negate
        } else {
            return self.member();
        };
        self.descend()?;
        let operand = self.unary()?;
        self.finish(start, shape(operand.into()))
    }

    fn member(&mut self) -> Result<Expr> {
        let mut expr = self.primary()?;
        loop {
            let start = expr.range;
            let shape = if self.eat(".") {
                let access = self.access();
                let name = self.name(&KEYWORDS, "a field's name")?;
                if access == Access::Plain && self.eat("(") {
                    let arguments = self.arguments()?;
                    method(expr, name, arguments)?
                } else {
                    Shape::Select(expr.into(), name, access)
                }
            } else if self.eat("[") {
                let (access, index) = (self.access(), self.expression()?);
                self.expect("]")?;
                Shape::Index([expr, index].into(), access)
            } else if *self.peek() == Token::Symbol("{") && start.slice(self.text).contains("google.") {
                return Err(ParseError::Unsupported);
            } else {
                return Ok(expr);
            };
            self.descend()?;
            expr = self.finish(start, shape)?;
        }
    }

    fn access(&mut self) -> Access {
        if self.eat("?") { Access::Optional } else { Access::Plain }
    }

    fn name(&mut self, excluded: &[&str], wanted: &str) -> Result<Name> {
        match *self.peek() {
            Token::Word(word) if !excluded.contains(&word) => {
                let name = Name { text: word.into(), range: self.range() };
                self.at += 1;
                Ok(name)
            }
            _ => Err(self.unexpected(wanted)),
        }
    }

    fn primary(&mut self) -> Result<Expr> {
        let start = self.range();
        let shape = if self.eat("(") {
            let inner = self.expression()?;
            self.expect(")")?;
            inner.shape
        } else if self.eat("[") {
            Shape::List(self.listed("]", |parser| {
                let access = parser.access();
                Ok((parser.expression()?, access))
            })?)
        } else if self.eat("{") {
            Shape::Map(self.listed("}", |parser| {
                let (access, key) = (parser.access(), parser.expression()?);
                parser.expect(":")?;
                Ok(([key, parser.expression()?], access))
            })?)
        } else if let Some(constant) = self.constant()? {
            Shape::Constant(constant)
        } else {
            self.identifier()?
        };
        self.finish(start, shape)
    }

    fn constant(&mut self) -> Result<Option<Constant>> {
        let sign = if self.eat("-") { -1 } else { 1 };
        let constant = match self.peek() {
            Token::Int(number) => Constant::Int(
                i64::try_from(sign * i128::from(*number))
                    .map_err(|_| refuse(self.range(), "this number is out of range"))?,
            ),
            Token::Constant(constant) => constant.clone(),
            Token::Word("null") => Constant::Null,
            Token::Word(word @ ("true" | "false")) => Constant::Bool(*word == "true"),
            _ => return Ok(None),
        };
        self.at += 1;
        Ok(Some(constant))
    }

    fn identifier(&mut self) -> Result<Shape> {
        self.eat(".");
        if matches!(self.peek(), Token::Word(word) if is_reserved(word)) {
            return Err(self.unexpected("a value"));
        }
        let name = self.name(&[], "a value")?;
        if !self.eat("(") {
            self.old_self = self.old_self.or((name.text == "oldSelf").then_some(name.range));
            return Ok(Shape::Variable(name.text));
        }
        let mut arguments = self.arguments()?;
        match arguments.pop_if(|_| name.text == "has") {
            None => Ok(Shape::Call(Call { name, is_method: false, arguments })),
            Some(Expr { shape: Shape::Select(operand, field, Access::Plain), .. }) if arguments.is_empty() => {
                Ok(Shape::Select(operand, field, Access::Presence))
            }
            Some(other) => Err(ParseError::Syntax {
                range: other.range,
                complaint: "`has` takes one field, such as `self.size`".to_owned(),
                help: Some("for a key of a map, write `'key' in self`; in a field's name, write `-` as `__dash__`"),
            }),
        }
    }

    fn arguments(&mut self) -> Result<Vec<Expr>> {
        let arguments = self.listed(")", Self::expression)?;
        match self.tokens[self.at - 2] {
            (Token::Symbol(","), range) => Err(refuse(range, "a call cannot end in a comma")),
            _ => Ok(arguments),
        }
    }

    fn listed<T>(&mut self, end: &str, read: impl Fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(end) {
            items.push(read(self)?);
            if !self.eat(",") {
                self.expect(end)?;
                break;
            }
        }
        Ok(items)
    }
}

fn refuse(range: Range, complaint: &str) -> ParseError {
    ParseError::Syntax { range, complaint: complaint.to_owned(), help: None }
}

/// What looks like a method may also be a macro, or a function in a namespace.
fn method(receiver: Expr, name: Name, mut arguments: Vec<Expr>) -> Result<Shape> {
    if let Shape::Variable(namespace) = &receiver.shape
        && let qualified = SmolStr::from_iter([namespace, ".", &name.text])
        && signatures::is_function(&qualified)
    {
        let name = Name { text: qualified, range: receiver.range.cover(name.range) };
        return Ok(Shape::Call(Call { name, is_method: false, arguments }));
    }
    let Some(((fold, count), body)) = as_macro(&name.text, arguments.len()).and_then(|it| Some((it, arguments.pop()?)))
    else {
        arguments.insert(0, receiver);
        return Ok(Shape::Call(Call { name, is_method: true, arguments }));
    };
    let filter = arguments.split_off(count).pop();
    let variable = |argument: Expr| match argument.shape {
        Shape::Variable(variable) => Ok(variable),
        _ => Err(refuse(argument.range, &format!("`{}` needs the name of a variable here", name.text))),
    };
    let variables = arguments.into_iter().map(variable).collect::<Result<_>>()?;
    Ok(Shape::Loop(Loop { fold, over: receiver, variables, filter, body }.into()))
}

/// With the number of its variables.
pub(super) fn as_macro(name: &str, arguments: usize) -> Option<(Fold, usize)> {
    Some(match (name, arguments) {
        ("all", 2 | 3) => (Fold::All, arguments - 1),
        ("exists", 2 | 3) => (Fold::Exists, arguments - 1),
        ("exists_one" | "existsOne", 2 | 3) => (Fold::ExistsOne, arguments - 1),
        ("filter", 2) => (Fold::Filter, 1),
        ("map", 2 | 3) => (Fold::ToList, 1),
        ("transformList", 3 | 4) => (Fold::ToList, 2),
        ("transformMap", 3 | 4) => (Fold::ToMap, 2),
        ("transformMapEntry", 3 | 4) => (Fold::ToEntries, 2),
        ("sortBy", 2) => (Fold::SortBy, 1),
        ("optMap", 2) => (Fold::OptMap, 1),
        ("optFlatMap", 2) => (Fold::OptFlatMap, 1),
        _ => return None,
    })
}
