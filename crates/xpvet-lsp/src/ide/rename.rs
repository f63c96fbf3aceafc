//! Renames a field of an XRD wherever it is used, and tells of the uses that it cannot rewrite.

use std::collections::{BTreeMap, BTreeSet};

use xpvet_lint::FileEdit;
use xpvet_model::functions::go_templating::Typed;
use xpvet_model::functions::patch_and_transform::{Access, Patch, PathRef};
use xpvet_model::{Kind, Object, Pipeline, Project, SourceFile, Span, View, Xrd};
use xpvet_schema::{Additional, Schema};
use xpvet_syntax::edit::{self, Edit, Editor};
use xpvet_syntax::yaml::Node;
use xpvet_syntax::{Range, Step};

use super::navigation::Target;
use super::occurrence::{self, Occurrence, Symbol, Written};
use super::{Cursor, region};

#[derive(Default)]
pub(crate) struct Renaming {
    pub(crate) edits: BTreeSet<FileEdit>,
    /// The places that may use the field but are not rewritten, each with the reason.
    pub(crate) left: BTreeMap<Span, &'static str>,
}

/// The field under the cursor.
pub(crate) struct Renamable {
    pub(crate) range: Range,
    name: String,
    siblings: Vec<String>,
    target: Target,
}

pub(crate) fn prepare(cursor: Cursor<'_>) -> Result<Renamable, String> {
    let found = occurrence::at(cursor, |view, found| {
        let Symbol::Field(field) = found.symbol else { return None };
        let target = Target::of(view, found).filter(|_| !field.parent.is_resource)?;
        let siblings = field.parent.field_names().map(str::to_owned).collect();
        let is_of_xrd = target.definitions.iter().all(|definition| xrd_at(cursor.project, definition).is_some());
        is_of_xrd.then(|| Renamable { range: found.range, name: field.name.to_owned(), siblings, target })
    });
    found.into_iter().next().ok_or_else(|| "only a field that an XRD of the project declares can be renamed".to_owned())
}

pub(crate) fn rename(cursor: Cursor<'_>, new: &str) -> Result<Renaming, String> {
    let field = prepare(cursor)?;
    // Such a name needs no quotes or brackets in a key, a path or a template.
    let is_identifier = new.starts_with(char::is_alphabetic) && new.chars().all(|it| it.is_alphanumeric() || it == '_');
    if !is_identifier || edit::scalar(new) != new {
        return Err(format!("`{new}` would need quoting; use a letter, then letters, digits and `_`"));
    }
    if new != field.name && field.siblings.iter().any(|sibling| sibling == new) {
        return Err(format!("there is a field `{new}` already"));
    }
    let mut renaming = field.rewrite(cursor.project, new);
    field.find_unnamed_uses(cursor.project, &mut renaming.left);
    Ok(renaming)
}

/// What one meaning of a place asks for.
struct Wish {
    /// `None` if this meaning is another field.
    edit: Option<Edit>,
    /// For the path of a patch with no `toFieldPath`: whether this is the target end, and the edit that writes it out.
    default_target: Option<(bool, Option<Edit>)>,
}

impl Renamable {
    fn rewrite(&self, project: &Project, new: &str) -> Renaming {
        let mut by_place: BTreeMap<Span, Vec<Wish>> = BTreeMap::new();
        for (span, wish) in
            self.target.search(project, |view, found| Some((found.span(), self.wish(view, found, new)?)))
        {
            by_place.entry(span).or_default().push(wish);
        }
        let mut renaming = Renaming::default();
        for (span, wishes) in by_place.into_iter().filter(|(_, wishes)| wishes.iter().any(|it| it.edit.is_some())) {
            match reconcile(wishes) {
                Some(edits) => {
                    renaming.edits.extend(edits.into_iter().map(|edit| FileEdit { file: span.file.clone(), edit }))
                }
                None => _ = renaming.left.insert(span, "it also names a field of another kind"),
            }
        }
        renaming
    }

    fn wish(&self, view: &View<'_>, found: &Occurrence<'_>, new: &str) -> Option<Wish> {
        let Symbol::Field(field) = found.symbol else { return None };
        let is_meant = (field.name == self.name).then(|| self.target.is_meant_by(view, found))?;
        let default_target = match field.written {
            Written::Segment { path, depth, patch: Some((patch, is_target)) } if patch.has_default_target() => Some((
                is_target,
                write_target(found.file, patch, path, depth, if is_target { new } else { field.name }),
            )),
            _ => None,
        };
        Some(Wish { edit: is_meant.then(|| Edit::replace(found.range, new)), default_target })
    }

    /// Code, rules, overlays and patches of a whole object may depend on the field without a path that names it.
    fn find_unnamed_uses(&self, project: &Project, left: &mut BTreeMap<Span, &'static str>) {
        for definition in &self.target.definitions {
            let Some((file, xrd)) = xrd_at(project, definition) else { continue };
            region::visit_declared(&project.view(file), xrd, &mut |level| {
                let rules = level.node.items_at(&["x-kubernetes-validations"]).iter();
                left.extend(rules.flat_map(|rule| self.mentions(file, rule)).map(|span| (span, "it is in a CEL rule")));
            });
        }
        for file in self.target.files(project) {
            let view = project.view(file);
            for object in &file.objects {
                if object.as_kustomization().is_some() {
                    left.extend(self.mentions(file, &object.node).map(|span| (span, "it is in a kustomize patch")));
                }
                if let Some(pipeline) = view.pipeline(object) {
                    self.find_in_pipeline(&view, &pipeline, left);
                }
            }
        }
    }

