//! Lists. Most of these give a `[]any`, whatever they were given.

use super::super::builtins::is_true;
use super::super::call::{Call, Function};
use super::numbers::to_integer;
use super::strings::{to_string, to_strings};
use super::values::is_same;
use crate::failure::{Result, fatal};
use crate::go::{Any, Element};

pub(super) fn find(name: &str) -> Option<Function> {
    Some(match name {
        "list" | "tuple" => |call| Ok(Any::list(Element::Any, call.rest(0))),
        "append" | "push" | "mustAppend" | "mustPush" => |call| Ok(copied(call.list(0)?.iter().chain([&call.any(1)]))),
        "prepend" | "mustPrepend" => |call| Ok(copied([&call.any(1)].into_iter().chain(call.list(0)?))),
        "first" | "mustFirst" => |call| Ok(call.list(0)?.first().cloned().unwrap_or_default()),
        "last" | "mustLast" => |call| Ok(call.list(0)?.last().cloned().unwrap_or_default()),
        "rest" | "mustRest" => |call| Ok(call.list(0)?.split_first().map_or(NIL, |(_, rest)| copied(rest))),
        "initial" | "mustInitial" => |call| Ok(call.list(0)?.split_last().map_or(NIL, |(_, rest)| copied(rest))),
        "reverse" | "mustReverse" => |call| Ok(copied(call.list(0)?.iter().rev())),
        "compact" | "mustCompact" => |call| Ok(copied(call.list(0)?.iter().filter(|item| is_true(item)))),
        "concat" => |call| {
            let items = (0..call.len()).map(|at| call.list(at)).collect::<Result<Vec<_>>>()?.concat();
            Ok(if items.is_empty() { NIL } else { copied(&items) })
        },
        "has" | "mustHas" => |call| match call.any(1) {
            Any::Nil => Ok(false.into()),
            _ => holds(call, call.list(1)?, &call.any(0)).map(Any::from),
        },
        "without" | "mustWithout" => |call| {
            let unwanted: Vec<Any> = call.rest(1).collect();
            keep(call, |_, item| Ok(!holds(call, &unwanted, item)?))
        },
        "uniq" | "mustUniq" => |call| keep(call, |kept, item| Ok(!holds(call, kept, item)?)),
        "slice" | "mustSlice" => slice,
        "chunk" | "mustChunk" => |call| match (call.int(0)?, call.list(1)?) {
            (size @ 1.., items) => Ok(Any::list(Element::List, items.chunks(size as usize).map(copied))),
            // Go's arithmetic lets a negative size pass for a short list.
            (..-1, only @ [_]) => Ok(Any::list(Element::List, [copied(only)])),
            (size, items) if (2..=size.unsigned_abs() + 1).contains(&(items.len() as u64)) => {
                Ok(Any::list(Element::List, [NIL; 0]))
            }
            _ => Err(fatal("the size must be positive")),
        },
        "sortAlpha" => |call| {
            let value = call.deep(0)?;
            let mut texts = if matches!(value, Any::List(..)) { to_strings(&value)? } else { vec![to_string(&value)?] };
            texts.sort();
            Ok(Any::list(Element::Str, texts))
        },
        _ => return None,
    })
}

const NIL: Any = Any::List(None, Element::Any);

fn copied<'a>(items: impl IntoIterator<Item = &'a Any>) -> Any {
    Any::list(Element::Any, items.into_iter().cloned())
}

/// No comparison goes deeper than the needle does.
fn holds(call: &Call<'_>, items: &[Any], needle: &Any) -> Result<bool> {
    for item in items {
        call.budget.spend_on_all(needle)?;
        if is_same(needle, item) {
            return Ok(true);
        }
    }
    Ok(false)
}

fn keep(call: &Call<'_>, is_wanted: impl Fn(&[Any], &Any) -> Result<bool>) -> Result<Any> {
    let mut kept = Vec::new();
    for item in call.list(0)? {
        if is_wanted(&kept, item)? {
            kept.push(item.clone());
        }
    }
    Ok(Any::list(Element::Any, kept))
}

fn slice(call: &mut Call<'_>) -> Result<Any> {
    let items = call.list(0)?;
    let (Any::List(_, element), false) = (call.any(0), items.is_empty()) else { return Ok(Any::Nil) };
    let (start, end) =
        (to_integer(&call.any(1)), if call.len() > 2 { to_integer(&call.any(2)) } else { items.len() as i64 });
    let outside = || fatal(format!("{start} to {end} is outside a list of {}", items.len()));
    Ok(Any::list(element, items.get(start as usize..end as usize).ok_or_else(outside)?.iter().cloned()))
}
