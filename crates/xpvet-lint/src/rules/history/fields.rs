//! Pairs each field of an XRD's served versions with what it was.

use xpvet_model::{Object, Xrd};
use xpvet_schema::{Additional, Schema};
use xpvet_syntax::Range;

use crate::rules::prelude::*;

pub(super) struct Field<'a> {
    pub(super) old: &'a Schema,
    pub(super) new: &'a Schema,
    pub(super) path: &'a str,
    pub(super) version: &'a str,
    /// Its key, else the nearest one above it that is written.
    pub(super) place: Range,
}

impl Field<'_> {
    pub(super) fn path_to(&self, name: &str) -> String {
        if self.path.is_empty() { name.to_owned() } else { format!("{}.{name}", self.path) }
    }

    /// A type that it took, and no longer takes.
    pub(super) fn lost_type(&self) -> Option<Type> {
        Type::ALL.into_iter().find(|&ty| self.old.accepts(ty) && !self.new.accepts(ty))
    }
}

pub(super) fn compare(cx: &mut Context<'_>, object: &Object, xrd: &Xrd, check: fn(&mut Context<'_>, &Field<'_>)) {
    super::compare_xrds(cx, object, |cx, earlier| {
        let Some((old, new)) = earlier.composite.as_ref().zip(xrd.composite.as_ref()) else { return };
        // No manifest of one group is a manifest of another.
        if old.group != new.group {
            return;
        }
        for version in new.served_versions() {
            let was = old.served(&version.name).and_then(|was| was.schema.get());
            if let Some((old, new)) = was.zip(version.schema.get()) {
                let place = new.declared_at.unwrap_or(object.node.head);
                walk(cx, &Field { old, new, path: "", version: &version.name, place }, check);
            }
        }
    });
}

fn walk(cx: &mut Context<'_>, field: &Field<'_>, check: fn(&mut Context<'_>, &Field<'_>)) {
    check(cx, field);
    if field.lost_type().is_some() {
        return;
    }
    let mut descend = |path: String, old: &Schema, new: &Schema| {
        // Crossplane's own fields are not the author's to change.
        if old.declared_at.is_some() {
            walk(cx, &Field { old, new, path: &path, place: new.declared_at.unwrap_or(field.place), ..*field }, check);
        }
    };
    let values = if let Additional::Each(values) = &field.new.additional { Some(values) } else { None };
    for (name, old) in field.old.properties.iter().filter(|(name, _)| !field.path.is_empty() || *name != "metadata") {
        if let Some(new) = field.new.properties.get(name).or(values) {
            descend(field.path_to(name), old, new);
        }
    }
    if let Some((old, new)) = field.old.items.as_ref().zip(field.new.items.as_ref()) {
        descend(format!("{}[*]", field.path), old, new);
    }
    if let (Additional::Each(old), Some(new)) = (&field.old.additional, values) {
        descend(format!("{}[*]", field.path), old, new);
    }
}
