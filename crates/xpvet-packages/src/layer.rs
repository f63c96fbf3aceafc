//! Finds `package.yaml` in the layers of an image. Nothing is unpacked to disk.

use std::io::{self, BufRead, BufReader, Read};

use flate2::bufread::MultiGzDecoder;
use serde_json::Value as Json;
use tar::Archive;

/// Crossplane's own limit for the contents of a package.
pub(crate) const MAX_MEBIBYTES: u64 = 200;
/// For a whole layer, which may hold a provider's program as well.
const MAX_UNPACKED_GIBIBYTES: u64 = 2;
const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];
const ZSTD_MAGIC: [u8; 4] = [0x28, 0xb5, 0x2f, 0xfd];

/// The hex digits of the digest of the layer that an image's configuration marks as the base.
pub(crate) fn labelled_base(config: &Json) -> Option<&str> {
    let mut bases = config.pointer("/config/Labels")?.as_object()?.iter().filter(|(_, role)| *role == "base");
    bases.find_map(|(label, _)| label.strip_prefix("io.crossplane.xpkg:sha256:"))
}

/// With no layer marked as the base, later layers cover earlier ones.
pub(crate) fn package_yaml<'a, L, R: Read>(
    layers: &'a [L],
    base: Option<&'a L>,
    mut open: impl FnMut(&'a L) -> io::Result<R>,
) -> io::Result<Vec<u8>> {
    for layer in base.map_or(layers, std::slice::from_ref).iter().rev() {
        if let Some(stream) = search(open(layer)?, base.is_some())? {
            return Ok(stream);
        }
    }
    Err(no_package())
}

fn search(layer: impl Read, is_base: bool) -> io::Result<Option<Vec<u8>>> {
    let mut layer = BufReader::new(layer);
    let start = layer.fill_buf()?;
    if start.starts_with(&ZSTD_MAGIC) {
        return Err(io::Error::other("a layer is compressed with zstd, and only gzip is read"));
    }
    let is_compressed = start.starts_with(&GZIP_MAGIC);
    let tar: Box<dyn Read> = if is_compressed { Box::new(MultiGzDecoder::new(layer)) } else { Box::new(layer) };
    let mut archive = Archive::new(tar.take(MAX_UNPACKED_GIBIBYTES << 30));
    let found = search_archive(&mut archive, is_base);
    if archive.into_inner().limit() == 0 {
        return Err(io::Error::other(format!(
            "a layer unpacks to more than the limit of {MAX_UNPACKED_GIBIBYTES} GiB"
        )));
    }
    found
}

fn search_archive(archive: &mut Archive<impl Read>, is_base: bool) -> io::Result<Option<Vec<u8>>> {
    let (mut found, mut is_deleted) = (None, false);
    for entry in archive.entries()? {
        let entry = entry.map_err(|_| io::Error::other("a layer is not a whole tar archive"))?;
        let name = member_name(&entry.path_bytes());
        if name.split('/').any(|part| part == "..") {
            return Err(io::Error::other(format!("a layer holds `{name}`, a path that leads out of it")));
        }
        is_deleted |= name == ".wh.package.yaml";
        if found.is_none() && (name == "package.yaml" || (is_base && name.ends_with("/package.yaml"))) {
            if !entry.header().entry_type().is_file() {
                return Err(io::Error::other("its `package.yaml` is not a plain file"));
            }
            if entry.size() > MAX_MEBIBYTES << 20 {
                return Err(too_large());
            }
            found = Some(read_limited(entry)?);
        }
    }
    if is_deleted && found.is_none() { Err(no_package()) } else { Ok(found) }
}

pub(crate) fn member_name(path: &[u8]) -> String {
    String::from_utf8_lossy(path).trim_start_matches("./").trim_start_matches('/').to_owned()
}

/// Reads no more than a package may hold.
pub fn read_limited(reader: impl Read) -> io::Result<Vec<u8>> {
    let mut reader = reader.take((MAX_MEBIBYTES << 20) + 1);
    let mut bytes = Vec::new();
    reader.read_to_end(&mut bytes)?;
    if reader.limit() == 0 { Err(too_large()) } else { Ok(bytes) }
}

fn too_large() -> io::Error {
    io::Error::other(format!("it holds more than {MAX_MEBIBYTES} MiB, the limit for one file"))
}

fn no_package() -> io::Error {
    io::Error::other("it is not a Crossplane package: no layer holds `package.yaml`")
}
