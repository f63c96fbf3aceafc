//! The API server's own words for a name that lacks its form.

use super::Form;

const LABEL: &str = "[a-z0-9]([-a-z0-9]*[a-z0-9])?";
const TOKEN: &str = "([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9]";
const ENDS: &str = "and must start and end with an alphanumeric character";

impl Form {
    pub(crate) fn objections(self, text: &str) -> Vec<String> {
        let too_long = (text.len() > self.limit()).then(|| format!("must be no more than {} characters", self.limit()));
        let is_dotted = self == Self::Label && Self::Subdomain.flaw(text).is_none();
        let flaw = self.flaw(text).map(|_| if is_dotted { "must not contain dots".to_owned() } else { self.demand() });
        too_long.into_iter().chain(flaw).collect()
    }

    /// A `generateName`, which may end in a hyphen.
    pub(crate) fn objections_to_prefix(self, text: &str) -> Vec<String> {
        let mut kept = text.chars();
        // The character before the hyphen is masked along with it.
        let is_masked = kept.next_back() == Some('-') && kept.next_back().is_some();
        if is_masked { self.objections(&format!("{}a", kept.as_str())) } else { self.objections(text) }
    }

    fn demand(self) -> String {
        let lower = "must consist of lower case alphanumeric characters";
        match self {
            Self::Identifier | Self::Kind => explain(
                &format!(
                    "a DNS-1035 label {lower} or '-', start with an alphabetic character, and end with an alphanumeric character"
                ),
                &["my-name", "abc-123"],
                "[a-z]([-a-z0-9]*[a-z0-9])?",
            ),
            Self::Label => {
                explain(&format!("a lowercase RFC 1123 label {lower} or '-', {ENDS}"), &["my-name", "123-abc"], LABEL)
            }
            Self::Subdomain => explain(
                &format!("a lowercase RFC 1123 subdomain {lower}, '-' or '.', {ENDS}"),
                &["example.com"],
                &format!("{LABEL}(\\.{LABEL})*"),
            ),
            Self::Token => explain(
                &format!("must consist of alphanumeric characters, '-', '_' or '.', {ENDS}"),
                &["MyName", "my.name", "123-abc"],
                TOKEN,
            ),
        }
    }
}

/// The key of a label or an annotation, or a finalizer.
pub(crate) fn objections_to_key(key: &str) -> Vec<String> {
    let (prefix, name) = key.split_once('/').map_or((None, key), |(prefix, name)| (Some(prefix), name));
    if name.contains('/') {
        let rest = "with an optional DNS subdomain prefix and '/' (e.g. 'example.com/MyName')";
        return vec![format!("a qualified name {} {rest}", Form::Token.demand())];
    }
    let empty = || "must be non-empty".to_owned();
    let of_prefix =
        prefix.map(|prefix| if prefix.is_empty() { vec![empty()] } else { Form::Subdomain.objections(prefix) });
    let of_name = name.is_empty().then(empty).into_iter().chain(Form::Token.objections(name));
    let of_prefix = of_prefix.into_iter().flatten().map(|objection| format!("prefix part {objection}"));
    of_prefix.chain(of_name.map(|objection| format!("name part {objection}"))).collect()
}

pub(crate) fn objections_to_label_value(value: &str) -> Vec<String> {
    let mut objections = if value.is_empty() { Vec::new() } else { Form::Token.objections(value) };
    if let Some(last) = objections.last_mut().filter(|_| Form::Token.flaw(value).is_some()) {
        *last = explain(
            &format!(
                "a valid label must be an empty string or consist of alphanumeric characters, '-', '_' or '.', {ENDS}"
            ),
            &["MyValue", "my_value", "12345"],
            &format!("({TOKEN})?"),
        );
    }
    objections
}

/// The name of an embedded object.
pub(crate) fn objections_to_path_segment(name: &str) -> Vec<String> {
    let forbidden = ['/', '%'].into_iter().filter(|&character| name.contains(character));
    let reserved = matches!(name, "." | "..").then(|| format!("may not be '{name}'"));
    reserved.into_iter().chain(forbidden.map(|character| format!("may not contain '{character}'"))).collect()
}

fn explain(demand: &str, examples: &[&str], pattern: &str) -> String {
    format!("{demand} (e.g. '{}', regex used for validation is '{pattern}')", examples.join("',  or '"))
}
