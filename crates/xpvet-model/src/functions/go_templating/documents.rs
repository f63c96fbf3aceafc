//! The documents that a template prints, over all its branches.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;
use smol_str::SmolStr;
use xpvet_schema::Schema;
use xpvet_syntax::Range;
use xpvet_syntax::template::Template;
use xpvet_syntax::yaml::{self, Entry, Node, Value};

use super::checker::Checker;
use super::layout::{Found, Slice};
use super::recover::{Recovery, Setting, union};
use super::skeleton::{PieceKind, Printer};
use super::value::Sources;
use super::{Guard, META_API_VERSION, NAME_ANNOTATION, Place, Source};
use crate::{SourceFile, Span, TypeRef};

/// How many choices of branches are tried. It keeps the time linear; real templates need a handful.
const MAX_CHOICES: usize = 32;

pub struct Document<'p> {
    pub file: &'p SourceFile,
    /// A mapping, with the entries of all its branches.
    pub body: Node,
    /// Its body under each choice of branches, if there are several.
    pub variants: Vec<Node>,
    pub purpose: Purpose,
    /// The value of its name annotation, with a `*` for what is computed.
    pub name: Option<SmolStr>,
    /// Its position in [`crate::Pipeline::resources`].
    pub resource: Option<usize>,
    /// The branch that prints it, as a range of [`Source::text`].
    pub branch: Range,
    /// Whether that branch is the body of a `range` that may well run more than once.
    pub is_repeated: bool,
    /// What the conditions around it read.
    pub guards: Vec<Place>,
    /// What the values printed in it are computed from.
    pub reads: Vec<Place>,
    /// Whether some of its lines may be missing from `body`.
    pub is_partial: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Resource,
    /// It has the composite's own type and no name, so its `status` goes to the composite.
    Status,
    /// One of the function's own kinds, such as `CompositeConnectionDetails`.
    Meta,
}

/// Something that keeps the printed text from being the YAML that was meant.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Flaw {
    pub span: Span,
    pub kind: FlawKind,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum FlawKind {
    /// A trim marker joins this line to the one before.
    Glued,
    /// A second document starts here with no `---`.
    MissingSeparator,
    /// A `range` prints this document with no `---`.
    UnseparatedLoop,
    InvalidYaml(String),
}

#[derive(Default)]
pub(super) struct Output<'p> {
    /// By where their `kind` and `apiVersion` are written.
    pub(super) documents: BTreeMap<[Range; 2], Document<'p>>,
    pub(super) flaws: Vec<Found>,
    /// How many stretches of the output could not be read.
    pub(super) unread: usize,
}

impl<'p> Output<'p> {
    pub(super) fn recover(
        source: &Source<'p>,
        tree: &Template,
        checker: &Checker<'_>,
        composite: Option<&TypeRef>,
        composite_schema: Option<&Schema>,
    ) -> Self {
        let printer = Printer::new(&source.text, tree, &checker.printed);
        let mut output = Self { unread: usize::from(printer.choices > MAX_CHOICES), ..Self::default() };
        let mut seen: FxHashSet<(Range, Vec<Range>)> = FxHashSet::default();
        for choice in 0..printer.choices.min(MAX_CHOICES) {
            let skeleton = printer.print(&tree.body, choice);
            let recovery = Recovery { source, skeleton: &skeleton, composite, composite_schema };
            for slice in skeleton.slices(&mut output.flaws).into_iter().filter(|slice| !slice.range.is_empty()) {
                let origins = skeleton.pieces_in(slice.range).iter().map(|piece| piece.origin).collect();
                if seen.insert((skeleton.origin(slice.range), origins)) {
                    output.add(source, &recovery, checker, &slice);
                }
            }
        }
        output.documents.values_mut().for_each(|document| document.is_partial |= printer.choices > MAX_CHOICES);
        output
    }

