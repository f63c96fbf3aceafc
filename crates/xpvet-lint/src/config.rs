//! What `xpvet.toml` says.

use std::collections::BTreeMap;
use std::path::Path;

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use toml::Spanned;
use toml::de::{DeString, DeTable, DeValue};
use xpvet_model::Settings;
use xpvet_packages::Reference;
use xpvet_syntax::{Range, spelling};

use crate::{Baseline, Rule, Severity, all_rules, rule_named, wording};

pub const FILE_NAME: &str = "xpvet.toml";
const KEYS: [&str; 7] = ["cluster", "crossplane-version", "exclude", "overrides", "providers", "rules", "schemas"];

#[derive(Clone, Debug, Default)]
pub struct Config {
    pub settings: Settings,
    /// Patterns as in `.gitignore`.
    pub exclude: Vec<Written>,
    /// Paths, relative to the root.
    pub schemas: Vec<Written>,
    /// From a file of its own.
    pub baseline: Baseline,
    severities: Severities,
    overrides: Vec<(Gitignore, Severities)>,
    /// `--render`, which the file cannot set.
    pub renders_examples: bool,
}

/// `None` switches a rule off.
type Severities = BTreeMap<&'static str, Option<Severity>>;

/// A string and its place, for errors that only the file system can show.
#[derive(Clone, Debug)]
pub struct Written {
    pub text: String,
    pub range: Range,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ConfigError {
    pub range: Range,
    pub message: String,
}

type Key<'a> = Spanned<DeString<'a>>;
type Value<'a> = Spanned<DeValue<'a>>;
type Result<T> = std::result::Result<T, ConfigError>;

impl Config {
    pub fn parse(text: &str) -> Result<Self> {
        let document = DeTable::parse(text).map_err(|cause| ConfigError {
            range: range(cause.span().unwrap_or(0..0)),
            message: cause.message().into(),
        })?;
        let mut config = Self::default();
        for (key, value) in document.get_ref() {
            match key.get_ref().as_ref() {
                "cluster" => config.read_cluster(value)?,
                "crossplane-version" => {
                    let version = string(value)?;
                    config.settings.releases = Some(version.text.parse().map_err(|cause| version.error(cause))?);
                }
                "exclude" => config.exclude = strings(value)?,
                "overrides" => {
                    config.overrides =
                        array(value, "an array of tables")?.iter().map(one_override).collect::<Result<_>>()?
                }
                "providers" => {
                    let entry = |(key, value)| Ok((group(&name(key))?, package(&string(value)?)?));
                    config.settings.private_providers = table(value)?.iter().map(entry).collect::<Result<_>>()?;
                }
                "rules" => config.severities = severities(value)?,
                "schemas" => config.schemas = strings(value)?,
                _ => return Err(name(key).unknown("key", &KEYS)),
            }
        }
        Ok(config)
    }

    /// The severity to give a finding, or `None` if its rule is off.
    pub(crate) fn severity(&self, path: &str, rule: &Rule, own: Severity) -> Option<Severity> {
        let matching =
            self.overrides.iter().rev().filter(|(paths, _)| paths.matched_path_or_any_parents(path, false).is_ignore());
        let mut layers = matching.map(|(_, severities)| severities).chain([&self.severities]);
        layers.find_map(|severities| severities.get(rule.name)).copied().unwrap_or(Some(own))
    }

