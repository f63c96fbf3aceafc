//! Editor features. Each asks [`occurrence`] or [`region`] what is at a place, and these ask the model as rules do.

pub(crate) mod actions;
pub(crate) mod colours;
pub(crate) mod completion;
pub(crate) mod hierarchy;
pub(crate) mod hover;
pub(crate) mod mend;
pub(crate) mod navigation;
mod occurrence;
pub(crate) mod outline;
mod prose;
mod region;
pub(crate) mod rename;
mod schema_keywords;
mod trail;

use xpvet_model::{Object, Project, SourceFile, View};
use xpvet_syntax::Range;

pub(crate) use prose::{Piece, Prose};

#[derive(Clone, Copy)]
pub(crate) struct Cursor<'p> {
    pub(crate) project: &'p Project,
    pub(crate) file: &'p SourceFile,
    /// The file whose objects give `file` its meaning: itself or, for a template, a Composition that loads it.
    pub(crate) host: &'p SourceFile,
    pub(crate) offset: usize,
}

impl<'p> Cursor<'p> {
    fn view(&self) -> View<'p> {
        self.project.view(self.host).with_draft(self.file)
    }

    fn is_at(&self, file: &SourceFile, range: Range) -> bool {
        file.path == self.file.path && range.touches(self.offset)
    }

    /// The host's objects that may have something to say of this place.
    fn objects(self) -> impl Iterator<Item = &'p Object> {
        let is_hosted = self.host.path != self.file.path;
        self.host.objects.iter().filter(move |object| is_hosted || object.node.range.touches(self.offset))
    }
}

/// The part of a key or a one-line scalar that is inside its quotes.
fn unquoted(file: &SourceFile, range: Range) -> Range {
    let is_quoted = range.len() >= 2 && range.slice(&file.text).starts_with(['"', '\'']);
    if is_quoted { Range::new(range.start() + 1, range.end() - 1) } else { range }
}
