//! One package that a project asks for, in any of the ways that it can ask.

use smol_str::SmolStr;
use xpvet_packages::{Pin, Reference, catalog, catalog::PackageId};
use xpvet_syntax::yaml::Node;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum PackageKind {
    Configuration,
    Provider,
    Function,
}

impl PackageKind {
    pub fn from_name(kind: &str) -> Option<Self> {
        [Self::Configuration, Self::Provider, Self::Function].into_iter().find(|known| known.name() == kind)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Configuration => "Configuration",
            Self::Provider => "Provider",
            Self::Function => "Function",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// A Provider, Function or Configuration object.
    Install,
    /// `provider: …` in `dependsOn`.
    Short,
    /// `apiVersion`, `kind` and `package` in `dependsOn`.
    Long,
    /// `type: xpkg` in the `dependencies` of `crossplane-project.yaml`.
    Xpkg,
}

#[derive(Debug)]
pub struct Dependency {
    pub kind: PackageKind,
    pub form: Form,
    /// The mapping that holds `source` and, unless it is an install object's `spec`, `version`.
    pub entry: Node,
    pub source: Node,
    /// `None` if the source does not parse, or a placeholder hides the package's name.
    pub reference: Option<Reference>,
    pub pin: Pin,
    /// The known packages that this may be.
    pub ids: Vec<PackageId>,
    /// The name of the object in the cluster: its own for an install object, else derived from the source.
    pub object_name: Option<SmolStr>,
}

impl Dependency {
    /// The last segment of the repository, if that much can be read.
    pub fn name(&self) -> Option<&str> {
        name_in(self.source.as_text()?)
    }

    /// The reference, unless another tool fills in a part of it.
    pub fn literal(&self) -> Option<&Reference> {
        self.reference.as_ref().filter(|_| !self.source.is_unknown())
    }

    /// Whether a project takes only its schemas, and does not install it.
    pub fn is_api_only(&self) -> bool {
        self.form == Form::Xpkg && self.entry.is_true("apiOnly")
    }

    /// Whether it is this package, or brings it.
    pub fn supplies(&self, id: &PackageId) -> bool {
        is_or_brings(&self.ids, id) || (id.is_private() && self.name() == Some(id.name()))
    }

    /// The name of the family package, for it and for each member of its family.
    pub fn family(&self) -> Option<SmolStr> {
        let id = self.ids.first()?;
        let family = id.brings().unwrap_or_else(|| id.clone());
        family.name().starts_with("provider-family-").then(|| family.name().into())
    }

    /// What all copies of a package have in common, whichever registry they come from.
    pub fn identity(&self) -> Option<&str> {
        self.ids.first().map(PackageId::name).or_else(|| self.name())
    }

    pub(crate) fn of_install(kind: PackageKind, object: &Node) -> Option<Self> {
        let spec = object.get("spec")?;
        let dependency = Self::new(kind, Form::Install, spec, spec.get("package")?);
        let pin = dependency.literal().map_or(Pin::Any, Pin::from_reference);
        Some(Self { pin, object_name: object.str_at(&["metadata", "name"]).map(SmolStr::from), ..dependency })
    }

    /// An entry of `dependsOn`. Where several forms are given, the order here is Crossplane's.
    pub fn of_entry(entry: &Node, long_form: Form) -> Option<Self> {
        let long = || Some((PackageKind::from_name(entry.str_at(&["kind"])?)?, long_form, entry.get("package")?));
        let short = |key: &str, kind: PackageKind| Some((kind, Form::Short, entry.get(key)?));
        let (kind, form, source) = long()
            .or_else(|| short("configuration", PackageKind::Configuration))
            .or_else(|| short("provider", PackageKind::Provider))
            .or_else(|| short("function", PackageKind::Function))?;
        Some(Self::new(kind, form, entry, source))
    }

    fn new(kind: PackageKind, form: Form, entry: &Node, source: &Node) -> Self {
        let reference = reference(source);
        let known = reference.as_ref().filter(|_| kind != PackageKind::Configuration);
        let named = reference.as_ref().filter(|_| !source.is_unknown());
        Self {
            kind,
            form,
            entry: entry.clone(),
            source: source.clone(),
            pin: entry.str_at(&["version"]).map_or(Pin::Any, Pin::from_constraint),
            ids: known.map(catalog::identify).unwrap_or_default(),
            object_name: named.map(|reference| reference.object_name().into()),
            reference,
        }
    }
}

/// Whether any of these packages is the wanted one, or brings it.
pub(crate) fn is_or_brings(ids: &[PackageId], wanted: &PackageId) -> bool {
    ids.iter().any(|id| id == wanted || id.brings().as_ref() == Some(wanted))
}

/// A placeholder for the registry or the tag still leaves the package's name to be read.
fn reference(source: &Node) -> Option<Reference> {
    let text = source.as_text()?;
    if !source.is_unknown() {
        return Reference::parse(text).ok();
    }
    let (prefix, last) = text.rsplit_once('/')?;
    let name = last.split([':', '@']).next()?;
    let organisation = prefix.rsplit('/').next()?;
    Reference::parse(&format!("{organisation}/{name}")).or_else(|_| Reference::parse(name)).ok()
}

/// The package's name in a reference whose other parts may be malformed or templated.
pub(crate) fn name_in(reference: &str) -> Option<&str> {
    let name = reference.rsplit('/').next()?.split([':', '@']).next()?.trim_matches(['"', '\'', ' ']);
    let is_plain = |byte: u8| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-' | b'_' | b'.');
    (!name.is_empty() && name.bytes().all(is_plain)).then_some(name)
}

/// The known providers of which a package with this name may be a build, as `team-helm-fips` may be of provider-helm.
pub(crate) fn lookalikes(name: &str) -> Vec<PackageId> {
    const MAX_WORDS: usize = 3;
    let words: Vec<&str> = name.split(['-', '_', '.']).collect();
    let known = |run: &[&str]| Reference::parse(&format!("provider-{}", run.join("-"))).ok();
    let of_length = |length| words.windows(length).filter_map(known).flat_map(|name| catalog::identify(&name));
    let mut by_length = (1..=MAX_WORDS).rev().map(|length| of_length(length).collect::<Vec<_>>());
    by_length.find(|ids| !ids.is_empty()).unwrap_or_default()
}
