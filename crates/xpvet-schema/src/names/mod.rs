//! The forms that Kubernetes demands of names.

mod objections;

pub(crate) use objections::{objections_to_key, objections_to_label_value, objections_to_path_segment};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    /// RFC 1035: a plural, a version, a Service.
    Identifier,
    /// The same in any case.
    Kind,
    /// RFC 1123: a namespace.
    Label,
    /// Labels joined by dots: a group, and the names of most objects.
    Subdomain,
    /// A label's value, or the part of a key after its prefix.
    Token,
}

impl Form {
    /// What is wrong with the text, worded to follow it: "has `_`".
    pub fn complaint(self, text: &str) -> Option<String> {
        let (length, limit) = (text.len(), self.limit());
        self.flaw(text)
            .or_else(|| (length > limit).then(|| format!("has {length} characters, where {limit} is the limit")))
    }

    fn limit(self) -> usize {
        if self == Self::Subdomain { 253 } else { 63 }
    }

    /// What is wrong with the text, its length aside.
    fn flaw(self, text: &str) -> Option<String> {
        let punctuation = match self {
            Self::Subdomain => "-.",
            Self::Token => "-_.",
            _ => "-",
        };
        let is_edge = |character: char| character.is_ascii_alphanumeric();
        let has_good_ends = |part: &str| part.starts_with(is_edge) && part.ends_with(is_edge);
        Some(if text.is_empty() {
            "is empty".to_owned()
        } else if let Some(bad) =
            text.chars().find(|&character| !is_edge(character) && !punctuation.contains(character))
        {
            if bad.is_whitespace() { "has white space".to_owned() } else { format!("has `{bad}`") }
        } else if !matches!(self, Self::Kind | Self::Token) && text.contains(char::is_uppercase) {
            "has capital letters".to_owned()
        } else if matches!(self, Self::Identifier | Self::Kind) && !text.starts_with(char::is_alphabetic) {
            "does not start with a letter".to_owned()
        } else if !has_good_ends(text) {
            "does not start and end with a letter or digit".to_owned()
        } else if self == Self::Subdomain && !text.split('.').all(has_good_ends) {
            "has a dot that is not between letters or digits".to_owned()
        } else {
            return None;
        })
    }

    /// The nearest text that has this form, if changing case and punctuation is enough.
    pub fn mend(self, text: &str) -> Option<String> {
        let mended = match self {
            Self::Kind => text.replace(['_', ' ', '.'], ""),
            Self::Token => text.replace([' ', '/', ':'], "-"),
            _ => text.to_ascii_lowercase().replace(['_', ' '], "-"),
        };
        self.complaint(&mended).is_none().then_some(mended)
    }

    pub fn advice(self) -> &'static str {
        match self {
            Self::Identifier => "use up to 63 lower-case letters, digits and `-`, starting with a letter",
            Self::Kind => "use letters, digits and `-`, starting with a letter",
            Self::Label => "use up to 63 lower-case letters, digits and `-`",
            Self::Subdomain => "use lower-case letters, digits, `-` and `.`",
            Self::Token => "use up to 63 letters, digits, `-`, `_` and `.`",
        }
    }
}
