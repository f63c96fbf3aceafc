//! A client that only pulls, for registries that follow the OCI distribution specification. The only network code.

mod auth;
mod http;
mod image;
mod url;

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use serde::Deserialize;
use smol_str::SmolStr;

use crate::Reference;
use auth::Login;
use http::{Call, Failure, Http, Reply};
pub(crate) use image::Manifest;
use url::Url;

/// For everything but layers. It is what the specification asks registries to accept of a manifest.
const MAX_DOCUMENT_BYTES: u64 = 4 << 20;
const MAX_TAG_PAGES: usize = 1000;

/// Is told how many bytes of a body have arrived, and how many are to come in all.
pub(crate) type Meter<'a> = &'a dyn Fn(u64, u64);

pub(crate) struct Client {
    http: Http,
    registries: Mutex<HashMap<SmolStr, Arc<Registry>>>,
}

/// What is learnt of a registry once, for all of its repositories.
#[derive(Default)]
struct Registry {
    /// An error if it does not answer, so that its other packages need not wait for the same time-outs.
    base: OnceLock<Result<Url, String>>,
    login: OnceLock<Login>,
}

impl Client {
    pub(crate) fn new() -> Self {
        Self { http: Http::new(), registries: Mutex::default() }
    }

    pub(crate) fn repository(&self, reference: &Reference) -> Result<Repository<'_>, String> {
        let name = reference.registry.clone().unwrap_or_default();
        let (host, path) = match (reference.is_on_docker_hub(), &reference.repository) {
            (true, path) if !path.contains('/') => ("registry-1.docker.io", format!("library/{path}")),
            (true, path) => ("registry-1.docker.io", path.to_string()),
            (false, path) => (name.as_str(), path.to_string()),
        };
        let registry =
            Arc::clone(self.registries.lock().unwrap_or_else(PoisonError::into_inner).entry(host.into()).or_default());
        let base = registry.base.get_or_init(|| self.http.greet(host).map_err(|failure| failure.message)).clone()?;
        Ok(Repository { http: &self.http, registry, name, base, path, authorization: None })
    }
}

pub(crate) struct Repository<'a> {
    http: &'a Http,
    registry: Arc<Registry>,
    /// The registry, as references and `docker login` name it.
    name: SmolStr,
    base: Url,
    path: String,
    authorization: Option<String>,
}

impl Repository<'_> {
    pub(crate) fn tags(&mut self) -> Result<Vec<SmolStr>, String> {
        #[derive(Deserialize)]
        struct Page {
            tags: Option<Vec<SmolStr>>,
        }
        let (mut tags, mut url) = (Vec::new(), self.url("tags/list?n=1000")?);
        for _ in 0..MAX_TAG_PAGES {
            let reply = self.get(Call::to(&url))?.ok_or("the registry has no such repository")?;
            tags.extend(reply.json::<Page>("list of tags")?.tags.unwrap_or_default());
            match reply.next_page() {
                Some(next) => url = reply.url.join(next)?,
                None => return Ok(tags),
            }
        }
        Err(format!("its list of tags has more than {MAX_TAG_PAGES} pages"))
    }

    fn url(&self, rest: &str) -> Result<Url, String> {
        self.base.join(&format!("/v2/{}/{rest}", self.path))
    }

    /// `None` for what the registry does not have. A token that has run out is renewed.
    fn get(&mut self, call: Call<'_>) -> Result<Option<Reply>, String> {
        let mut reply = self.send(call)?;
        // A host that the registry sent us on to has no claim to its login.
        let challenge = reply.header("www-authenticate").filter(|_| reply.url.has_origin_of(&self.base));
        if let Some(challenge) = challenge.filter(|_| reply.status == 401) {
            self.authorization = self.login().answer(self.http, &self.base, challenge, &self.path)?;
            reply = self.send(call)?;
        }
        match reply.status {
            200 => Ok(Some(reply)),
            404 => Ok(None),
            401 | 403 => Err(format!("{}; {}", reply.complaint(), self.login().advice(&self.name))),
            _ => Err(reply.complaint()),
        }
    }

    fn send(&self, call: Call<'_>) -> Result<Reply, Failure> {
        self.base.may_lead_to(call.url)?;
        let authorization = self.authorization.as_deref().filter(|_| call.url.has_origin_of(&self.base));
        self.http.send(Call { authorization, ..call })
    }

    fn login(&self) -> &Login {
        self.registry.login.get_or_init(|| Login::find(&self.name))
    }
}
