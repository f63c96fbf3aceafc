//! A project's packages: downloading them, the lock file, and the schemas of those that are at hand.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use xpvet_packages::{Lock, Network, Outcome, Progress, Resolver, SchemaStore};

use crate::read::read_if_present;
use crate::{Error, Needs, Workspace, create_or_replace_file};

/// Where `crossplane resource validate` keeps its downloads by default.
pub fn cli_cache_dir() -> Option<PathBuf> {
    Some(dirs::home_dir()?.join(".crossplane/cache"))
}

impl Workspace {
    /// Downloads what the cache lacks, and blocks until each package has come or failed. No file of the project
    /// changes. Afterwards, give the project [`Self::schemas_for`].
    pub fn fetch(&self, needs: &Needs, progress: &(dyn Fn(Progress<'_>) + Sync)) -> Vec<Outcome> {
        self.resolver(needs, Network::ForMoving).resolve(&needs.requests, progress)
    }

    /// As [`Self::fetch`], but asks anew what every tag and constraint stands for, whatever the lock file says.
    pub fn update(&self, needs: &Needs, progress: &(dyn Fn(Progress<'_>) + Sync)) -> Vec<Outcome> {
        Resolver { lock: None, ..self.resolver(needs, Network::ForAll) }.resolve(&needs.requests, progress)
    }

    /// The schemas that the user supplied, and those of the needed packages that are at hand. Uses no network.
    pub fn schemas_for(&self, needs: &Needs) -> Arc<SchemaStore> {
        let cli_cache = cli_cache_dir();
        let resolver = Resolver { cli_cache: cli_cache.as_deref(), ..self.resolver(needs, Network::Off) };
        let outcomes = resolver.resolve(&needs.requests, &|_| ());
        if outcomes.iter().all(|outcome| outcome.result.is_err()) {
            return Arc::clone(&self.schemas);
        }
        Arc::new(self.schemas.with_packages(&outcomes))
    }

    /// Whether that changed the file.
    pub fn write_lock(&mut self, lock: Lock) -> Result<bool, Error> {
        if self.lock.as_ref() == Some(&lock) {
            return Ok(false);
        }
        create_or_replace_file(&self.root.join(Lock::FILE_NAME), &lock.to_string())?;
        self.lock = Some(lock);
        Ok(true)
    }

    fn resolver<'a>(&'a self, needs: &'a Needs, network: Network) -> Resolver<'a> {
        let (cache_dir, lock) = (self.cache_dir.as_deref(), self.lock.as_ref());
        Resolver { network, cache_dir, cli_cache: None, lock, rewrites: &needs.rewrites }
    }
}

pub(crate) fn read_lock(root: &Path) -> Result<Option<Lock>, Error> {
    let path = root.join(Lock::FILE_NAME);
    read_if_present(&path)?.map(|text| Lock::parse(&text)).transpose().map_err(|cause| Error::Lock { path, cause })
}
