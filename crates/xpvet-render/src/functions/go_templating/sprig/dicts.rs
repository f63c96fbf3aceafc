//! Maps. Where Go's order is random, as for `keys`, ours is sorted.

use super::super::builtins::is_true;
use super::super::call::{Call, Function};
use super::strings::to_string;
use crate::failure::{Result, fatal, past_limit};
use crate::go::{Any, Element, Entries};

const MAX_MERGE_DEPTH: usize = 200;

pub(super) fn find(name: &str) -> Option<Function> {
    Some(match name {
        "dict" => |call| {
            let value = |at: usize| if at < call.len() { call.any(at) } else { "".into() };
            let entries = (0..call.len()).step_by(2).map(|at| Ok((to_string(&call.deep(at)?)?.into(), value(at + 1))));
            Ok(Any::map(Element::Any, entries.collect::<Result<_>>()?))
        },
        "get" => |call| Ok(call.map(0)?.get(call.str(1)?).unwrap_or_else(|| "".into())),
        "hasKey" => |call| Ok(call.map(0)?.get(call.str(1)?).is_some().into()),
        "set" => |call| {
            let Any::Map(Some(map), _) = call.map(0)? else { return Err(fatal("cannot set a key of a missing dict")) };
            map.0.borrow_mut().insert(call.str(1)?.into(), call.any(2));
            call.map(0)
        },
        "unset" => |call| {
            let (target, key) = (call.map(0)?, call.str(1)?);
            if let Any::Map(Some(map), _) = &target {
                map.0.borrow_mut().remove(key);
            }
            Ok(target)
        },
        "pluck" => |call| {
            let (key, maps) = (call.str(0)?, (1..call.len()).map(|at| call.map(at)).collect::<Result<Vec<_>>>()?);
            Ok(Any::list(Element::Any, maps.iter().filter_map(|map| map.get(key))))
        },
        "keys" => |call| {
            let maps = (0..call.len()).map(|at| entries(call, at)).collect::<Result<Vec<_>>>()?;
            Ok(Any::list(Element::Str, maps.into_iter().flat_map(Entries::into_keys).map(Any::Str)))
        },
        "values" => |call| Ok(Any::list(Element::Any, entries(call, 0)?.into_values())),
        "pick" => |call| filter(call, true),
        "omit" => |call| filter(call, false),
        "dig" => dig,
        "merge" | "mustMerge" => |call| merge_all(call, false),
        "mergeOverwrite" | "mustMergeOverwrite" => |call| merge_all(call, true),
        _ => return None,
    })
}

fn entries(call: &Call<'_>, at: usize) -> Result<Entries> {
    let entries = call.map(at)?.entries();
    call.budget.spend(entries.len()).map(|()| entries)
}

fn filter(call: &Call<'_>, keeps_named: bool) -> Result<Any> {
    let (mut entries, names) = (entries(call, 0)?, call.strs(1)?);
    entries.retain(|key, _| names.contains(&key.as_str()) == keeps_named);
    Ok(Any::map(Element::Any, entries))
}

fn dig(call: &mut Call<'_>) -> Result<Any> {
    let keys =
        call.len().checked_sub(2).filter(|keys| *keys > 0).ok_or_else(|| fatal("it takes at least 3 arguments"))?;
    let mut value = call.any(keys + 1);
    for key in (0..keys).map(|at| call.str(at)).collect::<Result<Vec<_>>>()? {
        if !matches!(value, Any::Map(_, Element::Any)) {
            return Err(fatal(format!("cannot look for `{key}` in {}", value.type_name())));
        }
        let Some(found) = value.get(key) else { return Ok(call.any(keys)) };
        value = found;
    }
    Ok(value)
}

fn merge_all(call: &Call<'_>, overwrites: bool) -> Result<Any> {
    let mut target = call.map(0)?;
    for at in 1..call.len() {
        let source = call.map(at)?;
        if matches!((&target, &source), (Any::Map(None, _), Any::Map(Some(_), _))) {
            target = Any::map(Element::Any, Entries::new());
        }
        merge(call, &target, &source, overwrites, 0)?;
    }
    Ok(target)
}

/// As [`crate::merge`], but in place: the target, and the maps in it, change for all who hold them.
fn merge(call: &Call<'_>, target: &Any, source: &Any, overwrites: bool, depth: usize) -> Result<()> {
    let Any::Map(Some(map), _) = target else { return Ok(()) };
    if depth > MAX_MERGE_DEPTH {
        return Err(past_limit(format!("a value holds itself, or nests past the limit of {MAX_MERGE_DEPTH} levels")));
    }
    for (key, new) in source.entries().into_iter().filter(|(_, new)| overwrites || !matches!(new, Any::Nil)) {
        call.budget.spend(1)?;
        let old = target.get(&key).unwrap_or_default();
        let are_maps = matches!((&old, &new), (Any::Map(..), Any::Map(..)));
        if are_maps {
            merge(call, &old, &new, overwrites, depth + 1)?;
        }
        if !is_true(&old) || (overwrites && !are_maps) {
            map.0.borrow_mut().insert(key, new);
        }
    }
    Ok(())
}
