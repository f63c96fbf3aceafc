use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ignore::gitignore::Gitignore;
use rayon::prelude::*;
use xpvet_lint::config::{self, Written};
use xpvet_lint::{Baseline, Config};
use xpvet_model::{FilePath, Project, Releases, may_be_telling, paths, telling_part};
use xpvet_packages::{Lock, SchemaStore};

use crate::read::read_if_present;
use crate::walk::{self, Skipped};
use crate::{Error, Needs, Unreadable, fetch, git, read_file, root};

/// `XPVET_CACHE_DIR`, else a folder in the platform's cache.
pub fn cache_dir() -> Option<PathBuf> {
    let chosen = std::env::var_os("XPVET_CACHE_DIR").filter(|folder| !folder.is_empty());
    chosen.map(PathBuf::from).or_else(|| Some(dirs::cache_dir()?.join("xpvet")))
}

/// What the command line or the editor says, over `xpvet.toml`.
#[derive(Clone, Debug, Default)]
pub struct Overrides {
    pub root: Option<PathBuf>,
    /// Added to those of the configuration.
    pub schemas: Vec<PathBuf>,
    pub releases: Option<Releases>,
    pub no_baseline: bool,
    /// Takes the place of [`cache_dir`].
    pub cache_dir: Option<PathBuf>,
}

/// A project's place and configuration. Open it again when `xpvet.toml` or `xpvet.lock` changes.
pub struct Workspace {
    /// Absolute, with links resolved.
    pub root: PathBuf,
    pub config: Config,
    /// Those that the user supplied. A project has its packages' too: see [`Self::schemas_for`].
    pub schemas: Arc<SchemaStore>,
    pub lock: Option<Lock>,
    pub(crate) cache_dir: Option<PathBuf>,
    /// The files and folders that the user asked for. They are read even if they are hidden, ignored or excluded.
    named: Vec<PathBuf>,
    /// The folders that are read as context.
    context: Vec<PathBuf>,
    skipped: Arc<Skipped>,
}

pub struct Loaded {
    pub project: Project,
    /// Files, and folders, that the project lacks.
    pub unreadable: Vec<(FilePath, Unreadable)>,
}

impl Workspace {
    /// Finds the project that holds `named`. With none, it is that of the working directory, if there is one.
    pub fn open(named: &[PathBuf], overrides: &Overrides) -> Result<Self, Error> {
        let named = resolve_all(named)?;
        let (root, context) = locate(&named, overrides.root.as_deref())?;
        if let Some(path) = named.iter().find(|path| !path.starts_with(&root)) {
            return Err(Error::OutsideRoot { path: path.clone(), root });
        }
        let (mut config, excludes, mut schemas) = read_config(&root)?;
        if !overrides.no_baseline {
            config.baseline = read_baseline(&root)?;
        }
        config.settings.releases = overrides.releases.or(config.settings.releases);
        schemas.extend(resolve_all(&overrides.schemas)?);
        let skipped = Skipped { excludes, schemas: schemas.iter().cloned().collect() };
        let schemas = overrides.open_schemas(&schemas)?;
        let (lock, cache_dir) = (fetch::read_lock(&root)?, overrides.effective_cache_dir());
        Ok(Self { root, config, schemas, lock, cache_dir, named, context, skipped: Arc::new(skipped) })
    }

    /// Reads and parses every file, in parallel.
    pub fn load(&self) -> Loaded {
        let (folders, files): (Vec<&PathBuf>, Vec<_>) = self.named.iter().partition(|path| path.is_dir());
        let beyond = folders.into_iter().filter(|folder| !self.is_reached(folder));
        let walked = self.context.iter().chain(beyond).flat_map(|start| walk::files(start, &self.skipped));
        let mut found: BTreeMap<FilePath, (PathBuf, Option<io::Error>)> = BTreeMap::new();
        for (path, failure) in walked.chain(files.into_iter().map(|file| (file.clone(), None))) {
            found.extend(self.relative(&path).map(|name| (name, (path, failure))));
        }
        let read = |(name, (path, failure)): (FilePath, (PathBuf, Option<io::Error>))| {
            let text = match failure {
                Some(cause) => Err(Unreadable::Io(cause)),
                None => self.text_of(&name, &path)?,
            };
            Some((name, text))
        };
        let (mut texts, mut unreadable) = (Vec::new(), Vec::new());
        for (name, text) in found.into_par_iter().filter_map(read).collect::<Vec<_>>() {
            match text {
                Ok(text) => texts.push((name, text)),
                Err(cause) => unreadable.push((name, cause)),
            }
        }
        let mut project = Project::new(texts, self.config.settings.clone(), Arc::default());
        for (name, _) in unreadable.iter().filter(|(name, cause)| cause.may_hide_packages(name)) {
            project.set_unreadable(name);
        }
        project.schemas = self.schemas_for(&Needs::of(&project));
        Loaded { project, unreadable }
    }

    /// Gives a project the state that it had at a git revision, to be compared with.
    pub fn load_past(&self, project: &mut Project, revision: &str) -> Result<(), Error> {
        let was_member = |name: &str| {
            let path = self.root.join(name);
            let is_reached =
                || self.context.iter().any(|start| path.starts_with(start)) && !self.skipped.hides(name, &path);
            (paths::is_manifest(name) || paths::is_template(name))
                && (project.file(name).is_some() || (is_reached() && !path.exists()))
        };
        let texts = git::read_tree(&self.root, revision, was_member);
        project.set_past(texts.map_err(|cause| Error::Past { revision: revision.to_owned(), cause })?);
        Ok(())
    }

