//! The tree of an expression. Every range is in the expression's own text.

use smol_str::SmolStr;
use xpvet_syntax::Range;

#[derive(Clone, Debug)]
pub(super) enum ParseError {
    Syntax {
        range: Range,
        complaint: String,
        help: Option<&'static str>,
    },
    /// It may well be valid, but is nested too deeply or builds a protobuf message.
    Unsupported,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Constant {
    Null,
    Bool(bool),
    Int(i64),
    Uint(u64),
    Double(f64),
    String(SmolStr),
    Bytes(Vec<u8>),
}

#[derive(Clone, Debug)]
pub(super) struct Name {
    pub(super) text: SmolStr,
    pub(super) range: Range,
}

#[derive(Clone, Debug)]
pub(super) struct Expr {
    pub(super) shape: Shape,
    pub(super) range: Range,
    /// The number of levels in its tree, itself included.
    pub(super) height: usize,
}

#[derive(Clone, Debug)]
pub(super) enum Shape {
    Constant(Constant),
    Variable(SmolStr),
    Select(Box<Expr>, Name, Access),
    Index(Box<[Expr; 2]>, Access),
    List(Vec<(Expr, Access)>),
    Map(Vec<([Expr; 2], Access)>),
    Not(Box<Expr>),
    Negate(Box<Expr>),
    And(Vec<Expr>),
    Or(Vec<Expr>),
    /// Named by its symbol: `+`, `<=`, `in`.
    Binary(Name, Box<[Expr; 2]>),
    Conditional(Box<[Expr; 3]>),
    Call(Call),
    Loop(Box<Loop>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Access {
    Plain,
    /// With a `?`.
    Optional,
    /// Inside `has()`.
    Presence,
}

#[derive(Clone, Debug)]
pub(super) struct Call {
    /// With its namespace: `sets.contains`.
    pub(super) name: Name,
    /// A method's receiver is its first argument.
    pub(super) is_method: bool,
    pub(super) arguments: Vec<Expr>,
}

/// A macro that binds variables.
#[derive(Clone, Debug)]
pub(super) struct Loop {
    pub(super) fold: Fold,
    pub(super) over: Expr,
    /// An item or a key; or an index or a key, and its value.
    pub(super) variables: Vec<SmolStr>,
    pub(super) filter: Option<Expr>,
    pub(super) body: Expr,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Fold {
    All,
    Exists,
    ExistsOne,
    Filter,
    ToList,
    ToMap,
    ToEntries,
    SortBy,
    OptMap,
    OptFlatMap,
}

impl Shape {
    /// The height of the tallest expression directly inside it.
    pub(super) fn inner_height(&self) -> usize {
        match self {
            Self::Constant(_) | Self::Variable(_) => 0,
            Self::Select(operand, ..) | Self::Not(operand) | Self::Negate(operand) => operand.height,
            Self::Index(operands, _) | Self::Binary(_, operands) => tallest(operands.iter()),
            Self::Conditional(operands) => tallest(operands.iter()),
            Self::And(operands) | Self::Or(operands) => tallest(operands.iter()),
            Self::List(items) => tallest(items.iter().map(|(item, _)| item)),
            Self::Map(entries) => tallest(entries.iter().flat_map(|(pair, _)| pair.iter())),
            Self::Call(call) => tallest(call.arguments.iter()),
            Self::Loop(repeat) => tallest([&repeat.over, &repeat.body].into_iter().chain(repeat.filter.iter())),
        }
    }
}

fn tallest<'e>(exprs: impl Iterator<Item = &'e Expr>) -> usize {
    exprs.map(|expr| expr.height).max().unwrap_or(0)
}

impl Expr {
    pub(super) fn as_str(&self) -> Option<&str> {
        if let Shape::Constant(Constant::String(text)) = &self.shape { Some(text) } else { None }
    }
}
