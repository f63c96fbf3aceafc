//! Version constraints, with the meaning that Masterminds/semver gives them, oddities included.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;
use smol_str::SmolStr;

use crate::version::{Version, Written};

/// Crossplane 2.3 moved from Masterminds/semver 1.5 to 3.4, which reads some constraints differently.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Dialect {
    Before2_3,
    From2_3,
}

impl Dialect {
    pub const ALL: [Self; 2] = [Self::Before2_3, Self::From2_3];

    pub fn of(crossplane: &Version) -> Self {
        if (crossplane.major, crossplane.minor) < (2, 3) { Self::Before2_3 } else { Self::From2_3 }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Constraint {
    dialect: Dialect,
    /// A version must meet every term of one of these.
    alternatives: Vec<Vec<Term>>,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ConstraintError {
    #[error("a version is missing; write one such as `v1.2.0`, or a range such as `>=v1.2.0`")]
    Missing,
    #[error("`{0}` is not an operator; use `=`, `!=`, `>`, `>=`, `<`, `<=`, `~` or `^`")]
    Operator(SmolStr),
    #[error("`{0}` is not a semantic version, and a tag cannot stand in a constraint; write one such as `>=v1.2.0`")]
    NotAVersion(SmolStr),
    #[error("before Crossplane 2.3, the terms of a constraint must be separated by a comma")]
    MissingComma,
}

impl Constraint {
    pub fn parse(text: &str, dialect: Dialect) -> Result<Self, ConstraintError> {
        let text = expand_hyphen_ranges(text, dialect);
        let alternatives = text.split("||").map(|terms| parse_terms(terms, dialect)).collect::<Result<_, _>>()?;
        Ok(Self { dialect, alternatives })
    }

    pub fn admits(&self, version: &Version) -> bool {
        self.alternatives.iter().any(|terms| match self.dialect {
            Dialect::Before2_3 => terms.iter().all(|term| term.admits_before_2_3(version)),
            Dialect::From2_3 => {
                (!version.is_prerelease() || terms.iter().any(|term| term.bound.is_prerelease()))
                    && terms.iter().all(|term| term.admits_from_2_3(version))
            }
        })
    }
}

/// Turns `A - B` into two terms. The library does this on the text, which decides what may stand next to a range.
fn expand_hyphen_ranges(text: &str, dialect: Dialect) -> Cow<'_, str> {
    static RANGE: LazyLock<Option<Regex>> = LazyLock::new(|| {
        let identifiers = r"[0-9A-Za-z-]+(?:\.[0-9A-Za-z-]+)*";
        let version = format!(r"(v?[0-9xX*|]+(?:\.[0-9xX*|]+){{0,2}}(?:-{identifiers})?(?:\+{identifiers})?)");
        Regex::new(&format!(r"(?-u)\s*{version}\s+-\s+{version}\s*")).ok()
    });
    let terms = if dialect == Dialect::From2_3 { ">= $1, <= $2 " } else { ">= $1, <= $2" };
    let has_range = text.split_ascii_whitespace().any(|word| word == "-");
    match has_range.then(|| RANGE.as_ref()).flatten() {
        Some(range) => range.replace_all(text, terms),
        None => text.into(),
    }
}

fn parse_terms(text: &str, dialect: Dialect) -> Result<Vec<Term>, ConstraintError> {
    let mut terms = Vec::new();
    for between_commas in text.split(',') {
        let (first, mut rest) = Term::parse(between_commas.trim_ascii(), dialect)?;
        terms.push(first);
        while !rest.is_empty() {
            let next;
            (next, rest) = Term::parse(rest, dialect)?;
            if dialect == Dialect::Before2_3 {
                return Err(ConstraintError::MissingComma);
            }
            terms.push(next);
        }
    }
    Ok(terms)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Operator {
    Equal,
    NotEqual,
    Above,
    AtLeast,
    Below,
    AtMost,
    Tilde,
    Caret,
}

impl Operator {
    fn parse(text: &str) -> Result<Self, ConstraintError> {
        Ok(match text {
            "" | "=" => Self::Equal,
            "!=" => Self::NotEqual,
            ">" => Self::Above,
            ">=" | "=>" => Self::AtLeast,
            "<" => Self::Below,
            "<=" | "=<" => Self::AtMost,
            "~" | "~>" => Self::Tilde,
            "^" => Self::Caret,
            _ => return Err(ConstraintError::Operator(text.into())),
        })
    }
}

/// The first part of a version that is a wildcard, or is left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Wild {
    Major,
    Minor,
    Patch,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Term {
    operator: Operator,
    /// With zeros from the wildcard on.
    bound: Version,
    wild: Option<Wild>,
}

impl Term {
    /// The term that starts `text`, and the text after it.
    fn parse(text: &str, dialect: Dialect) -> Result<(Self, &str), ConstraintError> {
        let operand = text.trim_start_matches(['=', '!', '<', '>', '~', '^']);
        let operator = Operator::parse(&text[..text.len() - operand.len()])?;
        let operand = operand.trim_ascii_start();
        let (word, rest) = operand.split_once(|next: char| next.is_ascii_whitespace()).unwrap_or((operand, ""));
        match Self::with_operand(operator, word, dialect) {
            Some(term) => Ok((term, rest.trim_ascii_start())),
            None if word.is_empty() => Err(ConstraintError::Missing),
            None => Err(ConstraintError::NotAVersion(word.into())),
        }
    }

    fn with_operand(operator: Operator, word: &str, dialect: Dialect) -> Option<Self> {
        let Written { mut parts, prerelease } = Written::split(word)?;
        let is_old = dialect == Dialect::Before2_3;
        if is_old && parts.len() == 2 {
            parts.push("0");
        }
        let exact = parts.iter().take_while(|part| !matches!(**part, "x" | "X" | "*")).count();
        let wild = [Wild::Major, Wild::Minor, Wild::Patch].get(exact).copied();
        let bound = Version::from_parts(&parts[..exact], if is_old && exact == 0 { "" } else { prerelease })?;
        let is_padded = |part: &str| part.len() > 1 && part.starts_with('0') && part.parse::<u128>().is_ok();
        (is_old || !prerelease.split('.').any(is_padded)).then_some(Self { operator, bound, wild })
    }

    fn admits_before_2_3(&self, version: &Version) -> bool {
        let Self { operator, bound, wild } = self;
        let minor_matters = *wild != Some(Wild::Minor);
        match (operator, wild) {
            (Operator::NotEqual, None) => version != bound,
            _ if version.is_prerelease() && !bound.is_prerelease() => false,
            (Operator::NotEqual, _) => version.major != bound.major || (minor_matters && version.minor != bound.minor),
            (Operator::Above, _) => version > bound,
            (Operator::Below | Operator::AtMost, Some(_)) => {
                version.major <= bound.major && !(minor_matters && version.minor > bound.minor)
            }
            (Operator::Caret, _) => version >= bound && version.major == bound.major,
            _ => self.admits_from_2_3(version),
        }
    }

    fn admits_from_2_3(&self, version: &Version) -> bool {
        let Self { operator, bound, wild } = self;
        let series = |version: &Version| (version.major, if *wild == Some(Wild::Minor) { 0 } else { version.minor });
        let is_in_series = series(version) == series(bound);
        let is_partial = matches!(wild, Some(Wild::Minor | Wild::Patch));
        match (operator, wild) {
            (Operator::Equal, None) => version == bound,
            (Operator::Equal | Operator::Tilde, _) => {
                let is_zero = (bound.major, bound.minor, bound.patch) == (0, 0, 0);
                version >= bound && (is_in_series || (is_zero && !is_partial))
            }
            (Operator::NotEqual, Some(Wild::Minor)) => !is_in_series,
            (Operator::NotEqual, Some(Wild::Patch)) => !is_in_series || version.prerelease != bound.prerelease,
            (Operator::NotEqual, _) => version != bound,
            (Operator::Above, _) if is_partial => series(version) > series(bound),
            (Operator::Above, _) => version > bound,
            (Operator::AtLeast, _) => version >= bound,
            (Operator::Below, _) => version < bound,
            (Operator::AtMost, None) => version <= bound,
            (Operator::AtMost, Some(_)) => series(version) <= series(bound),
            (Operator::Caret, _) if bound.major > 0 => version >= bound && version.major == bound.major,
            (Operator::Caret, _) => {
                version >= bound && is_in_series && (is_partial || bound.minor > 0 || version.patch == bound.patch)
            }
        }
    }
}
