use regex::Regex;
use xpvet_schema::go_regex::{self, RegexError};
use xpvet_syntax::yaml::Node;

/// A regular expression over the names of composed resources.
pub struct NamePattern<'a> {
    pub node: &'a Node,
    is_anchored: bool,
    /// `None` if the text is not known, or does not compile.
    regex: Option<Regex>,
}

impl<'a> NamePattern<'a> {
    pub(super) fn new(node: &'a Node, is_anchored: bool) -> Self {
        let pattern = Self { node, is_anchored, regex: None };
        Self { regex: pattern.source().and_then(|source| go_regex::compile(&source).ok()), ..pattern }
    }

    /// The anchors are put around the text as it is, so `a|b` matches whatever starts with `a`.
    fn source(&self) -> Option<String> {
        self.node.as_str().map(|text| if self.is_anchored { format!("^{text}$") } else { text.to_owned() })
    }

    pub fn syntax_error(&self) -> Option<RegexError> {
        go_regex::translate(&self.source()?).err()
    }

    pub fn text(&self) -> &'a str {
        self.node.as_text().unwrap_or_default()
    }

    /// The one name that it matches, if it is no more than that.
    pub fn whole_name(&self) -> Option<&'a str> {
        let is_plain = self.text().chars().all(|it| it.is_ascii_alphanumeric() || matches!(it, '-' | '_'));
        (self.is_anchored && is_plain).then(|| self.text())
    }

    pub fn is_usable(&self) -> bool {
        self.regex.is_some()
    }

    pub fn matches(&self, name: &str) -> bool {
        self.regex.as_ref().is_some_and(|regex| regex.is_match(name))
    }
}
