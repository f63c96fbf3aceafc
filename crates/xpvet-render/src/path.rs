//! Reading and writing values at Crossplane's field paths.

use std::sync::Arc;

use xpvet_model::functions::patch_and_transform::MAX_INDEX;
use xpvet_syntax::{FieldPath, PathError, Step};

use crate::failure::{Failure, Result, fatal, malformed, past_limit};
use crate::value::{Data, Value};

/// A longer path would make a value too deep for the stack to walk.
const MAX_STEPS: usize = 256;

/// Why a path leads nowhere.
pub(crate) enum Miss {
    /// The only kind that an optional patch forgives. The text is Crossplane's.
    NotFound(String),
    Failed(Failure),
}

impl From<Failure> for Miss {
    fn from(failure: Failure) -> Self {
        Self::Failed(failure)
    }
}

impl From<Miss> for Failure {
    fn from(miss: Miss) -> Self {
        match miss {
            Miss::NotFound(message) => fatal(message),
            Miss::Failed(failure) => failure,
        }
    }
}

pub(crate) fn parse(text: &str) -> Result<Vec<Step>> {
    steps(text, &FieldPath::parse(text))
}

pub(crate) fn steps(text: &str, parsed: &std::result::Result<FieldPath, PathError>) -> Result<Vec<Step>> {
    let path = parsed.as_ref().map_err(|error| malformed(format!("cannot parse path {text:?}: {error}")))?;
    Ok(path.steps().cloned().collect())
}

fn show(steps: &[Step]) -> FieldPath {
    steps.iter().cloned().collect()
}

pub(crate) fn get<'v>(root: &'v Value, path: &[Step]) -> std::result::Result<&'v Value, Miss> {
    path.iter().enumerate().try_fold(root, |value, (at, step)| {
        let not_found = |length: usize, why: &str| Miss::NotFound(format!("{}: {why}", show(&path[..length])));
        match (step, &value.data) {
            (Step::Index(index), Data::List(items)) => {
                items.get(*index as usize).ok_or_else(|| not_found(at + 1, "no such element"))
            }
            (Step::Field(name), Data::Map(fields)) => {
                fields.get(name).ok_or_else(|| not_found(at + 1, "no such field"))
            }
            (Step::Field(_), Data::Null) => Err(not_found(at, "expected map, got nil")),
            (Step::Field(_), _) => Err(fatal(format!("{}: not an object", show(&path[..at]))).into()),
            (Step::Index(_), _) => Err(fatal(format!("{}: not an array", show(&path[..at]))).into()),
        }
    })
}

/// `None` if it is not found.
pub(crate) fn find<'v>(root: &'v Value, path: &[Step]) -> Result<Option<&'v Value>> {
    match get(root, path) {
        Ok(value) => Ok(Some(value)),
        Err(Miss::NotFound(_)) => Ok(None),
        Err(Miss::Failed(failure)) => Err(failure),
    }
}

/// Collections that are made on the way get the value's origin.
pub(crate) fn set(root: &mut Value, path: &[Step], value: Value) -> Result<()> {
    if path.len() > MAX_STEPS {
        return Err(past_limit(format!("the path is past the limit of {MAX_STEPS} levels")));
    }
    let mut place = root;
    let mut is_new = false;
    for (at, step) in path.iter().enumerate() {
        if is_new {
            let data = if step.field().is_some() { Data::Map(Arc::default()) } else { Data::List(Arc::default()) };
            *place = Value { data, origin: value.origin.clone() };
        }
        place = match (step, &mut place.data) {
            (Step::Index(index), _) if *index > MAX_INDEX => {
                return Err(fatal(format!("index {index} is greater than max allowed index {MAX_INDEX}")));
            }
            (Step::Index(index), Data::List(items)) => {
                let (items, index) = (Arc::make_mut(items), *index as usize);
                items.resize(items.len().max(index + 1), Value { data: Data::Null, origin: value.origin.clone() });
                is_new = items[index].is_null();
                &mut items[index]
            }
            (Step::Field(name), Data::Map(fields)) => {
                is_new = !fields.contains_key(name);
                Arc::make_mut(fields).entry(name.clone()).or_default()
            }
            (Step::Index(_), _) => return Err(fatal(format!("{} is not an array", show(&path[..at])))),
            (Step::Field(_), _) => return Err(fatal(format!("{} is not an object", show(&path[..at])))),
        };
    }
    if !path.is_empty() {
        *place = value;
    }
    Ok(())
}

/// The paths that exist in full, with each `*` standing for every item or key.
pub(crate) fn expand(root: &Value, path: &[Step]) -> std::result::Result<Vec<Vec<Step>>, Miss> {
    let Some(star) = path.iter().position(Step::is_star) else {
        return Ok(find(root, path)?.map(|_| path.to_vec()).into_iter().collect());
    };
    let (head, tail) = (&path[..star], &path[star + 1..]);
    let Some(holder) = find(root, head)? else { return Ok(Vec::new()) };
    let children: Vec<(Step, &Value)> = match &holder.data {
        Data::List(items) => (0..).map(Step::Index).zip(items.iter()).collect(),
        Data::Map(fields) => fields.iter().map(|(key, value)| (Step::Field(key.clone()), value)).collect(),
        Data::Null => {
            return Err(Miss::NotFound(format!("wildcard field \"{}\" is not found in the path", show(head))));
        }
        _ => return Err(fatal(format!("\"{}\": unexpected wildcard usage", show(head))).into()),
    };
    let mut paths = Vec::new();
    for (step, child) in children {
        paths.extend(expand(child, tail)?.iter().map(|rest| [head, std::slice::from_ref(&step), rest].concat()));
    }
    Ok(paths)
}
