//! `url.ParseRequestURI`, which takes much that the URL standards do not, and normalises nothing.

#[derive(Default)]
pub(crate) struct Url<'t> {
    pub(crate) scheme: &'t str,
    /// With the port.
    pub(crate) host: &'t str,
    pub(crate) path: &'t str,
    pub(crate) query: &'t str,
}

impl<'t> Url<'t> {
    /// An absolute URL, or an absolute path.
    pub(crate) fn parse(text: &'t str) -> Option<Self> {
        if text.contains(|character: char| character.is_ascii_control()) {
            return None;
        }
        let is_scheme =
            |scheme: &str| scheme.starts_with(|first: char| first.is_ascii_alphabetic()) && consists_of(scheme, "+-.");
        let (scheme, rest) = text.split_once(':').filter(|(scheme, _)| is_scheme(scheme)).unwrap_or(("", text));
        let (rest, query) = rest.split_once('?').unwrap_or((rest, ""));
        if !rest.starts_with('/') {
            return (!scheme.is_empty() || text == "*").then_some(Self { scheme, query, ..Self::default() });
        }
        let (authority, path) = match rest.strip_prefix("//").filter(|_| !scheme.is_empty()) {
            Some(rest) => rest.split_at(rest.find('/').unwrap_or(rest.len())),
            None => ("", rest),
        };
        let (user, host) = authority.rsplit_once('@').unwrap_or(("", authority));
        let url = Self { scheme, host, path, query };
        let is_host_character = |byte: u8| byte > b' ' && !b"#\\^`{|}".contains(&byte);
        let is_valid = consists_of(user, "-._:~!$&'()*+,;=%@")
            && host.bytes().all(is_host_character)
            && (!host.starts_with('[') || host.contains(']'))
            && url.name_and_port().1.bytes().all(|byte| byte.is_ascii_digit())
            && has_whole_escapes(rest);
        is_valid.then_some(url)
    }

    pub(crate) fn name_and_port(&self) -> (&'t str, &'t str) {
        match self.host.strip_prefix('[').and_then(|rest| rest.rsplit_once(']')) {
            Some((address, port)) => (address, port.strip_prefix(':').unwrap_or(port)),
            None => self.host.rsplit_once(':').unwrap_or((self.host, "")),
        }
    }
}

/// Whether there is nothing in it but ASCII letters, digits and this punctuation.
pub(crate) fn consists_of(text: &str, punctuation: &str) -> bool {
    text.chars().all(|character| character.is_ascii_alphanumeric() || punctuation.contains(character))
}

fn has_whole_escapes(text: &str) -> bool {
    text.split('%').skip(1).all(|rest| rest.bytes().take(2).filter(u8::is_ascii_hexdigit).count() == 2)
}
