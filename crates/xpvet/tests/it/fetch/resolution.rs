use serde_json::json;

use super::{GROUP, Rig, provider};
use crate::registry::{Registry, Response, crd, install, layer, meta, object};
use crate::sandbox::Output;

#[test]
fn check_uses_what_was_fetched_and_never_the_network() {
    let rig = Rig::new();
    assert_eq!(rig.judge(), None);
    assert!(rig.registry.requests().is_empty());
    assert!(rig.fetch("").stderr.contains("1 downloaded, 0 already cached, 0 failed"));
    assert_eq!(rig.registry.requests().iter().filter(|request| request.path.contains("/blobs/")).count(), 1);
    rig.assert_judged_by("v1.0.0");
    assert!(rig.fetch("").stderr.contains("0 downloaded, 1 already cached"));
    assert!(rig.registry.requests().is_empty());
}

#[test]
fn check_can_fetch_first_also_for_standard_input() {
    let rig = Rig::new();
    assert!(rig.project.findings("--fetch").contains(&"table.yaml unknown-field".to_owned()));
    rig.push("v2.0.0");
    let stream = install("Provider", &rig.source("provider-db:v2.0.0")) + &rig.project.read("table.yaml");
    Output::of(&mut rig.project.command("check --fetch --format short -"), &stream).assert_prints("provider-db v2.0.0");
}

#[test]
fn a_constraint_takes_the_highest_full_version_from_all_pages() {
    let rig = Rig::new();
    for tag in ["latest", "v1", "v1.10.0", "v1.11", "v1.12.0-rc.1", "v1.9.0", "v2.0.0", "0.5.0"] {
        rig.push(tag);
    }
    for (constraint, version) in
        [(">=v1.0.0, <2.0.0", "v1.10.0"), ("v1", "v1.10.0"), ("*", "v2.0.0"), ("v0.5.0", "v0.5.0")]
    {
        rig.depend_on(constraint);
        rig.fetch("");
        rig.assert_judged_by(version);
    }
    rig.depend_on(">=v3.0.0");
    rig.assert_fetch_fails("no tag fits; the newest is v2.0.0");
}

#[test]
fn a_constraint_means_what_it_does_to_the_projects_crossplane() {
    let rig = Rig::new();
    rig.push("v2.1.0");
    rig.depend_on("<v2");
    for (crossplane, version) in [("1.20", "v2.1.0"), ("2.3", "v1.0.0")] {
        rig.fetch(&format!("--crossplane-version {crossplane}"));
        rig.assert_judged_by(version);
    }
}

#[test]
fn digests_and_moving_tags_are_exact_pins() {
    let rig = Rig::new();
    let digest = rig.push("v1");
    rig.push("latest");
    for suffix in [&format!("@{digest}"), ":v1", ""] {
        rig.install(suffix);
        rig.fetch("");
        rig.assert_judged_by("");
    }
    rig.depend_on(&digest);
    rig.fetch("");
    rig.assert_judged_by("");
}

