//! The tree of `xpvet graph`, one level at a time: claim, composite, Composition, resource, nested Composition.

use xpvet_model::Span;
use xpvet_model::graph::{Composition, Graph, Resource, Server, Wait};

use super::outline::Category;
use super::{Cursor, navigation};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Id {
    Claim(usize),
    Composite(usize),
    Composition(usize),
    /// A Composition, and a position among its resources.
    Resource(usize, usize),
}

pub(crate) struct Node {
    pub(crate) category: Category,
    pub(crate) name: String,
    pub(crate) detail: String,
    /// It also identifies the node, since the graph is made anew for each question.
    pub(crate) span: Span,
}

/// The node that the cursor is on or leads to, else the one that stands for its whole object.
pub(crate) fn node_at(cursor: Cursor<'_>) -> Option<Node> {
    let tree = Tree(Graph::of(cursor.project));
    let definitions = navigation::definitions(cursor);
    let is_in_object =
        |span: &Span| span.file == cursor.host.path && cursor.objects().any(|it| it.node.range.contains(span.range));
    let id =
        tree.at(cursor).or_else(|| tree.find(|span| definitions.contains(span))).or_else(|| tree.find(is_in_object));
    tree.node(id?)
}

pub(crate) fn children(cursor: Cursor<'_>) -> Vec<Node> {
    let tree = Tree(Graph::of(cursor.project));
    tree.at(cursor).into_iter().flat_map(|id| tree.children(id)).filter_map(|id| tree.node(id)).collect()
}

pub(crate) fn parents(cursor: Cursor<'_>) -> Vec<Node> {
    let tree = Tree(Graph::of(cursor.project));
    let Some(id) = tree.at(cursor) else { return Vec::new() };
    // Upward, a nested Composition leads to its composite, and that to the resources of its kind.
    let is_parent = |other: &Id| match *other {
        Id::Resource(composition, at) => {
            tree.0.compositions[composition].resources[at].composite().map(Id::Composite) == Some(id)
        }
        other => tree.children(other).contains(&id),
    };
    tree.ids().filter(is_parent).filter_map(|id| tree.node(id)).collect()
}

struct Tree(Graph);

impl Tree {
    fn ids(&self) -> impl Iterator<Item = Id> {
        let kinds = (0..self.0.composites.len()).flat_map(|at| [Id::Composite(at), Id::Claim(at)]);
        let compositions = (0..self.0.compositions.len()).map(Id::Composition);
        kinds.chain(compositions.flat_map(|id| [id].into_iter().chain(self.children(id))))
    }

    fn find(&self, is_it: impl Fn(&Span) -> bool) -> Option<Id> {
        self.ids().find(|&id| self.node(id).is_some_and(|node| is_it(&node.span)))
    }

    fn at(&self, cursor: Cursor<'_>) -> Option<Id> {
        self.find(|span| span.file == cursor.file.path && span.range.touches(cursor.offset))
    }

    fn children(&self, id: Id) -> Vec<Id> {
        let compositions = |positions: &[usize]| positions.iter().copied().map(Id::Composition).collect();
        match id {
            Id::Claim(at) => vec![Id::Composite(at)],
            Id::Composite(at) => compositions(&self.0.composites[at].compositions),
            Id::Composition(at) => {
                (0..self.0.compositions[at].resources.len()).map(|it| Id::Resource(at, it)).collect()
            }
            Id::Resource(composition, at) => compositions(&self.0.compositions[composition].resources[at].compositions),
        }
    }

    fn node(&self, id: Id) -> Option<Node> {
        let (category, name, detail, span) = match id {
            Id::Claim(at) => {
                let (kind, span) = self.0.composites[at].claim.as_ref()?;
                (Category::Kind, kind.as_str(), "claim".to_owned(), span)
            }
            Id::Composite(at) => {
                let composite = &self.0.composites[at];
                (Category::Kind, composite.kind.as_str(), "composite".to_owned(), composite.span.as_ref()?)
            }
            Id::Composition(at) => {
                let Composition { name, span, steps, .. } = &self.0.compositions[at];
                let hidden =
                    if steps.iter().any(|step| step.is_opaque) { ", which may make more than is shown" } else { "" };
                (Category::Object, name.as_str(), format!("Composition{hidden}"), span)
            }
            Id::Resource(composition, at) => {
                let (composition, resource) =
                    (&self.0.compositions[composition], &self.0.compositions[composition].resources[at]);
                (Category::Resource, resource.label(), describe(composition, resource), &resource.span)
            }
        };
        Some(Node { category, name: name.to_owned(), detail, span: span.clone() })
    }
}

fn describe(composition: &Composition, resource: &Resource) -> String {
    let package = if let Server::Package(package) = &resource.server { Some(package.name.to_string()) } else { None };
    let wait = |wait: &Wait| {
        let sources: Vec<&str> =
            wait.sources.iter().map(|source| composition.resources[source.resource].label()).collect();
        let awaited = match (&wait.field, sources.join(" or ")) {
            (Some(field), sources) if sources.is_empty() => field.clone(),
            (Some(field), sources) => format!("{field} from {sources}"),
            (None, sources) => sources,
        };
        format!("{} for {awaited}", if wait.is_certain { "waits" } else { "may wait" })
    };
    let parts = resource.kind().map(str::to_owned).into_iter().chain(package).chain(resource.waits.iter().map(wait));
    parts.collect::<Vec<_>>().join(", ")
}
