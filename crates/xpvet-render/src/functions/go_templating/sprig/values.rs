//! Defaults, types and comparison, which take any value.

use super::super::builtins::is_true;
use super::super::call::Function;
use crate::failure::fatal;
use crate::go::Any;

pub(super) fn find(name: &str) -> Option<Function> {
    Some(match name {
        "default" => |call| Ok(Some(call.any(1)).filter(is_true).unwrap_or_else(|| call.any(0))),
        "empty" => |call| Ok((!is_true(&call.any(0))).into()),
        "coalesce" => |call| Ok(call.rest(0).find(is_true).unwrap_or_default()),
        "all" => |call| Ok(call.rest(0).all(|value| is_true(&value)).into()),
        "any" => |call| Ok(call.rest(0).any(|value| is_true(&value)).into()),
        "ternary" => |call| Ok(if call.bool(2)? { call.any(0) } else { call.any(1) }),
        "fail" => |call| Err(fatal(call.str(0)?)),
        "typeOf" => |call| Ok(call.any(0).type_name().into()),
        "typeIs" => |call| Ok((call.any(1).type_name() == call.str(0)?).into()),
        "typeIsLike" => |call| {
            let (wanted, found) = (call.str(0)?, call.any(1).type_name());
            Ok((found == wanted || found.strip_prefix('*') == Some(wanted)).into())
        },
        "kindOf" => |call| Ok(call.any(0).kind().into()),
        "kindIs" => |call| Ok((call.any(1).kind() == call.str(0)?).into()),
        "deepEqual" => |call| Ok(is_same(&call.deep(0)?, &call.deep(1)?).into()),
        "deepCopy" | "mustDeepCopy" => |call| match call.deep(0)? {
            Any::Nil => Err(fatal("cannot copy a value that is missing or null")),
            value => Ok(copy(&value)),
        },
        _ => return None,
    })
}

/// `reflect.DeepEqual`, to which an `int` is never an `int64`.
pub(super) fn is_same(left: &Any, right: &Any) -> bool {
    match (left, right) {
        (Any::Nil, Any::Nil) => true,
        (Any::Bool(left), Any::Bool(right)) => left == right,
        (Any::Int(left, one), Any::Int(right, other)) => (left, one) == (right, other),
        (Any::Float(left), Any::Float(right)) => left == right,
        (Any::Str(left), Any::Str(right)) => left == right,
        (Any::Named(left, one), Any::Named(right, other)) => (left, one) == (right, other),
        (Any::Time(left), Any::Time(right)) => left == right,
        (Any::Record(left), Any::Record(right)) => {
            left.type_name == right.type_name && is_same(&left.json, &right.json)
        }
        (Any::List(None, one), Any::List(None, other)) | (Any::Map(None, one), Any::Map(None, other)) => one == other,
        (Any::List(Some(left), one), Any::List(Some(right), other)) => {
            one == other && left.0.len() == right.0.len() && left.0.iter().zip(&right.0).all(|(a, b)| is_same(a, b))
        }
        (Any::Map(Some(left), one), Any::Map(Some(right), other)) => {
            let (left, right) = (left.0.borrow(), right.0.borrow());
            one == other
                && left.keys().eq(right.keys())
                && left.values().zip(right.values()).all(|(a, b)| is_same(a, b))
        }
        _ => false,
    }
}

fn copy(value: &Any) -> Any {
    match value {
        Any::List(Some(list), element) => Any::list(*element, list.0.iter().map(copy)),
        Any::Map(Some(map), element) => {
            Any::map(*element, map.0.borrow().iter().map(|(key, value)| (key.clone(), copy(value))).collect())
        }
        _ => value.clone(),
    }
}
