use std::collections::BTreeSet;
use std::fmt;
use std::path::{Path, PathBuf};

use xpvet_lint::{Baseline, Config, Gap, config, fix};
use xpvet_model::{FilePath, paths};
use xpvet_workspace::{Loaded, Needs, Overrides, Workspace};

use crate::{Change, Error, Repair, Report, Safety, convert};

/// How to load a project. Start from `Options::default()`; what is set here wins over `xpvet.toml`.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// The project's folder. By default the nearest one upward with `xpvet.toml`, else the git work tree, else the
    /// path given.
    pub root: Option<PathBuf>,
    /// Files and folders of CRDs or packages, besides those of `xpvet.toml`. They supply schemas, and are not checked.
    pub schemas: Vec<PathBuf>,
    /// The release to judge by, such as `2` or `1.20`. By default it is inferred for each package.
    pub crossplane_version: Option<String>,
    /// Whether to report the findings that `xpvet.baseline` accepts, too.
    pub no_baseline: bool,
    /// Where schemas are kept once they are indexed. By default `XPVET_CACHE_DIR`, else the platform's cache folder.
    pub cache_dir: Option<PathBuf>,
    /// A git revision, such as `origin/main`. The project as it was then is compared with, for changes that would hurt
    /// what already runs. [`Project::from_memory`] ignores it.
    pub since: Option<String>,
    /// Whether [`Project::check`] also renders each example claim and composite, and checks what comes out.
    pub render: bool,
}

impl Options {
    fn configure(&self, mut config: Config) -> Config {
        config.renders_examples = self.render;
        config
    }

    fn overrides(&self) -> Result<Overrides, Error> {
        let releases = self.crossplane_version.as_deref().map(str::parse).transpose().map_err(Error::new)?;
        let Self { root, schemas, cache_dir, .. } = self.clone();
        Ok(Overrides { root, schemas, releases, no_baseline: self.no_baseline, cache_dir })
    }
}

/// A project's files, parsed and ready to be checked.
#[non_exhaustive]
pub struct Project {
    model: xpvet_model::Project,
    config: Config,
    root: Option<PathBuf>,
    wanted: Wanted,
    unreadable: Vec<Gap>,
}

/// The files and folders whose findings are reported.
struct Wanted(BTreeSet<FilePath>);

impl Wanted {
    fn holds(&self, path: &str) -> bool {
        self.0.contains(path) || paths::ancestors(path).any(|folder| self.0.contains(folder))
    }

    fn is_stream(&self) -> bool {
        self.0.contains(paths::STREAM)
    }
}

impl Project {
    /// The name that the text given to [`Self::load_stream`] has in findings.
    pub const STREAM: &str = paths::STREAM;

    /// Loads the project that holds `paths`. All of it is context, and only findings under `paths` are reported.
    /// The packages that `xpvet fetch` has downloaded for it supply schemas; the network is never used.
    ///
    /// # Errors
    ///
    /// A path does not exist, or an option or `xpvet.toml` is not valid. A file that cannot be read is no error: it is
    /// listed in [`Report::unchecked`].
    pub fn load(paths: impl IntoIterator<Item = impl Into<PathBuf>>, options: &Options) -> Result<Self, Error> {
        let paths: Vec<PathBuf> = paths.into_iter().map(Into::into).collect();
        Self::from_disk(&paths, None, options)
    }

    fn from_disk(paths: &[PathBuf], stream: Option<String>, options: &Options) -> Result<Self, Error> {
        let workspace = Workspace::open(paths, &options.overrides()?).map_err(Error::new)?;
        let mut wanted = Wanted(workspace.named().collect());
        let Loaded { project: mut model, unreadable } = workspace.load();
        if stream.is_some() {
            model.set_file(Self::STREAM, stream);
            model.schemas = workspace.schemas_for(&Needs::of(&model));
            wanted.0.insert(Self::STREAM.into());
        }
        if let Some(revision) = &options.since {
            workspace.load_past(&mut model, revision).map_err(Error::new)?;
        }
        let unreadable = unreadable.iter().filter(|(path, _)| wanted.holds(path));
        let unreadable = unreadable.map(|(path, cause)| cause.gap(path)).collect();
        Ok(Self { model, config: options.configure(workspace.config), root: Some(workspace.root), wanted, unreadable })
    }

    /// Loads a YAML stream, such as the output of `helm template`. Its context is [`Options::root`], else the project
    /// around the working directory, if `xpvet.toml` or git marks one. Only the stream is reported on, or fixed.
    ///
    /// # Errors
    ///
    /// As for [`Self::load`].
    pub fn load_stream(text: impl Into<String>, options: &Options) -> Result<Self, Error> {
        Self::from_disk(&[], Some(text.into()), options)
    }

