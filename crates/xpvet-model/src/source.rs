use std::sync::{Arc, OnceLock};

use smol_str::SmolStr;
use xpvet_syntax::yaml::{self, Hazard, Node, ScalarMap, SyntaxError};
use xpvet_syntax::{LineIndex, Range};

use crate::{Object, Tool, foreign, kustomization, paths};

/// A file's path in its project (see [`crate::paths`]), which is also its identity.
pub type FilePath = Arc<str>;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub file: FilePath,
    pub range: Range,
}

/// A file, and all that can be said of it without looking at another.
#[derive(Debug)]
pub struct SourceFile {
    pub path: FilePath,
    pub text: String,
    pub objects: Vec<Object>,
    pub broken: Vec<Broken>,
    /// The tool whose template this is. Such a file has no objects.
    pub template_of: Option<Tool>,
    line_index: OnceLock<LineIndex>,
}

/// A document that is no usable object, with what its lines suggest that it was meant to be.
#[derive(Debug)]
pub struct Broken {
    pub range: Range,
    pub api_version: SmolStr,
    pub kind: SmolStr,
    /// `None` for a document of a template.
    pub error: Option<SyntaxError>,
}

impl SourceFile {
    /// `in_chart` tells that the file is under the `templates` folder of a Helm chart.
    pub fn parse(path: FilePath, text: String, in_chart: bool) -> Self {
        let line_index = OnceLock::new();
        let mut file = Self { path, text, objects: Vec::new(), broken: Vec::new(), template_of: None, line_index };
        let may_matter = file.text.contains("apiVersion") || file.text.contains("kind: Compos");
        if !may_matter && !kustomization::is_named_as_one(&file.path) {
            return file;
        }
        file.template_of = foreign::by_name_or_marker(&file.path, &file.text, in_chart);
        if file.template_of.is_none() {
            file.read_documents();
            let by_objects = || foreign::by_package_name(&file.objects).or(foreign::by_resource_name(&file.objects));
            file.template_of = file.template_of.or_else(by_objects);
        }
        if file.template_of.is_some() {
            file.objects.clear();
            file.broken =
                yaml::split(&file.text).into_iter().map(|range| Broken::new(&file.text, range, None)).collect();
        }
        file
    }

    /// Reads YAML that is known to be no tool's template, whatever its name and its comments suggest.
    pub fn parse_plain(path: FilePath, text: String) -> Self {
        let mut file = Self::parse(path, String::new(), false);
        (file.text, file.template_of) = (text, None);
        file.read_documents();
        file
    }

    fn read_documents(&mut self) {
        for document in yaml::parse(&self.text) {
            match document.root {
                Ok(root) => self.add_objects(root, document.hazards),
                Err(error) => {
                    self.template_of = self.template_of.or_else(|| foreign::by_actions(&self.text, document.range));
                    self.broken.push(Broken::new(&self.text, document.range, Some(error)));
                }
            }
        }
    }

    fn add_objects(&mut self, root: Node, hazards: Vec<Hazard>) {
        let is_list = root.str_at(&["kind"]).is_some_and(|kind| kind.ends_with("List")) && root.get("items").is_some();
        if is_list {
            let mut hazards = Some(hazards);
            for item in root.items_at(&["items"]) {
                self.add_objects(item.clone(), hazards.take().unwrap_or_default());
            }
        } else if root.is_map() {
            self.objects.push(Object::read(&self.path, root, hazards));
        }
    }

    /// Whether a Composition may load this file as a template.
    pub fn may_be_loaded(&self) -> bool {
        self.template_of.is_some() || !paths::is_manifest(&self.path)
    }

    pub fn may_load(&self) -> bool {
        self.objects.iter().any(|object| object.as_composition().is_some())
    }

    pub fn span(&self, range: Range) -> Span {
        Span { file: self.path.clone(), range }
    }

    pub fn line_index(&self) -> &LineIndex {
        self.line_index.get_or_init(|| LineIndex::new(&self.text))
    }

    /// Where a part of a string's decoded text is written.
    pub fn locate(&self, string: &Node, part: Range) -> Range {
        ScalarMap::new(string, &self.text).to_file(part)
    }
}

impl Broken {
    fn new(text: &str, range: Range, error: Option<SyntaxError>) -> Self {
        let value_of = |key: &str| {
            let lines = range.slice(text).lines().filter_map(|line| {
                let rest = line.trim_start().trim_start_matches('"').strip_prefix(key)?.trim_start_matches('"');
                let value = rest.strip_prefix(':')?.split_whitespace().next()?.trim_matches(['"', '\'', ',']);
                Some((line.len() - line.trim_start().len(), value))
            });
            lines.min_by_key(|&(indent, _)| indent).map(|(_, value)| value.into()).unwrap_or_default()
        };
        Self { range, api_version: value_of("apiVersion"), kind: value_of("kind"), error }
    }
}
