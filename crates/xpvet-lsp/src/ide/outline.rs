//! What a file holds, and what a project holds.

use rayon::prelude::*;
use xpvet_model::functions::go_templating::Document;
use xpvet_model::{Object, Pipeline, Project, SourceFile, Span, Xrd};
use xpvet_syntax::Range;
use xpvet_syntax::yaml::{Entry, Node};

/// An editor asks again as the query grows.
const MAX_MATCHES: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Category {
    Object,
    Kind,
    Version,
    Field,
    Step,
    PatchSet,
    Resource,
}

pub(crate) struct Item {
    pub(crate) category: Category,
    pub(crate) name: String,
    pub(crate) detail: String,
    pub(crate) range: Range,
    /// The part of `range` that names it.
    pub(crate) focus: Range,
    pub(crate) children: Vec<Item>,
}

pub(crate) struct Match {
    pub(crate) category: Category,
    pub(crate) name: String,
    pub(crate) container: String,
    pub(crate) span: Span,
}

impl Item {
    /// Something with no name goes by its detail.
    fn new(category: Category, node: &Node, name: Option<&Node>, detail: &str) -> Self {
        let name = name.and_then(|name| Some((name.as_text().filter(|text| !text.trim().is_empty())?, name.range)));
        let fallback = if detail.trim().is_empty() { "(unnamed)" } else { detail };
        let (text, focus) = name.unwrap_or((fallback, node.head));
        let focus = if node.range.contains(focus) { focus } else { Range::empty(node.range.start()) };
        Self { category, name: text.into(), detail: detail.into(), range: node.range, focus, children: Vec::new() }
    }
}

pub(crate) fn outline(project: &Project, file: &SourceFile) -> Vec<Item> {
    let view = project.view(file);
    let item = |object| {
        let children = view.pipeline(object).map(|pipeline| of_pipeline(file, &pipeline));
        let children = children.or_else(|| object.as_xrd().map(|xrd| of_xrd(xrd))).unwrap_or_default();
        Item { children, ..of_object(object) }
    };
    file.objects.iter().filter(|object| view.concerns_crossplane(object)).map(item).collect()
}

fn of_object(Object { node, .. }: &Object) -> Item {
    Item::new(Category::Object, node, node.at(&["metadata", "name"]), node.str_at(&["kind"]).unwrap_or_default())
}

fn of_pipeline(file: &SourceFile, pipeline: &Pipeline<'_>) -> Vec<Item> {
    let mut items = Vec::new();
    for stage in &pipeline.stages {
        let sets = stage.templates.iter().flat_map(|templates| &templates.patch_sets);
        let sets = sets.map(|set| Item::new(Category::PatchSet, &set.node, set.node.get("name"), "patch set"));
        let resources = pipeline.entries(stage).map(|(template, resource)| {
            let kind = resource.and_then(|resource| resource.type_ref.as_ref()).map_or("", |it| it.kind.as_str());
            Item::new(Category::Resource, &template.node, template.name(), kind)
        });
        let documents = stage.script.iter().flat_map(|script| &script.documents);
        let documents =
            documents.filter(|document| document.file.path == file.path).map(|Document { body, name, .. }| {
                let item = Item::new(Category::Resource, body, None, body.str_at(&["kind"]).unwrap_or_default());
                Item {
                    name: name.as_deref().filter(|name| !name.trim().is_empty()).unwrap_or(&item.name).to_owned(),
                    ..item
                }
            });
        let children: Vec<Item> = sets.chain(resources).chain(documents).collect();
        match stage.step {
            Some(step) => {
                let function = step.function_ref().and_then(Node::as_text).unwrap_or_default();
                items.push(Item { children, ..Item::new(Category::Step, &step.node, step.node.get("step"), function) });
            }
            None => items.extend(children),
        }
    }
    items
}

fn kinds_of(xrd: &Xrd) -> impl Iterator<Item = Item> {
    [("names", "composite"), ("claimNames", "claim")].into_iter().filter_map(|(names, role)| {
        let names = xrd.spec(&[names])?;
        Some(Item::new(Category::Kind, names, names.get("kind"), role))
    })
}

fn of_xrd(xrd: &Xrd) -> Vec<Item> {
    let version = |node: &Node| Item {
        children: node.at(&["schema", "openAPIV3Schema"]).map(fields_of).unwrap_or_default(),
        ..Item::new(Category::Version, node, node.get("name"), "version")
    };
    kinds_of(xrd).chain(xrd.versions().iter().map(version)).collect()
}

fn fields_of(schema: &Node) -> Vec<Item> {
    let entries = schema.get("items").unwrap_or(schema).entries_at(&["properties"]).iter();
    let written = entries.filter(|entry| !entry.node.is_alias && !entry.key.trim().is_empty());
    let field = |entry: &Entry| Item {
        category: Category::Field,
        name: entry.key.to_string(),
        detail: entry.node.str_at(&["type"]).unwrap_or_default().to_owned(),
        range: entry.node.head.cover(entry.node.range),
        focus: entry.node.head,
        children: fields_of(&entry.node),
    };
    written.map(field).collect()
}

/// The objects, kinds, steps and composed resources whose names have the query's letters in order; shortest first.
pub(crate) fn search(project: &Project, query: &str, is_wanted: impl Fn(&str) -> bool) -> Vec<Match> {
    let query = query.to_lowercase();
    let files: Vec<&SourceFile> = project.files().map(|file| &**file).filter(|file| is_wanted(&file.path)).collect();
    let in_file = |file: &SourceFile| {
        let mut matches = Vec::new();
        outline(project, file).iter().for_each(|item| gather(file, item, &item.detail, &query, &mut matches));
        matches
    };
    let mut matches: Vec<Match> = files.into_par_iter().flat_map_iter(in_file).collect();
    matches.sort_by_key(|found| found.name.len());
    matches.truncate(MAX_MATCHES);
    matches
}

fn gather(file: &SourceFile, item: &Item, container: &str, query: &str, matches: &mut Vec<Match>) {
    if item.category == Category::Version {
        return;
    }
    let mut letters = item.name.chars().flat_map(char::to_lowercase);
    if query.chars().all(|wanted| letters.any(|letter| letter == wanted)) {
        let (category, name, span) = (item.category, item.name.clone(), file.span(item.focus));
        matches.push(Match { category, name, container: container.to_owned(), span });
    }
    let container = if item.category == Category::Object { &item.name } else { container };
    item.children.iter().for_each(|child| gather(file, child, container, query, matches));
}
