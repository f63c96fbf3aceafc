//! An OCI registry on loopback, whose every answer a test may spoil.

use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

use flate2::Compression;
use flate2::write::GzEncoder;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

const TAGS_PER_PAGE: usize = 2;

#[derive(Clone, Debug, Default)]
pub(crate) struct Request {
    /// With its query.
    pub(crate) path: String,
    pub(crate) authorization: Option<String>,
    pub(crate) body: String,
}

#[derive(Default)]
pub(crate) struct Response {
    pub(crate) status: u16,
    pub(crate) headers: Vec<(&'static str, String)>,
    pub(crate) body: Vec<u8>,
    pub(crate) is_cut_off: bool,
}

impl Response {
    pub(crate) fn status(status: u16) -> Self {
        Self { status, ..Self::default() }
    }

    pub(crate) fn ok(body: impl Into<Vec<u8>>) -> Self {
        Self { body: body.into(), ..Self::status(200) }
    }

    pub(crate) fn with(mut self, name: &'static str, value: impl ToString) -> Self {
        self.headers.push((name, value.to_string()));
        self
    }
}

type Fault = Box<dyn FnMut(&Request, Response) -> Response + Send>;

#[derive(Default)]
struct State {
    files: BTreeMap<String, Vec<u8>>,
    requests: Vec<Request>,
    fault: Option<Fault>,
}

pub(crate) struct Registry {
    pub(crate) host: String,
    state: Arc<Mutex<State>>,
}

impl Registry {
    pub(crate) fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let registry = Self { host: listener.local_addr().unwrap().to_string(), state: Arc::default() };
        let state = Arc::clone(&registry.state);
        std::thread::spawn(move || listener.incoming().flatten().for_each(|stream| _ = serve(&stream, &state)));
        registry
    }

    /// From now on, `fault` turns each right answer into the one that is sent.
    pub(crate) fn spoil(&self, fault: impl FnMut(&Request, Response) -> Response + Send + 'static) {
        self.state.lock().unwrap().fault = Some(Box::new(fault));
    }

    /// Those since the last call.
    pub(crate) fn requests(&self) -> Vec<Request> {
        std::mem::take(&mut self.state.lock().unwrap().requests)
    }

    /// Pushes `acme/NAME` as Crossplane's CLI would, with a runtime layer that cannot be had. Gives its digest.
    pub(crate) fn push(&self, name: &str, tag: &str, package: &str) -> String {
        let base = self.base_layer(name, &layer(&[("package.yaml", package)]));
        self.manifest(name, tag, &json!({"layers": [base, {"digest": digest(b"runtime"), "size": 7}]}))
    }

    pub(crate) fn base_layer(&self, name: &str, bytes: &[u8]) -> Value {
        let mut descriptor = self.blob(name, bytes);
        descriptor["annotations"] = json!({"io.crossplane.xpkg": "base"});
        descriptor
    }

    /// Gives its descriptor.
    pub(crate) fn blob(&self, name: &str, bytes: &[u8]) -> Value {
        self.state.lock().unwrap().files.insert(format!("/v2/acme/{name}/blobs/{}", digest(bytes)), bytes.into());
        json!({"digest": digest(bytes), "size": bytes.len()})
    }

    pub(crate) fn manifest(&self, name: &str, tag: &str, manifest: &Value) -> String {
        let bytes = manifest.to_string().into_bytes();
        for reference in [tag, &digest(&bytes)] {
            self.state.lock().unwrap().files.insert(format!("/v2/acme/{name}/manifests/{reference}"), bytes.clone());
        }
        digest(&bytes)
    }
}

fn serve(mut stream: &TcpStream, state: &Mutex<State>) -> io::Result<()> {
    let mut reader = BufReader::new(stream);
    // Anything else is the start of a TLS handshake.
    if !reader.fill_buf()?.first().is_some_and(u8::is_ascii_uppercase) {
        return Ok(());
    }
    let head: Vec<String> = reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let header = |name: &str| head.iter().find_map(|line| line.strip_prefix(name)).map(str::to_owned);
    let path = head[0].split(' ').nth(1).unwrap().to_owned();
    let mut request = Request { path, authorization: header("authorization: "), body: String::new() };
    reader.take(header("content-length: ").map_or(0, |it| it.parse().unwrap())).read_to_string(&mut request.body)?;

    let mut state = state.lock().unwrap();
    let right = answer(&state.files, &request.path);
    let Response { status, headers, body, is_cut_off } = match &mut state.fault {
        Some(fault) => fault(&request, right),
        None => right,
    };
    state.requests.push(request);
    let headers: String = headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")).collect();
    write!(stream, "HTTP/1.1 {status} -\r\nconnection: close\r\ncontent-length: {}\r\n{headers}\r\n", body.len())?;
    stream.write_all(&body[..if is_cut_off { body.len() / 2 } else { body.len() }])
}

fn answer(files: &BTreeMap<String, Vec<u8>>, path: &str) -> Response {
    if let Some((repository, query)) = path.split_once("/tags/list") {
        let (prefix, last) = (format!("{repository}/manifests/"), query.strip_prefix("?last=").unwrap_or_default());
        let later =
            files.keys().filter_map(|path| path.strip_prefix(&prefix)).filter(|it| !it.contains(':') && *it > last);
        let tags: Vec<&str> = later.take(TAGS_PER_PAGE).collect();
        let page = Response::ok(json!({"tags": tags}).to_string());
        let next = tags.get(TAGS_PER_PAGE - 1).map(|tag| format!("<{repository}/tags/list?last={tag}>; rel=\"next\""));
        return next.into_iter().fold(page, |page, next| page.with("link", next));
    }
    files
        .get(path)
        .map_or(Response::status(404), |it| Response::ok(it.clone()).with("docker-content-digest", digest(it)))
}

pub(crate) fn digest(bytes: &[u8]) -> String {
    format!("sha256:{}", Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect::<String>())
}

/// A file's header, with its name as it is given, which the `tar` crate would refuse.
pub(crate) fn header(name: &str, size: usize) -> tar::Header {
    let mut header = tar::Header::new_gnu();
    header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
    header.set_size(size as u64);
    header.set_cksum();
    header
}

pub(crate) fn layer(files: &[(&str, &str)]) -> Vec<u8> {
    let mut archive = tar::Builder::new(GzEncoder::new(Vec::new(), Compression::fast()));
    files.iter().for_each(|(name, text)| archive.append(&header(name, text.len()), text.as_bytes()).unwrap());
    archive.into_inner().unwrap().finish().unwrap()
}

/// A package's own object. `depends_on` is the inside of a flow list.
pub(crate) fn meta(kind: &str, depends_on: &str) -> String {
    format!(
        "---\napiVersion: meta.pkg.crossplane.io/v1\nkind: {kind}\nmetadata: {{name: made-up}}\nspec:\n  dependsOn: [{depends_on}]\n"
    )
}

/// A kind in `GROUP/v1`, whose `spec` has one field.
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
      referenceable: true
      schema:
        openAPIV3Schema: {{type: object, properties: {{spec: {{type: object, properties: {{{field}: {{type: integer}}}}}}}}}}
"
    )
}

pub(crate) fn install(kind: &str, package: &str) -> String {
    format!(
        "---\napiVersion: pkg.crossplane.io/v1\nkind: {kind}\nmetadata: {{name: made-up}}\nspec:\n  package: {package}\n"
    )
}

pub(crate) fn object(group: &str, kind: &str, field: &str) -> String {
    format!("---\napiVersion: {group}/v1\nkind: {kind}\nmetadata: {{name: one}}\nspec: {{{field}: 1}}\n")
}
