//! Reads the `.cases` files in `testdata/rules`. `testdata/README.md` describes the format.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use xpvet_lint::{Config, Finding, Outcome};
use xpvet_model::{Project, Settings};
use xpvet_packages::{Reference, SchemaStore};

pub(crate) fn testdata(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../testdata").join(path)
}

#[derive(Clone, Default)]
pub(crate) struct Fixture {
    pub(crate) title: String,
    pub(crate) files: BTreeMap<String, String>,
    schemas: BTreeMap<String, String>,
    settings: Settings,
    /// The files of the earlier state, if there is one.
    past: Option<BTreeMap<String, String>>,
    renders: bool,
}

#[derive(Debug)]
pub(crate) struct Expectation {
    pub(crate) file: String,
    pub(crate) line: usize,
    /// Such as `error unknown-field`.
    pub(crate) heading: String,
    pub(crate) message: String,
    /// Text that the project holds after the finding's first fix.
    pub(crate) fixed: Option<String>,
}

pub(crate) fn read_cases(text: &str) -> Vec<Fixture> {
    let mut fixtures: Vec<Fixture> = Vec::new();
    for section in format!("\n{text}").split("\n%% ").skip(1) {
        let (header, body) = section.split_once('\n').unwrap_or((section, ""));
        let (directive, argument) = header.split_once(' ').unwrap_or((header, ""));
        if directive == "case" {
            fixtures.push(Fixture { title: argument.to_owned(), ..Fixture::default() });
        } else {
            fixtures.last_mut().expect("`%% case` comes first").add(directive, argument, body);
        }
    }
    fixtures
}

impl Fixture {
    pub(crate) fn add(&mut self, directive: &str, argument: &str, body: &str) {
        let body = format!("{}\n", body.trim_end());
        match directive {
            "file" => drop(self.files.insert(argument.to_owned(), body)),
            "schemas" => drop(self.schemas.insert(argument.to_owned(), body)),
            "before" => drop(self.past.get_or_insert_default().insert(argument.to_owned(), body)),
            "commit" => self.past = Some(self.files.clone()),
            "crossplane" => self.settings.releases = Some(argument.parse().unwrap()),
            "provided-package" => self.settings.provided_packages.push(Reference::parse(argument).unwrap()),
            "render" => self.renders = true,
            "provided-group" => self.settings.provided_groups.push(argument.to_owned()),
            "sample" => ["xrd.yaml", "composition.yaml", "packages.yaml", "crds.yaml"]
                .iter()
                .for_each(|name| self.add_sample(name)),
            "platform" => self.files.extend(
                ["site.yaml", "network.yaml", "store.yaml"]
                    .map(|name| (name.to_owned(), fs::read_to_string(testdata("platform").join(name)).unwrap())),
            ),
            "without" => drop(self.files.remove(argument).expect("no such file to leave out")),
            "replace" => {
                let (old, new) = body.split_once("\n=>\n").expect("`%% replace` needs a `=>` line");
                let text = self.files.get_mut(argument).expect("no such file");
                assert!(text.contains(old), "{argument} does not hold {old:?}");
                *text = text.replacen(old, new.trim_end(), 1);
            }
            "template-step" => {
                self.add_sample("templating.yaml");
                self.splice("step", &body);
            }
            "template" => {
                if !self.files.contains_key("templating.yaml") {
                    self.add("template-step", "", &fs::read_to_string(testdata("sample/steps.yaml")).unwrap());
                }
                self.splice("template", &body);
            }
            place => self.splice(place, &body),
        }
    }

    fn add_sample(&mut self, name: &str) {
        self.files.entry(name.to_owned()).or_insert_with(|| fs::read_to_string(testdata("sample").join(name)).unwrap());
    }

    fn splice(&mut self, place: &str, snippet: &str) {
        self.add("sample", "", "");
        if place == "native-resource" {
            self.add_sample("native.yaml");
        }
        let marker = format!("# <{place}>");
        let text = self.files.values_mut().find(|text| text.contains(&marker)).unwrap_or_else(|| panic!("no {marker}"));
        let line = text.lines().find(|line| line.contains(&marker)).unwrap();
        let indent = &line[..line.len() - marker.len()];
        *text = text.replace(&marker, &(snippet.replace('\n', &format!("\n{indent}")) + &marker));
    }

    /// Removes the `#~` comments, so that the linter cannot be helped by them.
    pub(crate) fn take_expectations(&mut self) -> Vec<Expectation> {
        let mut expectations = Vec::new();
        for (file, text) in &mut self.files {
            let lines = text.split('\n').enumerate().map(|(line, content)| {
                let mut parts = content.split(" #~ ");
                let code = parts.next().unwrap();
                expectations.extend(parts.map(|part| {
                    let (part, fixed) =
                        part.split_once(" => ").map_or((part, None), |(part, fixed)| (part, Some(fixed)));
                    let (heading, message) = part.split_once(": ").unwrap_or((part, ""));
                    let fixed = fixed.map(|fixed| fixed.replace("\\n", "\n"));
                    Expectation {
                        file: file.clone(),
                        line,
                        heading: heading.trim().to_owned(),
                        message: message.trim().to_owned(),
                        fixed,
                    }
                }));
                code
            });
            *text = lines.collect::<Vec<_>>().join("\n");
        }
        expectations
    }

    pub(crate) fn load(&self) -> Loaded {
        let folder = tempfile::tempdir().unwrap();
        for (name, text) in &self.schemas {
            fs::write(folder.path().join(name), text).unwrap();
        }
        let store = SchemaStore::open(&[folder.path().to_owned()], None).unwrap();
        let texts = |files: &BTreeMap<String, String>| {
            files.iter().map(|(path, text)| (path.as_str().into(), text.clone())).collect()
        };
        let mut project = Project::new(texts(&self.files), self.settings.clone(), Arc::new(store));
        self.past.iter().for_each(|past| project.set_past(texts(past)));
        let mut config = Config::default();
        config.renders_examples = self.renders;
        Loaded { project, config, _schemas: folder }
    }
}

pub(crate) struct Loaded {
    pub(crate) project: Project,
    config: Config,
    _schemas: tempfile::TempDir,
}

impl Loaded {
    pub(crate) fn check(&self) -> Outcome {
        xpvet_lint::check(&self.project, &self.config, |_| true)
    }

    pub(crate) fn line_of(&self, finding: &Finding) -> usize {
        self.project.file(&finding.span.file).unwrap().line_index().line_of(finding.span.range.start())
    }

    pub(crate) fn describe(&self, finding: &Finding) -> String {
        let Finding { rule, severity, span, message, help, .. } = finding;
        let help = help.as_ref().map(|help| format!(" ({help})")).unwrap_or_default();
        format!("{}:{} {severity} {}: {message}{help}", span.file, self.line_of(finding) + 1, rule.name)
    }
}
