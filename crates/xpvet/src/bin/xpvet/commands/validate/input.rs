//! Reads the objects that an argument names, in the original's order.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;
use xpvet_packages::read_limited;
use xpvet_syntax::yaml::{self, Node};
use xpvet_syntax::{Encoding, LineIndex, Range};

use super::output::Place;

pub(super) struct Manifest {
    pub(super) node: Node,
    source: Arc<Source>,
}

struct Source {
    name: String,
    text: String,
    lines: OnceLock<LineIndex>,
}

impl Source {
    fn place(&self, range: Range) -> Place {
        let lines = self.lines.get_or_init(|| LineIndex::new(&self.text));
        let at = lines.position(&self.text, range.start(), Encoding::Chars);
        Place { file: self.name.clone(), line: at.line + 1, column: at.column + 1 }
    }
}

impl Manifest {
    pub(super) fn place(&self, range: Range) -> Place {
        self.source.place(range)
    }

    /// Empty where there is no string. A `${placeholder}` is ordinary text.
    pub(super) fn text(&self, keys: &[&str]) -> &str {
        self.node.at(keys).and_then(Node::as_text).unwrap_or_default()
    }

    /// Its group, version and kind.
    pub(super) fn type_names(&self) -> (&str, &str, &str) {
        let api_version = self.text(&["apiVersion"]);
        let (group, version) = api_version.rsplit_once('/').unwrap_or(("", api_version));
        (group, version, self.text(&["kind"]))
    }
}

pub(super) fn load(list: &str) -> Result<Vec<Manifest>, String> {
    let mut files = Vec::new();
    for source in list.split(',').map(Path::new) {
        if source != Path::new("-") && source.is_dir() {
            walk(source, &mut files)?;
        } else {
            files.push(source.to_owned());
        }
    }
    // Collected twice, so that the error is always the first file's.
    let read: Vec<_> = files.par_iter().map(|path| manifests(path)).collect();
    Ok(read.into_iter().collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect())
}

/// Hidden and ignored files count too.
fn walk(folder: &Path, files: &mut Vec<PathBuf>) -> Result<(), String> {
    let entries = fs::read_dir(folder).and_then(Iterator::collect::<io::Result<Vec<_>>>);
    let mut entries = entries.map_err(|cause| format!("{}: {cause}", folder.display()))?;
    entries.sort_by_key(fs::DirEntry::file_name);
    for entry in entries {
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            walk(&entry.path(), files)?;
        } else if entry.path().extension().is_some_and(|ending| ending == "yaml" || ending == "yml") {
            files.push(entry.path());
        }
    }
    Ok(())
}

fn manifests(path: &Path) -> Result<Vec<Manifest>, String> {
    let (name, bytes) = if path == Path::new("-") {
        ("<stdin>".to_owned(), read_limited(io::stdin()))
    } else {
        (path.display().to_string(), File::open(path).and_then(read_limited))
    };
    let bytes = bytes.map_err(|cause| format!("{name}: {cause}"))?;
    let text = String::from_utf8(bytes).map_err(|_| format!("{name}: it is not UTF-8"))?;
    let source = Arc::new(Source { name, text, lines: OnceLock::new() });
    let parse = |range| yaml::parse_document(&source.text, range).root;
    let mut nodes = Vec::new();
    for root in yaml::split(&source.text).into_par_iter().map(parse).collect::<Vec<_>>() {
        let root = root.map_err(|error| format!("{}: {}", source.place(error.range), error.message))?;
        if !root.is_null() && root.get("kind").and_then(Node::as_text).is_none_or(str::is_empty) {
            return Err(format!("{}: this document has no `kind`", source.place(root.range)));
        }
        unfold(root, &mut nodes);
    }
    Ok(nodes.into_iter().map(|node| Manifest { node, source: Arc::clone(&source) }).collect())
}

/// A Composition comes after the inputs of its steps, which are resources too.
fn unfold(node: Node, nodes: &mut Vec<Node>) {
    match (node.str_at(&["apiVersion"]), node.str_at(&["kind"])) {
        (Some("v1"), Some("List")) => return node.items_at(&["items"]).iter().for_each(|it| unfold(it.clone(), nodes)),
        (Some("apiextensions.crossplane.io/v1"), Some("Composition")) => {
            nodes.extend(node.items_at(&["spec", "pipeline"]).iter().filter_map(|step| step.get("input")).cloned());
        }
        _ => {}
    }
    nodes.extend((!node.is_null()).then_some(node));
}
