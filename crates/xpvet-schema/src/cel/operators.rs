use std::cmp::Ordering;

use super::value::{Order, Outcome, Stop, Value, decided};

pub(super) fn negate(value: Value<'_>) -> Outcome<Value<'_>> {
    decided(match value {
        Value::Int(number) => number.checked_neg().map(Value::Int),
        Value::Double(number) => Some(Value::Double(-number)),
        _ => None,
    })
}

pub(super) fn binary<'s>(operator: &str, left: &Value<'s>, right: &Value<'s>) -> Outcome<Value<'s>> {
    let truth = match (operator, right) {
        ("==", _) => left.equals(right),
        ("!=", _) => left.equals(right).map(|is_equal| !is_equal),
        ("<", _) => left.compare(right).map(Ordering::is_lt),
        ("<=", _) => left.compare(right).map(Ordering::is_le),
        (">", _) => left.compare(right).map(Ordering::is_gt),
        (">=", _) => left.compare(right).map(Ordering::is_ge),
        ("in", Value::List(items, _)) => left.is_in(items),
        ("in", Value::Map(entries)) => Ok(left.find_in(entries).is_some()),
        ("in", _) => Err(Stop::Undecided),
        _ => return decided(arithmetic(operator, left, right)),
    };
    truth.map(Value::Bool)
}

/// `None` on overflow too, which is an error in CEL.
pub(super) fn arithmetic<'s>(operator: &str, left: &Value<'s>, right: &Value<'s>) -> Option<Value<'s>> {
    use Value::*;
    let whole = |left: i128, right: i128| match operator {
        "+" => left.checked_add(right),
        "-" => left.checked_sub(right),
        "*" => left.checked_mul(right),
        "/" => left.checked_div(right),
        _ => left.checked_rem(right),
    };
    Some(match (left, operator, right) {
        (&Int(left), _, &Int(right)) => Int(whole(left.into(), right.into())?.try_into().ok()?),
        (&Uint(left), _, &Uint(right)) => Uint(whole(left.into(), right.into())?.try_into().ok()?),
        (Double(left), "+", Double(right)) => Double(left + right),
        (Double(left), "-", Double(right)) => Double(left - right),
        (Double(left), "*", Double(right)) => Double(left * right),
        (Double(left), "/", Double(right)) => Double(left / right),
        (&Duration(left), "+" | "-", &Duration(right)) => Duration(whole(left.into(), right.into())?.try_into().ok()?),
        (&Timestamp(left), "-", &Timestamp(right)) => Duration(whole(left, right)?.try_into().ok()?),
        (&Timestamp(instant), "+" | "-", &Duration(span)) | (&Duration(span), "+", &Timestamp(instant)) => {
            Timestamp(whole(instant, span.into())?)
        }
        (String(left), "+", String(right)) => Value::text([left.as_str(), right].concat()),
        (Bytes(left), "+", Bytes(right)) => Bytes([&left[..], right].concat().into()),
        (List(left, Order::Counts), "+", List(right, _)) => Value::list(left.iter().chain(right.iter()).cloned()),
        _ => return None,
    })
}
