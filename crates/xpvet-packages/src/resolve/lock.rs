//! `xpvet.lock`: the digest that each request of a project resolved to.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use super::{Outcome, Request};
use crate::is_digest;

const VERSION: u32 = 1;

/// What a request resolved to.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Choice {
    pub(super) tag: Option<SmolStr>,
    pub(super) digest: SmolStr,
}

/// By reference and constraint, as they are written: a mirror serves the same digests.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Lock(BTreeMap<(String, Option<SmolStr>), Choice>);

#[derive(Serialize, Deserialize)]
struct File<P> {
    version: u32,
    #[serde(default = "Vec::new", skip_serializing_if = "Vec::is_empty")]
    package: Vec<P>,
}

#[derive(Serialize, Deserialize)]
struct Entry {
    reference: String,
    constraint: Option<SmolStr>,
    tag: Option<SmolStr>,
    digest: SmolStr,
}

impl Lock {
    pub const FILE_NAME: &str = "xpvet.lock";

    pub fn parse(text: &str) -> Result<Self, String> {
        let malformed = |error: toml::de::Error| error.message().to_owned();
        let version = toml::from_str::<File<serde::de::IgnoredAny>>(text).map_err(malformed)?.version;
        if version != VERSION {
            return Err(format!("it has version {version}, and this xpvet reads version {VERSION}"));
        }
        let read = |Entry { reference, constraint, tag, digest }| match is_digest(&digest) {
            true => Ok(((reference, constraint), Choice { tag, digest })),
            false => Err(format!("`{digest}` is not a digest")),
        };
        let file = toml::from_str::<File<Entry>>(text).map_err(malformed)?;
        file.package.into_iter().map(read).collect::<Result<_, _>>().map(Self)
    }

    /// Of the packages that were resolved.
    pub fn of(outcomes: &[Outcome]) -> Self {
        let entry = |Outcome { request, result, .. }: &Outcome| {
            let package = result.as_ref().ok()?;
            Some((key(request), Choice { tag: package.tag.clone(), digest: package.digest.clone()? }))
        };
        Self(outcomes.iter().filter_map(entry).collect())
    }

    pub(super) fn choice(&self, request: &Request) -> Option<&Choice> {
        self.0.get(&key(request))
    }
}

fn key(request: &Request) -> (String, Option<SmolStr>) {
    (request.reference.to_string(), request.constraint.clone())
}

impl fmt::Display for Lock {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let entry = |((reference, constraint), Choice { tag, digest })| Entry { reference, constraint, tag, digest };
        let file = File { version: VERSION, package: self.0.clone().into_iter().map(entry).collect() };
        write!(out, "# Written by `xpvet fetch --lock`.\n{}", toml::to_string(&file).map_err(|_| fmt::Error)?)
    }
}
