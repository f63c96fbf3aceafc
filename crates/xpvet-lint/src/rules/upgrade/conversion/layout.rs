//! Moves the lines of a native `spec` into pipeline steps, with their comments and in the file's own style.

use serde_json::Value as Json;
use xpvet_syntax::Range;
use xpvet_syntax::edit::{self, Edit};
use xpvet_syntax::yaml::{self, Node, Style};

use super::functions::Callees;
use super::trial;

/// One edit that holds `edits`, which are inside `root`, and the move. `None` if the result would not say the same.
pub(super) fn rewrite(file: &str, root: &Node, mut edits: Vec<Edit>, callees: &Callees) -> Option<Edit> {
    let start = file[..root.range.start()].trim_end_matches(' ').len();
    let rest = &file[root.range.end()..];
    let extent = Range::new(start, root.range.end() + rest.find(['\r', '\n']).unwrap_or(rest.len()));
    // An anchor's text is mended once for each of its aliases.
    let mut seen = rustc_hash::FxHashSet::default();
    edits.retain(|edit| seen.insert(edit.clone()));
    for Edit { range, .. } in &mut edits {
        if !extent.contains(*range) {
            return None;
        }
        *range = Range::new(range.start() - start, range.end() - start);
    }
    let old = extent.slice(file);
    let mended = edit::apply(old, &edits).replace("\r\n", "\n") + "\n";
    let before = parse(&mended)?;
    let moved = moved(&mended, &before, callees)?;
    if !is_faithful(&before, &parse(&moved)?, callees) {
        return None;
    }

    let moved = moved.trim_end_matches('\n');
    let new = if old.contains("\r\n") { moved.replace('\n', "\r\n") } else { moved.to_owned() };
    let same_lines = old.split_inclusive('\n').zip(new.split_inclusive('\n')).take_while(|(old, new)| old == new);
    let same: usize = same_lines.map(|(line, _)| line.len()).sum();
    Some(Edit::replace(Range::new(start + same, extent.end()), &new[same..]))
}

fn parse(text: &str) -> Option<Node> {
    yaml::parse(text).pop()?.root.ok()
}

fn is_faithful(before: &Node, after: &Node, callees: &Callees) -> bool {
    let Some(spec) = before.get("spec") else { return false };
    let kept = spec.entries().iter().filter(|entry| trial::is_kept(&entry.key));
    let steps: Json = trial::steps(spec, callees).iter().map(Node::to_json).collect();
    let added = [("mode", "Pipeline".into()), ("pipeline", steps)];
    let mut expected = before.to_json();
    expected["spec"] = kept.map(|entry| (entry.key.as_str(), entry.node.to_json())).chain(added).collect();
    expected == after.to_json()
}

/// The whole lines of an entry of a block mapping.
struct Lines<'t> {
    key: &'t str,
    node: &'t Node,
    /// The blank lines and comments above it.
    above: &'t str,
    own: &'t str,
    column: usize,
}

fn line_start(text: &str, offset: usize) -> usize {
    text[..offset].rfind('\n').map_or(0, |at| at + 1)
}

fn next_line(text: &str, offset: usize) -> usize {
    text[offset..].find('\n').map_or(text.len(), |at| offset + at + 1)
}

fn column(text: &str, offset: usize) -> usize {
    offset - line_start(text, offset)
}

/// Cuts the lines from below a mapping's key up to `end` into its entries. A comment goes with the entry below it,
/// unless it is indented as a part of the one above.
fn entries<'t>(text: &'t str, mapping: &'t Node, end: usize) -> Option<Vec<Lines<'t>>> {
    if !mapping.is_map() || mapping.style != Style::Block || mapping.is_alias {
        return None;
    }
    let mut entries: Vec<_> = mapping.entries().iter().collect();
    entries.sort_by_key(|entry| entry.node.head);
    let mut at = next_line(text, mapping.head.end());
    let mut cut = Vec::new();
    for (position, entry) in entries.iter().enumerate() {
        let (key_line, column) = (line_start(text, entry.node.head.start()), column(text, entry.node.head.start()));
        let own_end = match entries.get(position + 1) {
            Some(next) => {
                let last_line = next_line(text, entry.node.range.end().max(entry.node.head.end()));
                let gap = text.get(last_line..line_start(text, next.node.head.start()))?;
                let is_outer = |line: &&str| line.trim().is_empty() || line.len() - line.trim_start().len() <= column;
                last_line + gap.len()
                    - gap.split_inclusive('\n').rev().take_while(is_outer).map(str::len).sum::<usize>()
            }
            None => end,
        };
        let (above, own) = (text.get(at..key_line)?, text.get(key_line..own_end)?);
        cut.push(Lines { key: &entry.key, node: &entry.node, above, own, column });
        at = own_end;
    }
    Some(cut)
}

