//! `format.dns1123Label().validate(text)`, which gives the objections to a text, if there are any.

use crate::cel::signatures;
use crate::cel::value::Value::{self, Format};
use crate::formats;
use crate::names::{self, Form};

pub(super) fn call<'s>(name: &str, arguments: &[Value<'s>]) -> Option<Value<'s>> {
    Some(match (name, arguments) {
        ("format.named", [Value::String(name)]) => {
            let exists = name != "named" && signatures::is_function(&format!("format.{name}"));
            Value::optional(exists.then(|| Format(name.clone())))
        }
        ("validate", [Format(format), Value::String(text)]) => {
            let objections = objections(format, text)?;
            Value::optional((!objections.is_empty()).then(|| Value::list(objections)))
        }
        (_, []) => Format(name.strip_prefix("format.")?.into()),
        _ => return None,
    })
}

fn objections<'s>(format: &str, text: &str) -> Option<Vec<Value<'s>>> {
    let judge = if format.ends_with("Prefix") { Form::objections_to_prefix } else { Form::objections };
    let objections = match format.trim_end_matches("Prefix") {
        "dns1123Label" => judge(Form::Label, text),
        "dns1123Subdomain" => judge(Form::Subdomain, text),
        "dns1035Label" => judge(Form::Identifier, text),
        "qualifiedName" => names::objections_to_key(text),
        "labelValue" => names::objections_to_label_value(text),
        _ => return Some(Vec::from_iter((!(formats::named(format)?.accepts)(text)).then_some(Value::Unknown))),
    };
    Some(objections.into_iter().map(Value::text).collect())
}
