use crate::cel::value::Value::{self, *};
use crate::go;

pub(super) fn call<'s>(name: &str, arguments: &[Value<'s>]) -> Option<Value<'s>> {
    let [value] = arguments else { return None };
    Some(match (name, value) {
        ("type", _) => Type(type_name(value)?),
        _ if name == "dyn" || type_name(value) == Some(name) => value.clone(),
        ("int", &Uint(number)) => Int(number.try_into().ok()?),
        ("int", &Double(number)) if number.abs() < i64::MAX as f64 => Int(number as i64),
        ("int", String(text)) => Int(text.parse().ok()?),
        ("int", Timestamp(instant)) => Int(instant.div_euclid(go::time::SECOND.into()).try_into().ok()?),
        ("int", &Duration(span)) => Int(span),
        ("uint", &Int(number)) => Uint(number.try_into().ok()?),
        ("uint", &Double(number)) if (0.0..u64::MAX as f64).contains(&number) => Uint(number as u64),
        ("uint", String(text)) if !text.starts_with('+') => Uint(text.parse().ok()?),
        ("double", &Int(number)) => Double(number as f64),
        ("double", &Uint(number)) => Double(number as f64),
        ("double", String(text)) => Double(text.parse().ok().filter(|number: &f64| number.is_finite())?),
        ("bool", String(text)) if ["1", "t", "T", "true", "TRUE", "True"].contains(&text.as_str()) => Bool(true),
        ("bool", String(text)) if ["0", "f", "F", "false", "FALSE", "False"].contains(&text.as_str()) => Bool(false),
        ("bytes", String(text)) => Bytes(text.as_bytes().into()),
        ("string", Bool(value)) => Value::text(value.to_string()),
        ("string", Int(number)) => Value::text(number.to_string()),
        ("string", Uint(number)) => Value::text(number.to_string()),
        ("string", &Double(number)) if number.is_finite() => Value::text(go::text::float(number)),
        ("string", Bytes(bytes)) => Value::text(str::from_utf8(bytes).ok()?),
        ("string", &Duration(span)) => Value::text(format!("{}s", span as f64 / go::time::SECOND as f64)),
        ("string", Ip(address)) => Value::text(address.to_string()),
        ("string", Cidr(address, bits)) => Value::text(format!("{address}/{bits}")),
        _ => return None,
    })
}

fn type_name(value: &Value<'_>) -> Option<&'static str> {
    Some(match value {
        Null => "null_type",
        Bool(_) => "bool",
        Int(_) => "int",
        Uint(_) => "uint",
        Double(_) => "double",
        String(_) => "string",
        Bytes(_) => "bytes",
        Duration(_) => "duration",
        Timestamp(_) => "timestamp",
        List(..) => "list",
        Map(_) => "map",
        _ => return None,
    })
}