fn moved(text: &str, root: &Node, callees: &Callees) -> Option<String> {
    let spec = root.get("spec")?;
    let (start, end) = (next_line(text, spec.head.end()), next_line(text, spec.range.end()));
    let fields = entries(text, spec, end)?;
    let field = |key: &str| fields.iter().find(|field| field.key == key);
    let resources = field("resources")?;
    let first_item = line_start(text, resources.node.range.start());
    let dash = text[first_item..].len() - text[first_item..].trim_start_matches(' ').len();
    let mut out = Writer {
        text: text[..start].to_owned(),
        margin: resources.column,
        unit: resources.column.checked_sub(column(text, spec.head.start()))?,
        dash: dash.saturating_sub(resources.column),
    };
    for kept in &fields {
        match kept.key {
            "resources" => {
                if field("mode").is_none() {
                    out.line(out.margin, "mode: Pipeline");
                }
                out.pipeline(text, &fields, callees)?;
            }
            "mode" => out.text += &format!("{}{}", kept.above, kept.own.replacen("Resources", "Pipeline", 1)),
            key if trial::is_kept(key) => out.entry(kept, kept.column),
            _ => {}
        }
    }
    Some(out.text + &text[end..])
}

struct Writer {
    text: String,
    /// The column of the keys of `spec`.
    margin: usize,
    /// How far the file indents a mapping.
    unit: usize,
    /// How far it indents a dash.
    dash: usize,
}

impl Writer {
    fn pipeline(&mut self, text: &str, fields: &[Lines<'_>], callees: &Callees) -> Option<()> {
        self.line(self.margin, "pipeline:");
        let environment = fields.iter().find(|field| field.key == "environment");
        let patches = environment.and_then(|environment| environment.node.entry("patches"));
        let mut parts = Vec::new();
        if let Some((environment, function)) = environment.zip(callees.environment_configs.as_ref()) {
            let input = self.step("environment-configs", function, "environmentconfigs.fn.crossplane.io", "Input");
            let header = environment.own.split_inclusive('\n').next()?;
            let own = if patches.is_some() { header } else { environment.own }.replacen("environment", "spec", 1);
            self.entry(&Lines { own: &own, ..*environment }, input);
            if patches.is_some() {
                let end = line_start(text, environment.node.head.start()) + environment.own.len();
                parts = entries(text, environment.node, end)?;
                parts.iter().filter(|part| part.key != "patches").for_each(|part| self.entry(part, input + self.unit));
            }
        }
        let input = self.step("patch-and-transform", &callees.patch_and_transform, "pt.fn.crossplane.io", "Resources");
        for field in fields {
            match (field.key, parts.iter().find(|part| part.key == "patches")) {
                ("environment", Some(patches)) => {
                    self.line(input, "environment:");
                    self.entry(patches, input + self.unit);
                }
                ("environment", None) if patches.is_some() => self.entry(field, input),
                ("patchSets" | "resources", _) => self.entry(field, input),
                _ => {}
            }
        }
        Some(())
    }

    /// Gives the column of the input's keys.
    fn step(&mut self, name: &str, function: &str, group: &str, kind: &str) -> usize {
        let keys = self.margin + self.dash + 2;
        self.line(keys - 2, &format!("- step: {name}"));
        self.line(keys, "functionRef:");
        self.line(keys + self.unit, &format!("name: {}", edit::scalar(function)));
        self.line(keys, "input:");
        self.line(keys + self.unit, &format!("apiVersion: {group}/v1beta1"));
        self.line(keys + self.unit, &format!("kind: {kind}"));
        keys + self.unit
    }

    fn line(&mut self, column: usize, content: &str) {
        // A width in `format!` panics above 65535.
        self.text += &format!("{}{content}\n", " ".repeat(column));
    }

    fn entry(&mut self, entry: &Lines<'_>, column: usize) {
        let shift = column.saturating_sub(entry.column);
        for line in entry.above.lines().chain(entry.own.lines()) {
            self.line(if line.is_empty() { 0 } else { shift }, line);
        }
    }
}
