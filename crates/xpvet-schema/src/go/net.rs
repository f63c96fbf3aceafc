//! Addresses, read as leniently as the API server's formats do: a part may have leading zeros.

use std::net::IpAddr;

pub(crate) fn lenient_ip(text: &str) -> Option<IpAddr> {
    let parts = text.split_inclusive(['.', ':']).map(|part| {
        let digits = part.trim_end_matches(['.', ':']).len();
        &part[(part.len() - part.trim_start_matches('0').len()).min(digits.saturating_sub(1))..]
    });
    parts.collect::<String>().parse().ok()
}

pub(crate) fn is_lenient_cidr(text: &str) -> bool {
    text.split_once('/').and_then(|(address, length)| prefix_length(lenient_ip(address)?, length)).is_some()
}

pub(crate) fn prefix_length(address: IpAddr, text: &str) -> Option<u32> {
    text.parse().ok().filter(|&length| !text.starts_with('+') && length <= bits(address))
}

pub(crate) fn bits(address: IpAddr) -> u32 {
    if address.is_ipv4() { 32 } else { 128 }
}

/// Of 6, 8 or 20 bytes: in pairs of digits with `:` or `-` between them, or in fours with `.`.
pub(crate) fn is_mac(text: &str) -> bool {
    [(':', 2), ('-', 2), ('.', 4)].into_iter().any(|(separator, width)| {
        let is_group = |group: &str| group.len() == width && group.bytes().all(|byte| byte.is_ascii_hexdigit());
        text.split(separator).all(is_group) && matches!(text.split(separator).count() * width / 2, 6 | 8 | 20)
    })
}
