use xpvet_model::functions::go_templating::{Signature, Typed};
use xpvet_model::{Callee, Declared, Found, Kind, Serving, Source, TypeRef, View};
use xpvet_schema::{Additional, Schema, Scope};
use xpvet_syntax::Range;
use xpvet_syntax::yaml::Type;

use super::occurrence::{self, Symbol};
use super::{Cursor, Prose};

const SHOWN_CONSTRAINTS: [&str; 7] =
    ["minimum", "maximum", "minLength", "maxLength", "minItems", "maxItems", "pattern"];

pub(crate) fn hover(cursor: Cursor<'_>) -> Option<(Range, Prose)> {
    let answers = occurrence::at(cursor, |view, found| {
        let prose = match found.symbol {
            Symbol::Field(field) => of_field(field.name, field.parent, field.owner)?,
            Symbol::Kind(type_ref) => of_kind(view, type_ref)?,
            Symbol::Function(name) => of_function(view, name)?,
            Symbol::Composition(composition) => of_composition(composition)?,
            Symbol::Variable(variable) => {
                Prose::default().code(&variable.name).text(": ").text(of_typed(&variable.typed)).clone()
            }
            Symbol::Callable(signature) => of_callable(signature),
            Symbol::Named(_) => return None,
        };
        Some((found.range, prose))
    });
    answers.into_iter().next()
}

/// Such as "map of string".
pub(super) fn type_name(schema: &Schema) -> String {
    match (schema.ty, &schema.items, &schema.additional) {
        _ if schema.int_or_string => "integer or string".to_owned(),
        (Some(Type::Array), Some(item), _) => format!("array of {}", type_name(item)),
        (Some(Type::Object), _, Additional::Each(value)) => format!("map of {}", type_name(value)),
        (ty, ..) => ty.map_or("any", Type::name).to_owned(),
    }
}

pub(super) fn of_field(name: &str, parent: &Schema, owner: Option<&Kind>) -> Option<Prose> {
    let schema = parent.property(name)?;
    let mut prose = Prose::default();
    prose.code(name).text(": ").text(type_name(schema)).text(if parent.needs(name) { ", required" } else { "" });
    prose.description(schema.description.as_deref());
    if let Some(default) = &schema.default {
        prose.paragraph().text("Default: ").code(&default.0);
    }
    if !schema.allowed.is_empty() {
        prose.paragraph().text("One of: ").codes(&schema.allowed);
    }
    let constraint = |keyword: &&str| Some(format!("{keyword}: {}", schema.constraints.as_ref()?.keyword(keyword)?));
    let format = schema.format.iter().map(|format| format!("format: {format}"));
    let limits: Vec<String> = format.chain(SHOWN_CONSTRAINTS.iter().filter_map(constraint)).collect();
    if !limits.is_empty() {
        prose.paragraph().codes(limits);
    }
    if let Some(owner) = owner {
        prose.paragraph().text(format_args!("Field of {}, from {}", owner.name(), origin(owner)));
    }
    Some(prose)
}

/// Such as "string, at spec.region of XDatabase".
pub(super) fn of_typed(typed: &Typed) -> String {
    let ty = match typed {
        Typed::Of(ty) => ty.name().to_owned(),
        Typed::Dictionary(_) => Type::Object.name().to_owned(),
        _ => typed.schema().map_or_else(|| "any".to_owned(), type_name),
    };
    let Some(place) = typed.place() else { return ty };
    let whole = match place.root() {
        Some((Some(kind), _)) => kind.name(),
        _ if place.is_in_object() => "an object",
        _ => "the request",
    };
    match place.path() {
        path if path.segments.is_empty() => whole.to_owned(),
        path => format!("{ty}, at {path} of {whole}"),
    }
}

pub(super) fn of_callable(signature: &Signature) -> Prose {
    Prose::default().code(signature).description(Some(signature.description)).clone()
}

