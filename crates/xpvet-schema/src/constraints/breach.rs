use jsonschema::ValidationError;
use jsonschema::error::ValidationErrorKind as Failure;
use serde_json::Value as Json;
use xpvet_syntax::{FieldPath, Step};

/// A constraint that a value, or a part of it, breaks.
pub(crate) struct Breach {
    /// Empty, unless a junctor constrains a part.
    pub(crate) path: FieldPath,
    pub(crate) value: Json,
    pub(crate) broken: Broken,
}

pub(crate) enum Broken {
    Minimum(f64),
    Maximum(f64),
    ExclusiveMinimum(f64),
    ExclusiveMaximum(f64),
    MultipleOf(f64),
    MinLength(u64),
    MaxLength(u64),
    MinItems(u64),
    MaxItems(u64),
    MinProperties(u64),
    MaxProperties(u64),
    Pattern(String),
    Format(String),
    Required(String),
    Enum(Vec<Json>),
    AnyOf,
    OneOf { matched: usize },
    Not,
}

impl Breach {
    pub(super) fn of(failure: &ValidationError<'_>, whole: &Json) -> Option<Self> {
        let (mut steps, mut value) = (Vec::new(), whole);
        for token in failure.instance_path().as_str().split('/').skip(1) {
            let name = token.replace("~1", "/").replace("~0", "~");
            let index = name.parse::<u32>().ok().filter(|_| value.is_array());
            value = index.map_or(value.get(&name), |index| value.get(index as usize))?;
            steps.push(index.map_or(Step::Field(name.into()), Step::Index));
        }
        let broken = match failure.kind() {
            Failure::Minimum { limit } => Broken::Minimum(limit.as_f64()?),
            Failure::Maximum { limit } => Broken::Maximum(limit.as_f64()?),
            Failure::ExclusiveMinimum { limit } => Broken::ExclusiveMinimum(limit.as_f64()?),
            Failure::ExclusiveMaximum { limit } => Broken::ExclusiveMaximum(limit.as_f64()?),
            Failure::MultipleOf { multiple_of } => Broken::MultipleOf(*multiple_of),
            Failure::MinLength { limit } => Broken::MinLength(*limit),
            Failure::MaxLength { limit } => Broken::MaxLength(*limit),
            Failure::MinItems { limit } => Broken::MinItems(*limit),
            Failure::MaxItems { limit } => Broken::MaxItems(*limit),
            Failure::MinProperties { limit } => Broken::MinProperties(*limit),
            Failure::MaxProperties { limit } => Broken::MaxProperties(*limit),
            Failure::Custom { keyword, message } if keyword == super::PATTERN => Broken::Pattern(message.clone()),
            Failure::Custom { message, .. } => Broken::Format(message.clone()),
            Failure::Required { property } => Broken::Required(property.as_str()?.to_owned()),
            Failure::Enum { options } => Broken::Enum(options.as_array()?.clone()),
            Failure::AnyOf { .. } => Broken::AnyOf,
            Failure::OneOfNotValid { .. } => Broken::OneOf { matched: 0 },
            Failure::OneOfMultipleValid { context } => {
                Broken::OneOf { matched: context.iter().filter(|branch| branch.is_empty()).count() }
            }
            Failure::Not { .. } => Broken::Not,
            _ => return None,
        };
        Some(Self { path: steps.into_iter().collect(), value: value.clone(), broken })
    }
}
