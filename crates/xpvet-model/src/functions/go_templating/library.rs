//! The functions that a template can call: Go's, Sprig's and function-go-templating's own.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::LazyLock;

#[derive(Clone, Debug)]
pub struct Signature {
    pub name: &'static str,
    /// Each with its type. A piped value is the last argument.
    pub parameters: Vec<(&'static str, &'static str)>,
    pub result: &'static str,
    pub description: &'static str,
    /// The first v0 minor release of the function that has it.
    pub since: u64,
}

static LIBRARY: LazyLock<BTreeMap<&str, Signature>> = LazyLock::new(|| {
    let lines = include_str!("functions.txt").lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
    let signatures = lines.flat_map(|line| read(line).expect("functions.txt is well formed"));
    signatures.map(|signature| (signature.name, signature)).collect()
});

fn read(line: &'static str) -> Option<Vec<Signature>> {
    let (names, rest) = line.split_once('(')?;
    let (parameters, rest) = rest.split_once(") ")?;
    let (result, description) = rest.split_once(": ")?;
    let (result, since) = result.split_once(" @").unwrap_or((result, "0"));
    let parameters = parameters.split(", ").filter_map(|parameter| parameter.split_once(' ')).collect();
    let shared = Signature { name: names, parameters, result, description, since: since.parse().ok()? };
    Some(names.split(' ').map(|name| Signature { name, ..shared.clone() }).collect())
}

impl Signature {
    /// In order of name.
    pub fn all() -> impl Iterator<Item = &'static Self> {
        LIBRARY.values()
    }

    pub fn named(name: &str) -> Option<&'static Self> {
        LIBRARY.get(name)
    }

    pub fn is_variadic(&self) -> bool {
        self.parameters.last().is_some_and(|(_, ty)| ty.starts_with("..."))
    }

    /// The least number of arguments.
    pub fn required(&self) -> usize {
        self.parameters.len() - usize::from(self.is_variadic())
    }

    pub fn accepts(&self, arguments: usize) -> bool {
        arguments == self.required() || (self.is_variadic() && arguments > self.required())
    }

    /// The type of the argument at this position.
    pub fn parameter(&self, position: usize) -> Option<&'static str> {
        let parameter = self.parameters.get(position).or(self.parameters.last().filter(|_| self.is_variadic()));
        parameter.map(|(_, ty)| ty.trim_start_matches('.'))
    }
}

/// As in Go: `trunc(length int, text string) string`.
impl fmt::Display for Signature {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parameters: Vec<String> = self.parameters.iter().map(|(name, ty)| format!("{name} {ty}")).collect();
        write!(out, "{}({}) {}", self.name, parameters.join(", "), self.result)
    }
}
