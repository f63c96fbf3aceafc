//! `xpvet fetch`, against registries on loopback.

mod cache;
mod faults;
mod lock;
mod logins;
mod resolution;

use crate::registry::{Registry, crd, install, meta, object};
use crate::sandbox::{Output, Sandbox};

const GROUP: &str = "db.example.org";

/// A project whose one object has a field that no version of `acme/provider-db` has.
struct Rig {
    registry: Registry,
    project: Sandbox,
}

fn provider(field: &str) -> String {
    meta("Provider", "") + &crd(GROUP, "Table", field)
}

impl Rig {
    /// The project installs v1.0.0.
    fn new() -> Self {
        let rig = Self { registry: Registry::start(), project: Sandbox::empty() };
        rig.push("v1.0.0");
        rig.project.write("table.yaml", object(GROUP, "Table", "unheardOf"));
        rig.install(":v1.0.0");
        rig
    }

    fn source(&self, name: &str) -> String {
        format!("{}/acme/{name}", self.registry.host)
    }

    fn push(&self, tag: &str) -> String {
        self.registry.push("provider-db", tag, &format!("{}# {tag}\n", provider("rows")))
    }

    fn install(&self, suffix: &str) {
        self.project.write("packages.yaml", install("Provider", &(self.source("provider-db") + suffix)));
    }

    fn depend_on(&self, version: &str) {
        let entry = format!("{{provider: '{}', version: '{version}'}}", self.source("provider-db"));
        self.project.write("packages.yaml", meta("Configuration", &entry));
    }

    #[track_caller]
    fn fetch(&self, arguments: &str) -> Output {
        let output = self.project.run(&format!("fetch {arguments}"));
        assert_eq!(output.status, 0, "{}", output.stderr);
        output
    }

    #[track_caller]
    fn assert_fetch_fails(&self, cause: &str) {
        let Output { status, stderr, .. } = self.project.run("fetch");
        assert!(status == 1 && stderr.contains("cannot fetch") && stderr.contains(cause), "{status}: {stderr}");
    }

    /// Which package `check` names when it finds the unknown field, such as `provider-db v1.0.0`.
    fn judge(&self) -> Option<String> {
        let printed = self.project.run("check --format short").stdout;
        Some(printed.split_once("[unknown-field]: Table (")?.1.split_once(')')?.0.to_owned())
    }

    #[track_caller]
    fn assert_judged_by(&self, version: &str) {
        assert_eq!(self.judge().as_deref(), Some(format!("provider-db {version}").trim_end()));
    }
}
