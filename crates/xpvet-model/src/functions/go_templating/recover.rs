//! Turns the YAML tree of a skeleton into one of the file, in which what the actions supply is unknown.

use rustc_hash::FxHashMap;
use smol_str::SmolStr;
use xpvet_schema::Schema;
use xpvet_syntax::yaml::{Entry, Node, Style, Type, Value};
use xpvet_syntax::{FieldPath, Range};

use super::facts::starts_with;
use super::skeleton::{Block, Piece, PieceKind, Scope, Skeleton};
use super::value::{self, Shape};
use super::{COMPOSITE, Source};
use crate::TypeRef;

pub(super) struct Recovery<'a> {
    pub(super) source: &'a Source<'a>,
    pub(super) skeleton: &'a Skeleton<'a>,
    pub(super) composite: Option<&'a TypeRef>,
    pub(super) composite_schema: Option<&'a Schema>,
}

/// Where a node stands.
#[derive(Clone, Copy)]
pub(super) struct Setting {
    /// From its key to the next thing that is not part of it.
    pub(super) extent: Range,
    /// The column of its key.
    pub(super) column: usize,
    /// The innermost branch that runs whenever the node is printed.
    pub(super) scope: Scope,
    /// The branches of the document's `apiVersion` and `kind`. What another branch prints may be for another kind.
    pub(super) homes: [Scope; 2],
}

impl Recovery<'_> {
    pub(super) fn locate(&self, range: Range) -> Range {
        self.source.span(self.skeleton.origin(range)).range
    }

    pub(super) fn scope_of(&self, range: Range) -> Scope {
        self.skeleton.piece_at(range.start()).scope
    }

    /// Whether the text stands in the template just so.
    fn is_literal(&self, range: Range) -> bool {
        let pieces = self.skeleton.pieces_in(range);
        pieces.iter().all(|piece| !matches!(piece.kind, PieceKind::Hole(_)) && piece.scope == pieces[0].scope)
    }

    pub(super) fn node(&self, node: &Node, setting: Setting) -> Node {
        let blocks = self.skeleton.blocks_in(setting.extent);
        let located = Node { range: self.locate(node.range), head: self.locate(node.head), ..node.clone() };
        let is_inside = |block: &Block| !block.is_exact || block.column >= setting.column;
        let value = match &node.value {
            _ if node.is_alias => Value::Unknown(None),
            Value::Map(_) | Value::Seq(_) => return self.collection(node, located, setting),
            Value::Null if blocks.iter().any(is_inside) => Value::Unknown(None),
            _ if node.style == Style::Block && !blocks.is_empty() => Value::Unknown(Some(Type::String)),
            _ if node.range.is_empty() || self.is_literal(node.range) => return located,
            _ if node.style != Style::Plain || self.skeleton.text[..node.range.start()].ends_with("!!str ") => {
                Value::Unknown(Some(Type::String))
            }
            _ => match self.skeleton.pieces_in(node.range) {
                [Piece { kind: PieceKind::Hole(Some(value)), .. }] => Value::Unknown(self.type_printed(value)),
                _ => Value::Unknown(None),
            },
        };
        Node { value, ..located }
    }

    /// What YAML makes of a value that is a whole plain scalar. A string may spell anything.
    fn type_printed(&self, value: &value::Value) -> Option<Type> {
        let ty = match &value.shape {
            _ if value.layout.is_quoted => return Some(Type::String),
            Shape::Data { steps, .. } if starts_with(steps, &COMPOSITE) => {
                let path: FieldPath = steps[COMPOSITE.len()..].iter().cloned().collect();
                self.composite_schema?.resolve(&path, true).known()?.ty
            }
            shape => shape.ty(),
        };
        ty.filter(|ty| matches!(ty, Type::Integer | Type::Boolean))
    }

    fn collection(&self, node: &Node, located: Node, setting: Setting) -> Node {
        let blocks = self.skeleton.blocks_in(setting.extent);
        let children: Vec<&Node> = node.children().collect();
        let first = children.first().filter(|_| !blocks.is_empty()).map(|first| first.head.start());
        let column = first.map_or(0, |at| self.skeleton.text[..at].bytes().rev().take_while(|it| *it != b'\n').count());
        let adds =
            |block: &Block| node.is_seq() || block.column == column || (!block.is_exact && block.column < column);
        let mut is_open = blocks.iter().any(adds);
        let mut starts: Vec<usize> = children.iter().map(|child| child.head.start()).collect();
        starts.sort_unstable();
        let mut child = |child: &Node| {
            let scope = self.scope_of(child.head);
            let is_computed_key = node.is_map() && !self.is_literal(child.head);
            if is_computed_key || !setting.homes.iter().all(|home| home.runs_with(scope)) {
                is_open = true;
                return None;
            }
            let next = starts.get(starts.partition_point(|&start| start <= child.head.start()));
            let extent = Range::new(child.head.start(), next.copied().unwrap_or(setting.extent.end()));
            let is_conditional = !scope.holds(setting.scope);
            let scope = if is_conditional { scope } else { setting.scope };
            let column = if node.is_seq() { 0 } else { column };
            let mut recovered = self.node(child, Setting { extent, column, scope, ..setting });
            // A hole in brackets may print several items, or none.
            if node.is_seq() && node.style == Style::Flow && recovered.is_unknown() {
                (is_open, recovered.value) = (true, Value::Unknown(None));
            }
            is_open |= node.is_seq() && is_conditional;
            Some(Node { is_conditional, ..recovered })
        };
        let value = if node.is_seq() {
            Value::Seq(node.items().iter().filter_map(child).collect())
        } else {
            let entry = |entry: &Entry| Some(Entry { key: entry.key.clone(), node: child(&entry.node)? });
            Value::Map(node.entries().iter().filter_map(entry).collect())
        };
        Node { value, is_open, ..located }
    }

    /// A string with what is known of its holes put in, and a `*` for the rest.
    pub(super) fn pattern(&self, node: &Node) -> SmolStr {
        let quote = usize::from(matches!(node.style, Style::SingleQuoted | Style::DoubleQuoted));
        let range = Range::new(node.range.start() + quote, node.range.end() - quote);
        let Some(text) = node.as_str() else { return "*".into() };
        if self.is_literal(range) {
            return text.into();
        }
        let (pieces, mut pattern) = (self.skeleton.pieces_in(range), String::new());
        for (position, piece) in pieces.iter().enumerate() {
            let end = pieces.get(position + 1).map_or(range.end(), |next| next.at);
            match piece.kind {
                _ if node.style == Style::Block || !piece.scope.holds(self.scope_of(node.head)) => pattern.push('*'),
                PieceKind::Hole(Some(value)) => pattern.push_str(&self.text_printed(value)),
                PieceKind::Hole(None) => pattern.push('*'),
                _ => pattern.push_str(&self.skeleton.text[piece.at.max(range.start())..end]),
            }
        }
        pattern.replace("**", "*").into()
    }

    fn text_printed(&self, value: &value::Value) -> SmolStr {
        let field = value.steps().filter(|steps| steps.len() == 4 && starts_with(steps, &COMPOSITE));
        match (field.and_then(|steps| steps[3].field()), self.composite) {
            (Some("apiVersion"), Some(composite)) => composite.api_version().into(),
            (Some("kind"), Some(composite)) => composite.kind.clone(),
            _ => value.pattern(),
        }
    }
}

