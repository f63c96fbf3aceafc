//! Addresses, ranges and URLs.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use crate::cel::value::Value::{self, Bool, Cidr, Int, Ip, String as Text};
use crate::go::net;
use crate::go::url::{Url, consists_of};

pub(super) fn call<'s>(name: &str, arguments: &[Value<'s>]) -> Option<Value<'s>> {
    Some(match (name, arguments) {
        ("isIP", [Text(text)]) => Bool(ip(text).is_some()),
        ("ip", [Text(text)]) => Ip(ip(text)?),
        ("ip.isCanonical", [Text(text)]) => Bool(ip(text)?.to_string() == *text),
        ("family", [Ip(address)]) => Int(if address.is_ipv4() { 4 } else { 6 }),
        (_, [Ip(address)]) => Bool(has_property(name, *address)?),
        ("isCIDR", [Text(text)]) => Bool(cidr(text).is_some()),
        ("cidr", [Text(text)]) => cidr(text)?,
        ("ip", [Cidr(address, _)]) => Ip(*address),
        ("prefixLength", &[Cidr(_, bits)]) => Int(bits.into()),
        ("masked", &[Cidr(address, bits)]) => Cidr(masked(address, bits), bits),
        ("containsIP", [range, Text(text)]) => call(name, &[range.clone(), Ip(ip(text)?)])?,
        ("containsCIDR", [range, Text(text)]) => call(name, &[range.clone(), cidr(text)?])?,
        ("containsIP", &[Cidr(range, bits), Ip(address)]) => Bool(masked(range, bits) == masked(address, bits)),
        ("containsCIDR", &[Cidr(range, bits), Cidr(inner, inner_bits)]) => {
            Bool(bits <= inner_bits && masked(range, bits) == masked(inner, bits))
        }
        ("isURL", [Text(text)]) => Bool(Url::parse(text).is_some()),
        ("url", [Text(text)]) => Url::parse(text).map(|_| Value::Url(text.clone()))?,
        (_, [Value::Url(text)]) => url_part(name, text)?,
        _ => return None,
    })
}

/// Stricter than the formats: no leading zeros, and no IPv4 address dressed as IPv6.
fn ip(text: &str) -> Option<IpAddr> {
    text.parse().ok().filter(|address: &IpAddr| address.to_canonical() == *address)
}

fn cidr<'s>(text: &str) -> Option<Value<'s>> {
    let (address, length) = text.split_once('/').filter(|(_, length)| *length == "0" || !length.starts_with('0'))?;
    let address = ip(address)?;
    Some(Cidr(address, net::prefix_length(address, length)?))
}

fn masked(address: IpAddr, bits: u32) -> IpAddr {
    match address {
        IpAddr::V4(address) => (address & Ipv4Addr::from(!u32::MAX.unbounded_shr(bits))).into(),
        IpAddr::V6(address) => (address & Ipv6Addr::from(!u128::MAX.unbounded_shr(bits))).into(),
    }
}

fn has_property(name: &str, address: IpAddr) -> Option<bool> {
    let (is_link_local, is_link_multicast) = match address {
        IpAddr::V4(address) => (address.is_link_local(), address.octets().starts_with(&[224, 0, 0])),
        IpAddr::V6(address) => (address.is_unicast_link_local(), address.segments()[0] & 0xff0f == 0xff02),
    };
    let is_special = address.is_unspecified() || address.is_loopback() || address.is_multicast() || is_link_local;
    Some(match name {
        "isUnspecified" => address.is_unspecified(),
        "isLoopback" => address.is_loopback(),
        "isLinkLocalUnicast" => is_link_local,
        "isLinkLocalMulticast" => is_link_multicast,
        "isGlobalUnicast" => !is_special && address != Ipv4Addr::BROADCAST,
        _ => return None,
    })
}

fn url_part<'s>(name: &str, text: &str) -> Option<Value<'s>> {
    // Go reads it again as any URL, in which a fragment is split off and a leading `//` starts a host.
    let url = Url::parse(text.split('#').next()?).filter(|url| !text.starts_with("//") && !url.host.contains('%'))?;
    Some(match name {
        "getScheme" => Value::text(url.scheme.to_ascii_lowercase()),
        "getHost" => Value::text(url.host),
        "getHostname" => Value::text(url.name_and_port().0),
        "getPort" => Value::text(url.name_and_port().1),
        "getEscapedPath" if consists_of(url.path, "/-_.~%$&+,:;=@!'()*") && text != "*" => Value::text(url.path),
        "getQuery" if !url.query.contains(['%', ';']) => {
            let mut values = std::collections::BTreeMap::<String, Vec<Value<'s>>>::new();
            for pair in url.query.replace('+', " ").split('&').filter(|pair| !pair.is_empty()) {
                let (key, value) = pair.split_once('=').unwrap_or((pair, ""));
                values.entry(key.to_owned()).or_default().push(Value::text(value));
            }
            Value::Map(values.into_iter().map(|(key, values)| [Value::text(key), Value::list(values)]).collect())
        }
        _ => return None,
    })
}
