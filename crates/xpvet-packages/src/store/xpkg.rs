//! Finds `package.yaml` in a `.xpkg` file, which is an image as `docker save` writes it. Nothing is unpacked to disk.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek};

use flate2::bufread::MultiGzDecoder;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value as Json;
use tar::Archive;

use super::files::read_limited;

const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Manifest {
    config: String,
    layers: Vec<String>,
}

pub(super) fn package_yaml(file: &File) -> io::Result<Vec<u8>> {
    let image = Image::open(file).map_err(|_| malformed("it is not a whole tar archive"))?;
    let [manifest]: [Manifest; 1] = image.json("manifest.json")?;
    let config: Json = image.json(&manifest.config)?;
    let labels = config.pointer("/config/Labels").and_then(Json::as_object).into_iter().flatten();
    let mut bases = labels.filter(|(_, role)| *role == "base");
    let digest = bases.find_map(|(label, _)| label.strip_prefix("io.crossplane.xpkg:sha256:"));
    let base = digest.and_then(|digest| manifest.layers.iter().find(|layer| layer.contains(digest)));
    // With no layer marked as the base, later layers cover earlier ones.
    for layer in base.map_or(&manifest.layers[..], std::slice::from_ref).iter().rev() {
        if let Some(stream) = in_layer(image.member(layer)?)? {
            return Ok(stream);
        }
    }
    Err(malformed("no layer holds `package.yaml`"))
}

fn in_layer(layer: impl Read) -> io::Result<Option<Vec<u8>>> {
    let mut layer = BufReader::new(layer);
    let is_compressed = layer.fill_buf()?.starts_with(&GZIP_MAGIC);
    let tar: Box<dyn Read> = if is_compressed { Box::new(MultiGzDecoder::new(layer)) } else { Box::new(layer) };
    for entry in Archive::new(tar).entries()? {
        let entry = entry?;
        if member_name(&entry.path_bytes()) == "package.yaml" {
            return read_limited(entry).map(Some);
        }
    }
    Ok(None)
}

struct Image<'a> {
    file: &'a File,
    /// The offset and size of each member.
    members: BTreeMap<String, (u64, u64)>,
}

impl<'a> Image<'a> {
    fn open(file: &'a File) -> io::Result<Self> {
        let mut members = BTreeMap::new();
        for entry in Archive::new(file).entries_with_seek()? {
            let entry = entry?;
            members.insert(member_name(&entry.path_bytes()), (entry.raw_file_position(), entry.size()));
        }
        Ok(Self { file, members })
    }

    fn member(&self, name: &str) -> io::Result<impl Read> {
        let &(offset, size) = self.members.get(name).ok_or_else(|| malformed(&format!("it has no `{name}`")))?;
        let mut file = self.file;
        file.seek(io::SeekFrom::Start(offset))?;
        Ok(file.take(size))
    }

    fn json<T: DeserializeOwned>(&self, name: &str) -> io::Result<T> {
        let bytes = read_limited(self.member(name)?)?;
        serde_json::from_slice(&bytes).map_err(|error| malformed(&format!("its `{name}` is malformed: {error}")))
    }
}

fn member_name(path: &[u8]) -> String {
    String::from_utf8_lossy(path).trim_start_matches("./").trim_start_matches('/').to_owned()
}

fn malformed(cause: &str) -> io::Error {
    io::Error::other(format!("not a package as `crossplane xpkg build` writes it: {cause}"))
}