    fn add(&mut self, source: &Source<'p>, recovery: &Recovery<'_>, checker: &Checker<'_>, slice: &Slice) {
        let (skeleton, range) = (recovery.skeleton, slice.range);
        let root = yaml::parse_document(&skeleton.text, range).root;
        let glued = skeleton.glued(&source.text, range, root.is_err());
        let root = match (root, glued) {
            (Ok(root), None) => root,
            (root, glued) => {
                self.flaws.extend(glued.or_else(|| skeleton.certain_error(range, &root.err()?)));
                self.unread += 1;
                return;
            }
        };
        let blocks = skeleton.blocks_in(range);
        let may_hold_documents = blocks.iter().any(|block| block.column == 0);
        let Some((kind, api_version)) = root.get("kind").zip(root.get("apiVersion")) else {
            self.unread += usize::from(!root.is_null() || !blocks.is_empty());
            return;
        };
        self.unread += usize::from(may_hold_documents);

        let homes = [kind, api_version].map(|node| recovery.scope_of(node.range));
        let scope = if homes[0].holds(homes[1]) { homes[1] } else { homes[0] };
        let mut body = recovery.node(&root, Setting { extent: range, column: 0, scope, homes });
        spell_type(&mut body, &root, recovery);
        // Of several `if`s that each give a name, all are printed here, and the last one hides the others.
        let has_rivals = range.slice(&skeleton.text).matches(NAME_ANNOTATION).nth(1).is_some();
        let name = root.at(&["metadata", "annotations", NAME_ANNOTATION]);
        let name = name.map(|name| if has_rivals { "*".into() } else { recovery.pattern(name) });
        let guard = checker.guards.get(&skeleton.piece_at(kind.head.start()).origin.start());
        // A loop over what a requirement or an earlier step gives is often known to run just once.
        let is_repeated = scope.is_loop && guard.is_some_and(|guard| guard.as_guard() <= Guard::Spec);
        self.flaws.extend(is_repeated.then(|| skeleton.flaw_of_loop(range, api_version.head)).flatten());
        let holes = skeleton.pieces_in(range).iter().filter_map(|piece| match piece.kind {
            PieceKind::Hole(value) => Some(&value?.sources),
            _ => None,
        });
        let places = |sources: &Sources| sources.places.iter().map(|steps| checker.place(steps)).collect::<Vec<_>>();
        let identity = [kind, api_version].map(|node| skeleton.origin(node.range));
        let mut document = Document {
            file: source.part_at(identity[0].start()).file,
            purpose: purpose(&body, name.is_some(), recovery.composite),
            body,
            variants: Vec::new(),
            name,
            resource: None,
            branch: scope.range,
            is_repeated,
            guards: guard.map(places).unwrap_or_default(),
            reads: holes.flat_map(places).collect(),
            is_partial: slice.is_partial,
        };
        if let Some(other) = self.documents.remove(&identity) {
            document.variants = if other.variants.is_empty() { vec![other.body.clone()] } else { other.variants };
            document.variants.push(document.body.clone());
            document.body = union(&other.body, &document.body);
            document.name = if other.name == document.name { other.name } else { Some("*".into()) };
            document.purpose = purpose(&document.body, document.name.is_some(), recovery.composite);
            document.is_partial |= other.is_partial;
            document.reads.extend(other.reads);
        }
        let mut seen = FxHashSet::default();
        document.reads.retain(|place| seen.insert(place.steps.clone()));
        self.documents.insert(identity, document);
    }
}

/// `kind: {{ $xr.kind }}` and the like are known after all.
fn spell_type(body: &mut Node, written: &Node, recovery: &Recovery<'_>) {
    let spelt = |entry: &Entry| {
        let is_type = entry.node.is_unknown() && matches!(entry.key.as_str(), "apiVersion" | "kind");
        let text = is_type.then(|| written.get(&entry.key)).flatten().map(|node| recovery.pattern(node));
        let value = text.filter(|text| !text.contains('*')).map_or_else(|| entry.node.value.clone(), Value::Str);
        Entry { key: entry.key.clone(), node: Node { value, ..entry.node.clone() } }
    };
    body.value = Value::Map(body.entries().iter().map(spelt).collect());
}

fn purpose(body: &Node, has_name: bool, composite: Option<&TypeRef>) -> Purpose {
    let may_be = |key: &str, text: &str| body.str_at(&[key]).is_none_or(|written| written == text);
    let may_be_composite =
        composite.is_some_and(|it| may_be("kind", &it.kind) && may_be("apiVersion", it.api_version()));
    match body.str_at(&["apiVersion"]) {
        Some(META_API_VERSION) => Purpose::Meta,
        _ if may_be_composite && !has_name && (body.get("status").is_some() || TypeRef::read(body).is_some()) => {
            Purpose::Status
        }
        _ => Purpose::Resource,
    }
}

impl Document<'_> {
    pub fn annotation(&self, key: &str) -> Option<&Node> {
        self.body.at(&["metadata", "annotations", key])
    }

    /// Whether it may have annotations that cannot be seen.
    pub fn may_hide_annotations(&self) -> bool {
        let mut node = &self.body;
        for key in ["metadata", "annotations"] {
            let Some(child) = node.get(key) else { break };
            node = child;
        }
        self.is_partial || node.is_open || node.is_unknown()
    }

    pub fn is_meta(&self, kind: &str) -> bool {
        self.purpose == Purpose::Meta && self.body.str_at(&["kind"]) == Some(kind)
    }
}
