//! Bounds, lengths, patterns, formats and junctors, on values that are fully known. Only this module knows jsonschema.

mod breach;

use std::fmt;
use std::sync::OnceLock;

use jsonschema::error::ValidationErrorKind as Failure;
use jsonschema::{Draft, Keyword, ValidationError, Validator};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json};
use xpvet_syntax::yaml::Node;

pub(crate) use breach::{Breach, Broken};

use crate::{Literal, formats, go_regex};

/// Keywords of our own, since Kubernetes gives `pattern` and `format` other meanings than JSON Schema does.
const PATTERN: &str = "goPattern";
const FORMAT: &str = "goFormat";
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

    pub fn max_length(limit: u64) -> Self {
        Self { keywords: Literal(serde_json::json!({"maxLength": limit})), validator: OnceLock::new() }
    }

    pub fn keyword(&self, name: &str) -> Option<&Json> {
        self.keywords.0.get(name)
    }

    /// What is wrong with the value, worded to follow its name: "must be at most 10".
    pub fn complaint(&self, value: &Json) -> Option<String> {
        let Breach { path, broken, .. } = Breach::of(&self.validator()?.validate(value).err()?, value)?;
        let complaint = self.describe(broken);
        Some(if path.segments.is_empty() { complaint } else { format!("has `{path}`, which {complaint}") })
    }

    /// Everything that is wrong with the value. A junctor that nothing suits is followed by its closest branch's faults.
    pub(crate) fn breaches(&self, value: &Json) -> Vec<Breach> {
        fn collect(failure: &ValidationError<'_>, value: &Json, breaches: &mut Vec<Breach>) {
            breaches.extend(Breach::of(failure, value));
            if let Failure::AnyOf { context } | Failure::OneOfNotValid { context } = failure.kind() {
                let closest = context.iter().min_by_key(|branch| branch.len());
                closest.into_iter().flatten().for_each(|failure| collect(failure, value, breaches));
            }
        }
        let mut breaches = Vec::new();
        for failure in self.validator().into_iter().flat_map(|validator| validator.iter_errors(value)) {
            collect(&failure, value, &mut breaches);
        }
        breaches
    }

    fn validator(&self) -> Option<&Validator> {
        let compile = || {
            let options = jsonschema::options().with_draft(Draft::Draft4);
            let options = options.with_keyword(PATTERN, |_, pattern, _| {
                let pattern = pattern.as_str().unwrap_or_default();
                let regex = go_regex::compile(pattern).map_err(|error| ValidationError::schema(error.to_string()))?;
                Ok(Box::new(StringTest {
                    accepts: Box::new(move |text| regex.is_match(text)),
                    written: pattern.into(),
                }))
            });
            let options = options.with_keyword(FORMAT, |_, name, _| {
                let name = name.as_str().unwrap_or_default();
                let format = formats::named(name).ok_or_else(|| ValidationError::schema("unknown format"))?;
                Ok(Box::new(StringTest { accepts: Box::new(format.accepts), written: name.into() }))
            });
            options.build(&self.keywords.0).ok()
        };
        self.validator.get_or_init(compile).as_ref()
    }

    fn describe(&self, broken: Broken) -> String {
        match broken {
            Broken::Minimum(limit) => format!("must be at least {limit}"),
            Broken::Maximum(limit) => format!("must be at most {limit}"),
            Broken::ExclusiveMinimum(limit) => format!("must be above {limit}"),
            Broken::ExclusiveMaximum(limit) => format!("must be below {limit}"),
            Broken::MultipleOf(factor) => format!("must be a multiple of {factor}"),
            Broken::MinLength(limit) => format!("must have at least {limit} characters"),
            Broken::MaxLength(limit) => format!("must have at most {limit} characters"),
            Broken::MinItems(limit) => format!("must have at least {limit} items"),
            Broken::MaxItems(limit) => format!("must have at most {limit} items"),
            Broken::MinProperties(limit) => format!("must have at least {limit} fields"),
            Broken::MaxProperties(limit) => format!("must have at most {limit} fields"),
            Broken::Pattern(pattern) => format!("must match `{pattern}`"),
            Broken::Format(name) => format!("must be {}", formats::named(&name).map_or(&*name, |it| it.description)),
            Broken::Required(name) => format!("must have the field \"{name}\""),
            Broken::Enum(allowed) => format!("must be one of {}", Json::from(allowed)),
            Broken::AnyOf => format!("must match at least one of {}", self.alternatives("anyOf")),
            Broken::OneOf { matched: 0 } => format!("must match one of {}", self.alternatives("oneOf")),
            Broken::OneOf { .. } => format!("may match only one of {}", self.alternatives("oneOf")),
            Broken::Not => "matches what the schema's `not` forbids".to_owned(),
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
            "pattern" => return Some((PATTERN.to_owned(), value.as_text()?.into())),
            "format" => return formats::named(value.as_str()?).map(|_| (FORMAT.to_owned(), value.to_json())),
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

/// A pattern or a format. Its error's message is what the schema says.
struct StringTest {
    accepts: Box<dyn Fn(&str) -> bool + Send + Sync>,
    written: String,
}

impl<'i> Keyword<'i> for StringTest {
    fn validate(&self, value: &'i Json) -> Result<(), ValidationError<'i>> {
        if self.is_valid(value) { Ok(()) } else { Err(ValidationError::custom(self.written.clone())) }
    }

    fn is_valid(&self, value: &'i Json) -> bool {
        value.as_str().is_none_or(&self.accepts)
    }
}
