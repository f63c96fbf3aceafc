//! Says why a field path leads nowhere, and what was probably meant.

use xpvet_model::Kind;
use xpvet_model::functions::patch_and_transform::{Patch, PathRef, PathUse, Site};
use xpvet_schema::{Resolution, Schema};
use xpvet_syntax::edit::Edit;
use xpvet_syntax::{FieldPath, Range, Step};

use crate::rules::prelude::*;

/// How deep to search a schema for a field that a path expects elsewhere.
const SEARCH_DEPTH: usize = 4;

pub(crate) struct WrongPath<'a> {
    written: &'a PathRef,
    path: &'a FieldPath,
    kind: &'a Kind,
    root: &'a Schema,
    /// The first segment that is wrong, and the schema that it starts from.
    depth: usize,
    parent: &'a Schema,
    /// The path goes through a value of the wrong type, which is an error rather than a missing field.
    pub(super) is_impossible: bool,
}

impl<'a> WrongPath<'a> {
    pub(super) fn find(used: &'a PathUse<'a>, kind: &'a Kind, root: &'a Schema) -> Option<Self> {
        Self::of(used.path, used.resolve(root), kind, root)
    }

    pub(crate) fn of(written: &'a PathRef, leads: Resolution<'a>, kind: &'a Kind, root: &'a Schema) -> Option<Self> {
        let (depth, parent, is_impossible) = match leads {
            Resolution::Undeclared { depth, parent } => (depth, parent, false),
            Resolution::Impossible { depth, parent } => (depth, parent, true),
            Resolution::Known(_) | Resolution::Free => return None,
        };
        Some(Self { written, path: written.path()?, kind, root, depth, parent, is_impossible })
    }

    /// `outcome` completes "…, so".
    pub(crate) fn report<'c>(&self, cx: &'c mut Context<'_>, severity: Severity, outcome: &str) -> &'c mut Finding {
        let (node, segment) = (&self.written.node, &self.path.segments[self.depth]);
        let holder = self.path.prefix(self.depth);
        let problem = match &segment.step {
            _ if !self.is_impossible => format!("{} has no field `{}`", self.kind, self.path.prefix(self.depth + 1)),
            Step::Field(name) => {
                format!("`{holder}` of {} is {}, which has no field `{name}`", self.kind, self.parent.expected())
            }
            Step::Index(_) => format!("`{holder}` of {} is {}, not an array", self.kind, self.parent.expected()),
        };
        let guess = self.guess(cx);
        let finding = cx.report(severity, cx.file.locate(node, segment.range), format!("{problem}, so {outcome}"));
        let declared = |schema: &Schema| self.kind.span(schema.declared_at?);
        match guess {
            Some(guess) => finding
                .suggest(&guess.text, guess.edit)
                .typo(guess.is_typo)
                .related(guess.schema.and_then(declared), "declared here"),
            None if self.is_impossible => finding.related(declared(self.parent), "declared here"),
            None => finding
                .help(wording::fields_of(self.parent))
                .related(declared(self.parent), "its fields are declared here"),
        }
    }

    fn guess(&self, cx: &Context<'_>) -> Option<Guess<'a>> {
        let respelt = self.respelt(cx);
        if respelt.as_ref().is_some_and(|guess| guess.is_typo) {
            return respelt;
        }
        // Every reference has a `name`, and a path that does not mention the reference hardly means that one.
        let is_new_reference = |step: &Step| {
            step.field().is_some_and(|name| ["Ref", "Selector", "To"].iter().any(|ending| name.ends_with(ending)))
                && self.path.steps().all(|written| written != step)
        };
        let leads_somewhere =
            |path: &FieldPath| !path.steps().any(is_new_reference) && self.root.resolve(path, true).known().is_some();
        let Some(path) = self.rearranged().into_iter().find(leads_somewhere) else { return respelt };
        // A path inside an expression is only a part of its string.
        let is_whole = FieldPath::parse(self.written.text()).as_ref() == Ok(self.path);
        let edit = cx.editor().set_string(&self.written.node, &path.to_string()).filter(|_| is_whole);
        Some(Guess { text: path.to_string(), edit, is_typo: false, schema: self.root.resolve(&path, true).known() })
    }

    fn respelt(&self, cx: &Context<'_>) -> Option<Guess<'a>> {
        let segment = &self.path.segments[self.depth];
        let closest = spelling::closest(segment.step.field()?, self.parent.field_names())?;
        let edit = cx.editor().replace_within(&self.written.node, segment.range, closest.name);
        Some(Guess {
            text: closest.name.to_owned(),
            edit,
            is_typo: closest.is_typo,
            schema: self.parent.property(closest.name),
        })
    }

    /// Other paths with the same names: brackets where they are needed, or the field at another depth.
    fn rearranged(&self) -> Vec<FieldPath> {
        let steps: Vec<Step> = self.path.steps().cloned().collect();
        let (before, rest) = steps.split_at(self.depth);
        let join = |parts: [&[Step]; 3]| parts.concat().into_iter().collect::<FieldPath>();
        let Step::Field(name) = &rest[0] else { return vec![join([before, &[], &rest[1..]])] };
        if self.parent.ty == Some(Type::Array) {
            return vec![match name.parse() {
                Ok(index) => join([before, &[Step::Index(index)], &rest[1..]]),
                Err(_) => join([before, &[Step::Index(0)], rest]),
            }];
        }
        if self.is_impossible {
            // A key with dots in it, such as a label's, has been split.
            let (holder, parts) = steps.split_at(self.depth.saturating_sub(1));
            let key: Vec<&str> = parts.iter().filter_map(Step::field).collect();
            return vec![join([holder, &[Step::Field(key.join(".").into())], &[]])];
        }
        // A value is better sought in the half of the object where the path looked for it.
        let half =
            steps.first().and_then(Step::field).and_then(|first| self.root.property(first)).filter(|_| self.depth > 0);
        let (start, scope) = half.map_or((&steps[..0], self.root), |half| (&steps[..1], half));
        let moved = |tail: &[Step]| {
            let places =
                tail.first().and_then(Step::field).map(|name| scope.find_field(name, SEARCH_DEPTH)).unwrap_or_default();
            places
                .iter()
                .map(|place| join([start, &place.steps().cloned().collect::<Vec<_>>(), &tail[1..]]))
                .collect::<Vec<_>>()
        };
        [moved(rest), moved(&rest[1..])].concat()
    }
}

struct Guess<'a> {
    text: String,
    edit: Option<Edit>,
    is_typo: bool,
    schema: Option<&'a Schema>,
}

/// Whether both paths of a patch are right for the object at the other end, and its source is wrong for its own.
pub(super) fn is_reversed(cx: &Context<'_>, site: Site<'_>, patch: &Patch) -> bool {
    let paths = patch.sources.first().and_then(PathRef::path).zip(patch.target.as_ref().and_then(PathRef::path));
    let Some(((source, target), (from, to))) = paths.zip(patch.sides()).filter(|_| !patch.is_combine()) else {
        return false;
    };
    let (from, to) = (site.lookup(cx.view, from), site.lookup(cx.view, to));
    from.best().zip(to.best()).is_some_and(|((_, from), (_, to))| {
        from.resolve(source, false).is_wrong()
            && to.resolve(source, false).known().is_some()
            && from.resolve(target, false).known().is_some()
    })
}

/// Where one segment of a path is written.
pub(super) fn segment_range(cx: &Context<'_>, path: &PathRef, depth: usize) -> Range {
    let segment = path.path().and_then(|parsed| parsed.segments.get(depth));
    segment.map_or(path.node.range, |segment| cx.file.locate(&path.node, segment.range))
}
