//! The packages that a project's files ask for.

use xpvet_model::{Declared, Form, Key, Object, PackageKind, Project, Releases, View};
use xpvet_packages::{Conventions, Dialect, Pin, Request, Rewrite};
use xpvet_syntax::yaml::Node;

/// All that fetching needs of a project, so that it can go on while the project changes. When an edit changes this,
/// ask [`Workspace::schemas_for`](crate::Workspace::schemas_for) again.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Needs {
    pub requests: Vec<Request>,
    pub rewrites: Vec<Rewrite>,
    /// The packages, as they are written, whose name or version is malformed or left to another tool.
    pub unreadable: Vec<String>,
}

impl Needs {
    pub fn of(project: &Project) -> Self {
        let mut needs = Self::default();
        let Some(any) = project.files().next().map(|file| project.view(file)) else { return needs };
        for kind in [PackageKind::Configuration, PackageKind::Provider, PackageKind::Function] {
            for found in any.all(&Key::DeclaresAny(kind)) {
                let view = project.view(found.file);
                let of_kind = found.declared().filter(|declared| declared.dependency.kind == kind);
                of_kind.filter(|declared| is_pulled(&view, declared)).for_each(|declared| needs.add(&view, &declared));
                let Some(package) = found.object.as_package() else { continue };
                for entry in
                    package.spec.items_at(&["imageConfigs"]).iter().chain(package.spec.items_at(&["imageConfig"]))
                {
                    needs.rewrites.extend(rewrites(entry.get("spec").unwrap_or(entry)));
                }
            }
        }
        let image_configs = any.all(&Key::Instance("pkg.crossplane.io".into(), "ImageConfig".into()));
        needs.rewrites.extend(image_configs.filter_map(|found| found.object.node.get("spec")).flat_map(rewrites));
        let conventions = conventions(project.settings.releases.unwrap_or(Releases::ANY));
        let pinned = project.settings.provided_packages.iter().filter(|it| it.tag.is_some() || it.digest.is_some());
        needs.requests.extend(pinned.map(|package| Request::of_install(package.clone(), conventions)));
        needs
    }

    fn add(&mut self, view: &View<'_>, Declared { dependency, .. }: &Declared<'_>) {
        let conventions = conventions(view.releases());
        let request = dependency.literal().cloned().and_then(|reference| match (dependency.form, &dependency.pin) {
            (Form::Install, _) => Some(Request::of_install(reference, conventions)),
            (_, Pin::Any) => None,
            (_, pin) => Some(Request::of_dependency(reference, &pin.to_string(), conventions)),
        });
        let is_configuration = dependency.kind == PackageKind::Configuration;
        match request {
            Some(request) => self.requests.push(Request { is_configuration, ..request }),
            None => self.unreadable.extend(dependency.source.as_text().map(str::to_owned)),
        }
    }
}

/// Not a package that is built from this tree, loaded into the cluster by hand, or run by its developer.
fn is_pulled(view: &View<'_>, Declared { object, dependency, .. }: &Declared<'_>) -> bool {
    let is_built_here = dependency.kind == PackageKind::Configuration && !view.published_as(dependency).is_empty();
    !is_built_here && !is_local(object)
}

fn is_local(install: &Object) -> bool {
    install.node.str_at(&["spec", "packagePullPolicy"]) == Some("Never")
        || install.node.str_at(&["metadata", "annotations", "render.crossplane.io/runtime"]) == Some("Development")
}

fn rewrites(image_config: &Node) -> impl Iterator<Item = Rewrite> {
    image_config.items_at(&["matchImages"]).iter().filter_map(|matcher| {
        let to = image_config.str_at(&["rewriteImage", "prefix"])?;
        Some(Rewrite { from: matcher.str_at(&["prefix"])?.into(), to: to.into() })
    })
}

fn conventions(releases: Releases) -> Conventions {
    let default_registry = match releases {
        _ if releases.is_v2() => None,
        _ if releases.all_from(1, 20) => Some("xpkg.crossplane.io"),
        _ if releases.all_before(1, 15) => Some("docker.io"),
        _ => Some("xpkg.upbound.io"),
    };
    Conventions {
        default_registry,
        dialect: if releases.all_before(2, 3) { Dialect::Before2_3 } else { Dialect::From2_3 },
    }
}