    fn read_cluster(&mut self, cluster: &Value<'_>) -> Result<()> {
        for (key, value) in table(cluster)? {
            match key.get_ref().as_ref() {
                "groups" => self.settings.provided_groups = strings(value)?.iter().map(group).collect::<Result<_>>()?,
                "packages" => {
                    self.settings.provided_packages = strings(value)?.iter().map(package).collect::<Result<_>>()?;
                }
                _ => return Err(name(key).unknown("key", &["groups", "packages"])),
            }
        }
        Ok(())
    }
}

fn severities(rules: &Value<'_>) -> Result<Severities> {
    let entry = |(key, value): (&Key<'_>, &Value<'_>)| {
        let names = || all_rules().iter().map(|rule| rule.name).collect::<Vec<_>>();
        let rule = rule_named(key.get_ref()).ok_or_else(|| name(key).unknown("rule", &names()))?;
        let written = string(value)?;
        let severity = match written.text.as_str() {
            "error" => Some(Severity::Error),
            "warning" => Some(Severity::Warning),
            "info" => Some(Severity::Info),
            "off" => None,
            _ => return Err(written.unknown("severity", &["error", "warning", "info", "off"])),
        };
        Ok((rule.name, severity))
    };
    table(rules)?.iter().map(entry).collect()
}

fn one_override(entry: &Value<'_>) -> Result<(Gitignore, Severities)> {
    let (mut paths, mut rules) = (None, None);
    for (key, value) in table(entry)? {
        match key.get_ref().as_ref() {
            "paths" => paths = Some(matcher(Path::new(""), &strings(value)?)?),
            "rules" => rules = Some(severities(value)?),
            _ => return Err(name(key).unknown("key", &["paths", "rules"])),
        }
    }
    paths.zip(rules).ok_or_else(|| ConfigError {
        range: range(entry.span()),
        message: "an override needs `paths` and `rules`".into(),
    })
}

/// For patterns as in a `.gitignore` in `root`.
pub fn matcher(root: &Path, patterns: &[Written]) -> Result<Gitignore> {
    let mut builder = GitignoreBuilder::new(root);
    for pattern in patterns {
        // In a `.gitignore`, `./` matches nothing.
        let (sign, path) = pattern.text.split_at(usize::from(pattern.text.starts_with('!')));
        let line = path.strip_prefix("./").map_or_else(|| pattern.text.clone(), |rest| format!("{sign}/{rest}"));
        builder.add_line(None, &line).map_err(|cause| pattern.error(cause))?;
    }
    builder.build().map_err(|cause| ConfigError { range: Range::default(), message: cause.to_string() })
}

impl Written {
    pub fn error(&self, message: impl ToString) -> ConfigError {
        ConfigError { range: self.range, message: message.to_string() }
    }

    fn unknown(&self, what: &str, known: &[&str]) -> ConfigError {
        let help = match spelling::closest(&self.text, known.iter().copied()) {
            Some(suggestion) => format!("did you mean `{}`?", suggestion.name),
            None => format!("use {}", wording::list(known, "or")),
        };
        self.error(format!("unknown {what} `{}`; {help}", self.text))
    }
}

fn package(written: &Written) -> Result<Reference> {
    Reference::parse(&written.text).map_err(|cause| written.error(format!("this is no package reference: {cause}")))
}

fn group(written: &Written) -> Result<String> {
    let is_label = |label: &str| {
        !label.is_empty() && label.chars().all(|character| matches!(character, 'a'..='z' | '0'..='9' | '-'))
    };
    if written.text.strip_prefix("*.").unwrap_or(&written.text).split('.').all(is_label) {
        Ok(written.text.clone())
    } else {
        Err(written.error("this is no API group; write it like `s3.aws.upbound.io` or `*.aws.upbound.io`"))
    }
}

fn range(span: std::ops::Range<usize>) -> Range {
    Range::new(span.start, span.end)
}

fn name(key: &Key<'_>) -> Written {
    Written { text: key.get_ref().to_string(), range: range(key.span()) }
}

fn expected(what: &str, value: &Value<'_>) -> ConfigError {
    ConfigError {
        range: range(value.span()),
        message: format!("expected {what}, not this {}", value.get_ref().type_str()),
    }
}

fn table<'v, 'a>(value: &'v Value<'a>) -> Result<&'v DeTable<'a>> {
    value.get_ref().as_table().ok_or_else(|| expected("a table", value))
}

fn string(value: &Value<'_>) -> Result<Written> {
    let text = value.get_ref().as_str().ok_or_else(|| expected("a string in quotes", value))?;
    Ok(Written { text: text.to_owned(), range: range(value.span()) })
}

fn array<'v, 'a>(value: &'v Value<'a>, what: &str) -> Result<&'v [Value<'a>]> {
    value.get_ref().as_array().map(|items| &**items).ok_or_else(|| expected(what, value))
}

fn strings(value: &Value<'_>) -> Result<Vec<Written>> {
    array(value, "an array of strings")?.iter().map(string).collect()
}
