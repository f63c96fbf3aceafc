//! The text that a step runs as one template, and where each part of it is written.

use xpvet_syntax::Range;
use xpvet_syntax::template::Delimiters;
use xpvet_syntax::yaml::{Node, ScalarMap, Style};

use crate::functions::Function;
use crate::{SourceFile, Span, Step, Tool, View, paths};

const SEPARATOR: &str = "\n---\n";

pub struct Source<'p> {
    /// The parts, joined as the function joins them.
    pub text: String,
    /// Never empty.
    pub parts: Vec<Part<'p>>,
    delimiters: Option<(String, String)>,
}

/// One inline string, or one file.
pub struct Part<'p> {
    pub file: &'p SourceFile,
    /// Its place in `file`.
    pub written: Range,
    /// Whether it stands in quotes or is plain, so that text put into it would need escaping.
    pub needs_escapes: bool,
    /// Its place in [`Source::text`].
    joined: Range,
    map: Option<ScalarMap>,
}

impl<'p> Source<'p> {
    /// The template that a step runs, given the function that it calls.
    pub fn of_step(view: &View<'p>, step: &Step, function: Function) -> Option<Self> {
        let input = step.input().filter(|_| function == Function::GoTemplating);
        input.map_or_else(|| Self::of_embedded(view, step), |input| Self::of_input(view, input))
    }

    /// The template of a function-go-templating step. `None` if it is not in the project.
    pub fn of_input(view: &View<'p>, input: &Node) -> Option<Self> {
        let mut source = match input.str_at(&["source"])? {
            "Inline" => Self::inline(view.file, input.get("inline")?)?,
            "FileSystem" => Self::files(mounted_files(view, input.str_at(&["fileSystem", "dirPath"])?)?)?,
            _ => return None,
        };
        let delimiter = |side| input.str_at(&["delims", side]).map(str::to_owned);
        source.delimiters = delimiter("left").zip(delimiter("right"));
        Some(source)
    }

    /// The template of a function that is built with the project from nothing but template files.
    pub fn of_embedded(view: &View<'p>, step: &Step) -> Option<Self> {
        let name = step.function_ref()?.as_str().filter(|_| step.input().is_none())?;
        let files = files_under(view, &view.embedded_folder(name)?);
        Self::files(files).filter(|source| source.parts.iter().all(|part| paths::is_template(&part.file.path)))
    }

    fn inline(file: &'p SourceFile, inline: &Node) -> Option<Self> {
        let single = inline.get("template").filter(|template| template.as_text() != Some(""));
        let mut source = Self { text: String::new(), parts: Vec::new(), delimiters: None };
        for node in single.map_or(inline.items_at(&["templates"]), std::slice::from_ref) {
            let map = ScalarMap::new(node, &file.text);
            source.push(file, node.as_text()?, node.range, Some(map)).needs_escapes = node.style != Style::Block;
        }
        (!source.parts.is_empty()).then_some(source)
    }

    fn files(files: Vec<&'p SourceFile>) -> Option<Self> {
        let mut source = Self { text: String::new(), parts: Vec::new(), delimiters: None };
        for file in files {
            let text = file.text.trim_start_matches('\u{feff}');
            source.push(file, text, Range::new(file.text.len() - text.len(), file.text.len()), None);
        }
        (!source.parts.is_empty()).then_some(source)
    }

    fn push(&mut self, file: &'p SourceFile, text: &str, written: Range, map: Option<ScalarMap>) -> &mut Part<'p> {
        if !self.parts.is_empty() {
            self.text.push_str(SEPARATOR);
        }
        let joined = Range::new(self.text.len(), self.text.len() + text.len());
        self.text.push_str(text);
        self.parts.push_mut(Part { file, written, needs_escapes: false, joined, map })
    }

    pub fn delimiters(&self) -> Delimiters<'_> {
        self.delimiters.as_ref().map(|(left, right)| Delimiters { left, right }).unwrap_or_default()
    }

    /// The part that holds an offset of [`Self::text`].
    pub fn part_at(&self, offset: usize) -> &Part<'p> {
        &self.parts[self.parts.partition_point(|part| part.joined.start() <= offset).saturating_sub(1)]
    }

    /// Where a range of [`Self::text`] is written. It is cut off at the end of the part in which it starts.
    pub fn span(&self, range: Range) -> Span {
        let part = self.part_at(range.start());
        let within = |offset: usize| offset.min(part.joined.end()) - part.joined.start();
        let (start, end) = (within(range.start()), within(range.end()));
        part.file.span(match &part.map {
            // An empty range, such as a half-typed field's, sticks to what stands before it.
            Some(map) if start == end && start > 0 => Range::empty(map.to_file(Range::new(start - 1, end)).end()),
            Some(map) => map.to_file(Range::new(start, end)),
            None => Range::new(part.written.start() + start, part.written.start() + end),
        })
    }

    /// The offset in [`Self::text`] of a cursor in a file.
    pub fn offset_of(&self, file: &str, offset: usize) -> Option<usize> {
        let part = self.parts.iter().find(|part| *part.file.path == *file && part.written.touches(offset))?;
        let within = part.map.as_ref().map_or(offset - part.written.start(), |map| map.to_decoded(offset));
        Some(part.joined.start() + within.min(part.joined.len()))
    }
}

/// In the order in which the function walks them.
fn files_under<'p>(view: &View<'p>, folder: &str) -> Vec<&'p SourceFile> {
    let mut paths: Vec<&str> = view.paths_under(folder).filter(|path| !path[folder.len()..].contains("/.")).collect();
    paths.sort_by(|left, right| left.split('/').cmp(right.split('/')));
    paths.into_iter().filter_map(|path| view.file_at(path)).collect()
}

/// `dirPath` is a path in the function's container. It is taken to mean the nearest folder of the project that has
/// its whole path, or what has its last name below the Composition's own folder.
fn mounted_files<'p>(view: &View<'p>, mount: &str) -> Option<Vec<&'p SourceFile>> {
    let (mount, home) = (mount.trim_matches('/'), paths::folder(&view.file.path));
    let name = paths::file_name(mount);
    let whole = paths::ancestors(&view.file.path).filter_map(|folder| paths::join(folder, mount));
    let beside = [name.to_owned(), format!("templates/{name}")].into_iter().filter_map(|it| paths::join(home, &it));
    let candidates = whole.chain(beside).filter(|path| !paths::is_inside(&view.file.path, path));
    let mut found = candidates.map(|path| view.file_at(&path).map_or_else(|| files_under(view, &path), |it| vec![it]));
    let is_template = |file: &&SourceFile| {
        file.template_of != Some(Tool::Helm) && file.objects.iter().all(|object| object.as_composition().is_none())
    };
    found.find(|files| !files.is_empty()).filter(|files| files.iter().all(is_template))
}
