//! Bounds, lengths, patterns and junctors, on values that are fully known. The only module that knows jsonschema.

use std::fmt;
use std::sync::OnceLock;

use jsonschema::error::ValidationErrorKind as Failure;
use jsonschema::{Draft, Keyword, ValidationError, Validator};
use regex::Regex;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json};
use xpvet_syntax::yaml::Node;

use crate::{Literal, go_regex};

const COUNTS: [&str; 6] = ["minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties"];

/// The value constraints of one schema node.
#[derive(Serialize, Deserialize)]
pub struct Constraints {
    /// As a draft 4 JSON schema, which is the dialect closest to Kubernetes'.
    keywords: Literal,
    #[serde(skip)]
    validator: OnceLock<Option<Validator>>,
}

impl Constraints {
    pub(crate) fn read(node: &Node, with_junctors: bool) -> Option<Self> {
        let keywords = keywords(node, with_junctors, false);
        (!keywords.is_empty()).then(|| Self { keywords: Literal(keywords.into()), validator: OnceLock::new() })
    }

    /// Only the `oneOf`, if there is one.
    pub fn only_one_of(&self) -> Option<Self> {
        let keywords = Map::from_iter([("oneOf".to_owned(), self.keyword("oneOf")?.clone())]);
        Some(Self { keywords: Literal(keywords.into()), validator: OnceLock::new() })
    }

    pub fn keyword(&self, name: &str) -> Option<&Json> {
        self.keywords.0.get(name)
    }

    /// What is wrong with the value, worded to follow its name: "must be at most 10".
    pub fn complaint(&self, value: &Json) -> Option<String> {
        let failure = self.validator.get_or_init(|| self.compile()).as_ref()?.validate(value).err()?;
        let inner = failure.instance_path().as_str().trim_start_matches('/').replace('/', ".");
        let complaint = self.describe(&failure);
        Some(if inner.is_empty() { complaint } else { format!("has `{inner}`, which {complaint}") })
    }

    fn compile(&self) -> Option<Validator> {
        let options = jsonschema::options().with_draft(Draft::Draft4).with_keyword("goPattern", |_, pattern, _| {
            let pattern = pattern.as_str().unwrap_or_default();
            let regex = go_regex::compile(pattern).map_err(|error| ValidationError::schema(error.to_string()))?;
            Ok(Box::new(GoPattern { regex, written: pattern.to_owned() }))
        });
        options.build(&self.keywords.0).ok()
    }

    fn describe(&self, failure: &ValidationError<'_>) -> String {
        match failure.kind() {
            Failure::Minimum { limit } => format!("must be at least {limit}"),
            Failure::Maximum { limit } => format!("must be at most {limit}"),
            Failure::ExclusiveMinimum { limit } => format!("must be above {limit}"),
            Failure::ExclusiveMaximum { limit } => format!("must be below {limit}"),
            Failure::MultipleOf { multiple_of } => format!("must be a multiple of {multiple_of}"),
            Failure::MinLength { limit } => format!("must have at least {limit} characters"),
            Failure::MaxLength { limit } => format!("must have at most {limit} characters"),
            Failure::MinItems { limit } => format!("must have at least {limit} items"),
            Failure::MaxItems { limit } => format!("must have at most {limit} items"),
            Failure::MinProperties { limit } => format!("must have at least {limit} fields"),
            Failure::MaxProperties { limit } => format!("must have at most {limit} fields"),
            Failure::Required { property } => format!("must have the field {property}"),
            Failure::Enum { options } => format!("must be one of {options}"),
            Failure::AnyOf { .. } => format!("must match at least one of {}", self.alternatives("anyOf")),
            Failure::OneOfNotValid { .. } => format!("must match one of {}", self.alternatives("oneOf")),
            Failure::OneOfMultipleValid { .. } => format!("may match only one of {}", self.alternatives("oneOf")),
            Failure::Not { .. } => "matches what the schema's `not` forbids".to_owned(),
            _ => failure.to_string(),
        }
    }

    /// Names the branches of a junctor by the fields that they require, which is what most branches do.
    fn alternatives(&self, junctor: &str) -> String {
        let label = |branch: &Json| {
            let names: Vec<&str> = branch.get("required")?.as_array()?.iter().filter_map(Json::as_str).collect();
            Some(format!("`{}`", names.join("` with `")))
        };
        let branches = self.keyword(junctor).and_then(Json::as_array);
        match branches.and_then(|branches| branches.iter().map(label).collect::<Option<Vec<_>>>()) {
            Some(labels) => format!("the schema's `{junctor}` branches: {}", labels.join(", ")),
            None => format!("the schema's `{junctor}` branches"),
        }
    }
}

impl fmt::Debug for Constraints {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}", self.keywords.0)
    }
}

/// Outside a junctor, structure and enums are checked by [`crate::validate`]; inside one they are constraints too.
fn keywords(node: &Node, with_junctors: bool, in_junctor: bool) -> Map<String, Json> {
    let nested = |node: &Node| Json::from(keywords(node, true, true));
    let kept = node.entries().iter().filter_map(|entry| {
        let (key, value) = (entry.key.as_str(), &entry.node);
        let json = match key {
            "pattern" => return Some(("goPattern".to_owned(), value.as_text()?.into())),
            "minimum" | "maximum" | "multipleOf" if value.as_f64().is_some() => value.to_json(),
            "exclusiveMinimum" if node.is_true(key) && node.get("minimum").is_some() => true.into(),
            "exclusiveMaximum" if node.is_true(key) && node.get("maximum").is_some() => true.into(),
            _ if COUNTS.contains(&key) => value.as_i64()?.into(),
            "allOf" | "anyOf" | "oneOf" if with_junctors && !value.items().is_empty() => {
                value.items().iter().map(nested).collect()
            }
            "not" if with_junctors && value.is_map() => nested(value),
            "required" | "enum" if in_junctor && !value.items().is_empty() => value.to_json(),
            "items" if in_junctor => nested(value),
            "properties" if in_junctor => {
                value.entries().iter().map(|entry| (entry.key.as_str(), nested(&entry.node))).collect()
            }
            _ => return None,
        };
        Some((key.to_owned(), json))
    });
    kept.collect()
}

struct GoPattern {
    regex: Regex,
    written: String,
}

impl<'i> Keyword<'i> for GoPattern {
    fn validate(&self, value: &'i Json) -> Result<(), ValidationError<'i>> {
        if self.is_valid(value) {
            Ok(())
        } else {
            Err(ValidationError::custom(format!("must match `{}`", self.written)))
        }
    }

    fn is_valid(&self, value: &'i Json) -> bool {
        value.as_str().is_none_or(|text| self.regex.is_match(text))
    }
}
