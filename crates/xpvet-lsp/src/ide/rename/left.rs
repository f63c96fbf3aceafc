//! The uses of a field that no path or key names, and that a rename so leaves to the user.

use std::collections::BTreeSet;

use xpvet_model::functions::go_templating::{Script, Typed};
use xpvet_model::functions::patch_and_transform::Access;
use xpvet_model::{Kind, Pipeline, Project, SourceFile, Span, View, Xrd};
use xpvet_schema::{Additional, Schema};
use xpvet_syntax::Range;

use crate::ide::region;

/// The surest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Reason {
    Shared,
    Code,
    Rule,
    Overlay,
    Unreadable,
    Untyped,
    WholeObject,
    UnseenFunction,
}

impl Reason {
    pub(crate) fn text(self) -> &'static str {
        match self {
            Self::Shared => "it also names a field of another kind",
            Self::Code => "it is in code that xpvet cannot read",
            Self::Rule => "it is in a CEL rule",
            Self::Overlay => "it is in a kustomize patch",
            Self::Unreadable => "it is in a template, or in YAML that does not parse",
            Self::Untyped => "it is read from a value of unknown type",
            Self::WholeObject => "this copies the object that holds it",
            Self::UnseenFunction => "this step's function may read it",
        }
    }
}

pub(super) struct Search<'a> {
    pub(super) name: &'a str,
    /// The field's key in the XRD.
    pub(super) definition: &'a Span,
    pub(super) file: &'a SourceFile,
    pub(super) xrd: &'a Xrd,
    pub(super) left: &'a mut BTreeSet<(Reason, Span)>,
}

impl Search<'_> {
    pub(super) fn run(mut self, project: &Project) {
        let (file, xrd) = (self.file, self.xrd);
        region::visit_declared(&project.view(file), xrd, &mut |level| {
            for rule in level.node.items_at(&["x-kubernetes-validations"]) {
                self.mentions(file, rule.range, Reason::Rule);
            }
        });
        for file in project.files().filter(|file| xrd.definitions().any(|defined| file.text.contains(&*defined.kind))) {
            let view = project.view(file);
            let is_loaded = file.may_be_loaded() && xpvet_model::paths::is_template(&file.path);
            if !is_loaded {
                for document in file.broken.iter() {
                    self.mentions(file, document.range, Reason::Unreadable);
                }
            }
            for object in &file.objects {
                if let Some(kustomization) = object.as_kustomization() {
                    self.mentions(file, object.node.range, Reason::Overlay);
                    // A patch that is an object has been rewritten like any other.
                    let patches = kustomization.patch_files.iter().filter_map(|path| project.file(path));
                    for patch in patches.filter(|patch| patch.objects.is_empty()) {
                        self.mentions(patch, Range::new(0, patch.text.len()), Reason::Overlay);
                    }
                }
                view.pipeline(object).iter().for_each(|pipeline| self.in_pipeline(&view, pipeline));
            }
        }
    }

    fn in_pipeline<'p>(&mut self, view: &View<'p>, pipeline: &Pipeline<'p>) {
        let file = view.file;
        for used in
            pipeline.path_uses().iter().filter(|used| matches!(used.access, Access::Source(_) | Access::Target(_)))
        {
            let carries = |(kind, root): (&Kind, &Schema)| {
                used.resolve(root).known().is_some_and(|whole| self.is_below(kind, whole))
            };
            if used.site.lookup(view, used.side).usable().any(carries) {
                self.left.insert((Reason::WholeObject, file.span(used.path.node.range)));
            }
        }
        let is_own = pipeline
            .composite
            .kinds
            .iter()
            .any(|kind| kind.xrd.as_deref().is_some_and(|xrd| std::ptr::eq(xrd, self.xrd)));
        for (stage, step) in pipeline.stages.iter().filter_map(|stage| Some((stage, stage.step?))) {
            let input = step.input().map_or(Range::default(), |input| input.range);
            let names_kind = self.xrd.definitions().any(|defined| input.slice(&file.text).contains(&*defined.kind));
            if let Some(script) = &stage.script {
                self.in_script(script, is_own);
            } else if stage.is_opaque() && (is_own || names_kind) {
                let is_mentioned = self.mentions(file, input, Reason::Code);
                if is_own && !is_mentioned {
                    self.left.insert((Reason::UnseenFunction, file.span(step.node.head)));
                }
            }
        }
    }

    fn in_script(&mut self, script: &Script<'_>, is_own: bool) {
        for access in &script.facts.accesses {
            let kind = access.holder.place().and_then(|place| place.root()?.0);
            let whole = access.holder.schema().and_then(|holder| holder.property(&access.name));
            if kind.zip(whole).is_some_and(|(kind, whole)| self.is_below(kind, whole))
                && is_serialised(script, &access.span)
            {
                self.left.insert((Reason::WholeObject, access.span.clone()));
            } else if is_own && access.name == self.name && matches!(access.holder, Typed::Unknown) {
                self.left.insert((Reason::Untyped, access.span.clone()));
            }
        }
    }

    /// Whether the field is somewhere below a part of a kind's schema.
    fn is_below(&self, kind: &Kind, schema: &Schema) -> bool {
        let is_field =
            |child: &Schema| child.declared_at.and_then(|range| kind.span(range)).as_ref() == Some(self.definition);
        let values = if let Additional::Each(value) = &schema.additional { Some(value) } else { None };
        schema
            .properties
            .values()
            .chain(&schema.items)
            .chain(values)
            .any(|child| is_field(child) || self.is_below(kind, child))
    }

    /// Notes each place in the range where the name is a whole word, and tells whether there is one.
    fn mentions(&mut self, file: &SourceFile, range: Range, reason: Reason) -> bool {
        let text = range.slice(&file.text);
        let is_letter = |character: char| character.is_alphanumeric() || character == '_';
        let is_whole = |&(at, name): &(usize, &str)| {
            !text[..at].ends_with(is_letter) && !text[at + name.len()..].starts_with(is_letter)
        };
        let starts: Vec<usize> =
            text.match_indices(self.name).filter(is_whole).map(|(at, _)| range.start() + at).collect();
        self.left.extend(starts.iter().map(|&start| (reason, file.span(Range::new(start, start + self.name.len())))));
        !starts.is_empty()
    }
}

/// Whether a chain ends at this segment, on a line that turns a value into text.
fn is_serialised(script: &Script<'_>, segment: &Span) -> bool {
    let Some(offset) = script.source.offset_of(&segment.file, segment.range.end()) else { return false };
    let Some((before, after)) = script.source.text.split_at_checked(offset) else { return false };
    let line = [before.rsplit('\n').next(), after.lines().next()].into_iter().flatten();
    !after.starts_with('.') && line.into_iter().any(|part| part.contains("toYaml") || part.contains("Json"))
}
