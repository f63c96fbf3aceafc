use serde_json::json;

use super::{Rig, provider};
use crate::registry::{Response, digest, header, install, layer};

impl Rig {
    /// Spoils the first `times` answers for paths that hold `part`.
    fn spoil(&self, part: &'static str, mut times: usize, fault: fn(Response) -> Response) {
        self.registry.spoil(move |request, right| {
            if !request.path.contains(part) || times == 0 {
                return right;
            }
            times -= 1;
            fault(right)
        });
    }

    fn requests_for(&self, part: &str) -> usize {
        self.registry.requests().iter().filter(|request| request.path.contains(part)).count()
    }
}

#[test]
fn a_passing_fault_is_tried_again() {
    let faults: [fn(Response) -> Response; 4] = [
        |_| Response::status(429).with("retry-after", 0),
        |_| Response::status(503).with("retry-after", "Thu, 01 Jan 2015 00:00:00 GMT"),
        |_| Response::status(500),
        |right| Response { is_cut_off: true, ..right },
    ];
    for fault in faults {
        let rig = Rig::new();
        rig.spoil("/blobs/", 2, fault);
        rig.fetch("");
        assert_eq!(rig.requests_for("/blobs/"), 3);
        rig.assert_judged_by("v1.0.0");
    }
}

#[test]
fn a_lasting_fault_is_named_and_leaves_nothing_to_judge_by() {
    type Case = (&'static str, fn(Response) -> Response, usize, &'static str);
    let cases: [Case; 12] = [
        ("/manifests/", |_| Response::status(502).with("retry-after", 0), 4, "answered 502 (tried 4 times)"),
        ("/manifests/", |_| Response::status(429).with("retry-after", 3600), 1, "asks to wait 3600 seconds"),
        (
            "/manifests/",
            |_| Response::status(429).with("retry-after", "Fri, 01 Jan 2100 00:00:00 GMT"),
            1,
            "asks to wait",
        ),
        ("/manifests/", |_| Response::status(404), 1, "no `v1.0.0` in it"),
        ("/manifests/", |_| Response::ok("<html>"), 1, "malformed manifest"),
        ("/manifests/", |_| Response::ok(vec![b' '; (4 << 20) + 1]), 1, "sent more than"),
        ("/manifests/", |right| Response { body: b"{}".into(), ..right }, 1, "its manifest should have the digest"),
        ("/manifests/", |_| Response::status(302).with("location", "v1.0.0"), 11, "redirects without end"),
        ("/blobs/", |right| Response { is_cut_off: true, ..right }, 4, "cut off (tried 4 times)"),
        ("/blobs/", |right| Response::ok(vec![0; right.body.len()]), 1, "its layer should have the digest"),
        ("/blobs/", |right| Response::ok(right.body.repeat(2)), 1, "sent more than"),
        (
            "/blobs/",
            |_| Response { status: 403, ..Response::ok(r#"{"errors": [{"message": "\u001b[2Jno"}]}"#) },
            1,
            "403 (␛[2Jno)",
        ),
    ];
    for (part, fault, requests, cause) in cases {
        let rig = Rig::new();
        rig.spoil(part, usize::MAX, fault);
        rig.assert_fetch_fails(cause);
        assert_eq!((rig.requests_for(part), rig.judge()), (requests, None), "{cause}");
    }
}

#[test]
fn a_manifest_must_have_the_digest_that_was_asked_for() {
    let rig = Rig::new();
    rig.install(&format!("@{}", rig.push("v1.0.0")));
    rig.spoil("/manifests/", 1, |_| Response::ok("{}").with("docker-content-digest", digest(b"{}")));
    rig.assert_fetch_fails("its manifest should have the digest");
}

#[test]
fn a_repository_cannot_lead_to_another_path() {
    let rig = Rig::new();
    rig.install("/../provider-db:v1.0.0");
    rig.assert_fetch_fails("is not the name of a repository");
    assert!(rig.registry.requests().is_empty());
}

#[test]
fn one_failing_package_does_not_stop_the_others() {
    let rig = Rig::new();
    rig.project.write("gone.yaml", install("Function", &rig.source("function-gone:v1.0.0")));
    rig.assert_fetch_fails("acme/function-gone:v1.0.0: the registry has no such repository");
    rig.assert_judged_by("v1.0.0");
}

#[test]
fn an_odd_or_oversized_package_is_refused() {
    let rig = Rig::new();
    let base = |bytes: &[u8]| rig.registry.base_layer("provider-db", bytes);
    let (good, mut link) = (provider("rows"), header("package.yaml", 0));
    link.set_entry_type(tar::EntryType::Symlink);
    link.set_cksum();
    let plain = |name| rig.registry.blob("provider-db", &layer(&[(name, &good)]));
    let cases = [
        (json!([base(&layer(&[("package.yaml", &good), ("a/../../b", "")]))]), "`a/../../b`, a path that leads out"),
        (json!([base(link.as_bytes())]), "not a plain file"),
        (json!([base(header("package.yaml", 201 << 20).as_bytes())]), "more than 200 MiB"),
        (json!([{"digest": digest(b""), "size": 201 << 20}]), "larger than the limit of 200 MiB"),
        (json!([{"digest": "../../token", "size": 1}]), "malformed digest"),
        (json!([base(b"a"), base(b"b")]), "more than one of its layers"),
        (json!(vec![base(b"a"); 257]), "more than 256 layers"),
        (json!([base(b"no archive")]), "not a whole tar archive"),
        (json!([plain("README")]), "not a Crossplane package"),
        (json!([plain("package.yaml"), plain(".wh.package.yaml")]), "not a Crossplane package"),
        (json!([base(&layer(&[("package.yaml", "a: b")]))]), "does not describe exactly one package"),
    ];
    for (layers, cause) in cases {
        rig.registry.manifest("provider-db", "v1.0.0", &json!({"layers": layers}));
        rig.assert_fetch_fails(cause);
    }
}
