//! Answering a registry's challenge, with what `docker login` stored or with nothing.

use base64::prelude::{BASE64_STANDARD, Engine};
use docker_credential::{CredentialRetrievalError as Missing, DockerCredential};
use serde::Deserialize;

use super::http::{Call, Http, Reply};
use super::url::Url;

pub(super) enum Login {
    /// The value of an `Authorization` header.
    Basic(String),
    RefreshToken(String),
    /// With the reason, if something is configured that does not work.
    Anonymous(Option<&'static str>),
}

impl Login {
    pub(super) fn find(registry: &str) -> Self {
        let is_hub = matches!(registry, "docker.io" | "index.docker.io");
        let server = if is_hub { "https://index.docker.io/v1/" } else { registry };
        let found = docker_credential::get_credential(server)
            .or_else(|missing| docker_credential::get_podman_credential(registry).map_err(|_| missing));
        // A helper's output is never shown: it may hold a secret.
        match found {
            Ok(DockerCredential::UsernamePassword(user, password)) => {
                Self::Basic(format!("Basic {}", BASE64_STANDARD.encode(format!("{user}:{password}"))))
            }
            Ok(DockerCredential::IdentityToken(token)) => Self::RefreshToken(token),
            Err(Missing::HelperCommunicationError) => Self::Anonymous(Some("Docker's credential helper does not run")),
            Err(Missing::HelperFailure { .. } | Missing::MalformedHelperResponse) => {
                Self::Anonymous(Some("Docker's credential helper gave no login"))
            }
            Err(Missing::CredentialDecodingError | Missing::CredentialMismatchError) => {
                Self::Anonymous(Some("the login in Docker's configuration is malformed"))
            }
            Err(_) => Self::Anonymous(None),
        }
    }

    /// What to do about a refusal.
    pub(super) fn advice(&self, registry: &str) -> String {
        let advice = format!("check the package's name, or run `docker login {registry}`");
        match self {
            Self::Anonymous(None) => advice,
            Self::Anonymous(Some(reason)) => format!("{reason}; {advice}"),
            _ => format!("the stored login gives no access; {advice}"),
        }
    }

    /// The `Authorization` with which to ask again, if one can be had.
    pub(super) fn answer(
        &self,
        http: &Http,
        registry: &Url,
        challenge: &str,
        repository: &str,
    ) -> Result<Option<String>, String> {
        let (scheme, parameters) = challenge.trim().split_once(' ').unwrap_or((challenge, ""));
        if !scheme.eq_ignore_ascii_case("bearer") {
            return Ok(if let Self::Basic(header) = self { Some(header.clone()) } else { None });
        }
        let realm = registry.join(parameter(parameters, "realm").ok_or("the registry names no token service")?)?;
        registry.may_lead_to(&realm)?;
        // The challenge's own scope may be a placeholder.
        let scope = format!("repository:{repository}:pull");
        let mut query = vec![("scope", scope.as_str())];
        query.extend(parameter(parameters, "service").map(|service| ("service", service)));
        let is_refusal = |reply: &Reply| matches!(reply.status, 400 | 401 | 403);
        let mut reply = self.ask_for_token(http, &realm, &query)?;
        // A login that has expired must not stand in the way of a public package.
        if is_refusal(&reply) && !matches!(self, Self::Anonymous(_)) {
            reply = Self::Anonymous(None).ask_for_token(http, &realm, &query)?;
        }
        match reply.status {
            200 => bearer(&reply).map(Some),
            _ if is_refusal(&reply) => Ok(None),
            _ => Err(reply.complaint()),
        }
    }

    fn ask_for_token(&self, http: &Http, realm: &Url, query: &[(&str, &str)]) -> Result<Reply, String> {
        let call = Call { query, ..Call::to(realm) };
        Ok(match self {
            Self::Basic(header) => http.send(Call { authorization: Some(header), ..call })?,
            Self::RefreshToken(token) => {
                let grant = [("grant_type", "refresh_token"), ("refresh_token", token), ("client_id", "xpvet")];
                http.send(Call { query: &[query, &grant].concat(), is_form: true, ..call })?
            }
            Self::Anonymous(_) => http.send(call)?,
        })
    }
}

fn bearer(reply: &Reply) -> Result<String, String> {
    #[derive(Deserialize)]
    struct Grant {
        token: Option<String>,
        access_token: Option<String>,
    }
    let Grant { token, access_token } = reply.json("token")?;
    let token = token.into_iter().chain(access_token).find(|token| !token.is_empty());
    token.map(|token| format!("Bearer {token}")).ok_or_else(|| format!("{} sent no token", reply.url.host()))
}

/// From `realm="https://…",service=name`. A quoted value may hold commas.
fn parameter<'a>(mut rest: &'a str, wanted: &str) -> Option<&'a str> {
    loop {
        let (name, after) = rest.split_once('=')?;
        let (value, after) = match after.trim_start().strip_prefix('"') {
            Some(quoted) => quoted.split_once('"')?,
            None => after.split_once(',').unwrap_or((after, "")),
        };
        if name.trim_matches([',', ' ']).eq_ignore_ascii_case(wanted) {
            return Some(value.trim());
        }
        rest = after;
    }
}
