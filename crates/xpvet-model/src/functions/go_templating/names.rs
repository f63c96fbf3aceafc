//! Gives each place that a template reads the kind of its object, once the whole pipeline is known.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use super::{Place, Typed};
use crate::{Lookup, Pipeline, TypeRef, View};

/// With more names than this, a computed name is not compared with the others.
const MAX_COMPARED: usize = 500;

/// The names of a pipeline's resources, in which a `*` stands for what is computed.
pub struct ResourceNames {
    /// With the type of the resources of that name, if they all have the same.
    types: FxHashMap<SmolStr, Option<TypeRef>>,
    /// Whether a step that cannot be read may make others.
    is_open: bool,
}

fn agreed(left: Option<TypeRef>, right: Option<TypeRef>) -> Option<TypeRef> {
    left.filter(|left| right.is_some_and(|right| left.kind == right.kind && left.api_version() == right.api_version()))
}

/// What stands before the first `*` and after the last. `None` for a name that has none.
fn ends(pattern: &str) -> Option<(&str, &str)> {
    Some((pattern.split_once('*')?.0, pattern.rsplit_once('*')?.1))
}

/// Whether some name may fit both. Only the ends of two patterns are compared.
fn may_match(left: &str, right: &str) -> bool {
    match (ends(left), ends(right)) {
        (None, None) => left == right,
        (Some((start, end)), None) => right.starts_with(start) && right.ends_with(end),
        (None, Some(_)) => may_match(right, left),
        (Some((start, end)), Some((other_start, other_end))) => {
            (start.starts_with(other_start) || other_start.starts_with(start))
                && (end.ends_with(other_end) || other_end.ends_with(end))
        }
    }
}

impl ResourceNames {
    pub fn of(pipeline: &Pipeline<'_>) -> Self {
        let documents = pipeline.stages.iter().flat_map(|stage| &stage.script).flat_map(|script| &script.documents);
        let patterns: FxHashMap<usize, &str> =
            documents.filter_map(|document| document.resource.zip(document.name.as_deref())).collect();
        let mut types: FxHashMap<SmolStr, Option<TypeRef>> = FxHashMap::default();
        for (position, resource) in pipeline.resources.iter().enumerate() {
            let name = resource.name().or(patterns.get(&position).copied()).unwrap_or("*");
            let type_ref = types.entry(name.into()).or_insert_with(|| resource.type_ref.clone());
            *type_ref = agreed(type_ref.take(), resource.type_ref.clone());
        }
        Self { types, is_open: pipeline.stages.iter().any(|stage| !stage.shows_its_resources()) }
    }

    /// Those that are not computed, in no order.
    pub fn literal(&self) -> impl Iterator<Item = &str> {
        self.types.keys().map(SmolStr::as_str).filter(|name| !name.contains('*'))
    }

    pub fn may_have(&self, name: &str) -> bool {
        self.is_open
            || self.types.contains_key(name)
            || self.types.len() > MAX_COMPARED
            || self.types.keys().any(|known| may_match(known, name))
    }

    pub fn type_of(&self, name: &str) -> Option<TypeRef> {
        if let Some(type_ref) = self.types.get(name).filter(|_| name != "*") {
            return type_ref.clone();
        }
        if self.is_open || self.types.len() > MAX_COMPARED {
            return None;
        }
        self.types.iter().filter(|(known, _)| may_match(known, name)).map(|(_, it)| it.clone()).reduce(agreed)?
    }
}

pub(crate) fn attach_kinds<'p>(pipeline: &mut Pipeline<'p>, view: &View<'p>) {
    if pipeline.stages.iter().all(|stage| stage.script.is_none()) {
        return;
    }
    let names = ResourceNames::of(pipeline);
    let mut by_name: FxHashMap<SmolStr, Rc<Lookup>> = FxHashMap::default();
    for script in pipeline.stages.iter_mut().flat_map(|stage| &mut stage.script) {
        let facts = &mut script.facts;
        let holders = facts.accesses.iter_mut().map(|access| &mut access.holder);
        let typed = holders.chain(facts.variables.iter_mut().map(|variable| &mut variable.typed));
        let places = typed.filter_map(|typed| if let Typed::Data(place) = typed { Some(place) } else { None });
        let of_documents = script.documents.iter_mut().flat_map(|it| it.guards.iter_mut().chain(&mut it.reads));
        let places = places.chain(facts.uses.iter_mut().map(|used| &mut used.place)).chain(of_documents);
        let places = places.chain(facts.demands.iter_mut().map(|demand| &mut demand.place));
        for place in places.filter(|place: &&mut Place| place.is_in_object()) {
            place.kinds = match place.resource() {
                Some(name) => {
                    let lookup = || names.type_of(name).map(|type_ref| view.lookup(&type_ref)).unwrap_or_default();
                    by_name.entry(name.into()).or_insert_with(lookup).clone()
                }
                None => pipeline.composite.clone(),
            };
        }
    }
}