#[test]
fn a_configuration_brings_its_xrds_providers_and_functions_and_hides_no_others() {
    let rig = Rig::new();
    let entry = |kind: &str, name: &str| format!("{{{kind}: '{}', version: '>=v1.0.0'}}", rig.source(name));
    let xrd = crd("platform.example.org", "Store", "size")
        .replace("apiextensions.k8s.io", "apiextensions.crossplane.io")
        .replace("CustomResource", "CompositeResource");
    let inner =
        [entry("provider", "provider-aws-s3"), entry("function", "function-tags"), entry("configuration", "outer")];
    let packages = [
        ("outer", meta("Configuration", &entry("configuration", "inner"))),
        ("inner", meta("Configuration", &inner.join(", ")) + &xrd),
        ("function-tags", meta("Function", "")),
        (
            "provider-aws-s3",
            meta("Provider", &entry("provider", "provider-family-aws")) + &crd("s3.aws.upbound.io", "Bucket", "size"),
        ),
        ("provider-family-aws", meta("Provider", "") + &crd("aws.upbound.io", "ProviderConfig", "size")),
    ];
    packages.iter().for_each(|(name, package)| _ = rig.registry.push(name, "v1.0.0", package));
    let step = |name| format!("{{step: {name}, functionRef: {{name: acme-function-{name}}}}}");
    let composition = format!(
        "apiVersion: apiextensions.crossplane.io/v1\nkind: Composition\nmetadata: {{name: store}}\nspec:\n  mode: Pipeline\n  \
         compositeTypeRef: {{apiVersion: platform.example.org/v1, kind: Store}}\n  pipeline: [{}, {}]\n",
        step("tags"),
        step("absent"),
    );
    let own = install("Configuration", &rig.source("outer:v1.0.0"))
        + &install("Function", &rig.source("function-tags:v1.0.0"));
    (rig.project.write("packages.yaml", own).write("composition.yaml", composition))
        .write("store.yaml", object("platform.example.org", "Store", "unheardOf"))
        .write("bucket.yaml", object("s3.aws.upbound.io", "Bucket", "unheardOf"))
        .write("config.yaml", object("aws.upbound.io", "ProviderConfig", "unheardOf"))
        .write("queue.yaml", object("sqs.aws.upbound.io", "Queue", "size"));
    assert_eq!(rig.project.findings(""), [""; 0]);
    rig.project.run("check").assert_prints("not at hand): ").assert_prints("run `xpvet fetch`");
    assert!(rig.fetch("").stderr.contains("5 downloaded"));
    let expected = [
        "bucket.yaml unknown-field",
        "composition.yaml unknown-function",
        "config.yaml unknown-field",
        "store.yaml unknown-field",
    ];
    assert_eq!(rig.project.findings(""), expected);
    let output = rig.project.run("check --format short");
    assert_eq!(output.assert_prints("[undeclared-provider]: `Queue`").stdout.matches("undeclared-provider").count(), 1);
}

#[test]
fn a_members_pin_leads_to_whichever_family_it_resolved_to() {
    let rig = Rig::new();
    let family = format!("{{provider: '{}', version: '>= 0.0.0'}}", rig.source("provider-family-aws"));
    rig.registry.push("provider-aws-s3", "v1.0.0", &meta("Provider", &family));
    rig.registry.push(
        "provider-family-aws",
        "v2.0.0",
        &(meta("Provider", "") + &crd("aws.upbound.io", "Table", "rows")),
    );
    rig.project.write("packages.yaml", install("Provider", &rig.source("provider-aws-s3:v1.0.0")));
    rig.project.write("table.yaml", object("aws.upbound.io", "Table", "unheardOf"));
    rig.fetch("");
    assert_eq!(rig.judge().unwrap(), "provider-family-aws v2.0.0");
}

#[test]
fn an_installed_package_satisfies_a_dependency() {
    let rig = Rig::new();
    rig.push("v2.0.0");
    let entry = format!("{{provider: '{}', version: '>=v1.0.0'}}", rig.source("provider-db"));
    rig.registry.push("platform", "v1.0.0", &meta("Configuration", &entry));
    rig.project.write("platform.yaml", install("Configuration", &rig.source("platform:v1.0.0")));
    assert!(rig.fetch("").stderr.contains("2 downloaded"));
    rig.assert_judged_by("v1.0.0");
}

#[test]
fn what_no_registry_has_is_not_asked_for() {
    let rig = Rig::new();
    let function = install("Function", &rig.source("function-local:v1.0.0"));
    (rig.project.write("a.yaml", format!("{function}  packagePullPolicy: Never\n")))
        .write("b.yaml", function.replace("made-up", "b, annotations: {render.crossplane.io/runtime: Development}"))
        .write("c.yaml", install("Provider", &rig.source("provider-other:${VERSION}")))
        .write("d.yaml", install("Configuration", &rig.source("made-up:v1.0.0")))
        .write("package/crossplane.yaml", meta("Configuration", ""));
    let said = rig.fetch("").stderr;
    assert!(said.contains("provider-other:${VERSION}: its name or version") && said.contains("1 downloaded"), "{said}");
}

