use serde_json::json;
use xpvet_packages::{SchemaStore, Version, catalog};
use xpvet_schema::Scope;

use crate::fixture::{Folder, GROUP, contents, crd, gzip, meta};

fn tar(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut builder = tar::Builder::new(Vec::new());
    for (name, bytes) in members {
        let mut header = tar::Header::new_gnu();
        header.set_size(bytes.len() as u64);
        builder.append_data(&mut header, name, *bytes).unwrap();
    }
    builder.into_inner().unwrap()
}

fn xpkg(labels: serde_json::Value) -> Vec<u8> {
    let layer = |kind| gzip(tar(&[("package.yaml", (meta("db") + &crd(GROUP, kind, "size")).as_bytes())]));
    let manifest = json!([{"Config": "sha256:cc", "Layers": ["a1.tar.gz", "b2.tar.gz", "c3.tar.gz"]}]);
    tar(&[
        ("sha256:cc", json!({"config": {"Labels": labels}}).to_string().as_bytes()),
        ("a1.tar.gz", &layer("Lower")),
        ("b2.tar.gz", &layer("Upper")),
        ("c3.tar.gz", &gzip(tar(&[("bin/provider", b"")]))),
        ("manifest.json", manifest.to_string().as_bytes()),
    ])
}

#[test]
fn reads_every_form_of_file() {
    let yaml = crd(GROUP, "Disk", "size");
    let object = xpvet_syntax::yaml::parse(&yaml).remove(0).root.unwrap().to_json();
    let mrd = yaml.replace("k8s.io/v1", "crossplane.io/v1alpha1").replace("CustomResource", "ManagedResource");
    for (name, bytes, expected) in [
        ("deep/down/a.yml", yaml.clone().into_bytes(), "Disk.size"),
        ("a.yaml", format!("\u{feff}{}", yaml.replace('\n', "\r\n")).into_bytes(), "Disk.size"),
        ("a.yaml", mrd.into_bytes(), "Disk.size"),
        ("a.yaml.gz", gzip(&yaml), "Disk.size"),
        ("a.json", object.to_string().into_bytes(), "Disk.size"),
        ("a.json", json!({"kind": "List", "items": [object]}).to_string().into_bytes(), "Disk.size"),
        ("a.xpkg", xpkg(json!({"io.crossplane.xpkg:sha256:a1": "base"})), "Lower.size"),
        ("a.xpkg", xpkg(json!(null)), "Upper.size"),
        ("a.txt", yaml.clone().into_bytes(), ""),
        (".git/a.yaml", yaml.clone().into_bytes(), ""),
    ] {
        assert_eq!(contents(&Folder::new().write(name, bytes).open()), expected, "{name}");
    }
}

#[test]
fn keeps_the_whole_definition() {
    let folder = Folder::new();
    let kinds = folder.write("a.yaml", crd(GROUP, "Disk", "size")).open().kinds(GROUP);
    let disk = &kinds[0].definition;
    assert_eq!((disk.group.as_str(), disk.plural.as_str(), disk.scope), (GROUP, "things", Scope::Cluster));
    let size = disk.served("v1").unwrap().schema.get().unwrap().property("size").unwrap();
    assert_eq!(size.default.as_ref().unwrap().0, 3);
    assert_eq!(size.constraints.as_ref().unwrap().complaint(&json!(10)).unwrap(), "must be at most 9");
}

#[test]
fn names_the_origin() {
    let disk = crd(GROUP, "Disk", "size");
    let package = meta("from-meta") + &disk;
    let version = Some(Version::new(1, 2, 0));
    for (file, text, name, version, is_package) in [
        ("disk.yaml", &disk, "disk.yaml", None, false),
        ("db.yaml", &package, "from-meta", None, true),
        ("db@v1.2.0.yaml", &package, "db", version.clone(), true),
        ("r.io/acme/db@v1.2.0/package.yaml", &disk, "db", version, true),
        ("two.yaml", &(meta("other") + &package), "two.yaml", None, false),
    ] {
        let origin = Folder::new().write(file, text).open().kinds(GROUP)[0].origin.clone();
        assert_eq!((origin.name.as_str(), &origin.version, origin.is_package), (name, &version, is_package), "{file}");
    }
}