pub(super) fn origin(kind: &Kind) -> String {
    match &kind.source {
        Source::Project(span) => span.file.to_string(),
        Source::Package(origin) => match &origin.version {
            Some(version) => format!("{} {version}", origin.name),
            None => origin.name.to_string(),
        },
        Source::Crossplane(_) => "Crossplane".to_owned(),
        Source::Kubernetes => "Kubernetes".to_owned(),
    }
}

fn of_kind(view: &View<'_>, type_ref: &TypeRef) -> Option<Prose> {
    let mut prose = Prose::default();
    prose
        .code(&type_ref.kind)
        .text(" in ")
        .text(format!("{}/{}", type_ref.group, type_ref.version).trim_start_matches('/'));
    if let Some(kind) = view.lookup(type_ref).kinds.first() {
        prose.text(if kind.definition.scope == Scope::Cluster { ", cluster scoped" } else { ", namespaced" });
        prose.description(kind.schema().and_then(|schema| schema.description.as_deref()));
        describe_xrd(view, kind, &mut prose);
        prose.paragraph().text(format_args!("Schema from {}", origin(kind)));
    }
    match view.serving(type_ref) {
        Serving::Declared(id, declared) => {
            prose.paragraph().text(format_args!("Served by {}: ", id.name()));
            describe_declared(declared.first()?, &mut prose);
        }
        Serving::Brought(id, configuration) => {
            prose.paragraph().text(format_args!("Served by {}, which comes with ", id.name()));
            describe_declared(&configuration, &mut prose);
        }
        Serving::MayBeHidden(id, _) => _ = prose.paragraph().text(format_args!("Served by {}", id.name())),
        Serving::Undeclared(id) => {
            prose.paragraph().text(format_args!("Served by {}, which the project does not declare", id.name()));
        }
        Serving::Provided => _ = prose.paragraph().text("Served by the cluster, as the configuration says"),
        Serving::BuiltIn | Serving::Defined(_) | Serving::Unknown => {}
    }
    (prose.paragraphs.len() > 1).then_some(prose)
}

fn describe_xrd(view: &View<'_>, kind: &Kind, prose: &mut Prose) {
    let Some((xrd, composite)) = kind.xrd.as_ref().and_then(|xrd| Some((xrd, xrd.composite.as_ref()?))) else { return };
    let (role, other_role, other) = if kind.is_claim() {
        ("claim", "composite", Some(composite))
    } else {
        ("composite", "claim", xrd.claim.as_ref())
    };
    prose.paragraph().text(format_args!("The {role} of the XRD ")).code(xrd.name().unwrap_or_default());
    if let Some(other) = other {
        prose.text(format_args!(", whose {other_role} is ")).code(&other.kind);
    }
    let compositions = occurrence::compositions_for(view, &xrd.node, |_| true);
    if !compositions.is_empty() {
        prose.paragraph().text("Composed by ").codes(compositions.iter().filter_map(|found| found.object.name()));
    }
}

fn describe_declared(Declared { file, dependency, .. }: &Declared<'_>, prose: &mut Prose) {
    prose.code(dependency.source.as_text().unwrap_or_default());
    if let Some(constraint) = dependency.entry.str_at(&["version"]) {
        prose.text(" ").code(constraint);
    }
    prose.text(format_args!(", in {}", file.path));
}

fn of_function(view: &View<'_>, name: &str) -> Option<Prose> {
    let mut prose = Prose::default();
    match view.callee(name) {
        Callee::Declared(declared) => describe_declared(declared.first()?, prose.text("Runs ")),
        Callee::Brought(configuration) => describe_declared(&configuration, prose.text("Comes with ")),
        Callee::Embedded => _ = prose.text("A function that is built with this project"),
        _ => return None,
    }
    Some(prose)
}

fn of_composition(Found { file, object }: Found<'_>) -> Option<Prose> {
    let mut prose = Prose::default();
    let composite = &object.as_composition()?.type_ref.as_ref()?.kind;
    prose.text("A Composition for ").code(composite).text(format_args!(", in {}", file.path));
    Some(prose)
}