/// One node for what two choices of branches print in the same place.
pub(super) fn union(left: &Node, right: &Node) -> Node {
    let value = match (&left.value, &right.value) {
        (Value::Map(_), Value::Map(more)) => {
            let mut entries = left.entries().to_vec();
            let known: FxHashMap<&str, usize> = left.entries().iter().map(|it| it.key.as_str()).zip(0..).collect();
            for entry in more.iter() {
                match known.get(entry.key.as_str()) {
                    Some(&position) => entries[position].node = union(&entries[position].node, &entry.node),
                    None => entries
                        .push(Entry { node: Node { is_conditional: true, ..entry.node.clone() }, ..entry.clone() }),
                }
            }
            Value::Map(entries.into())
        }
        (Value::Seq(_), Value::Seq(more)) => {
            let mut items = left.items().to_vec();
            let known: FxHashMap<Range, usize> = left.items().iter().map(|item| item.head).zip(0..).collect();
            for item in more.iter() {
                match known.get(&item.head) {
                    Some(&position) => items[position] = union(&items[position], item),
                    None => items.push(item.clone()),
                }
            }
            let is_open = left.is_open || right.is_open || items.len() != more.len().min(known.len());
            return Node { value: Value::Seq(items.into()), is_open, ..left.clone() };
        }
        (Value::Null, _) => return right.clone(),
        (_, Value::Null) => return left.clone(),
        (Value::Map(_) | Value::Seq(_), _) => return Node { is_open: true, ..left.clone() },
        (_, Value::Map(_) | Value::Seq(_)) => return Node { is_open: true, ..right.clone() },
        _ if left.range == right.range && left.ty() == right.ty() => return left.clone(),
        _ => Value::Unknown(left.ty().filter(|ty| right.ty() == Some(*ty))),
    };
    Node { value, is_open: left.is_open || right.is_open, ..left.clone() }
}
