use serde_json::{Value, json};

use super::{Rig, provider};
use crate::registry::{Registry, Request, Response, layer};

/// `reader:secret`.
const LOGIN: &str = "cmVhZGVyOnNlY3JldA==";

fn has_login(request: &Request) -> bool {
    request.authorization == Some(format!("Basic {LOGIN}"))
}

impl Rig {
    fn log_in(&self, entry: Value) {
        self.project.write(".home/.docker/config.json", json!({"auths": {&self.registry.host: entry}}).to_string());
    }

    /// Each token, from a service on another host, is good for two requests.
    fn want_tokens(&self, is_allowed: fn(&Request) -> bool) -> Registry {
        let service = Registry::start();
        let mut issued = 0;
        service.spoil(move |request, _| {
            let asked = format!("{}{}", request.path, request.body).replace("%3A", ":").replace("%2F", "/");
            if !(asked.contains("scope=repository:acme/provider-db:pull&service=hub") && is_allowed(request)) {
                return Response::status(401);
            }
            issued += 1;
            Response::ok(json!({"access_token": issued.to_string()}).to_string())
        });
        let challenge = format!("Bearer scope=\"a:pull,push\",realm=\"http://{}/token\", service=hub", service.host);
        let mut served = 0;
        self.registry.spoil(move |request, right| {
            if request.authorization != Some(format!("Bearer {}", served / 2 + 1)) {
                return Response::status(401).with("www-authenticate", &challenge);
            }
            served += 1;
            right
        });
        service
    }

    fn want_a_password(&self, then: impl Fn(&Request, Response) -> Response + Send + 'static) {
        let refusal = || Response::status(401).with("www-authenticate", "Basic realm=\"private\"");
        self.registry.spoil(move |request, right| if has_login(request) { then(request, right) } else { refusal() });
    }
}

#[test]
fn anonymous_tokens_are_fetched_and_renewed() {
    let rig = Rig::new();
    let service = rig.want_tokens(|_| true);
    rig.depend_on(">=v1.0.0");
    rig.fetch("");
    assert_eq!(service.requests().len(), 2);
}

#[test]
fn a_token_service_gets_the_password_or_the_refresh_token() {
    let rig = Rig::new();
    rig.want_tokens(has_login);
    rig.assert_fetch_fails(&format!(
        "answered 401; check the package's name, or run `docker login {}`",
        rig.registry.host
    ));
    rig.log_in(json!({"auth": LOGIN}));
    rig.fetch("");

    rig.want_tokens(|request| request.body.contains("grant_type=refresh_token&refresh_token=again"));
    rig.log_in(json!({"identitytoken": "again"}));
    rig.fetch("--update");
}

#[test]
fn a_login_that_is_refused_does_not_block_a_public_package() {
    let rig = Rig::new();
    rig.want_tokens(|request| request.authorization.is_none());
    rig.log_in(json!({"auth": LOGIN}));
    rig.fetch("");
}

#[test]
fn a_wrong_password_is_named_and_never_printed() {
    let rig = Rig::new();
    rig.want_a_password(|_, right| right);
    rig.log_in(json!({"username": "reader", "password": "mistyped"}));
    let said = rig.project.run("fetch").stderr;
    assert!(said.contains("the stored login gives no access") && !said.contains("mistyped"), "{said}");
}

#[cfg(unix)]
#[test]
fn a_credential_helper_is_asked() {
    let rig = Rig::new();
    rig.want_a_password(|_, right| right);
    rig.project.write(".home/.docker/config.json", r#"{"credsStore": "made-up"}"#);
    rig.assert_fetch_fails("credential helper does not run");
    // The helper is the shell, and its one argument names the script.
    std::os::unix::fs::symlink("/bin/sh", rig.project.path("docker-credential-made-up")).unwrap();
    rig.project.write("get", r#"read -r host; echo '{"Username": "reader", "Secret": "secret"}'"#);
    let output = crate::sandbox::Output::of(rig.project.command("fetch").env("PATH", rig.project.path("")), "");
    assert_eq!(output.status, 0, "{}", output.stderr);
}

#[test]
fn a_redirect_takes_no_credential_to_another_host() {
    let (rig, storage) = (Rig::new(), Registry::start());
    storage.blob("provider-db", &layer(&[("package.yaml", &provider("rows"))]));
    rig.registry.push("provider-db", "v1.0.0", &provider("rows"));
    rig.log_in(json!({"auth": LOGIN}));
    let host = storage.host.clone();
    rig.want_a_password(move |request, right| match request.path.strip_suffix("?moved") {
        Some(path) => Response::status(307).with("location", format!("http://{host}{path}")),
        None if request.path.contains("/blobs/") => Response::status(302).with("location", "?moved"),
        None => right,
    });
    let challenge = format!("Bearer realm=\"http://{}/token\"", storage.host);
    storage.spoil(move |_, _| Response::status(401).with("www-authenticate", &challenge));
    rig.assert_fetch_fails("answered 401");
    storage.spoil(|_, right| right);
    rig.fetch("");
    assert_eq!(storage.requests().into_iter().map(|request| request.authorization).collect::<Vec<_>>(), [None, None]);
}

#[test]
fn a_next_page_on_another_host_gets_no_credential() {
    let (rig, other) = (Rig::new(), Registry::start());
    rig.log_in(json!({"auth": LOGIN}));
    let next = format!("<http://{}/v2/acme/provider-db/tags/list>; rel=\"next\"", other.host);
    rig.want_a_password(move |_, right| right.with("link", &next));
    rig.depend_on("*");
    rig.fetch("");
    assert_eq!(other.requests().into_iter().map(|request| request.authorization).collect::<Vec<_>>(), [None]);
}

#[test]
fn nothing_is_sent_to_another_machine_without_https() {
    let rig = Rig::new();
    for (status, name, value) in [
        (401, "www-authenticate", "Bearer realm=\"http://registry.invalid/token\""),
        (302, "location", "http://registry.invalid/v2/"),
    ] {
        rig.registry.spoil(move |_, _| Response::status(status).with(name, value));
        rig.assert_fetch_fails("points to registry.invalid without HTTPS");
    }
}
