//! The addresses that a registry names, and which of them may be followed.

use std::net::IpAddr;

use ureq::http::Uri;

#[derive(Clone, Debug)]
pub(super) struct Url(pub(super) Uri);

impl Url {
    pub(super) fn parse(text: &str) -> Result<Self, String> {
        let uri = text.parse::<Uri>().ok().filter(|uri| matches!(uri.scheme_str(), Some("http" | "https")));
        // The query may hold a signature, which does not belong in a log.
        uri.map(Self).ok_or_else(|| format!("`{}` is not a web address", text.split('?').next().unwrap_or_default()))
    }

    /// Follows a `Location` or a `Link`.
    pub(super) fn join(&self, target: &str) -> Result<Self, String> {
        let (scheme, host, path) = (self.0.scheme_str().unwrap_or_default(), self.host(), self.0.path());
        Self::parse(&match target.as_bytes() {
            [b'/', b'/', ..] => format!("{scheme}:{target}"),
            [b'/', ..] => format!("{scheme}://{host}{target}"),
            [b'?', ..] => format!("{scheme}://{host}{path}{target}"),
            _ if target.split(['/', '?']).next().is_some_and(|first| first.contains(':')) => target.to_owned(),
            _ => format!("{scheme}://{host}{}/{target}", path.rsplit_once('/').unwrap_or_default().0),
        })
    }

    /// With its port.
    pub(super) fn host(&self) -> &str {
        self.0.authority().map_or("", |authority| authority.as_str())
    }

    pub(super) fn has_origin_of(&self, other: &Self) -> bool {
        self.0.scheme() == other.0.scheme() && self.0.authority() == other.0.authority()
    }

    pub(super) fn is_loopback(&self) -> bool {
        let host = self.0.host().unwrap_or_default().trim_matches(['[', ']']);
        let address = host.parse().map(|address: IpAddr| address.to_canonical());
        host.trim_end_matches('.').eq_ignore_ascii_case("localhost")
            || address.is_ok_and(|address| address.is_loopback() || address.is_unspecified())
    }

    /// Plain HTTP never leaves this machine, and nothing elsewhere may send us to it.
    pub(super) fn may_lead_to(&self, next: &Self) -> Result<(), String> {
        let (from, to) = (self.host(), next.host());
        match (next.is_loopback(), next.0.scheme_str()) {
            (true, _) if self.is_loopback() => Ok(()),
            (true, _) => Err(format!("{from} points to {to}, which is this machine")),
            (false, Some("https")) => Ok(()),
            (false, _) => Err(format!("{from} points to {to} without HTTPS")),
        }
    }
}
