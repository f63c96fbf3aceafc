//! Turns what a project asks for into packages, with all that those depend on. `fetch` and `check` take the same
//! walk, one with the network and one without, so they come to the same versions.

mod cli_cache;
mod downloads;
mod lock;
mod obtain;
mod request;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use rayon::prelude::*;
use smol_str::SmolStr;

use crate::store::Source;
use crate::{Origin, Pin, SchemaStore};
pub use lock::Lock;
use obtain::Obtainer;
use request::full_version;
pub use request::{Conventions, Request, Rewrite};

const PARALLEL_DOWNLOADS: usize = 8;
/// Ends a chain of dependencies that a registry could make endless.
const MAX_DEPTH: usize = 32;

/// For which packages a registry is asked. For one in the lock file, it is asked only for the locked digest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Network {
    Off,
    ForMissing,
    /// Also for ranges, and tags such as `v1`.
    ForMoving,
    ForAll,
}

#[derive(Clone, Copy)]
pub struct Resolver<'a> {
    pub network: Network,
    pub cache_dir: Option<&'a Path>,
    /// The cache of Crossplane's CLI, for what ours lacks.
    pub cli_cache: Option<&'a Path>,
    pub lock: Option<&'a Lock>,
    pub rewrites: &'a [Rewrite],
}

