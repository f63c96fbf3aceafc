//! The answer to "what is this `apiVersion` and `kind`?".

use std::fmt;
use std::sync::Arc;

use smol_str::SmolStr;
use xpvet_packages::{Major, Origin};
use xpvet_schema::{Definition, Schema};
use xpvet_syntax::Range;

use crate::{Span, Xrd};

/// Where a kind's definition comes from.
#[derive(Clone, Debug)]
pub enum Source {
    /// An XRD or CRD of the project, with the place of the kind's name.
    Project(Span),
    Package(Arc<Origin>),
    Crossplane(Major),
    Kubernetes,
}

/// One version of a kind, by one definition.
#[derive(Clone, Debug)]
pub struct Kind {
    pub definition: Arc<Definition>,
    pub version: SmolStr,
    pub source: Source,
    /// For a composite or a claim.
    pub xrd: Option<Arc<Xrd>>,
}

impl Kind {
    pub fn name(&self) -> &str {
        &self.definition.kind
    }

    pub fn is_served(&self) -> bool {
        self.definition.served(&self.version).is_some()
    }

    pub fn schema(&self) -> Option<&Schema> {
        self.definition.versions.iter().find(|version| version.name == self.version)?.schema.get()
    }

    pub fn is_claim(&self) -> bool {
        self.xrd.as_ref().and_then(|xrd| xrd.claim.as_ref()).is_some_and(|claim| Arc::ptr_eq(claim, &self.definition))
    }

    pub fn is_composite(&self) -> bool {
        self.xrd.is_some() && !self.is_claim()
    }

    /// Where the project names the kind, if it is the project's own.
    pub fn definition_span(&self) -> Option<Span> {
        if let Source::Project(span) = &self.source { Some(span.clone()) } else { None }
    }

    /// A range of the defining file, such as a schema's `declared_at`.
    pub fn span(&self, range: Range) -> Option<Span> {
        Some(Span { range, ..self.definition_span()? })
    }
}

/// For messages. It names the package version, since another version may well differ.
impl fmt::Display for Kind {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.name())?;
        match &self.source {
            Source::Package(origin) => match &origin.version {
                Some(version) => write!(out, " ({} {version})", origin.name),
                None => write!(out, " ({})", origin.name),
            },
            _ => Ok(()),
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Fit {
    /// The definitions are the project's own, built in, or of the versions that it pins.
    #[default]
    Exact,
    /// Nothing is pinned, so every version at hand is a candidate.
    Unpinned,
    /// No version at hand fits the pin, so only a plain typo is evidence of a mistake.
    Approximate,
}

/// Every definition that may be the one meant, best first. A finding must hold under all of them.
#[derive(Debug, Default)]
pub struct Lookup {
    /// The definitions of the group and kind, whether they serve the version or not.
    pub kinds: Vec<Kind>,
    pub fit: Fit,
}

impl Lookup {
    /// The candidates that have a schema for the version.
    pub fn usable(&self) -> impl Iterator<Item = (&Kind, &Schema)> {
        self.kinds.iter().filter_map(|kind| Some((kind, kind.schema()?)))
    }

    pub fn best(&self) -> Option<(&Kind, &Schema)> {
        self.usable().next()
    }
}
