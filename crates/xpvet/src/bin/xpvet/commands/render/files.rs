//! The files on `render`'s command line, which need not belong to any project.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use xpvet_model::{Found, PackageKind, SourceFile, Xrd};
use xpvet_render::{Inputs, Value};
use xpvet_syntax::yaml;
use xpvet_workspace::read_file;

use super::Arguments;

type Result<T> = std::result::Result<T, String>;

pub(super) struct Files {
    subject: Vec<SourceFile>,
    composition: Vec<SourceFile>,
    xrd: Vec<SourceFile>,
    functions: Vec<SourceFile>,
    observed: Vec<SourceFile>,
    required: Vec<SourceFile>,
    credentials: Vec<SourceFile>,
}

impl Files {
    pub(super) fn read(arguments: &Arguments) -> Result<Self> {
        Ok(Self {
            subject: vec![parse(&arguments.xr)?],
            composition: arguments.composition.iter().map(|path| parse(path)).collect::<Result<_>>()?,
            xrd: arguments.xrd.iter().map(|path| parse(path)).collect::<Result<_>>()?,
            functions: parse_all(&arguments.functions)?,
            observed: parse_all(&arguments.observed_resources)?,
            required: parse_all(&arguments.required_resources)?,
            credentials: parse_all(&arguments.function_credentials)?,
        })
    }

    pub(super) fn named(&self, path: &str) -> Option<&SourceFile> {
        let all = [&self.subject, &self.composition, &self.observed, &self.required, &self.credentials];
        all.into_iter().flatten().find(|file| &*file.path == path)
    }

    pub(super) fn subject(&self) -> Result<Found<'_>> {
        objects(&self.subject).next().ok_or_else(|| lacks(&self.subject, "composite resource or claim"))
    }

    pub(super) fn composition(&self) -> Result<Option<Found<'_>>> {
        first(&self.composition, "Composition", |found| found.object.as_composition().map(|_| found))
    }

    pub(super) fn xrd(&self) -> Result<Option<Arc<Xrd>>> {
        first(&self.xrd, "XRD", |found| found.object.as_xrd().cloned())
    }

    pub(super) fn functions(&self) -> Result<Option<Vec<Found<'_>>>> {
        let is_function = |found: &Found<'_>| found.declared().any(|it| it.dependency.kind == PackageKind::Function);
        let any = first(&self.functions, "Function", |found| is_function(&found).then_some(()))?;
        Ok(any.map(|()| objects(&self.functions).filter(is_function).collect()))
    }

    pub(super) fn inputs(&self, arguments: &Arguments) -> Result<Inputs> {
        let values = |files| objects(files).map(|found| Value::read(found.file, &found.object.node)).collect();
        let (observed, required, credentials) =
            (values(&self.observed), values(&self.required), values(&self.credentials));
        let mut inputs = Inputs { observed, required, credentials, ..Inputs::default() };
        for (key, path) in &arguments.context_files {
            inputs.context.insert(key.into(), context_value(key, &text_of(Path::new(path))?)?);
        }
        for (key, text) in &arguments.context_values {
            inputs.context.insert(key.into(), context_value(key, text)?);
        }
        Ok(inputs)
    }
}

fn objects(files: &[SourceFile]) -> impl Iterator<Item = Found<'_>> {
    files.iter().flat_map(|file| file.objects.iter().map(move |object| Found { file, object }))
}

/// `None` if no file was given.
fn first<'f, T>(files: &'f [SourceFile], what: &str, pick: impl Fn(Found<'f>) -> Option<T>) -> Result<Option<T>> {
    if files.is_empty() {
        return Ok(None);
    }
    objects(files).find_map(pick).map(Some).ok_or_else(|| lacks(files, what))
}

fn lacks(files: &[SourceFile], what: &str) -> String {
    format!("there is no {what} in {}", files.iter().map(|file| &*file.path).collect::<Vec<_>>().join(", "))
}

fn text_of(path: &Path) -> Result<String> {
    read_file(path).map_err(|cause| format!("cannot read {}: {cause}", path.display()))
}

fn parse(path: &Path) -> Result<SourceFile> {
    let file = SourceFile::parse_plain(path.to_string_lossy().into(), text_of(path)?);
    match file.broken.first().and_then(|broken| broken.error.as_ref()) {
        None => Ok(file),
        Some(error) => {
            let line = file.line_index().line_of(error.range.start()) + 1;
            Err(format!("{}:{line}: {}", file.path, error.message))
        }
    }
}

/// A folder stands for the YAML files right in it.
fn parse_all<'a>(paths: impl IntoIterator<Item = &'a PathBuf>) -> Result<Vec<SourceFile>> {
    let mut files = Vec::new();
    for path in paths {
        if !path.is_dir() {
            files.push(parse(path)?);
            continue;
        }
        let entries = fs::read_dir(path).map_err(|cause| format!("cannot read {}: {cause}", path.display()))?;
        let is_yaml = |path: &PathBuf| path.is_file() && path.extension().is_some_and(|it| it == "yaml" || it == "yml");
        let mut inside: Vec<PathBuf> = entries.flatten().map(|entry| entry.path()).filter(is_yaml).collect();
        if inside.is_empty() {
            return Err(format!("there is no .yaml or .yml file in {}", path.display()));
        }
        inside.sort();
        files.extend(inside.iter().map(|path| parse(path)).collect::<Result<Vec<_>>>()?);
    }
    Ok(files)
}

fn context_value(key: &str, text: &str) -> Result<Value> {
    let root = yaml::parse(text).into_iter().next().map(|document| document.root).transpose();
    let root =
        root.map_err(|error| format!("the context value for `{key}` is neither JSON nor YAML: {}", error.message))?;
    Ok(Value::read_with(&root.unwrap_or_default(), &|_| None))
}
