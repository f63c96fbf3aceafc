//! Go to definition, and find references.

use rayon::prelude::*;
use xpvet_model::{Project, SourceFile, Span, View};

use super::Cursor;
use super::occurrence::{self, Occurrence, Symbol};

pub(crate) fn definitions(cursor: Cursor<'_>) -> Vec<Span> {
    sorted(occurrence::at(cursor, |view, found| Some(found.definitions(view))).concat())
}

pub(crate) fn references(cursor: Cursor<'_>, with_definitions: bool) -> Vec<Span> {
    let Some(target) = occurrence::at(cursor, Target::of).into_iter().next() else { return Vec::new() };
    let is_definition =
        |span: &Span| target.definitions.iter().any(|it| it.file == span.file && it.range.contains(span.range));
    let mut spans = target.search(cursor.project, |view, found| target.is_meant_by(view, found).then(|| found.span()));
    spans.retain(|span| with_definitions || !is_definition(span));
    sorted(spans)
}

fn sorted(mut spans: Vec<Span>) -> Vec<Span> {
    spans.sort();
    spans.dedup();
    spans
}

/// Something that the project defines.
pub(super) struct Target {
    pub(super) definitions: Vec<Span>,
    /// A file that uses it has one of these in its text, which spares a look at the others.
    clues: Vec<String>,
}

impl Target {
    pub(super) fn of(view: &View<'_>, found: &Occurrence<'_>) -> Option<Self> {
        let definitions = found.definitions(view);
        let clues = match found.symbol {
            Symbol::Field(field) => field.owner.into_iter().map(|kind| kind.definition.group.to_string()).collect(),
            Symbol::Kind(type_ref) => vec![type_ref.group.to_string()],
            Symbol::Composition(composition) => composition.object.name().into_iter().map(str::to_owned).collect(),
            Symbol::Function(_) | Symbol::Named(_) | Symbol::Variable(_) | Symbol::Callable(_) => {
                vec!["functionRef".to_owned(), "patchSets".to_owned()]
            }
        };
        (!definitions.is_empty()).then_some(Self { definitions, clues })
    }

    pub(super) fn is_meant_by(&self, view: &View<'_>, found: &Occurrence<'_>) -> bool {
        found.definitions(view).iter().any(|definition| self.definitions.contains(definition))
    }

    /// The files that define or may use it.
    fn files<'p>(&self, project: &'p Project) -> Vec<&'p SourceFile> {
        let has_clue = |file: &SourceFile| self.clues.iter().any(|clue| file.text.contains(clue));
        // A template file is seen only through the Compositions that load it.
        let is_in_template = project.files().any(|file| file.may_be_loaded() && has_clue(file));
        let may_use = |file: &&SourceFile| {
            self.definitions.iter().any(|definition| definition.file == file.path)
                || has_clue(file)
                || (is_in_template && file.may_load())
        };
        project.files().map(|file| &**file).filter(may_use).collect()
    }

    /// What `answer` makes of every occurrence, of anything, in those files.
    pub(super) fn search<T: Send>(
        &self,
        project: &Project,
        answer: impl Fn(&View<'_>, &Occurrence<'_>) -> Option<T> + Sync,
    ) -> Vec<T> {
        let in_file = |file: &SourceFile| {
            let (view, mut answers) = (project.view(file), Vec::new());
            for object in &file.objects {
                occurrence::visit(&view, object, &mut |found| answers.extend(answer(&view, &found)));
            }
            answers
        };
        self.files(project).into_par_iter().flat_map_iter(in_file).collect()
    }
}
