//! Every name in an object that stands for something, with what it stands for.

mod fields;
mod names;
mod scripts;

use xpvet_model::functions::go_templating::{Signature, Variable};
use xpvet_model::functions::patch_and_transform::{Patch, PathRef};
use xpvet_model::{Callee, Found, Kind, Object, SourceFile, Span, TypeRef, View, Xrd};
use xpvet_schema::Schema;
use xpvet_syntax::Range;
use xpvet_syntax::yaml::Node;

pub(super) use names::compositions_for;

use super::{Cursor, region};

pub(super) struct Occurrence<'a> {
    pub(super) file: &'a SourceFile,
    /// Without quotes.
    pub(super) range: Range,
    pub(super) symbol: Symbol<'a>,
}

#[derive(Clone, Copy)]
pub(super) enum Symbol<'a> {
    Field(Field<'a>),
    Kind(&'a TypeRef),
    /// A `functionRef`'s name.
    Function(&'a str),
    Composition(Found<'a>),
    /// Something that is no more than a name, such as a patch set, with the place that gives it.
    Named(&'a Span),
    Variable(&'a Variable),
    /// A function of Go templates.
    Callable(&'static Signature),
}

#[derive(Clone, Copy)]
pub(super) struct Field<'a> {
    pub(super) name: &'a str,
    pub(super) parent: &'a Schema,
    pub(super) owner: Option<&'a Kind>,
    pub(super) written: Written<'a>,
}

#[derive(Clone, Copy)]
pub(super) enum Written<'a> {
    /// As the key of this value.
    Key(&'a Node),
    /// As a segment of a path. `patch` has the path's patch, and whether the path is its target.
    Segment { path: &'a PathRef, depth: usize, patch: Option<(&'a Patch, bool)> },
    /// In any other way, as by the XRD itself.
    Name,
}

type Each<'e> = &'e mut dyn FnMut(Occurrence<'_>);

impl<'a> Field<'a> {
    /// `None` if the parent has no such field.
    pub(super) fn schema(&self) -> Option<&'a Schema> {
        self.parent.property(self.name)
    }

    /// The parent's fields, and those that Crossplane adds there to the XRD's other kind.
    pub(super) fn taken_names(&self, xrd: &Xrd) -> impl Iterator<Item = &'a str> {
        let spec = self.owner.and_then(Kind::schema).and_then(|root| root.property("spec"));
        let is_in_spec = spec.is_some_and(|spec| std::ptr::eq(spec, self.parent));
        let injected =
            xrd.injected_spec_fields(false).chain(xrd.injected_spec_fields(true)).filter(move |_| is_in_spec);
        self.parent.field_names().chain(injected.map(|name| -> &'a str { name }))
    }

    pub(super) fn definition(&self) -> Option<Span> {
        self.owner?.span(self.schema()?.declared_at?)
    }
}

impl Occurrence<'_> {
    pub(super) fn span(&self) -> Span {
        self.file.span(self.range)
    }

    /// Where the project defines the symbol. Two occurrences mean the same if they share one of these.
    pub(super) fn definitions(&self, view: &View<'_>) -> Vec<Span> {
        match self.symbol {
            Symbol::Field(field) => field.definition().into_iter().collect(),
            Symbol::Kind(type_ref) => view.lookup(type_ref).kinds.iter().filter_map(Kind::definition_span).collect(),
            Symbol::Function(name) => match view.callee(name) {
                Callee::Declared(declared) => declared.into_iter().map(names::function_span).collect(),
                Callee::Brought(configuration) => vec![configuration.file.span(configuration.dependency.source.range)],
                _ => Vec::new(),
            },
            Symbol::Composition(Found { file, object }) => {
                object.node.at(&["metadata", "name"]).map(|name| file.span(name.range)).into_iter().collect()
            }
            Symbol::Named(definition) | Symbol::Variable(Variable { definition, .. }) => vec![definition.clone()],
            Symbol::Callable(_) => Vec::new(),
        }
    }
}

/// `object` is one of the view's file. A place comes once for each thing that it may stand for.
pub(super) fn visit<'p>(view: &View<'p>, object: &'p Object, each: Each<'_>) {
    if !view.concerns_crossplane(object) {
        return;
    }
    let pipeline = view.pipeline(object);
    region::visit(view, object, pipeline.as_ref(), &mut |region| fields::in_region(region, each));
    names::in_object(view, object, each);
    if let Some(xrd) = object.as_xrd() {
        fields::in_xrd(view, xrd, each);
    }
    if let Some(pipeline) = &pipeline {
        fields::in_paths(view, pipeline, each);
        names::in_pipeline(view, pipeline, each);
        for script in pipeline.stages.iter().filter_map(|stage| stage.script.as_ref()) {
            scripts::in_script(view, pipeline, script, each);
        }
    }
}

/// What `answer` makes of each occurrence under the cursor, the likeliest meaning first.
pub(super) fn at<T>(cursor: Cursor<'_>, mut answer: impl FnMut(&View<'_>, &Occurrence<'_>) -> Option<T>) -> Vec<T> {
    let (view, mut answers) = (cursor.view(), Vec::new());
    for object in cursor.objects() {
        visit(&view, object, &mut |found| {
            if cursor.is_at(found.file, found.range) {
                answers.extend(answer(&view, &found));
            }
        });
    }
    answers
}
