//! Finds the objects that a KCL program spells out, by its tokens and brackets alone.

/// An object inside a block with one of these keys is part of another: a wrapped manifest, or a reference.
const KEYS_OF_A_HOLDER: [&str; 6] = ["apiVersion", "kind", "spec", "forProvider", "manifest", "requirements"];

/// What is between a pair of brackets.
struct Block<'t> {
    /// Whether these are the arguments of a call, which may do anything with an object.
    is_call: bool,
    /// The first name of each key, with its value if that is a string and nothing more.
    entries: Vec<(&'t str, Option<Token<'t>>)>,
    /// How many types had been found when it opened.
    found_before: usize,
}

impl<'t> Block<'t> {
    fn has(&self, keys: &[&str]) -> bool {
        self.entries.iter().any(|(key, _)| keys.contains(key))
    }

    /// A key that is set twice is set under conditions.
    fn literal(&self, wanted: &str) -> Option<Token<'t>> {
        let mut values = self.entries.iter().filter(|(key, _)| *key == wanted).map(|(_, value)| *value);
        values.next().filter(|_| values.next().is_none())?
    }
}

/// The `apiVersion` and `kind` of each outermost object, with their quotes.
pub(super) fn literal_types(program: &str) -> Vec<(Token<'_>, Token<'_>)> {
    let tokens: Vec<Token<'_>> = tokens(program).collect();
    let text = |at: usize| tokens.get(at).map_or("", |token| token.text);
    let (mut found, mut open) = (Vec::new(), Vec::<Block<'_>>::new());
    for at in 0..tokens.len() {
        let previous = if at == 0 { "" } else { text(at - 1) };
        match text(at) {
            bracket @ ("{" | "[" | "(") => {
                let is_call = bracket == "(" && previous.ends_with(char::is_alphanumeric);
                open.push(Block { is_call, entries: Vec::new(), found_before: found.len() });
            }
            "}" | "]" | ")" => {
                let Some(block) = open.pop() else { continue };
                if block.is_call || block.has(&KEYS_OF_A_HOLDER) {
                    found.truncate(block.found_before);
                }
                if !block.is_call && block.has(&["metadata", "spec"]) {
                    found.extend(block.literal("apiVersion").zip(block.literal("kind")));
                }
            }
            "=" | ":" => {
                let is_literal = is_plain_string(text(at + 1)) && matches!(text(at + 2), "\n" | "," | "}");
                let key = unquoted(previous).split('.').next().unwrap_or_default();
                if let Some(block) = open.last_mut() {
                    block.entries.push((key, is_literal.then(|| tokens[at + 1])));
                }
            }
            _ => {}
        }
    }
    found
}

#[derive(Clone, Copy)]
pub(super) struct Token<'t> {
    pub(super) start: usize,
    pub(super) text: &'t str,
}

/// Strings, dotted names, comparisons, line ends and single characters, without comments.
fn tokens(program: &str) -> impl Iterator<Item = Token<'_>> {
    let mut rest = program;
    let all = std::iter::from_fn(move || {
        rest = rest.trim_start_matches([' ', '\t', '\r']);
        let is_in_name = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | b'.');
        let length = match rest.as_bytes() {
            [] => return None,
            [b'#', ..] => rest.find('\n').unwrap_or(rest.len()),
            [b'"' | b'\'', ..] => string_length(rest),
            [b'=' | b'!' | b'<' | b'>', b'=', ..] => 2,
            bytes => bytes.iter().copied().take_while(is_in_name).count().max(rest.ceil_char_boundary(1)),
        };
        let token = Token { start: program.len() - rest.len(), text: &rest[..length] };
        rest = &rest[length..];
        Some(token)
    });
    all.filter(|token| !token.text.starts_with('#'))
}

/// A string that is not closed ends with its line or, in triple quotes, with the program.
fn string_length(text: &str) -> usize {
    if let Some(quotes) = ["\"\"\"", "'''"].into_iter().find(|quotes| text.starts_with(quotes)) {
        return text[3..].find(quotes).map_or(text.len(), |at| at + 6);
    }
    let mut bytes = text.bytes().enumerate().skip(1);
    while let Some((at, byte)) = bytes.next() {
        match byte {
            b'\\' => _ = bytes.next(),
            b'\n' => return at,
            _ if byte == text.as_bytes()[0] => return at + 1,
            _ => {}
        }
    }
    text.len()
}

fn is_plain_string(token: &str) -> bool {
    let inside = unquoted(token);
    let is_name = inside.chars().all(|character| character.is_ascii_alphanumeric() || "./-".contains(character));
    !inside.is_empty() && inside.len() + 2 == token.len() && is_name
}

pub(super) fn unquoted(token: &str) -> &str {
    token.trim_matches(['"', '\''])
}