#[test]
fn identifies_a_package_by_its_groups() {
    for (file, group, rank) in [
        ("provider-aws@v1.0.0.yaml", "s3.aws.upbound.io", 1),
        ("provider-aws@v1.0.0.yaml", "s3.aws.crossplane.io", 0),
        ("buckets.yaml", "s3.aws.upbound.io", 0),
    ] {
        let kinds = Folder::new().write(file, crd(group, "Bucket", "size")).open().kinds(group);
        assert_eq!(kinds[0].origin.ids, [catalog::providers_of(group).remove(rank)], "{file} with {group}");
    }
}

#[test]
fn reads_a_configuration() {
    let text = "
apiVersion: meta.pkg.crossplane.io/v1
kind: Configuration
metadata: {name: shop}
spec:
  dependsOn:
    - {provider: r.io/acme/db, version: '>=v1'}
    - {apiVersion: pkg.crossplane.io/v1, kind: Function, package: r.io/acme/tags, version: v2}
---
apiVersion: apiextensions.crossplane.io/v1
kind: CompositeResourceDefinition
spec: {group: shop.example.org, names: {kind: XShop}, versions: [{name: 'on', served: yes}]}
";
    let folder = Folder::new();
    let store = folder.write("shop.yaml", text).open();
    let (origin, xrd) = &store.xrds("shop.example.org")[0];
    assert_eq!(xrd.at(&["spec", "versions"]).unwrap().to_json(), json!([{"name": "on", "served": true}]));
    let needs = origin.depends_on.iter().map(|it| format!("{} {} {}", it.kind, it.reference().unwrap(), it.pin()));
    assert_eq!(needs.collect::<Vec<_>>(), ["Provider r.io/acme/db >=v1", "Function r.io/acme/tags v2"]);
    assert_eq!(store.packages().collect::<Vec<_>>(), [origin]);
}

#[test]
fn leaves_crossplanes_own_groups_to_the_embedded_data() {
    let text = crd("pkg.crossplane.io", "Lock", "size") + &crd(GROUP, "Disk", "size");
    assert_eq!(Folder::new().write("a.yaml", text).open().groups().collect::<Vec<_>>(), [GROUP]);
}

#[test]
fn a_broken_document_is_listed_and_makes_its_package_incomplete() {
    let folder = Folder::new();
    let store = folder.write("db.yaml", meta("db") + "---\na: b: c\n" + &crd(GROUP, "Disk", "size")).open();
    assert_eq!(contents(&store), "Disk.size");
    assert_eq!(store.skipped().map(|skipped| skipped.line).collect::<Vec<_>>(), [6]);
    assert_eq!(store.packages().count(), 0);
}

#[test]
fn a_file_counts_once() {
    let folder = Folder::new();
    folder.write("a.yaml", crd(GROUP, "Disk", "size"));
    let store = SchemaStore::open(&[folder.path("schemas"), folder.path("schemas/a.yaml")], None).unwrap();
    assert_eq!(contents(&store), "Disk.size");
}

#[test]
fn an_unreadable_file_is_named_with_the_cause() {
    let packed = gzip(crd(GROUP, "Disk", "size"));
    for (name, bytes, cause) in [
        ("a.yaml", vec![0xff, 0xfe], "not UTF-8"),
        ("a.yaml.gz", b"plain text, not packed".to_vec(), "gzip"),
        ("a.yaml.gz", packed[..packed.len() - 4].to_vec(), "end of file"),
        ("a.yaml.gz", gzip(vec![b'#'; 1 << 20]).repeat(201), "more than 200 MiB"),
        ("a.xpkg", b"kind: Provider".to_vec(), "not a whole tar archive"),
        ("a.xpkg", tar(&[("other", b"")]), "no `manifest.json`"),
        ("a.xpkg", xpkg(json!({"io.crossplane.xpkg:sha256:c3": "base"})), "no layer holds"),
    ] {
        let message = Folder::new().write(name, bytes).try_open().unwrap_err().to_string();
        assert!(message.contains(name) && message.contains(cause), "{message}");
    }
    let empty = Folder::new();
    assert_eq!(empty.try_open().unwrap_err().path, empty.path("schemas"));
}
