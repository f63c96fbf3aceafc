//! What a `base` looks like once a patch has written to it: the same tree, with a part that is no longer known.

use xpvet_syntax::yaml::{Entry, Node, Value};
use xpvet_syntax::{Range, Segment, Step};

use super::Patch;

/// Crossplane refuses to write at a higher index.
pub const MAX_INDEX: u32 = 1024;
/// No schema is this deep, and following a longer path would only use up the stack.
const MAX_DEPTH: usize = 200;
/// Each write copies its mapping, so a larger one is only marked as open.
const MAX_ENTRIES: usize = 256;

pub(super) fn write(body: &Node, patch: &Patch) -> Node {
    match patch.parsed_target() {
        Some((path, _)) if path.segments.is_empty() => body.clone(),
        Some((path, place)) => Writer { place, only_existing: patch.expands_wildcards() }.write(body, &path.segments),
        // There is no telling where a patch with a faulty or unknown target was meant to write.
        None => opened(body),
    }
}

/// The same tree, in which any collection may have more members.
fn opened(node: &Node) -> Node {
    let value = match &node.value {
        Value::Map(entries) => Value::Map(
            entries.iter().map(|entry| Entry { key: entry.key.clone(), node: opened(&entry.node) }).collect(),
        ),
        Value::Seq(items) => Value::Seq(items.iter().map(opened).collect()),
        Value::Null => Value::Unknown(None),
        _ => return node.clone(),
    };
    Node { value, is_open: true, ..node.clone() }
}

struct Writer {
    /// The patch's path, which stands for everything that it creates.
    place: Range,
    only_existing: bool,
}

impl Writer {
    fn write(&self, node: &Node, path: &[Segment]) -> Node {
        let Some((Segment { step, .. }, rest)) = path.split_first() else {
            // The patch may not fire, or may merge, so what a collection already holds still counts.
            return if node.is_map() || node.is_seq() {
                opened(node)
            } else {
                Node { value: Value::Unknown(None), ..node.clone() }
            };
        };
        let is_wildcard = self.only_existing && step.is_star();
        let value = match step {
            _ if rest.len() > MAX_DEPTH => return node.clone(),
            Step::Field(_) if is_wildcard && node.is_seq() => {
                Value::Seq(node.items().iter().map(|item| self.write(item, rest)).collect())
            }
            Step::Field(name) if !is_wildcard && node.entries().len() >= MAX_ENTRIES && node.entry(name).is_none() => {
                return Node { is_open: true, ..node.clone() };
            }
            Step::Field(name) if node.is_map() || node.is_null() => {
                let mut entries = node.entries().to_vec();
                if !self.only_existing && node.entry(name).is_none() {
                    entries.push(Entry { key: name.clone(), node: self.supplied() });
                }
                for entry in entries.iter_mut().filter(|entry| is_wildcard || entry.key == *name) {
                    entry.node = self.write(&entry.node, rest);
                }
                Value::Map(entries.into())
            }
            Step::Index(index @ ..=MAX_INDEX) if node.is_seq() || node.is_null() => {
                let (mut items, index) = (node.items().to_vec(), *index as usize);
                if !self.only_existing && items.len() <= index {
                    items.resize(index + 1, self.supplied());
                }
                if let Some(item) = items.get_mut(index) {
                    *item = self.write(item, rest);
                }
                Value::Seq(items.into())
            }
            _ => return node.clone(),
        };
        Node { value, ..node.clone() }
    }

    fn supplied(&self) -> Node {
        Node { is_supplied: true, ..Node::new(Value::Null, self.place) }
    }
}
