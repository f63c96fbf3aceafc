//! Adds a missing package in the form that the project already uses.

use xpvet_model::{Declared, FilePath, Form, Found, Key, Layout, PackageKind, View};
use xpvet_packages::{PackageId, Pin, Reference};
use xpvet_syntax::edit::{self, Edit, Editor};

use super::declaration::{is_before_major, publisher};
use crate::rules::prelude::*;

/// A package that is missing.
pub(crate) struct Wanted<'a> {
    pub(crate) id: &'a PackageId,
    /// The name by which a step calls it.
    pub(crate) name: Option<&'a str>,
    /// Whether it must serve a `.m.` group.
    pub(crate) is_namespaced: bool,
}

pub(crate) struct Addition {
    pub(crate) source: String,
    pub(crate) file: FilePath,
    pub(crate) edit: Option<Edit>,
}

impl Addition {
    pub(super) fn offer(self, finding: &mut Finding) {
        let Self { source, file, edit } = self;
        finding.help.get_or_insert_with(|| format!("add `{source}` to {file}"));
        finding.fix_in(file, format!("Add `{source}`"), false, edit);
    }
}

impl Wanted<'_> {
    /// Into the file's own package, else beside the nearest declaration of its family, of its kind, or of any.
    pub(crate) fn addition(&self, view: &View<'_>) -> Option<Addition> {
        let is_home = |found: &Found<'_>| {
            found.object.as_install().is_some_and(|install| !install.is_for_render)
                || found.object.as_package().is_some_and(|package| package.is_configuration())
        };
        let keys = [Key::Declares(self.family()), Key::DeclaresAny(self.kind()), Key::Declaration];
        let nearest = || keys.iter().find_map(|key| view.nearest_where(key, is_home).first().copied());
        let home = view.configurations().next().or_else(nearest)?;
        let siblings: Vec<Declared<'_>> = home.declared().collect();
        let elsewhere = view.nearest(&Key::Declares(self.family())).into_iter().flat_map(Found::declared);
        let relative = siblings.iter().copied().chain(elsewhere).find(|it| it.dependency.supplies(&self.family()));
        let relative = relative.as_ref();
        let source = self.source(relative, &siblings);
        let pin = relative.map(|relative| &relative.dependency.pin).filter(|pin| self.suits(pin));
        let edit = match home.object.as_package() {
            Some(package) => self.depend(home, package.layout, &source, pin),
            None => self.install(view, home, &source, pin),
        };
        Some(Addition { source, file: home.file.path.clone(), edit })
    }

    fn kind(&self) -> PackageKind {
        if self.id.is_function() { PackageKind::Function } else { PackageKind::Provider }
    }

    fn family(&self) -> PackageId {
        self.id.brings().unwrap_or_else(|| self.id.clone())
    }

    fn suits(&self, pin: &Pin) -> bool {
        let since = self.id.first_namespaced_version().filter(|_| self.is_namespaced);
        matches!(pin, Pin::Tag(_) | Pin::Constraint { .. }) && !since.is_some_and(|it| is_before_major(pin, it.major))
    }

    /// From where its family comes, else from the registry that the project uses for the same organisation.
    fn source(&self, relative: Option<&Declared<'_>>, siblings: &[Declared<'_>]) -> String {
        let suggested = self.id.suggested_source();
        let beside =
            |sibling: &Declared<'_>| Some(format!("{}/{}", publisher(sibling.dependency.literal()?)?, self.id));
        let derived = |source: &str| Reference::parse(source).ok().map(|reference| reference.object_name());
        let from_upbound = format!("xpkg.upbound.io/upbound/{}", self.id);
        let mut candidates = siblings.iter().filter_map(beside).chain([from_upbound]);
        let called = candidates.find(|source| self.name.is_some() && derived(source).as_deref() == self.name);
        let alike = || siblings.iter().filter_map(beside).find(|source| derived(source) == derived(&suggested));
        let called = called.filter(|source| derived(source) != derived(&suggested));
        relative.and_then(beside).or(called).or_else(alike).unwrap_or(suggested)
    }

    fn depend(&self, home: Found<'_>, layout: Layout, source: &str, pin: Option<&Pin>) -> Option<Edit> {
        let since = self.id.first_namespaced_version().filter(|_| self.is_namespaced);
        let least = since.map_or(">=v0.0.0".to_owned(), |since| format!(">={since}"));
        let version = format!("version: {}", edit::double_quoted(&pin.map_or(least, Pin::to_string)));
        let kind = self.kind().name();
        let long = format!("apiVersion: pkg.crossplane.io/v1\nkind: {kind}\npackage: {source}\n{version}");
        let (key, item) = match (layout, home.declared().last().map(|last| last.dependency.form)) {
            (Layout::CrossplaneProject, _) => ("dependencies", format!("type: xpkg\nxpkg:\n  {}", indented(&long))),
            (_, Some(Form::Long)) => ("dependsOn", long),
            _ => ("dependsOn", format!("{}: {source}\n{version}", kind.to_lowercase())),
        };
        let (editor, root) = (Editor::new(&home.file.text), &home.object.node);
        let list = format!("{key}:\n  - {}", indented(&indented(&item)));
        match root.entry("spec").map(|spec| (spec, spec.entry(key))) {
            Some((_, Some(existing))) => editor.append_item(existing, &item),
            Some((spec, None)) => editor.append_entries(spec, &list),
            None => editor.append_entries(root, &format!("spec:\n  {}", indented(&list))),
        }
    }

    fn install(&self, view: &View<'_>, home: Found<'_>, source: &str, pin: Option<&Pin>) -> Option<Edit> {
        let known = || self.id.suggested_tag(self.is_namespaced || view.releases().is_v2()).map(str::to_owned);
        let tag = pin.map(Pin::to_string).or_else(known)?;
        let (kind, name) = (self.kind().name(), edit::scalar(self.name.unwrap_or(self.id.name())));
        let like = home.object.type_ref.as_ref().filter(|type_ref| type_ref.kind == kind);
        let api_version = like.map_or("pkg.crossplane.io/v1", |type_ref| type_ref.api_version());
        Editor::new(&home.file.text).append_document(&format!(
            "apiVersion: {api_version}\nkind: {kind}\nmetadata:\n  name: {name}\nspec:\n  package: {source}:{tag}"
        ))
    }
}

/// Indents every line but the first.
fn indented(text: &str) -> String {
    text.replace('\n', "\n  ")
}
