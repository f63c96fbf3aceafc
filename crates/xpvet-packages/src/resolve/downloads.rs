//! The downloaded packages. Unlike their indexes they cannot be rebuilt offline, so they are never pruned.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use sha2::{Digest, Sha256};

use super::Request;
use super::lock::Choice;
use crate::store::{Cache, Source, pack};

const FOLDER: &str = "packages-v1";

pub(super) struct Downloads {
    folder: PathBuf,
    cache: Cache,
}

impl Downloads {
    pub(super) fn new(cache_dir: &Path) -> Self {
        Self { folder: cache_dir.join(FOLDER), cache: Cache::new(Some(cache_dir)) }
    }

    /// What the request resolved to when it was last fetched.
    pub(super) fn choice(&self, request: &Request) -> Option<Choice> {
        pack::read_root(File::open(self.choice_path(request)).ok()?)
    }

    pub(super) fn remember(&self, request: &Request, choice: &Choice) -> Result<(), String> {
        self.write(&self.choice_path(request), &pack::Writer::default().finish(choice))
    }

    pub(super) fn open(&self, digest: &str) -> io::Result<Source> {
        Source::of_download(self.stream_path(digest), digest, &self.cache)
    }

    /// Whether the package is there, and passes its checksum.
    pub(super) fn is_intact(&self, digest: &str) -> bool {
        let unpack = |file| io::copy(&mut GzDecoder::new(file), &mut io::sink());
        File::open(self.stream_path(digest)).and_then(unpack).is_ok_and(|length| length > 0)
    }

    pub(super) fn keep(&self, digest: &str, stream: &[u8]) -> Result<(), String> {
        let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
        let packed = encoder.write_all(stream).and_then(|()| encoder.finish()).map_err(|cause| cause.to_string())?;
        self.write(&self.stream_path(digest), &packed)
    }

    fn write(&self, path: &Path, bytes: &[u8]) -> Result<(), String> {
        let written = fs::create_dir_all(&self.folder).and_then(|()| self.cache.write_at(path, bytes));
        written.map_err(|cause| format!("cannot write to {}: {cause}", self.folder.display()))
    }

    fn choice_path(&self, request: &Request) -> PathBuf {
        let hash = Sha256::digest(request.to_string());
        self.folder.join(format!("{:032x}.choice", u128::from_be_bytes(std::array::from_fn(|at| hash[at]))))
    }

    fn stream_path(&self, digest: &str) -> PathBuf {
        self.folder.join(format!("{}.yaml.gz", digest.replace(':', "-")))
    }
}
