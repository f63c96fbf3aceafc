//! Small packages in a temporary folder.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use flate2::Compression;
use flate2::write::GzEncoder;
use tempfile::TempDir;
use xpvet_packages::{SchemaStore, StoreError, StoredKind};

pub(crate) const GROUP: &str = "db.example.org";

pub(crate) struct Folder(TempDir);

impl Folder {
    pub(crate) fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Writes under `schemas/`, always with the same old time, so that the cache trusts the file's stamp.
    pub(crate) fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        let path = self.path("schemas").join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, contents).unwrap();
        make_old(&path);
        self
    }

    pub(crate) fn try_open(&self) -> Result<SchemaStore, StoreError> {
        SchemaStore::open(&[self.path("schemas")], Some(&self.path("cache")))
    }

    pub(crate) fn open(&self) -> SchemaStore {
        self.try_open().unwrap()
    }

    pub(crate) fn packs(&self) -> Vec<PathBuf> {
        fs::read_dir(self.path("cache/schemas-v4")).unwrap().map(|entry| entry.unwrap().path()).collect()
    }
}

pub(crate) fn make_old(path: &Path) {
    let time = SystemTime::UNIX_EPOCH + Duration::from_secs(1_000_000_000);
    File::options().write(true).open(path).unwrap().set_modified(time).unwrap();
}

pub(crate) fn crd(group: &str, kind: &str, field: &str) -> String {
    format!(
        "---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
spec:
  group: {group}
  names: {{kind: {kind}, plural: things}}
  scope: Cluster
  versions:
    - name: v1
      served: true
      schema: {{openAPIV3Schema: {{type: object, properties: {{{field}: {{type: integer, default: 3, maximum: 9}}}}}}}}
"
    )
}

pub(crate) fn meta(name: &str) -> String {
    format!("---\napiVersion: meta.pkg.crossplane.io/v1\nkind: Provider\nmetadata: {{name: {name}}}\n")
}

pub(crate) fn gzip(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes.as_ref()).unwrap();
    encoder.finish().unwrap()
}

/// Each kind of [`GROUP`] with its fields, as `Kind.field`.
pub(crate) fn contents(store: &SchemaStore) -> String {
    let describe = |StoredKind { definition, .. }: &StoredKind| {
        let fields = definition.versions[0].schema.get().into_iter().flat_map(|schema| schema.properties.keys());
        fields.fold(definition.kind.to_string(), |text, field| format!("{text}.{field}"))
    };
    store.kinds(GROUP).iter().map(describe).collect::<Vec<_>>().join(" ")
}
