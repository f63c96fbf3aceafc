use smol_str::SmolStr;
use xpvet_syntax::Range;
use xpvet_syntax::yaml::Node;

/// A reason why the API server refuses a schema's rule.
#[derive(Clone, Debug)]
pub struct Fault<'a> {
    /// An entry of `x-kubernetes-validations`, or one of its values.
    pub node: &'a Node,
    pub flaw: Flaw,
}

#[derive(Clone, Debug)]
pub struct Flaw {
    pub kind: FaultKind,
    /// In the decoded text of the expression, if only a part of it is at fault.
    pub range: Option<Range>,
    pub complaint: String,
    pub help: Option<String>,
    /// What was probably meant in the place of `range`.
    pub meant: Option<SmolStr>,
    /// Schema nodes that play a part, each with a note.
    pub related: Vec<(Range, String)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FaultKind {
    /// It does not parse, its types do not fit, or another key of its entry is wrong.
    Invalid,
    UnknownField,
    OverBudget,
}

impl Flaw {
    pub(super) fn new(kind: FaultKind, range: impl Into<Option<Range>>, complaint: impl Into<String>) -> Box<Self> {
        Box::new(Self {
            kind,
            range: range.into(),
            complaint: complaint.into(),
            help: None,
            meant: None,
            related: Vec::new(),
        })
    }

    pub(super) fn invalid(range: impl Into<Option<Range>>, complaint: impl Into<String>) -> Box<Self> {
        Self::new(FaultKind::Invalid, range, complaint)
    }

    pub(super) fn help(mut self: Box<Self>, help: Option<impl Into<String>>) -> Box<Self> {
        self.help = help.map(Into::into);
        self
    }

    pub(super) fn meant(mut self: Box<Self>, meant: Option<impl Into<SmolStr>>) -> Box<Self> {
        self.meant = meant.map(Into::into);
        self
    }
}
