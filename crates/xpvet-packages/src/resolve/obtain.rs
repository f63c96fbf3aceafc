//! Gets one package: from the lock file's digest, a cache or its registry.

use std::sync::{Arc, LazyLock};

use smol_str::SmolStr;

use super::downloads::Downloads;
use super::lock::Choice;
use super::request::full_version;
use super::{Network, Package, Request, Resolver, cli_cache};
use crate::Reference;
use crate::oci::{Client, Manifest, Meter, Repository};
use crate::store::{Cache, Source};

pub(super) struct Obtainer<'a> {
    resolver: &'a Resolver<'a>,
    downloads: Option<Downloads>,
    client: LazyLock<Client>,
}

impl<'a> Obtainer<'a> {
    pub(super) fn new(resolver: &'a Resolver<'a>) -> Self {
        Self { resolver, downloads: resolver.cache_dir.map(Downloads::new), client: LazyLock::new(Client::new) }
    }

    pub(super) fn obtain(&self, written: &Request, meter: Meter<'_>) -> Result<Package, String> {
        let Resolver { network, lock, rewrites, .. } = *self.resolver;
        let downloads = self.downloads.as_ref().ok_or("there is no cache folder; set `XPVET_CACHE_DIR`")?;
        let request = written.located(rewrites)?;
        let locked = lock.and_then(|lock| lock.choice(written)).cloned();
        let asks_anew = network == Network::ForAll || (network == Network::ForMoving && request.may_move());
        let known = locked.clone().or_else(|| downloads.choice(&request).filter(|_| !asks_anew));
        // The index would do for now, but only the download can rebuild it.
        let at_hand = known.filter(|choice| network == Network::Off || downloads.is_intact(&choice.digest));
        if let Some(package) = at_hand.and_then(|choice| open(downloads, choice, false).ok()) {
            return Ok(package);
        }
        if let Some(package) = (locked.is_none() && !asks_anew).then(|| self.in_cli_cache(written)).flatten() {
            return Ok(package);
        }
        if network == Network::Off {
            return Err("it has not been fetched".to_owned());
        }
        let mut repository = self.client.repository(&request.reference)?;
        let (tag, manifest) = match &locked {
            Some(Choice { tag, digest }) => (tag.clone(), named(&mut repository, digest)?),
            None => choose(&mut repository, &request)?,
        };
        let choice = Choice { tag, digest: manifest.digest.clone() };
        let is_new = !downloads.is_intact(&choice.digest);
        if is_new {
            downloads.keep(&choice.digest, &repository.package_yaml(manifest, meter)?)?;
        }
        let package = open(downloads, choice.clone(), is_new)?;
        // One project's lock file says nothing of what the request means to another.
        if locked.is_none() {
            downloads.remember(&request, &choice)?;
        }
        Ok(package)
    }

    fn in_cli_cache(&self, request: &Request) -> Option<Package> {
        // Its entries do not say what they depend on, and for a Configuration that is the point.
        let will_do = self.resolver.network == Network::Off || !request.is_configuration;
        let (tag, path) = cli_cache::find(self.resolver.cli_cache.filter(|_| will_do)?, request)?;
        let source = Source::of_file(path, &Cache::new(self.resolver.cache_dir)).ok()?;
        Some(Package { tag, digest: None, was_downloaded: false, source: Arc::new(source) })
    }
}

fn open(downloads: &Downloads, Choice { tag, digest }: Choice, was_downloaded: bool) -> Result<Package, String> {
    let source = downloads.open(&digest).map_err(|cause| cause.to_string())?;
    Ok(Package { tag, digest: Some(digest), was_downloaded, source: Arc::new(source) })
}

fn choose(repository: &mut Repository<'_>, request: &Request) -> Result<(Option<SmolStr>, Manifest), String> {
    let Reference { tag, digest, .. } = &request.reference;
    let Some(constraint) = &request.constraint else {
        return Ok((tag.clone(), named(repository, digest.as_deref().or(tag.as_deref()).unwrap_or("latest"))?));
    };
    // An exact version is nearly always its own tag, which spares the list.
    let is_tag =
        Reference::parse(&format!("any:{constraint}")).is_ok_and(|parsed| parsed.tag.as_ref() == Some(constraint));
    if is_tag
        && (full_version(constraint).is_some() || request.range().is_none())
        && let Some(manifest) = repository.manifest(constraint)?
    {
        return Ok((Some(constraint.clone()), manifest));
    }
    request.range().ok_or_else(|| format!("`{constraint}` is not a version constraint"))?;
    let tags = repository.tags()?;
    let Some((tag, ())) = request.best(tags.iter().map(|tag| (tag.clone(), ()))) else {
        let newest = tags.iter().filter_map(|tag| full_version(tag)).max();
        return Err(
            newest.map_or("none of its tags is a version".to_owned(), |it| format!("no tag fits; the newest is {it}"))
        );
    };
    Ok((Some(tag.clone()), named(repository, &tag)?))
}

fn named(repository: &mut Repository<'_>, name: &str) -> Result<Manifest, String> {
    repository.manifest(name)?.ok_or_else(|| format!("the registry has no such repository, or no `{name}` in it"))
}
