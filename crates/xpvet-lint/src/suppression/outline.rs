use xpvet_syntax::Range;
use xpvet_syntax::yaml::{self, Node, Style};

/// Where a file's nodes start and end: enough to tell a comment from text, and to know what it stands before.
#[derive(Default)]
pub(super) struct Outline {
    scalars: Vec<Range>,
    /// Each key with its value.
    entries: Vec<Range>,
    /// Documents, and the items of sequences.
    items: Vec<Range>,
    broken_documents: Vec<Range>,
    /// The strings of function-go-templating's `inline`.
    templates: Vec<Range>,
}

impl Outline {
    pub(super) fn new(text: &str) -> Self {
        let mut outline = Self::default();
        for document in yaml::parse(text) {
            match &document.root {
                Ok(root) => outline.add_item(root),
                Err(_) => outline.broken_documents.push(document.range),
            }
        }
        // A key that is repeated keeps the position of its first use.
        [&mut outline.scalars, &mut outline.entries, &mut outline.items].into_iter().for_each(|ranges| ranges.sort());
        outline
    }

    pub(super) fn is_in_scalar(&self, offset: usize) -> bool {
        any_holds(&self.scalars, offset)
    }

    /// A line's end is asked for, since a block scalar starts after the indentation of its first line.
    pub(super) fn is_in_template(&self, line_end: usize) -> bool {
        any_holds(&self.templates, line_end.saturating_sub(1))
    }

    pub(super) fn is_in_broken_document(&self, offset: usize) -> bool {
        any_holds(&self.broken_documents, offset)
    }

    /// The line, and the values of the keys on it.
    pub(super) fn with_entries_on(&self, line: Range) -> Range {
        with_those_starting_on(line, &self.entries)
    }

    /// The line, and all of each entry, item or document that starts on it.
    pub(super) fn with_nodes_on(&self, line: Range) -> Range {
        self.with_entries_on(line).cover(with_those_starting_on(line, &self.items))
    }

    fn add_item(&mut self, node: &Node) {
        if !node.is_alias {
            self.items.push(node.range);
            self.add_contents(node);
        }
    }

    fn add_contents(&mut self, node: &Node) {
        if !node.is_map() && !node.is_seq() {
            self.scalars.push(node.range);
        }
        let inline = node.at(&["inline", "template"]).into_iter().chain(node.items_at(&["inline", "templates"]));
        self.templates.extend(inline.filter(|it| it.style == Style::Block && !it.is_alias).map(|it| it.range));
        node.items().iter().for_each(|item| self.add_item(item));
        for value in node.entries().iter().map(|entry| &entry.node).filter(|value| !value.is_alias) {
            self.scalars.push(value.head);
            self.entries.push(value.head.cover(value.range));
            self.add_contents(value);
        }
    }
}

fn any_holds(disjoint: &[Range], offset: usize) -> bool {
    let next = disjoint.partition_point(|range| range.end() <= offset);
    disjoint.get(next).is_some_and(|range| range.start() <= offset)
}

fn with_those_starting_on(line: Range, sorted: &[Range]) -> Range {
    let later = sorted.iter().skip(sorted.partition_point(|range| range.start() < line.start()));
    later.take_while(|range| range.start() < line.end()).fold(line, |all, &range| all.cover(range))
}