#[test]
fn the_longest_image_config_prefix_rewrites_the_source() {
    let rig = Rig::new();
    let config = |from: &str, to: &str| {
        let head = "---\napiVersion: pkg.crossplane.io/v1beta1\nkind: ImageConfig\nmetadata: {name: mirror}\n";
        format!("{head}spec: {{matchImages: [{{prefix: '{from}'}}], rewriteImage: {{prefix: '{to}'}}}}\n")
    };
    let configs = config("registry.invalid/team", &format!("{}/acme", rig.registry.host))
        + &config("registry.invalid", &rig.source("no"));
    let entry = "{provider: registry.invalid/team/provider-db, version: '>=v1.0.0'}";
    rig.project.write("mirror.yaml", configs).write("packages.yaml", meta("Configuration", entry));
    rig.fetch("--lock");
    rig.assert_judged_by("v1.0.0");
    assert!(rig.project.read("xpvet.lock").contains("reference = \"registry.invalid/team/provider-db\""));
}

#[test]
fn other_hosts_are_reached_through_the_proxy() {
    let (rig, proxy) = (Rig::new(), Registry::start());
    proxy.spoil(|_, _| Response::status(403));
    rig.project.write("far.yaml", install("Provider", "registry.invalid/acme/provider-far:v1.0.0"));
    let mut command = rig.project.command("fetch");
    let output = Output::of(command.env("ALL_PROXY", format!("http://{}", proxy.host)), "");
    assert!(output.stderr.contains("1 downloaded, 0 already cached, 1 failed"), "{}", output.stderr);
    assert_eq!(proxy.requests().iter().map(|request| &request.path).collect::<Vec<_>>(), ["registry.invalid:443"]);
}

#[test]
fn crossplane_2_has_no_default_registry() {
    let rig = Rig::new();
    rig.project
        .write("xpvet.toml", "crossplane-version = '2'")
        .write("packages.yaml", install("Provider", "acme/db:v1"));
    rig.assert_fetch_fails("it names no registry");
}

#[test]
fn the_schemas_are_found_in_every_layout_of_an_image() {
    let rig = Rig::new();
    let blob = |bytes: &[u8]| rig.registry.blob("provider-db", bytes);
    let (right, wrong) =
        (blob(&layer(&[("./package.yaml", &provider("rows"))])), blob(&layer(&[("package.yaml", "")])));
    let label = format!("io.crossplane.xpkg:{}", right["digest"].as_str().unwrap());
    let labelled = blob(json!({"config": {"Labels": {label: "base"}}}).to_string().as_bytes());
    let image =
        |digest: &str, os: &str| json!({"digest": digest, "size": 1, "platform": {"os": os, "architecture": "amd64"}});
    let layouts = [
        json!({"config": labelled, "layers": [right, wrong]}),
        json!({"config": blob(b"{}"), "layers": [wrong, right, blob(&layer(&[("bin/provider", "")]))]}),
        json!({"manifests": [image(wrong["digest"].as_str().unwrap(), "windows"), image(&rig.push("amd64"), "linux")]}),
    ];
    for (minor, manifest) in (1..).zip(layouts) {
        rig.registry.manifest("provider-db", &format!("v1.{minor}.0"), &manifest);
        rig.install(&format!(":v1.{minor}.0"));
        rig.fetch("");
        rig.assert_judged_by(&format!("v1.{minor}.0"));
    }
}

#[test]
fn check_reads_the_cache_of_crossplanes_cli() {
    let rig = Rig::new();
    for tag in ["v1.0.0", "v1.5.0", "v2.0.0"] {
        let entry = format!(".crossplane/cache/{}@{tag}/package.yaml", rig.source("provider-db").replace(':', "@"));
        rig.project.write(&format!(".home/{entry}"), crd(GROUP, "Table", "rows"));
    }
    rig.assert_judged_by("v1.0.0");
    rig.depend_on("^1.0.0");
    rig.assert_judged_by("v1.5.0");
}

#[test]
fn a_dependency_that_the_projects_own_version_does_not_fit_is_named() {
    let rig = Rig::new();
    rig.push("v2.0.0");
    let entry = format!("{{provider: '{}', version: '<v2.0.0'}}", rig.source("provider-db"));
    rig.registry.push("storage", "v1.0.0", &meta("Configuration", &entry));
    rig.project.write("storage.yaml", install("Configuration", &rig.source("storage:v1.0.0")));
    assert!(!rig.fetch("").stderr.contains("warning"));
    rig.install(":v2.0.0");
    assert!(rig.fetch("").stderr.contains("warning: storage needs provider-db `<v2.0.0`, but"));
}
