//! What each transform makes of a value. Go's types show through: a float is no integer to `%d`.

use xpvet_model::Engine;
use xpvet_model::functions::patch_and_transform::{StringOperation, Transform};
use xpvet_syntax::yaml::{Node, Type};

use super::{Patcher, text};
use crate::failure::{Result, fatal, malformed};
use crate::go::{self, Any, codec, fmt, json, number};
use crate::value::Value;

impl Patcher<'_> {
    pub(super) fn transform(self, transform: &Transform, input: Any) -> Result<Any> {
        let (ty, block) = self.check_transform(transform)?;
        let output = match ty {
            "map" => string_input(&input).and_then(|key| {
                block.entry(key).map(literal).ok_or_else(|| fatal(format!("the key `{key}` is not in the map")))
            }),
            "match" => self.first_match(block, input),
            "math" => self.math(block, input),
            "string" => self.string(block, &input).map(Any::from),
            _ => convert(input, transform.converts_to(), text(block, "format")),
        };
        output.map_err(|failure| self.at(failure.within(format_args!("`{ty}` transform")), block))
    }

    fn first_match(self, block: &Node, input: Any) -> Result<Any> {
        for pattern in block.items_at(&["patterns"]) {
            let is_match = match self.choice(pattern, "type", &["literal", "regexp"])? {
                "literal" => string_input(&input)? == text(pattern, "literal"),
                _ => go::regex(text(pattern, "regexp"))?.is_match(string_input(&input)?),
            };
            if is_match {
                return Ok(pattern.get("result").map(literal).unwrap_or_default());
            }
        }
        match (text(block, "fallbackTo"), block.get("fallbackValue")) {
            ("Input", Some(_)) => Err(malformed("`fallbackTo: Input` cannot have a `fallbackValue`")),
            ("Input", None) => Ok(input),
            (_, fallback) => Ok(fallback.map(literal).unwrap_or_default()),
        }
    }

    fn math(self, block: &Node, input: Any) -> Result<Any> {
        let (operation, operand) = self.math_operand(block)?;
        let whole = match input {
            Any::Int(value, _) => value,
            Any::Float(value) => number::truncate(value),
            _ => return Err(fatal(format!("it takes a number, and got {}", input.type_name()))),
        };
        Ok(match (operation, &input) {
            ("multiply", Any::Float(value)) => (value * operand as f64).into(),
            ("multiply", _) => whole.wrapping_mul(operand).into(),
            ("clampMin", _) if whole < operand => operand.into(),
            ("clampMax", _) if whole > operand => operand.into(),
            _ => input,
        })
    }

    fn string(self, block: &Node, input: &Any) -> Result<String> {
        let (operation, options) = self.string_operation(block)?;
        let (written, shown) = (options.as_text().unwrap_or_default(), fmt::show(input)?);
        match operation {
            StringOperation::Format => fmt::sprintf(written, std::slice::from_ref(input)),
            StringOperation::Convert => convert_string(written, input, &shown),
            StringOperation::TrimPrefix => Ok(shown.strip_prefix(written).unwrap_or(&shown).to_owned()),
            StringOperation::TrimSuffix => Ok(shown.strip_suffix(written).unwrap_or(&shown).to_owned()),
            StringOperation::Replace => go::replace(&shown, text(options, "search"), text(options, "replace")),
            StringOperation::Regexp => {
                let (pattern, group) =
                    (text(options, "match"), options.get("group").and_then(Node::as_i64).unwrap_or(0));
                let groups = go::regex(pattern)?.captures(&shown);
                let found = groups.zip(usize::try_from(group).ok()).filter(|(groups, group)| *group < groups.len());
                let missing = || fatal(format!("`{pattern}` has no match for group {group} in `{shown}`"));
                found
                    .map(|(groups, group)| groups.get(group).map_or("", |it| it.as_str()).to_owned())
                    .ok_or_else(missing)
            }
            StringOperation::Join if matches!(input, Any::List(..)) => {
                self.join(input.items(), text(options, "separator"))
            }
            StringOperation::Join => Err(fatal(format!("`Join` takes an array, and got {}", input.type_name()))),
        }
    }

    /// The function writes the separator after every item, and then takes back just one byte.
    fn join(self, items: &[Any], separator: &str) -> Result<String> {
        go::check_length(items.len().saturating_mul(separator.len()))?;
        let joined = items.iter().map(fmt::show).collect::<Result<Vec<_>>>()?.join(separator);
        let has_remnant = self.engine == Engine::Function && !items.is_empty();
        let remnant = separator.as_bytes().split_last().filter(|_| has_remnant).map_or(&[][..], |(_, rest)| rest);
        Ok(joined + &go::text_of(remnant)?)
    }
}

