//! Hashes and base64.

use std::sync::LazyLock;

use data_encoding::{BASE64, Encoding, HEXLOWER};
use sha2::Digest;

pub(crate) fn hex(bytes: impl AsRef<[u8]>) -> String {
    HEXLOWER.encode(bytes.as_ref())
}

pub(crate) fn sha1(text: &str) -> String {
    hex(sha1::Sha1::digest(text))
}

pub(crate) fn sha256(text: &str) -> String {
    hex(sha2::Sha256::digest(text))
}

pub(crate) fn sha512(text: &str) -> String {
    hex(sha2::Sha512::digest(text))
}

pub(crate) fn adler32(text: &str) -> String {
    adler2::adler32_slice(text.as_bytes()).to_string()
}

pub(crate) fn uuid(mut bytes: [u8; 16], version: u8) -> String {
    bytes[6] = bytes[6] & 0x0f | version << 4;
    bytes[8] = bytes[8] & 0x3f | 0x80;
    [0..4, 4..6, 6..8, 8..10, 10..16].map(|part| hex(&bytes[part])).join("-")
}

/// The version 5 UUID of a name in the nil namespace.
pub(crate) fn uuid_of(name: &str) -> String {
    let hash = sha1::Sha1::new().chain_update([0; 16]).chain_update(name).finalize();
    uuid(std::array::from_fn(|at| hash[at]), 5)
}

pub(crate) fn base64(bytes: impl AsRef<[u8]>) -> String {
    BASE64.encode(bytes.as_ref())
}

/// What could be decoded, and Go's complaint if that is not all. Sprig returns the complaint as if it were the data.
pub(crate) struct Decoded {
    pub(crate) bytes: Vec<u8>,
    pub(crate) error: Option<String>,
}

pub(crate) fn from_base64(text: &str) -> Decoded {
    static LENIENT: LazyLock<Encoding> = LazyLock::new(|| lenient(&BASE64));
    let symbols: Vec<(usize, u8)> = text.bytes().enumerate().filter(|(_, byte)| !b"\r\n".contains(byte)).collect();
    let is_digit = |byte: u8| byte.is_ascii_alphanumeric() || b"+/".contains(&byte);
    let digits = symbols.iter().take_while(|(_, byte)| is_digit(*byte)).count();
    let (whole, rest) = (digits - digits % 4, &symbols[digits..]);
    let (good, bad) = match (digits % 4, rest) {
        (0, []) => (whole, None),
        (spare, []) => (whole, Some(text.len() - spare)),
        (2, [(_, b'='), (_, b'='), after @ ..]) | (3, [(_, b'='), after @ ..]) => {
            (whole + 4, after.first().map(|(at, _)| *at))
        }
        (2, [(_, b'=')]) => (whole, Some(text.len())),
        (2, [(_, b'='), (at, _), ..]) => (whole, Some(at - 1)),
        (_, [(at, _), ..]) => (whole, Some(*at)),
    };
    let good: Vec<u8> = symbols[..good].iter().map(|(_, byte)| *byte).collect();
    let error = bad.map(|at| format!("illegal base64 data at input byte {at}"));
    Decoded { bytes: LENIENT.decode(&good).unwrap_or_default(), error }
}

/// Go does not mind stray bits in the last digit.
fn lenient(encoding: &Encoding) -> Encoding {
    let mut specification = encoding.specification();
    specification.check_trailing_bits = false;
    specification.encoding().unwrap_or_else(|_| encoding.clone())
}
