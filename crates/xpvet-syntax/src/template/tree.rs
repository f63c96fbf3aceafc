use smol_str::SmolStr;

use crate::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Delimiters<'a> {
    pub left: &'a str,
    pub right: &'a str,
}

impl Default for Delimiters<'_> {
    fn default() -> Self {
        Self { left: "{{", right: "}}" }
    }
}

/// Every range is of the text that was parsed.
#[derive(Debug, Default)]
pub struct Template {
    pub body: Vec<Node>,
    /// Each `define` and `block`, in the order in which they end.
    pub definitions: Vec<Definition>,
    /// Everything but the text between actions, in order.
    pub tokens: Vec<Token>,
    /// In order. At most one syntax error per action.
    pub errors: Vec<Error>,
}

impl Template {
    /// The definition that a call runs. An empty one gives way to another of the same name.
    pub fn definition(&self, name: &str) -> Option<&Definition> {
        let named = self.definitions.iter().filter(|definition| definition.name.text == name);
        named.min_by_key(|definition| definition.is_empty)
    }
}

#[derive(Debug)]
pub struct Definition {
    pub name: Name,
    pub body: Vec<Node>,
    /// From the opening tag to the end of `{{ end }}`.
    pub range: Range,
    /// It holds only white space and comments.
    pub is_empty: bool,
}

/// A name and its place: a field without its dot, a variable with its `$`, a template without its quotes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Name {
    pub text: SmolStr,
    pub range: Range,
}

/// One `{{ ... }}`, delimiters included.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tag {
    pub range: Range,
    /// It starts with `{{-`.
    pub trims_before: bool,
    /// It ends with `-}}`.
    pub trims_after: bool,
}

#[derive(Debug)]
pub struct Node {
    pub range: Range,
    pub kind: NodeKind,
}

#[derive(Debug)]
pub enum NodeKind {
    /// Printed as it stands. The range leaves out what the neighbours' trim markers remove, and is never empty.
    Text,
    /// `text` is what stands between `/*` and `*/`.
    Comment {
        tag: Tag,
        text: Range,
    },
    /// Prints its value, unless it sets a variable.
    Action {
        tag: Tag,
        pipeline: Pipeline,
    },
    If(Control),
    With(Control),
    /// It has exactly one branch.
    Range(Control),
    /// `template`, or a `block`, whose body is in [`Template::definitions`].
    Call {
        tag: Tag,
        name: Name,
        argument: Option<Pipeline>,
    },
    /// A position in [`Template::definitions`].
    Define(usize),
    Break(Tag),
    Continue(Tag),
}

#[derive(Debug)]
pub struct Control {
    /// The opening branch, then each `else if` or `else with`. A branch's variables live until the `end`.
    pub branches: Vec<Branch>,
    pub otherwise: Option<Else>,
    /// `None` if it is missing.
    pub end: Option<Tag>,
}

#[derive(Debug)]
pub struct Branch {
    pub tag: Tag,
    pub pipeline: Pipeline,
    pub body: Vec<Node>,
}

#[derive(Debug)]
pub struct Else {
    pub tag: Tag,
    pub body: Vec<Node>,
}

#[derive(Debug, Default)]
pub struct Pipeline {
    pub range: Range,
    /// The variables that it sets: two only in `range $key, $value`.
    pub variables: Vec<Name>,
    /// `=` rather than `:=`.
    pub is_assignment: bool,
    /// Each gets the value of the one before as its last argument. Empty only beside an error.
    pub commands: Vec<Command>,
}

#[derive(Debug)]
pub struct Command {
    pub range: Range,
    /// A function and its arguments, or a single value. Never empty.
    pub operands: Vec<Operand>,
}

/// A term and the fields read from it. `.a.b` is [`Term::Dot`] with two fields.
#[derive(Debug)]
pub struct Operand {
    pub range: Range,
    pub term: Term,
    /// A half-typed `.a.` ends in a field with no text.
    pub fields: Vec<Name>,
}

#[derive(Debug)]
pub enum Term {
    Dot,
    Variable(Name),
    Function(Name),
    Literal(Literal),
    Parenthesized(Pipeline),
    /// Stands beside an error.
    Invalid,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Literal {
    Nil,
    Bool(bool),
    /// Also a character constant.
    Int(i64),
    /// Too large for Go's `int`: it parses, but using it fails.
    Overflow(u64),
    Float(f64),
    Complex(f64, f64),
    /// Bytes that are not UTF-8 are replaced.
    String(SmolStr),
}

impl Operand {
    pub fn as_str(&self) -> Option<&str> {
        if let Term::Literal(Literal::String(text)) = &self.term { Some(text) } else { None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token {
    pub kind: TokenKind,
    pub range: Range,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    /// With its trim marker.
    Delimiter,
    Comment,
    Keyword,
    Function,
    Variable,
    /// With its dot.
    Field,
    Dot,
    String,
    /// Also a character constant.
    Number,
    /// `true`, `false` and `nil`.
    Constant,
    /// `|`, `:=`, `=`, `,` and parentheses.
    Operator,
    Invalid,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    pub kind: ErrorKind,
    pub range: Range,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    Syntax,
    UndefinedVariable,
    /// Past [`super::MAX_DEPTH`]. Go may accept it; the tree lacks what follows.
    TooDeep,
}
