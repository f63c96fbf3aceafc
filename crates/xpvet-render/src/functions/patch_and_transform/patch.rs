//! One patch, from its source to its target.

use xpvet_model::functions::patch_and_transform::{Patch, PathRef};
use xpvet_model::{Engine, SourceFile};
use xpvet_syntax::Step;
use xpvet_syntax::yaml::Node;

use super::text;
use crate::failure::{Result, fatal, malformed, past_limit, unsupported};
use crate::go::{Any, fmt};
use crate::merge::Merge;
use crate::path::{self, Miss};
use crate::value::{Origin, Value};

/// What one patch may write, so that patches cannot double an object without end.
const MAX_VALUES: usize = 100_000;
const MAX_DEPTH: usize = 256;

#[derive(Clone, Copy)]
pub(super) struct Patcher<'a> {
    pub(super) file: &'a SourceFile,
    pub(super) engine: Engine,
}

impl Patcher<'_> {
    pub(super) fn apply(self, patch: &Patch, from: &Value, to: &mut Value) -> std::result::Result<(), Miss> {
        let locate = |miss: Miss, node: &Node| match miss {
            Miss::Failed(failure) => self.at(failure, node).into(),
            not_found => not_found,
        };
        let Some(target) = patch.target.as_ref().filter(|_| !patch.sources.is_empty()) else {
            return Err(self.at(unsupported("a field path that holds `${`"), &patch.node).into());
        };
        let mut values = Vec::new();
        for source in &patch.sources {
            let found = path::get(from, &self.steps(source)?).map_err(|miss| locate(miss, &source.node))?;
            values.push(Any::from(found));
        }
        let mut value = match patch.node.at(&["combine", "string"]).filter(|_| patch.is_combine()) {
            Some(string) => fmt::sprintf(text(string, "fmt"), &values).map_err(|it| self.at(it, string))?.into(),
            None => values.swap_remove(0),
        };
        for transform in &patch.transforms {
            value = self.transform(transform, value)?;
        }
        let mut value = value.to_value().with_integers();
        let place = target.node.focus();
        let origin = Origin { file: self.file.path.clone(), key: place, value: place };
        value.visit(&|value| value.origin = Some(origin.clone()));
        self.write(patch, target, &value, to).map_err(|miss| locate(miss, &target.node))
    }

    fn steps(self, path: &PathRef) -> Result<Vec<Step>> {
        path::steps(path.text(), &path.parsed).map_err(|failure| self.at(failure, &path.node))
    }

    fn write(self, patch: &Patch, target: &PathRef, value: &Value, to: &mut Value) -> std::result::Result<(), Miss> {
        let (steps, merge) = (self.steps(target)?, self.merge_policy(patch)?);
        let places = if patch.expands_wildcards() { path::expand(to, &steps)? } else { vec![steps] };
        if places.is_empty() {
            return Err(fatal(format!("`{}` matches no field that exists", target.text())).into());
        }
        for place in &places {
            let old = merge.map(|_| path::find(to, place)).transpose()?.flatten();
            let new = match merge.zip(old).filter(|(_, old)| !old.is_null() && !value.is_null()) {
                Some((merge, old)) => merged(merge, old, value)?,
                None => value.clone(),
            };
            let (size, depth) = new.measure();
            if size.saturating_mul(places.len()) > MAX_VALUES || depth + place.len() > MAX_DEPTH {
                let limits = format!("{MAX_VALUES} values or {MAX_DEPTH} levels");
                return Err(past_limit(format!("the patch writes past the limit of {limits}")).into());
            }
            path::set(to, place, new)?;
        }
        Ok(())
    }

    pub(super) fn merge_policy(self, patch: &Patch) -> Result<Option<Merge>> {
        if self.engine == Engine::Native {
            let merge =
                |it: &Node| Merge { overwrites: !it.is_true("keepMapValues"), appends: it.is_true("appendSlice") };
            return Ok(patch.node.at(&["policy", "mergeOptions"]).filter(|_| !patch.is_combine()).map(merge));
        }
        let Some(policy) = patch.node.at(&["policy", "toFieldPath"]) else { return Ok(None) };
        let (overwrites, appends) = match policy.as_text().unwrap_or_default() {
            "Replace" => return Ok(None),
            "MergeObjects" | "MergeObject" => (false, false),
            "MergeObjectsAppendArrays" => (false, true),
            "ForceMergeObjects" => (true, false),
            "ForceMergeObjectsAppendArrays" | "AppendArray" => (true, true),
            other => return Err(self.at(malformed(format!("unknown policy `{other}`")), policy)),
        };
        Ok(Some(Merge { overwrites, appends }))
    }
}

/// Items that a list has already are not appended again, though those of lists further down are.
fn merged(merge: Merge, old: &Value, new: &Value) -> Result<Value> {
    let mut merged = old.clone();
    if merge.appends && !new.items().is_empty() {
        merge.apply(&mut merged, &new.items().iter().filter(|item| !old.items().contains(item)).cloned().collect())?;
    } else {
        merge.apply(&mut merged, new)?;
    }
    Ok(merged)
}