    /// Makes a project of pairs of a relative path, with `/` between folders, and a text. A file named `xpvet.toml`
    /// configures it, except for `exclude` and `schemas`, which are about the disk.
    ///
    /// # Errors
    ///
    /// An option or `xpvet.toml` is not valid.
    pub fn from_memory(
        files: impl IntoIterator<Item = (impl AsRef<str>, impl Into<String>)>,
        options: &Options,
    ) -> Result<Self, Error> {
        let texts: Vec<(FilePath, String)> =
            files.into_iter().map(|(path, text)| (path.as_ref().into(), text.into())).collect();
        let toml = texts.iter().find(|(path, _)| &**path == config::FILE_NAME).map_or("", |(_, text)| text);
        let mut config = Config::parse(toml)
            .map_err(|error| Error::new(xpvet_workspace::Error::config(config::FILE_NAME.as_ref(), toml, error)))?;
        let overrides = options.overrides()?;
        config.settings.releases = overrides.releases.or(config.settings.releases);
        let schemas = overrides.open_schemas(&options.schemas).map_err(Error::new)?;
        let model = xpvet_model::Project::new(texts, config.settings.clone(), schemas);
        Ok(Self {
            model,
            config: options.configure(config),
            root: None,
            wanted: Wanted(["".into()].into()),
            unreadable: Vec::new(),
        })
    }

    /// The absolute folder that files are named from. A project from memory has none.
    pub fn root(&self) -> Option<&Path> {
        self.root.as_deref()
    }

    /// A file's text, with the fixes applied so far.
    pub fn text(&self, file: &str) -> Option<&str> {
        self.model.file(file).map(|file| file.text.as_str())
    }

    /// Runs every rule, in parallel.
    pub fn check(&self) -> Report {
        let mut outcome = xpvet_lint::check(&self.model, &self.config, |path| self.wanted.holds(path));
        let broken_schemas = self.model.schemas.skipped().map(|skipped| Gap {
            reason: "broken schema",
            subject: format!("{}:{} ({})", skipped.path.display(), skipped.line, skipped.message),
            remedy: "mend that document",
        });
        outcome.gaps.extend(self.unreadable.iter().cloned().chain(broken_schemas).map(|gap| (gap, 1)));
        convert::report(&self.model, outcome)
    }

    /// Applies the best fix of each finding, again and again until none is left, and never one that breaks the YAML.
    /// Only the project in memory changes: [`Change::write`] saves a file.
    pub fn fix(&mut self, safety: Safety) -> Repair {
        let is_stream = self.wanted.is_stream();
        let repair = fix::converge(&mut self.model, safety == Safety::IncludeUnsafe, |model| {
            let mut findings = xpvet_lint::check(model, &self.config, |path| self.wanted.holds(path)).findings;
            let stays_in_stream = |fix: &xpvet_lint::Fix| fix.edits.iter().all(|edit| &*edit.file == Self::STREAM);
            findings.retain(|finding| !is_stream || finding.fixes.first().is_some_and(stays_in_stream));
            findings
        });
        let changes = repair.originals.into_iter().filter_map(|(file, before)| {
            let on_disk = self.root().filter(|_| !is_stream).map(|root| root.join(&*file));
            Some(Change { after: self.text(&file)?.to_owned(), file: file.to_string(), before, on_disk })
        });
        Repair { fixes: repair.fixes, changes: changes.collect() }
    }
}

/// For the `xpvet` command, which is a crate of its own. No part of the API: these may change in any release.
#[doc(hidden)]
impl Project {
    #[doc(hidden)]
    pub fn model(&self) -> &xpvet_model::Project {
        &self.model
    }

    #[doc(hidden)]
    pub fn check_render(&self, rendered: &xpvet_render::Rendered<'_>) -> Report {
        convert::report(&self.model, xpvet_lint::check_render(&self.model, &self.config, rendered))
    }

    #[doc(hidden)]
    pub fn update_baseline(&mut self) -> Result<(), Error> {
        let root = self.root.as_ref().filter(|_| !self.wanted.is_stream());
        let root = root.ok_or_else(|| Error::new("a baseline is of files, not of standard input"))?;
        let path = root.join(Baseline::FILE_NAME);
        self.config.baseline.forget(|path| self.wanted.holds(path));
        let findings = xpvet_lint::check(&self.model, &self.config, |path| self.wanted.holds(path)).findings;
        for finding in findings {
            if let Some(file) = self.model.file(&finding.span.file) {
                self.config.baseline.accept(file, &finding);
            }
        }
        xpvet_workspace::create_or_replace_file(&path, &self.config.baseline.to_string()).map_err(Error::new)
    }
}

impl fmt::Debug for Project {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Project").field("root", &self.root).finish_non_exhaustive()
    }
}
