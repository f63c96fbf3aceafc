//! Finds `package.yaml` in a `.xpkg` file, which is an image as `docker save` writes it.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read, Seek};

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value as Json;
use tar::Archive;

use crate::layer::{self, member_name, read_limited};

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
    let base = layer::labelled_base(&config).and_then(|hex| manifest.layers.iter().find(|layer| layer.contains(hex)));
    layer::package_yaml(&manifest.layers, base, |layer| image.member(layer))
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

fn malformed(cause: &str) -> io::Error {
    io::Error::other(format!("not a package as `crossplane xpkg build` writes it: {cause}"))
}
