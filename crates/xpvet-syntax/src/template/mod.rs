//! Go's `text/template`, with the place of every node. A template with mistakes still gives a tree.
//!
//! It refuses what Go's parser refuses, except for unknown functions: which ones exist is the caller's business.

mod expression;
mod lex;
mod literal;
mod parse;
mod tree;

pub use parse::{MAX_DEPTH, parse};
pub use tree::{
    Branch, Command, Control, Definition, Delimiters, Else, Error, ErrorKind, Literal, Name, Node, NodeKind, Operand,
    Pipeline, Tag, Template, Term, Token, TokenKind,
};
