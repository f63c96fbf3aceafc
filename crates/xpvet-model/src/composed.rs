use xpvet_syntax::yaml::Node;

use crate::{SourceFile, TypeRef};

/// What turns a Composition's text into resources, which decides what becomes of a mistake.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Engine {
    /// Crossplane 1 itself. It creates and merge-patches, so the API server prunes unknown fields.
    Native,
    /// A function. Its resources are applied server-side, which refuses unknown fields.
    Function,
}

/// A resource that a Composition makes, whichever way it was written.
pub struct Composed<'p> {
    /// The file that the nodes are in.
    pub file: &'p SourceFile,
    pub engine: Engine,
    /// Its name within the Composition.
    pub name: Option<Node>,
    /// The object, in which whatever comes at run time is unknown.
    pub body: Node,
    pub type_ref: Option<TypeRef>,
    /// Whether a later step that cannot be read may add to it.
    pub may_be_completed: bool,
}

impl<'p> Composed<'p> {
    pub(crate) fn new(file: &'p SourceFile, engine: Engine, name: Option<Node>, body: Node) -> Self {
        Self { file, engine, name, type_ref: TypeRef::read(&body), body, may_be_completed: false }
    }

    pub(crate) fn set_body(&mut self, body: Node) {
        self.type_ref = TypeRef::read(&body);
        self.body = body;
    }

    /// Whether it may reach the API server with a namespace. Native mode discards the one in `base`, but not a patch's.
    pub fn may_have_namespace(&self) -> bool {
        let Some(metadata) = self.body.get("metadata") else { return self.may_be_completed || self.body.is_open };
        let is_kept =
            |namespace: &Node| self.engine == Engine::Function || namespace.is_supplied || namespace.is_unknown();
        self.may_be_completed
            || metadata.is_open
            || metadata.is_unknown()
            || metadata.get("namespace").is_some_and(is_kept)
    }

    pub fn name(&self) -> Option<&str> {
        self.name.as_ref()?.as_str()
    }
}
