//! The graph as a tree. A Composition is spelt out once, and referred to after that.

use std::io::{self, Write};

use xpvet_model::Span;
use xpvet_model::graph::{Composition, Resource, Source, State, Wait};

use super::{Scene, server, verb};
use crate::terminal::printable;

/// Places are lined up, unless a line is longer than this.
const MAX_COLUMN: usize = 104;

/// A line of the tree.
enum Item<'a> {
    Claim(usize),
    Composite(usize),
    Composition(usize),
    Resource(&'a Composition, &'a Resource),
    Note(String, Option<&'a Span>),
}

struct Tree<'a> {
    scene: &'a Scene<'a>,
    is_shown: Vec<bool>,
}

pub(crate) fn write(out: &mut dyn Write, scene: &Scene<'_>) -> io::Result<()> {
    if scene.roots.is_empty() {
        return writeln!(out, "The project has no XRD and no Composition.");
    }
    let mut tree = Tree { scene, is_shown: vec![false; scene.graph.compositions.len()] };
    for (position, &root) in scene.roots.iter().enumerate() {
        let lines = tree.lines(Item::Claim(root));
        let widths = lines.iter().map(|(text, _)| text.chars().count());
        let column = widths.filter(|&width| width <= MAX_COLUMN).max().unwrap_or(0);
        if position > 0 {
            writeln!(out)?;
        }
        for (text, span) in lines {
            let place = span.map(|span| scene.place(span));
            let line = place.map_or(text.clone(), |(file, line)| format!("{text:column$}  {file}:{line}"));
            writeln!(out, "{}", printable(&line))?;
        }
    }
    Ok(())
}

impl<'a> Tree<'a> {
    fn lines(&mut self, root: Item<'a>) -> Vec<(String, Option<&'a Span>)> {
        let mut lines = Vec::new();
        let mut pending = vec![(root, String::new(), String::new())];
        while let Some((item, branch, indent)) = pending.pop() {
            let (text, span, children) = self.expand(item);
            lines.push((branch + &text, span));
            for (from_last, child) in children.into_iter().rev().enumerate() {
                let (branch, more) = if from_last == 0 { ("└─ ", "   ") } else { ("├─ ", "│  ") };
                pending.push((child, format!("{indent}{branch}"), format!("{indent}{more}")));
            }
        }
        lines
    }

    fn expand(&mut self, item: Item<'a>) -> (String, Option<&'a Span>, Vec<Item<'a>>) {
        let graph = self.scene.graph;
        match item {
            Item::Claim(at) => match &graph.composites[at].claim {
                Some((kind, span)) => (format!("claim {kind}"), Some(span), vec![Item::Composite(at)]),
                None => self.expand(Item::Composite(at)),
            },
            Item::Composite(at) => {
                let composite = &graph.composites[at];
                let lack = if composite.span.is_none() { ", with no XRD in the project" } else { "" };
                let text = format!("composite {} ({}){lack}", composite.kind, composite.group);
                (text, composite.span.as_ref(), choices(&composite.compositions))
            }
            Item::Composition(at) => {
                let composition = &graph.compositions[at];
                let is_repeated = std::mem::replace(&mut self.is_shown[at], true);
                let text = format!("Composition {}{}", composition.name, if is_repeated { ", as above" } else { "" });
                (text, Some(&composition.span), if is_repeated { Vec::new() } else { contents(composition) })
            }
            Item::Resource(composition, resource) => {
                let waits = resource.waits.iter().map(|it| Item::Note(wait(composition, it), Some(&it.span)));
                let nested = resource.composite().map(|_| choices(&resource.compositions)).unwrap_or_default();
                (describe(resource), Some(&resource.span), waits.chain(nested).collect())
            }
            Item::Note(text, span) => (text, span, Vec::new()),
        }
    }
}

fn choices<'a>(compositions: &[usize]) -> Vec<Item<'a>> {
    match compositions {
        [] => vec![Item::Note("no Composition in the project".to_owned(), None)],
        _ => compositions.iter().map(|&at| Item::Composition(at)).collect(),
    }
}

fn contents(composition: &Composition) -> Vec<Item<'_>> {
    let opaque = composition.steps.iter().filter(|step| step.is_opaque);
    let notes =
        opaque.map(|it| Item::Note(format!("step {} ({}) may compose more", it.name, it.function), Some(&it.span)));
    composition.resources.iter().map(|resource| Item::Resource(composition, resource)).chain(notes).collect()
}

fn describe(resource: &Resource) -> String {
    let name = resource.name.as_ref().map(|name| format!("{name}: ")).unwrap_or_default();
    let role = if resource.composite().is_some() { "composite " } else { "" };
    let api_version = resource.api.as_ref().map(|(api_version, _)| api_version.as_str());
    let origin = server(resource).or(api_version.filter(|_| role.is_empty())).map(|origin| format!(" ({origin})"));
    let condition = if resource.is_conditional { ", conditional" } else { "" };
    format!(
        "{name}{role}{}{}{condition}",
        resource.kind().unwrap_or("a kind set at run time"),
        origin.unwrap_or_default()
    )
}

fn wait(composition: &Composition, wait: &Wait) -> String {
    let source = |source: &Source| {
        let name = composition.resources[source.resource].label();
        match &source.state {
            State::Exists => format!("{name} to exist"),
            State::Ready => format!("{name} to be ready"),
            State::Has(field) => format!("{field} of {name}"),
        }
    };
    let sources = wait.sources.iter().map(source).collect::<Vec<_>>().join(" or ");
    match (&wait.field, &wait.sources[..]) {
        (Some(field), []) => format!("{} {field} of the composite", verb(wait)),
        _ => format!("{} {sources}", verb(wait)),
    }
}
