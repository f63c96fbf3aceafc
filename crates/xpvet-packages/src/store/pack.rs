//! The format of a cache file: values that are read one at a time, each with a checksum.
//!
//! A pack starts with the span of its root value. Values refer to other values by their spans.

use std::io::{Read, Seek, SeekFrom};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// Room for the longest encoding of a span.
const HEADER: usize = 32;
/// A damaged span may claim any length.
const MAX_RESERVED: u64 = 1 << 20;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Span {
    offset: u64,
    len: u64,
    checksum: u32,
}

pub(crate) struct Writer(Vec<u8>);

impl Default for Writer {
    fn default() -> Self {
        Self(vec![0; HEADER])
    }
}

impl Writer {
    /// Appends what [`encode`] gave.
    pub(super) fn add(&mut self, value: &[u8]) -> Span {
        let span = Span { offset: self.0.len() as u64, len: value.len() as u64, checksum: checksum(value) };
        self.0.extend_from_slice(value);
        span
    }

    pub(crate) fn finish(mut self, root: &impl Serialize) -> Vec<u8> {
        let header = encode(&self.add(&encode(root)));
        self.0[..header.len()].copy_from_slice(&header);
        self.0
    }
}

/// A value that cannot be encoded is stored as no bytes, which do not decode.
pub(super) fn encode(value: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(value).unwrap_or_default()
}

/// `None` if the pack is damaged there.
pub(super) fn read<T: DeserializeOwned>(mut pack: impl Read + Seek, span: Span) -> Option<T> {
    pack.seek(SeekFrom::Start(span.offset)).ok()?;
    let mut bytes = Vec::with_capacity(span.len.min(MAX_RESERVED) as usize);
    pack.take(span.len).read_to_end(&mut bytes).ok()?;
    (checksum(&bytes) == span.checksum).then(|| postcard::from_bytes(&bytes).ok())?
}

pub(crate) fn read_root<T: DeserializeOwned>(mut pack: impl Read + Seek) -> Option<T> {
    let mut header = [0; HEADER];
    pack.read_exact(&mut header).ok()?;
    read(pack, postcard::from_bytes(&header).ok()?)
}

fn checksum(bytes: &[u8]) -> u32 {
    let mut crc = flate2::Crc::new();
    crc.update(bytes);
    crc.sum()
}
