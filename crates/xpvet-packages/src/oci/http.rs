//! One exchange with a server: time-outs, retries, redirects and the limit on a body.

use std::io::{self, Read};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use serde::de::DeserializeOwned;
use serde_json::Value as Json;
use ureq::http::HeaderMap;
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, RequestBuilder};

use super::url::Url;
use super::{MAX_DOCUMENT_BYTES, Meter};

const ATTEMPTS: u32 = 4;
const FIRST_PAUSE: Duration = Duration::from_millis(250);
const MAX_PAUSE: Duration = Duration::from_secs(60);
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
const SILENCE_TIMEOUT: Duration = Duration::from_secs(30);
const CALL_TIMEOUT: Duration = Duration::from_secs(10 * 60);
const MAX_REDIRECTS: usize = 10;
const MAX_COMPLAINT_CHARS: usize = 200;

pub(super) struct Http(Agent);

#[derive(Clone, Copy)]
pub(super) struct Call<'a> {
    pub(super) url: &'a Url,
    pub(super) accept: &'a str,
    /// Sent to the origin of `url` alone.
    pub(super) authorization: Option<&'a str>,
    pub(super) query: &'a [(&'a str, &'a str)],
    /// Whether `query` is posted as a form.
    pub(super) is_form: bool,
    pub(super) max_bytes: u64,
    pub(super) meter: Meter<'a>,
}

impl<'a> Call<'a> {
    pub(super) fn to(url: &'a Url) -> Self {
        let (max_bytes, meter) = (MAX_DOCUMENT_BYTES, &|_, _| ());
        Self { url, accept: "*/*", authorization: None, query: &[], is_form: false, max_bytes, meter }
    }
}

pub(super) struct Reply {
    /// Who answered, after redirects.
    pub(super) url: Url,
    pub(super) status: u16,
    headers: HeaderMap,
    pub(super) body: Vec<u8>,
}

pub(super) struct Failure {
    pub(super) message: String,
    may_pass: bool,
    is_certificate: bool,
}

impl From<String> for Failure {
    fn from(message: String) -> Self {
        Self { message, may_pass: false, is_certificate: false }
    }
}

impl From<Failure> for String {
    fn from(failure: Failure) -> Self {
        failure.message
    }
}

impl Failure {
    fn of(url: &Url, error: &ureq::Error) -> Self {
        let tls = match error {
            ureq::Error::Rustls(cause) => Some(cause),
            ureq::Error::Io(cause) => cause.get_ref().and_then(|inner| inner.downcast_ref()),
            _ => None,
        };
        let is_certificate = matches!(tls, Some(rustls::Error::InvalidCertificate(_)));
        let cause = match error {
            _ if is_certificate => format!(
                "{}; add its authority to the system's certificates",
                tls.map_or_else(String::new, ToString::to_string)
            ),
            ureq::Error::Timeout(_) => "it timed out".to_owned(),
            ureq::Error::Io(cause) if cause.kind() == io::ErrorKind::UnexpectedEof => {
                "its answer was cut off".to_owned()
            }
            ureq::Error::Io(cause) => cause.to_string(),
            other => other.to_string(),
        };
        let may_pass = tls.is_none() && matches!(error, ureq::Error::Io(_) | ureq::Error::Timeout(_));
        Self { message: format!("cannot read from {}: {cause}", url.host()), may_pass, is_certificate }
    }
}

