//! From a tag or digest to a package's `package.yaml`, with every step checked against its digest.

use std::collections::BTreeMap;

use serde::Deserialize;
use sha2::{Digest, Sha256};
use smol_str::SmolStr;

use super::http::Call;
use super::{MAX_DOCUMENT_BYTES, Meter, Repository};
use crate::is_digest;
use crate::layer::{self, MAX_MEBIBYTES};

const MEDIA_TYPES: &str = "application/vnd.oci.image.index.v1+json, application/vnd.oci.image.manifest.v1+json, \
    application/vnd.docker.distribution.manifest.list.v2+json, application/vnd.docker.distribution.manifest.v2+json";
/// Crossplane's own limit.
const MAX_LAYERS: usize = 256;

/// An image, or an index of one image for each platform.
#[derive(Deserialize)]
pub(crate) struct Manifest {
    #[serde(skip)]
    pub(crate) digest: SmolStr,
    manifests: Option<Vec<Descriptor>>,
    config: Option<Descriptor>,
    layers: Option<Vec<Descriptor>>,
}

#[derive(Deserialize)]
struct Descriptor {
    digest: String,
    size: u64,
    annotations: Option<BTreeMap<String, String>>,
    platform: Option<Platform>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Platform {
    os: String,
    architecture: String,
}

impl Descriptor {
    fn is_base(&self) -> bool {
        self.annotations.as_ref().and_then(|all| all.get("io.crossplane.xpkg")).is_some_and(|role| role == "base")
    }

    /// It becomes part of an address.
    fn checked_digest(&self) -> Result<&str, String> {
        is_digest(&self.digest).then_some(&*self.digest).ok_or_else(|| "its manifest has a malformed digest".to_owned())
    }
}

impl Repository<'_> {
    /// `None` if there is no such tag or digest.
    pub(crate) fn manifest(&mut self, name: &str) -> Result<Option<Manifest>, String> {
        let url = self.url(&format!("manifests/{name}"))?;
        let Some(reply) = self.get(Call { accept: MEDIA_TYPES, ..Call::to(&url) })? else { return Ok(None) };
        let digest = digest_of(&reply.body);
        let promised =
            [Some(name), reply.header("docker-content-digest")].into_iter().flatten().find(|it| is_digest(it));
        promised.map_or(Ok(()), |promised| compare("manifest", promised, &digest))?;
        Ok(Some(Manifest { digest: digest.into(), ..reply.json("manifest")? }))
    }

    /// Downloads only the layer that is marked as the base, if one is.
    pub(crate) fn package_yaml(&mut self, manifest: Manifest, meter: Meter<'_>) -> Result<Vec<u8>, String> {
        let Manifest { config, layers, .. } = self.image(manifest)?;
        let layers = layers.unwrap_or_default();
        if layers.len() > MAX_LAYERS {
            return Err(format!("it has more than {MAX_LAYERS} layers"));
        }
        let mut bases: Vec<&Descriptor> = layers.iter().filter(|layer| layer.is_base()).collect();
        if let Some(config) = config.filter(|_| bases.is_empty()) {
            let config =
                serde_json::from_slice(&self.blob(&config, MAX_DOCUMENT_BYTES, &|_, _| ())?).unwrap_or_default();
            bases.extend(
                layer::labelled_base(&config).and_then(|hex| layers.iter().find(|it| it.digest.ends_with(hex))),
            );
        }
        if bases.len() > 1 {
            return Err("more than one of its layers is marked as the base".to_owned());
        }
        let open = |layer| {
            self.blob(layer, MAX_MEBIBYTES << 20, meter).map(std::io::Cursor::new).map_err(std::io::Error::other)
        };
        layer::package_yaml(&layers, bases.pop(), open).map_err(|cause| cause.to_string())
    }

    /// The schemas are the same on every platform, so any will do where Crossplane's default is missing.
    fn image(&mut self, manifest: Manifest) -> Result<Manifest, String> {
        let Some(images) = &manifest.manifests else { return Ok(manifest) };
        let rank = |image: &&Descriptor| {
            image.platform.as_ref().map_or((true, true), |it| (it.os != "linux", it.architecture != "amd64"))
        };
        let digest = images.iter().min_by_key(rank).ok_or("its index lists no image")?.checked_digest()?;
        self.manifest(digest)?.ok_or_else(|| format!("the registry lacks its image {digest}"))
    }

    fn blob(&mut self, descriptor: &Descriptor, max_bytes: u64, meter: Meter<'_>) -> Result<Vec<u8>, String> {
        if descriptor.size > max_bytes {
            return Err(format!("a part of it is larger than the limit of {} MiB", max_bytes >> 20));
        }
        let digest = descriptor.checked_digest()?;
        let url = self.url(&format!("blobs/{digest}"))?;
        let reply = self.get(Call { max_bytes: descriptor.size, meter, ..Call::to(&url) })?;
        let body = reply.ok_or_else(|| format!("the registry lacks its layer {digest}"))?.body;
        compare("layer", digest, &digest_of(&body)).map(|()| body)
    }
}

fn digest_of(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().fold("sha256:".to_owned(), |text, byte| text + &format!("{byte:02x}"))
}

fn compare(what: &str, promised: &str, found: &str) -> Result<(), String> {
    if promised == found {
        Ok(())
    } else {
        Err(format!("its {what} should have the digest {promised}, but has {found}"))
    }
}