    fn find_in_pipeline<'p>(&self, view: &View<'p>, pipeline: &Pipeline<'p>, left: &mut BTreeMap<Span, &'static str>) {
        let file = view.file;
        for used in pipeline.path_uses() {
            let lookup = used.site.lookup(view, used.side);
            let carries = |(kind, root): (&Kind, &Schema)| {
                let is_field = |range| kind.span(range).is_some_and(|span| self.target.definitions.contains(&span));
                used.resolve(root).known().is_some_and(|whole| holds(whole, &is_field))
            };
            if matches!(used.access, Access::Source(_) | Access::Target(_)) && lookup.usable().any(carries) {
                left.insert(file.span(used.path.node.range), "this patch copies the object that holds it");
            }
        }
        let mut defined = pipeline.composite.kinds.iter().filter_map(Kind::definition_span);
        if !defined.any(|kind| self.target.definitions.iter().any(|it| is_same_xrd(view.project, it, &kind))) {
            return;
        }
        let accesses =
            pipeline.stages.iter().filter_map(|stage| stage.script.as_ref()).flat_map(|it| &it.facts.accesses);
        for access in accesses.filter(|access| access.name == self.name && matches!(access.holder, Typed::Unknown)) {
            left.insert(access.span.clone(), "it is read from a value of unknown type");
        }
        for step in pipeline
            .stages
            .iter()
            .filter(|stage| stage.is_opaque() && stage.script.is_none())
            .filter_map(|stage| stage.step)
        {
            let mut mentions = step.input().into_iter().flat_map(|input| self.mentions(file, input)).peekable();
            match mentions.peek() {
                Some(_) => left.extend(mentions.map(|span| (span, "it is in code that xpvet cannot read"))),
                None => _ = left.insert(file.span(step.node.head), "this step's function may read it"),
            }
        }
    }

    /// Each place in a node's text where the name is a whole word.
    fn mentions<'a>(&'a self, file: &'a SourceFile, node: &Node) -> impl Iterator<Item = Span> + use<'a> {
        let (text, start) = (node.range.slice(&file.text), node.range.start());
        let is_letter = |character: char| character.is_alphanumeric() || character == '_';
        let is_whole = move |&(at, name): &(usize, &str)| {
            !text[..at].ends_with(is_letter) && !text[at + name.len()..].starts_with(is_letter)
        };
        let words = text.match_indices(&self.name).filter(is_whole);
        words.map(move |(at, name)| file.span(Range::new(start + at, start + at + name.len())))
    }
}

/// The edits that suit every meaning of one place, if there are any.
fn reconcile(wishes: Vec<Wish>) -> Option<Vec<Edit>> {
    let is_target = |wish: &&Wish| wish.default_target.as_ref().is_some_and(|(is_target, _)| *is_target);
    let (targets, written): (Vec<&Wish>, Vec<&Wish>) = wishes.iter().partition(is_target);
    let agreed = |wishes: &[&Wish]| {
        let first = wishes.first().and_then(|wish| wish.edit.clone());
        wishes.iter().all(|wish| wish.edit == first).then_some(first)
    };
    let (in_place, at_target) = (agreed(&written)?, agreed(&targets)?);
    let moved = if in_place.is_some() { written.first() } else { targets.first() };
    // Where only one end of a patch with no `toFieldPath` changes, its target has to be written out.
    let written_out = match moved.and_then(|wish| wish.default_target.clone()) {
        Some((_, edit)) if in_place.is_some() != at_target.is_some() => Some(edit?),
        _ => None,
    };
    Some(in_place.into_iter().chain(written_out).collect())
}

/// Adds `toFieldPath`: the patch's path, with `name` at `depth`.
fn write_target(file: &SourceFile, patch: &Patch, path: &PathRef, depth: usize, name: &str) -> Option<Edit> {
    let mut target = path.path()?.clone();
    target.segments.get_mut(depth)?.step = Step::Field(name.into());
    Editor::new(&file.text).append_entries(&patch.node, &format!("toFieldPath: {}", edit::scalar(&target.to_string())))
}

/// Whether a field somewhere below the schema is declared at a place that `is_field` picks.
fn holds(schema: &Schema, is_field: &impl Fn(Range) -> bool) -> bool {
    let values = if let Additional::Each(value) = &schema.additional { Some(value) } else { None };
    let mut below = schema.properties.values().chain(&schema.items).chain(values);
    below.any(|child| child.declared_at.is_some_and(is_field) || holds(child, is_field))
}

fn xrd_at<'p>(project: &'p Project, span: &Span) -> Option<(&'p SourceFile, &'p Xrd)> {
    let file = project.file(&span.file)?;
    Some((file, file.objects.iter().filter_map(Object::as_xrd).find(|xrd| xrd.node.range.contains(span.range))?))
}

fn is_same_xrd(project: &Project, one: &Span, other: &Span) -> bool {
    xrd_at(project, one).zip(xrd_at(project, other)).is_some_and(|(one, other)| std::ptr::eq(one.1, other.1))
}
