//! Definitions that need no package: Kubernetes' kinds, Crossplane's, and the inputs of well-known functions.

mod descriptions;
mod shapes;

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use xpvet_schema::{ApiVersion, Definition, LazySchema, Schema, Scope};

use crate::catalog;
use shapes::Builder;

/// A major version of Crossplane.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Major {
    V1,
    V2,
}

static KUBERNETES: Data = Data::new(include_str!("../../data/kubernetes.txt"));
static CROSSPLANE_1: Data = Data::described(include_str!("../../data/crossplane-1.txt"));
static CROSSPLANE_2: Data = Data::described(include_str!("../../data/crossplane-2.txt"));
static FUNCTIONS: Data = Data::described(include_str!("../../data/function-inputs.txt"));

/// The kinds that an API server serves by default in a group. The core group is `""`.
pub fn kubernetes(group: &str) -> &'static [Arc<Definition>] {
    KUBERNETES.group(group)
}

pub fn kubernetes_groups() -> impl Iterator<Item = &'static str> {
    KUBERNETES.groups().keys().copied()
}

/// Crossplane's own kinds in a group. Each accepts what any release of that major version does.
pub fn crossplane(major: Major, group: &str) -> &'static [Arc<Definition>] {
    major.data().group(group)
}

pub fn crossplane_groups(major: Major) -> impl Iterator<Item = &'static str> {
    major.data().groups().keys().copied()
}

/// What the newest version of a function, such as `function-kcl`, decodes from a step's `input`.
pub fn function_input(package_name: &str) -> Option<&'static Arc<Definition>> {
    FUNCTIONS.group(catalog::input_group(package_name)?).first()
}

impl Major {
    fn data(self) -> &'static Data {
        match self {
            Self::V1 => &CROSSPLANE_1,
            Self::V2 => &CROSSPLANE_2,
        }
    }
}

type Groups = BTreeMap<&'static str, Vec<Arc<Definition>>>;

/// A file in the format that [`shapes`] describes.
struct Data {
    text: &'static str,
    is_described: bool,
    groups: OnceLock<Groups>,
    shapes: OnceLock<shapes::Index>,
}

impl Data {
    const fn new(text: &'static str) -> Self {
        Self { text, is_described: false, groups: OnceLock::new(), shapes: OnceLock::new() }
    }

    const fn described(text: &'static str) -> Self {
        let mut data = Self::new(text);
        data.is_described = true;
        data
    }

    fn group(&'static self, group: &str) -> &'static [Arc<Definition>] {
        self.groups().get(group).map_or(&[], Vec::as_slice)
    }

    fn groups(&'static self) -> &'static Groups {
        self.groups.get_or_init(|| {
            let header = self.text.lines().take_while(|line| !line.starts_with("shape "));
            let lines: Vec<KindLine> = header.filter_map(KindLine::parse).collect();
            let mut groups = Groups::new();
            for versions in lines.chunk_by(|one, next| (one.group, one.kind) == (next.group, next.kind)) {
                let KindLine { group, kind, plural, scope, .. } = versions[0];
                let versions = versions.iter().map(|&line| self.api_version(line)).collect();
                let definition =
                    Definition { group: group.into(), kind: kind.into(), plural: plural.into(), scope, versions };
                groups.entry(group).or_default().push(definition.into());
            }
            groups
        })
    }

    fn api_version(&'static self, line: KindLine) -> ApiVersion {
        ApiVersion { name: line.version.into(), served: true, schema: LazySchema::new(move || self.schema(line)) }
    }

    fn schema(&self, KindLine { kind, shape, is_go, .. }: KindLine) -> Option<Schema> {
        let shapes = self.shapes.get_or_init(|| shapes::index(self.text));
        let mut builder = Builder { shapes, is_go, is_described: self.is_described, path: vec![kind] };
        builder.root(shape)
    }
}

#[derive(Clone, Copy)]
struct KindLine {
    group: &'static str,
    version: &'static str,
    kind: &'static str,
    plural: &'static str,
    scope: Scope,
    shape: &'static str,
    is_go: bool,
}

impl KindLine {
    fn parse(line: &'static str) -> Option<Self> {
        let words: Vec<&str> = line.split(' ').collect();
        let ["kind", api_version, kind, plural, scope, shape, ref marks @ ..] = words[..] else { return None };
        let (group, version) = api_version.split_once('/').unwrap_or(("", api_version));
        let scope = if scope == "Cluster" { Scope::Cluster } else { Scope::Namespaced };
        Some(Self { group, version, kind, plural, scope, shape, is_go: marks.contains(&"go") })
    }
}