/// Comes from several threads at once.
#[derive(Clone, Copy)]
pub enum Progress<'a> {
    Started(&'a Request),
    Received { request: &'a Request, bytes: u64, total: u64 },
    Finished(&'a Outcome),
}

#[derive(Clone)]
pub struct Outcome {
    pub request: Request,
    /// The first package found to depend on it, unless it was asked for directly.
    pub needed_by: Option<Request>,
    /// The error is the cause, worded to follow the package's name.
    pub result: Result<Package, String>,
    /// Whether a package that was there for another reason satisfies it.
    is_shared: bool,
}

impl Outcome {
    /// Names a dependency that the version which the project itself asks for does not fit.
    pub fn conflict(&self, all: &[Self]) -> Option<String> {
        let parent = self.needed_by.as_ref().filter(|_| !self.is_shared && self.result.is_ok())?;
        let is_rival = |other: &&Self| {
            other.needed_by.is_none() && other.request.reference.source() == self.request.reference.source()
        };
        let (rival, tag) =
            all.iter().filter(is_rival).find_map(|it| Some((it, it.result.as_ref().ok()?.tag.as_ref()?)))?;
        let (name, parent, own) = (self.request.reference.name(), parent.reference.name(), rival.request.pin());
        let wanted = self.request.pin();
        Some(format!(
            "{parent} needs {name} `{wanted}`, but the project's `{own}` gives {tag}; a cluster holds only one"
        ))
    }

    /// Names a package that did not come, and the cause.
    pub fn failure(&self) -> Option<String> {
        let parent = self.needed_by.as_ref().map(|parent| format!(", which {} depends on", parent.reference.name()));
        Some(format!("cannot fetch {}{}: {}", self.request, parent.unwrap_or_default(), self.result.as_ref().err()?))
    }

    fn dependencies(&self) -> impl Iterator<Item = Request> {
        let listed = self.result.iter().filter_map(|package| package.source.meta()).flat_map(|meta| &meta.depends_on);
        listed.filter_map(|it| {
            let request = Request::of_dependency(it.reference()?, &it.version, self.request.conventions);
            Some(Request { is_configuration: it.kind == "Configuration", ..request })
        })
    }
}

#[derive(Clone)]
pub struct Package {
    pub tag: Option<SmolStr>,
    /// `None` for an entry of the cache of Crossplane's CLI.
    pub digest: Option<SmolStr>,
    pub was_downloaded: bool,
    source: Arc<Source>,
}

impl Resolver<'_> {
    /// One outcome for each distinct request, those given first. A failure holds back only its own dependencies.
    pub fn resolve(&self, requests: &[Request], progress: &(dyn Fn(Progress<'_>) + Sync)) -> Vec<Outcome> {
        let builder = rayon::ThreadPoolBuilder::new().num_threads(PARALLEL_DOWNLOADS);
        match (self.network != Network::Off).then(|| builder.build()) {
            Some(Ok(pool)) => pool.install(|| self.walk(requests, progress)),
            _ => self.walk(requests, progress),
        }
    }

    fn walk(&self, requests: &[Request], progress: &(dyn Fn(Progress<'_>) + Sync)) -> Vec<Outcome> {
        let obtainer = Obtainer::new(self);
        let (mut outcomes, mut seen) = (Vec::new(), HashSet::new());
        let mut wave: Vec<(Request, Option<Request>)> =
            requests.iter().map(|request| (request.clone(), None)).collect();
        for depth in 0..=MAX_DEPTH {
            wave.retain(|(request, _)| seen.insert(request.to_string()));
            let settle = |(request, needed_by): (Request, Option<Request>)| {
                progress(Progress::Started(&request));
                let meter = |bytes, total| progress(Progress::Received { request: &request, bytes, total });
                let shared = self.already_chosen(&request, &outcomes);
                let is_shared = shared.is_some();
                let result = match shared {
                    Some(package) => Ok(package),
                    None if depth == MAX_DEPTH => Err(format!("it is more than {MAX_DEPTH} dependencies deep")),
                    None => obtainer.obtain(&request, &meter),
                };
                let outcome = Outcome { request, needed_by, result, is_shared };
                progress(Progress::Finished(&outcome));
                outcome
            };
            let settled: Vec<Outcome> = wave.into_par_iter().with_max_len(1).map(settle).collect();
            wave = settled
                .iter()
                .flat_map(|parent| parent.dependencies().map(|it| (it, Some(parent.request.clone()))))
                .collect();
            outcomes.extend(settled);
        }
        outcomes
    }

    /// Crossplane installs a dependency only if no package from that source is installed.
    fn already_chosen(&self, request: &Request, earlier: &[Outcome]) -> Option<Package> {
        let source = |request: &Request| (request.reference.registry.clone(), request.reference.repository.clone());
        let same = earlier.iter().filter(|outcome| source(&outcome.request) == source(request));
        let locked = self.lock.and_then(|lock| lock.choice(request));
        let packages = same.filter_map(|outcome| outcome.result.as_ref().ok());
        let allowed = packages.filter(|package| locked.is_none_or(|it| package.digest.as_ref() == Some(&it.digest)));
        let (_, package) = request.best(allowed.filter_map(|package| Some((package.tag.clone()?, package))))?;
        Some(Package { was_downloaded: false, ..package.clone() })
    }
}

impl SchemaStore {
    /// This store's own files, and the packages that were resolved.
    pub fn with_packages(&self, outcomes: &[Outcome]) -> Self {
        // The pin on a member of a family is all that a project says of the family's version.
        let mut inherited: HashMap<String, Vec<Pin>> = HashMap::new();
        for parent in outcomes.iter().filter(|outcome| !outcome.request.is_configuration) {
            parent
                .dependencies()
                .for_each(|it| inherited.entry(it.to_string()).or_default().push(parent.request.pin()));
        }
        let mut packages: BTreeMap<_, (&Package, Origin)> = BTreeMap::new();
        for Outcome { request, result, is_shared, .. } in outcomes {
            let Ok(package) = result else { continue };
            let origin = || {
                let version = package.tag.as_deref().and_then(full_version);
                (package, Origin::of_fetched(&request.reference, version, &package.source.record.summary))
            };
            let (_, origin) =
                packages.entry((request.reference.source(), &package.tag, &package.digest)).or_insert_with(origin);
            origin.chosen_for.push(request.pin());
            origin.chosen_for.extend(inherited.remove(&request.to_string()).filter(|_| !is_shared).unwrap_or_default());
        }
        self.with(packages.into_values().map(|(package, origin)| package.source.known_as(origin)))
    }
}
