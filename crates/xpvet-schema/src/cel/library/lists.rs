use std::cmp::Ordering;

use crate::cel::operators::arithmetic;
use crate::cel::value::Value::{self, Bool, Int, List};
use crate::cel::value::junction;

pub(super) fn call<'s>(name: &str, arguments: &[Value<'s>]) -> Option<Value<'s>> {
    let (List(items, _), rest) = arguments.split_first()? else { return None };
    let holds_all = |all: &[Value<'s>], some: &[Value<'s>]| junction(false, some.iter().map(|item| item.is_in(all)));
    Some(match (name, rest) {
        ("sets.contains", [List(others, _)]) => Bool(holds_all(items, others).ok()?),
        ("sets.equivalent", [List(others, _)]) => {
            Bool(junction(false, [holds_all(items, others), holds_all(others, items)]).ok()?)
        }
        ("sets.intersects", [List(others, _)]) => Bool(junction(true, items.iter().map(|it| it.is_in(others))).ok()?),
        ("isSorted", []) => {
            Bool(junction(false, items.windows(2).map(|pair| pair[0].compare(&pair[1]).map(Ordering::is_le))).ok()?)
        }
        ("sum", []) => match items.split_first() {
            Some((first, rest)) => rest.iter().try_fold(first.clone(), |sum, item| arithmetic("+", &sum, item))?,
            None => Int(0),
        },
        ("min", []) => extreme(items, Ordering::Less)?,
        ("max", []) => extreme(items, Ordering::Greater)?,
        ("indexOf", [wanted]) => position(items.iter().enumerate(), wanted)?,
        ("lastIndexOf", [wanted]) => position(items.iter().enumerate().rev(), wanted)?,
        ("first", []) => Value::optional(items.first().cloned()),
        ("last", []) => Value::optional(items.last().cloned()),
        ("join", []) => join(items, "")?,
        ("join", [Value::String(separator)]) => join(items, separator)?,
        ("reverse", []) => Value::list(items.iter().rev().cloned()),
        ("sort", []) => sorted(items.iter().map(|item| [item.clone(), item.clone()]).collect())?,
        ("slice", [Int(start), Int(end)]) => {
            Value::list(items.get(usize::try_from(*start).ok()?..usize::try_from(*end).ok()?)?.iter().cloned())
        }
        ("distinct", []) => {
            let mut kept = Vec::new();
            for item in items.iter() {
                if !item.is_in(&kept).ok()? {
                    kept.push(item.clone());
                }
            }
            Value::list(kept)
        }
        _ => return None,
    })
}

/// Sorts pairs of an item and its key, and gives the items.
pub(in crate::cel) fn sorted(mut pairs: Vec<[Value<'_>; 2]>) -> Option<Value<'_>> {
    let is_like_first = |key: &Value<'_>| {
        std::mem::discriminant(key) == std::mem::discriminant(&pairs[0][1]) && key.compare(key).is_ok()
    };
    if !pairs.iter().all(|[_, key]| is_like_first(key)) {
        return None;
    }
    pairs.sort_by(|[_, left], [_, right]| left.compare(right).unwrap_or(Ordering::Equal));
    Some(Value::list(pairs.into_iter().map(|[item, _]| item)))
}

fn extreme<'s>(items: &[Value<'s>], side: Ordering) -> Option<Value<'s>> {
    items
        .iter()
        .try_fold(items.first()?, |best, item| Some(if item.compare(best).ok()? == side { item } else { best }))
        .cloned()
}

fn position<'v, 's: 'v>(items: impl Iterator<Item = (usize, &'v Value<'s>)>, wanted: &Value<'s>) -> Option<Value<'s>> {
    for (at, item) in items {
        if item.equals(wanted).ok()? {
            return Some(Value::count(at));
        }
    }
    Some(Int(-1))
}

fn join<'s>(items: &[Value<'s>], separator: &str) -> Option<Value<'s>> {
    let texts = items.iter().map(|item| if let Value::String(text) = item { Some(text.as_str()) } else { None });
    Some(Value::text(texts.collect::<Option<Vec<_>>>()?.join(separator)))
}