impl Http {
    pub(super) fn new() -> Self {
        #[allow(deprecated, reason = "ring lacks post-quantum key exchange, but builds far sooner than aws-lc")]
        let crypto = Arc::new(rustls::crypto::ring::default_provider());
        let tls =
            TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).unversioned_rustls_crypto_provider(crypto);
        let config = Agent::config_builder()
            .tls_config(tls.build())
            .user_agent(concat!("xpvet/", env!("CARGO_PKG_VERSION")))
            .http_status_as_error(false)
            .max_redirects(0)
            .timeout_resolve(Some(CONNECT_TIMEOUT))
            .timeout_connect(Some(CONNECT_TIMEOUT))
            .timeout_per_read(Some(SILENCE_TIMEOUT))
            .timeout_global(Some(CALL_TIMEOUT));
        Self(config.build().into())
    }

    /// Where a registry answers. Only one on this machine may do without TLS.
    pub(super) fn greet(&self, host: &str) -> Result<Url, Failure> {
        let mut url = Url::parse(&format!("https://{host}/v2/"))?;
        if url.is_loopback() && self.exchange(&url, Call::to(&url)).is_err_and(|failure| !failure.is_certificate) {
            url = Url::parse(&format!("http://{host}/v2/"))?;
        }
        self.send(Call::to(&url))?;
        Ok(url)
    }

    /// Tries again while there is hope. The reply may have any status but those that ask for that.
    pub(super) fn send(&self, call: Call<'_>) -> Result<Reply, Failure> {
        let mut attempt = 0;
        loop {
            let (message, asked) = match self.follow(call) {
                Ok(reply) if matches!(reply.status, 408 | 429 | 500 | 502..=504) => {
                    (reply.complaint(), reply.retry_after())
                }
                Err(failure) if failure.may_pass => (failure.message, None),
                settled => return settled,
            };
            let pause = asked.unwrap_or(FIRST_PAUSE * (1 << attempt));
            attempt += 1;
            if pause > MAX_PAUSE {
                return Err(format!("{message}, and asks to wait {} seconds", pause.as_secs()).into());
            }
            if attempt == ATTEMPTS {
                return Err(format!("{message} (tried {ATTEMPTS} times)").into());
            }
            std::thread::sleep(pause);
        }
    }

    fn follow(&self, call: Call<'_>) -> Result<Reply, Failure> {
        let mut reply = self.exchange(call.url, call)?;
        for _ in 0..MAX_REDIRECTS {
            let is_redirect = matches!(reply.status, 301..=303 | 307 | 308);
            let Some(location) = reply.header("location").filter(|_| is_redirect) else { return Ok(reply) };
            let next = reply.url.join(location)?;
            reply.url.may_lead_to(&next)?;
            let authorization = call.authorization.filter(|_| next.has_origin_of(call.url));
            reply = self.exchange(&next, Call { authorization, query: &[], is_form: false, ..call })?;
        }
        Err(format!("{} redirects without end", call.url.host()).into())
    }

    fn exchange(&self, url: &Url, call: Call<'_>) -> Result<Reply, Failure> {
        let fields = call.query.iter().copied();
        let response = if call.is_form {
            prepare(self.0.post(&url.0), url, call).send_form(fields)
        } else {
            prepare(self.0.get(&url.0), url, call).query_pairs(fields).call()
        };
        let (head, body) = response.map_err(|error| Failure::of(url, &error))?.into_parts();
        let status = head.status.as_u16();
        let call = if status == 200 { call } else { Call::to(url) };
        let mut reader = body.into_reader().take(call.max_bytes + 1);
        let mut body = Vec::new();
        while reader.by_ref().take(1 << 16).read_to_end(&mut body).map_err(|cause| Failure::of(url, &cause.into()))? > 0
        {
            (call.meter)(body.len() as u64, call.max_bytes);
        }
        if reader.limit() == 0 {
            return Err(format!("{} sent more than the {} bytes that it may", url.host(), call.max_bytes).into());
        }
        Ok(Reply { url: url.clone(), status, headers: head.headers, body })
    }
}

fn prepare<B>(request: RequestBuilder<B>, url: &Url, call: Call<'_>) -> RequestBuilder<B> {
    let request = if url.is_loopback() { request.config().proxy(None).build() } else { request };
    let request = request.header("accept", call.accept);
    match call.authorization {
        Some(value) => request.header("authorization", value),
        None => request,
    }
}

impl Reply {
    pub(super) fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }

    pub(super) fn json<T: DeserializeOwned>(&self, what: &str) -> Result<T, String> {
        serde_json::from_slice(&self.body).map_err(|_| format!("{} sent a malformed {what}", self.url.host()))
    }

    pub(super) fn next_page(&self) -> Option<&str> {
        let links = self.header("link")?.split('<').filter_map(|link| link.split_once('>'));
        links.into_iter().find(|(_, relation)| relation.contains("next")).map(|(target, _)| target)
    }

    /// The status, and the reason if the registry gives one.
    pub(super) fn complaint(&self) -> String {
        let body: Json = serde_json::from_slice(&self.body).unwrap_or_default();
        let reason = body.pointer("/errors/0/message").and_then(Json::as_str);
        let reason = reason.map(|text| format!(" ({})", text.chars().take(MAX_COMPLAINT_CHARS).collect::<String>()));
        format!("{} answered {}{}", self.url.host(), self.status, reason.unwrap_or_default())
    }

    fn retry_after(&self) -> Option<Duration> {
        let text = self.header("retry-after")?.trim();
        let until =
            || Some(httpdate::parse_http_date(text).ok()?.duration_since(SystemTime::now()).unwrap_or_default());
        text.parse().ok().map(Duration::from_secs).or_else(until)
    }
}
