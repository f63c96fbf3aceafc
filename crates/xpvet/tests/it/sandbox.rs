//! A temporary project, and the real binary to run in it.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use serde_json::Value;
use tempfile::TempDir;

use crate::registry::Registry;

/// Every request for another machine goes to this proxy, which passes none on.
static DEAD_END: LazyLock<Registry> = LazyLock::new(Registry::start);

/// An `xpvet.toml` under which the sample has no infos either.
pub(crate) const ONLY_GRAVE: &str = "[rules]\nunused-parameter = \"off\"\n";

pub(crate) fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

/// A claim for the sample's XRD. `parameters` goes on line 8, from column 5.
pub(crate) fn claim(parameters: &str) -> String {
    let head = "apiVersion: platform.example.org/v1alpha1\nkind: Database\nmetadata:\n  name: orders\n";
    format!("{head}spec:\n  parameters:\n    region: eu-west-1\n    {parameters}\n")
}

pub(crate) struct Sandbox {
    folder: TempDir,
    cache: TempDir,
}

pub(crate) struct Output {
    pub(crate) status: i32,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl Sandbox {
    pub(crate) fn empty() -> Self {
        Self { folder: tempfile::tempdir().unwrap(), cache: tempfile::tempdir().unwrap() }
    }

    /// Holds the valid project `testdata/sample`.
    pub(crate) fn new() -> Self {
        let sandbox = Self::empty();
        for name in ["xrd.yaml", "composition.yaml", "packages.yaml", "crds.yaml"] {
            sandbox.write(name, fs::read(repository("testdata/sample").join(name)).unwrap());
        }
        sandbox
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub(crate) fn cache(&self) -> &Path {
        self.cache.path()
    }

    pub(crate) fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
        self
    }

    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub(crate) fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_xpvet"));
        command.args(arguments.split_whitespace()).current_dir(self.folder.path());
        command.env("XPVET_CACHE_DIR", self.cache.path()).env_remove("NO_COLOR").env_remove("CLICOLOR_FORCE");
        command.env("ALL_PROXY", format!("http://{}", DEAD_END.host)).env_remove("NO_PROXY").env_remove("no_proxy");
        // Nor may a test find the logins or caches of whoever runs it.
        let home = self.path(".home");
        command
            .env("HOME", &home)
            .env("DOCKER_CONFIG", home.join(".docker"))
            .env("REGISTRY_AUTH_FILE", home.join("none"));
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub(crate) fn run(&self, arguments: &str) -> Output {
        Output::of(&mut self.command(arguments), "")
    }

    /// `file rule` for each error and warning.
    pub(crate) fn findings(&self, arguments: &str) -> Vec<String> {
        self.run(&format!("check --format json {arguments}")).findings()
    }
}

impl Output {
    pub(crate) fn of(command: &mut Command, input: &str) -> Self {
        let mut child = command.spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        let output = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { status: output.status.code().unwrap(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }

    pub(crate) fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|_| panic!("no JSON: {}{}", self.stdout, self.stderr))
    }

    pub(crate) fn findings(&self) -> Vec<String> {
        let json = self.json();
        let grave = json["diagnostics"].as_array().unwrap().iter().filter(|found| found["severity"] != "info");
        grave.map(|found| format!("{} {}", found["file"].as_str().unwrap(), found["rule"].as_str().unwrap())).collect()
    }

    #[track_caller]
    pub(crate) fn assert_prints(&self, part: &str) -> &Self {
        assert!(self.stdout.contains(part), "expected {part:?} in\n{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub(crate) fn assert_fails_with(&self, part: &str) {
        assert!(
            self.status == 2 && self.stderr.contains(part),
            "expected {part:?}, got {}: {}",
            self.status,
            self.stderr
        );
    }
}