    /// The name and text that [`Self::load`] would now give the file at this absolute path, or `None` if it is no
    /// part of the project, or is gone.
    pub fn read(&self, path: &Path) -> Option<(FilePath, Result<String, Unreadable>)> {
        let name = self.relative(path)?;
        let is_under_named =
            || self.named.iter().any(|named| path.starts_with(named) && walk::reaches(named, path, &self.skipped));
        let is_member = !path.is_dir() && (self.is_reached(path) || is_under_named());
        if !is_member {
            return None;
        }
        let text = self.text_of(&name, path)?;
        Some((name, text))
    }

    /// The files under a folder that [`Self::load`] would now come to.
    pub fn files_under(&self, folder: &Path) -> Vec<PathBuf> {
        let is_walked = folder.is_dir() && self.is_reached(folder);
        let walked = is_walked.then(|| walk::files(folder, &self.skipped)).into_iter().flatten();
        walked.map(|(path, _)| path).collect()
    }

    /// Whether a file decides what the project at `root` holds or how it is judged. If it changes, open that again.
    pub fn is_setup(root: &Path, path: &Path) -> bool {
        let is_named = [config::FILE_NAME, Baseline::FILE_NAME, Lock::FILE_NAME, ".gitignore"]
            .iter()
            .any(|name| path.ends_with(name));
        is_named && path.parent().is_some_and(|folder| folder.starts_with(root) || root.starts_with(folder))
    }

    pub fn has_schemas_at(&self, path: &Path) -> bool {
        self.skipped.schemas.iter().any(|schemas| path.starts_with(schemas))
    }

    /// The name in the project of an absolute path whose folders' links are resolved, as by [`root::resolve`].
    pub fn relative(&self, path: &Path) -> Option<FilePath> {
        let parts: Vec<_> = path.strip_prefix(&self.root).ok()?.iter().map(|part| part.to_string_lossy()).collect();
        Some(parts.join("/").into())
    }

    /// The names of the files and folders that were asked for.
    pub fn named(&self) -> impl Iterator<Item = FilePath> {
        self.named.iter().filter_map(|path| self.relative(path))
    }

    fn is_reached(&self, path: &Path) -> bool {
        self.context.iter().any(|start| path.starts_with(start) && walk::reaches(start, path, &self.skipped))
    }

    /// `None` for a file that cannot matter. Of an embedded function's source, only the name does.
    fn text_of(&self, name: &str, path: &Path) -> Option<Result<String, Unreadable>> {
        if paths::is_manifest(name)
            || paths::is_template(name)
            || self.named.binary_search_by(|named| named.as_path().cmp(path)).is_ok()
        {
            return Some(read_file(path));
        }
        if paths::file_name(paths::folder(paths::folder(name))) == "functions" {
            return Some(Ok(String::new()));
        }
        if !may_be_telling(name) {
            return None;
        }
        telling_part(name, read_file(path).ok()?).map(Ok)
    }
}

impl Overrides {
    pub fn open_schemas(&self, paths: &[PathBuf]) -> Result<Arc<SchemaStore>, Error> {
        let store = SchemaStore::open(paths, self.effective_cache_dir().as_deref());
        store.map(Arc::new).map_err(|cause| Error::Schemas(cause.to_string()))
    }

    fn effective_cache_dir(&self) -> Option<PathBuf> {
        self.cache_dir.clone().or_else(cache_dir)
    }
}

/// Sorted, and each once.
fn resolve_all(paths: &[PathBuf]) -> Result<Vec<PathBuf>, Error> {
    let mut resolved = paths.iter().map(|path| root::resolve(path)).collect::<Result<Vec<_>, _>>()?;
    resolved.sort();
    resolved.dedup();
    Ok(resolved)
}

/// The root, and the folders to read as context. With no sign of a root, those are only the ones that were named:
/// what two paths have in common may be the whole disk.
fn locate(named: &[PathBuf], chosen: Option<&Path>) -> Result<(PathBuf, Vec<PathBuf>), Error> {
    if let Some(chosen) = chosen {
        chosen.read_dir().map_err(|cause| Error::read(chosen, cause))?;
        return root::resolve(chosen).map(|root| (root.clone(), vec![root]));
    }
    let start = root::common_folder(named).map_or_else(|| root::resolve(Path::new(".")), |folder| Ok(folder.into()))?;
    if let Some(root) = root::find(&start) {
        return Ok((root.into(), vec![root.into()]));
    }
    let mut folders: Vec<PathBuf> = named.iter().map(|path| root::folder_of(path).into()).collect();
    folders.sort();
    folders.dedup();
    Ok((start, folders))
}

/// With its excludes, and the paths of its schemas.
fn read_config(root: &Path) -> Result<(Config, Gitignore, Vec<PathBuf>), Error> {
    let path = root.join(config::FILE_NAME);
    let text = read_if_present(&path)?.unwrap_or_default();
    let resolve = |path: &Written| root::resolve(&root.join(&path.text)).map_err(|cause| path.error(cause));
    let parsed = Config::parse(&text).and_then(|config| {
        let excludes = config::matcher(root, &config.exclude)?;
        let schemas = config.schemas.iter().map(resolve).collect::<Result<_, _>>()?;
        Ok((config, excludes, schemas))
    });
    parsed.map_err(|error| Error::config(&path, &text, error))
}

fn read_baseline(root: &Path) -> Result<Baseline, Error> {
    let path = root.join(Baseline::FILE_NAME);
    read_if_present(&path)?
        .map_or(Ok(Baseline::default()), |text| Baseline::parse(&text))
        .map_err(|cause| Error::Baseline { path, cause })
}
