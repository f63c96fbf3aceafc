use xpvet_model::functions::Function;
use xpvet_model::{Engine, Kind, Span, Stage};
use xpvet_packages::catalog;
use xpvet_schema::Schema;
use xpvet_syntax::yaml::Node;

/// A value that is checked against a schema.
pub(crate) struct Subject<'a> {
    pub(crate) node: &'a Node,
    /// `None` for the input of a well-known function.
    pub(crate) kind: Option<&'a Kind>,
    pub(crate) usage: Usage<'a>,
    /// Whether something that cannot be followed, such as a kustomize overlay, may add to it.
    pub(crate) is_partial: bool,
}

/// How a value reaches whatever judges it, which decides what becomes of a mistake.
#[derive(Clone, Copy)]
pub(crate) enum Usage<'a> {
    /// By `kubectl apply` or the like.
    Applied,
    /// Through a package build, which drops unknown fields.
    Packaged,
    /// It stands for a live resource in `crossplane render`, and never meets an API server.
    Observed,
    Composed(Engine),
    Input(&'a Stage<'a>),
}

impl Subject<'_> {
    /// What to call it in a message.
    pub(crate) fn name(&self) -> String {
        match (self.kind, self.usage) {
            (Some(kind), _) => kind.to_string(),
            (None, Usage::Input(stage)) => {
                format!("the input of {}", stage.function.package_name().unwrap_or("the function"))
            }
            (None, _) => "the object".to_owned(),
        }
    }

    /// Where a part of its schema is declared, if that is in the project.
    pub(crate) fn declaration(&self, schema: &Schema) -> Option<Span> {
        self.kind?.span(schema.declared_at?)
    }

    /// Whether its kind is one of a known provider.
    pub(crate) fn is_managed(&self) -> bool {
        self.kind.is_some_and(|kind| kind.xrd.is_none() && !catalog::providers_of(&kind.definition.group).is_empty())
    }

    /// What follows from a value that its schema refuses.
    pub(crate) fn refusal(&self) -> &'static str {
        match self.usage {
            Usage::Applied | Usage::Observed => "the API server refuses it",
            Usage::Packaged => "the package cannot be built or installed",
            // What a template writes to the composite is a bare `status`, with no kind.
            Usage::Composed(_) if self.node.get("kind").is_none() => "the composite's status cannot be written",
            Usage::Composed(_) => "the composed resource cannot be applied",
            Usage::Input(stage) => match stage.function {
                Function::StatusTransformer => "the step only sets `StatusTransformationSuccess=False`",
                Function::Other => "the function is likely to refuse it",
                _ => "the step fails",
            },
        }
    }
}