/// Go's plain JSON decoder reads every number as a float.
fn literal(node: &Node) -> Any {
    (&Value::read_with(node, &|_| None).with_floats()).into()
}

fn string_input(input: &Any) -> Result<&str> {
    input.as_str().ok_or_else(|| fatal(format!("it takes a string, and got {}", input.type_name())))
}

fn convert_string(conversion: &str, input: &Any, shown: &str) -> Result<String> {
    let as_json = || json::write(input, json::Style::default());
    let hashed = || input.as_str().map_or_else(as_json, |text| Ok(text.to_owned()));
    Ok(match conversion {
        "ToUpper" => shown.chars().map(go::upper).collect(),
        "ToLower" => shown.chars().map(go::lower).collect(),
        "ToJson" => as_json()?,
        "ToBase64" => codec::base64(shown),
        "FromBase64" => match codec::from_base64(shown) {
            codec::Decoded { error: Some(why), .. } => return Err(fatal(why)),
            decoded => go::text_of(decoded.bytes)?,
        },
        "ToSha1" => codec::sha1(&hashed()?),
        "ToSha256" => codec::sha256(&hashed()?),
        "ToSha512" => codec::sha512(&hashed()?),
        "ToAdler32" => codec::adler32(&hashed()?),
        _ => return Err(malformed(format!("unknown conversion `{conversion}`"))),
    })
}

fn convert(input: Any, to: Option<Type>, format: &str) -> Result<Any> {
    let Some(to) = to else { return Err(malformed("`toType` is missing")) };
    let converted = match (&input, to, if format == "none" { "" } else { format }) {
        (Any::Str(_), Type::String, _)
        | (Any::Bool(_), Type::Boolean, _)
        | (Any::Int(..), Type::Integer, _)
        | (Any::Float(_), Type::Number, _) => return Ok(input),
        (Any::Str(text), Type::Integer, "") => text.parse::<i64>().ok().map(Any::from),
        (Any::Str(text), Type::Boolean, "") => number::parse_bool(text).map(Any::from),
        (Any::Str(text), Type::Number, "") => number::parse_float(text).filter(|it| it.is_finite()).map(Any::from),
        (Any::Str(text), Type::Number, "quantity") => number::parse_quantity(text).map(Any::from),
        (Any::Str(text), Type::Object, "json") => {
            Some(json::read(text)?).filter(|it| matches!(it, Any::Map(..) | Any::Nil))
        }
        (Any::Str(text), Type::Array, "json") => {
            Some(json::read(text)?).filter(|it| matches!(it, Any::List(..) | Any::Nil))
        }
        (Any::Float(value), Type::String, "") => Some(number::format_float(*value, 'f', None).into()),
        (Any::Float(value), Type::Integer, "") => Some(number::truncate(*value).into()),
        (Any::Float(value), Type::Boolean, "") => Some((*value == 1.0).into()),
        (Any::Int(..) | Any::Bool(_), Type::String, "") => Some(fmt::show(&input)?.into()),
        (Any::Int(value, _), Type::Number, "") => Some((*value as f64).into()),
        (Any::Int(value, _), Type::Boolean, "") => Some((*value == 1).into()),
        (Any::Bool(value), Type::Integer, "") => Some(i64::from(*value).into()),
        (Any::Bool(value), Type::Number, "") => Some(f64::from(*value).into()),
        _ => None,
    };
    let shown = fmt::show(&input)?;
    converted.ok_or_else(|| fatal(format!("cannot convert the {} `{shown}` to {to}", input.type_name())))
}
