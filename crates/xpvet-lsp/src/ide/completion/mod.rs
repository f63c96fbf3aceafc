//! What may be typed at the cursor.

mod fields;
mod names;
mod paths;
mod repair;
mod scripts;
mod types;

use rustc_hash::FxHashSet;
use xpvet_model::{Kind, Object, Pipeline, View};
use xpvet_schema::Schema;
use xpvet_syntax::Range;

use super::trail::Trail;
use super::{Cursor, Prose, hover};

pub(crate) struct Completions {
    /// What each item replaces.
    pub(crate) range: Range,
    /// The best first.
    pub(crate) items: Vec<Item>,
}

pub(crate) struct Item {
    pub(crate) category: Category,
    pub(crate) label: String,
    pub(crate) text: String,
    pub(crate) detail: String,
    pub(crate) documentation: Option<Prose>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Category {
    Field,
    Value,
    Kind,
    Group,
    Function,
    Reference,
    Variable,
    Keyword,
}

/// What a source of completions looks at. The text is the repaired one.
struct Place<'a, 'p> {
    cursor: Cursor<'p>,
    view: &'a View<'p>,
    object: &'p Object,
    pipeline: Option<&'a Pipeline<'p>>,
}

impl Item {
    fn new(category: Category, label: impl Into<String>, detail: impl Into<String>) -> Self {
        let label = label.into();
        Self { category, text: label.clone(), label, detail: detail.into(), documentation: None }
    }

    /// Every field of an object, the required ones first.
    fn fields(parent: &Schema, owner: Option<&Kind>) -> Vec<Self> {
        let mut fields: Vec<(&str, &Schema)> = parent.fields().collect();
        fields.sort_by_key(|(name, _)| !parent.needs(name));
        let item = |(name, schema)| {
            let detail = hover::type_name(schema) + if parent.needs(name) { ", required" } else { "" };
            Self { documentation: hover::of_field(name, parent, owner), ..Self::new(Category::Field, name, detail) }
        };
        fields.into_iter().map(item).collect()
    }
}

impl<'p> Place<'_, 'p> {
    /// The way from the object's root to the cursor.
    fn trail(&self) -> Option<Trail<'p>> {
        Trail::find(&self.object.node, self.cursor.offset).filter(|_| self.cursor.file.path == self.cursor.host.path)
    }

    fn complete(&self) -> Option<Completions> {
        let found = scripts::complete(self).or_else(|| types::complete(self));
        if found.is_some() || !self.view.concerns_crossplane(self.object) {
            return found;
        }
        paths::complete(self).or_else(|| names::complete(self)).or_else(|| fields::complete(self))
    }
}

pub(crate) fn complete(cursor: Cursor<'_>) -> Option<Completions> {
    repair::attempts(cursor.file, cursor.offset).find_map(|attempt| {
        let host = if cursor.host.path == cursor.file.path { &attempt.file } else { cursor.host };
        let cursor = Cursor { file: &attempt.file, host, ..cursor };
        let view = cursor.view();
        let mut found = cursor.objects().find_map(|object| {
            Place { cursor, view: &view, object, pipeline: view.pipeline(object).as_ref() }.complete()
        })?;
        let mut seen = FxHashSet::default();
        found.items.retain(|item| seen.insert(item.label.clone()) && !item.label.contains(repair::MARK));
        attempt.restore(&mut found);
        (!found.items.is_empty()).then_some(found)
    })
}
