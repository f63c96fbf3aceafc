use xpvet_model::functions::Function;
use xpvet_model::functions::go_templating::{Access, Call, Form, Place as Holder, Script, Typed};
use xpvet_model::{Kind, Pipeline, Stage};
use xpvet_schema::{Child, Schema};
use xpvet_syntax::edit::Edit;
use xpvet_syntax::{FieldPath, Range, Step};

use super::{report, respell};
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    name: "unknown-template-field",
    severity: Severity::Warning,
    summary: "A template that reads a field which cannot exist",
    explanation: "\
A missing field is no error to a Go template: it prints as `<no value>`, an `if` skips its branch, and `default` always gives
its fallback. A field of a string, a number or a list fails the step (`can't evaluate field`), and is an error here.

The composite's fields are those of its XRD, and an observed resource's are those of the kind that the pipeline composes
under that name. Inside `range` and `with` the dot is the item, and the request is `$`. `.desired.composite` holds only
what earlier steps wrote, not the user's `spec`.",
    example: Example {
        place: Place::Template,
        bad: "{{- $size := .observed.composite.resource.spec.parameters.storageGb | default 20 }}",
        good: "{{- $size := .observed.composite.resource.spec.parameters.storageGB | default 20 }}",
    },
    checks: &[Check::Script(check)],
};

const SEARCH_DEPTH: usize = 4;
const FAILS: &str = "so the step fails when this runs";

fn check(cx: &mut Context<'_>, pipeline: &Pipeline<'_>, stage: &Stage<'_>, script: &Script<'_>) {
    let (earlier, _) = pipeline.neighbours(stage);
    let may_write_spec = |other: &Stage<'_>| other.function != Function::GoTemplating && other.is_opaque();
    let is_desired_empty = !earlier.iter().any(|other| other.templates.is_some() || may_write_spec(other));
    script.facts.calls.iter().for_each(|call| check_request(cx, call));
    for access in script.facts.accesses.iter().filter(|access| !access.name.is_empty() && !access.may_be_added) {
        let is_field = matches!(access.form, Form::OfDot | Form::Field);
        match &access.holder {
            _ if has_lost_root(access) => report_lost_root(cx, access),
            Typed::Data(place)
                if is_desired_empty && access.name == "spec" && place.is(&["desired", "composite", "resource"]) =>
            {
                let message = "no earlier step gives the desired composite a `spec`, so this is always missing";
                report(cx, Severity::Warning, &access.span, message)
                    .help("what the user wrote is in `.observed.composite.resource.spec`");
            }
            Typed::Data(place) if place.is_in_object() => {
                cx.under(&place.kinds, |cx, kind, schema| check_place(cx, access, place, Some(kind), schema));
            }
            Typed::Data(place) => place.root().into_iter().for_each(|(_, it)| check_place(cx, access, place, None, it)),
            Typed::Condition if is_field => check_condition(cx, access),
            Typed::Of(ty) if is_field && *ty != Type::Object => {
                let message = format!("this is {ty}, which has no field `{}`, {FAILS}", access.name);
                report(cx, Severity::Error, &access.span, message);
            }
            _ => {}
        }
    }
}

fn check_request(cx: &mut Context<'_>, call: &Call) {
    let Some(span) = &call.wrong_request else { return };
    let is_dot = cx.view.file_at(&span.file).is_some_and(|file| span.range.slice(&file.text) == ".");
    let message = format!("this is not the request, so `{}` finds nothing in it, or fails", call.name);
    report(cx, Severity::Warning, span, message)
        .help("`range` and `with` move the dot; the request is `$`")
        .fix("Change to `$`", is_dot.then(|| Edit::replace(span.range, "$")));
}

/// `.observed` where the dot is plainly something else than the request.
fn has_lost_root(access: &Access) -> bool {
    let is_other = match &access.holder {
        Typed::Data(place) => {
            let schema = access.holder.schema();
            let lacks_it =
                schema.is_some_and(|schema| !matches!(schema.field(&access.name), Child::Known(_) | Child::Free));
            !place.steps.is_empty() && lacks_it
        }
        holder => matches!(holder, Typed::Of(ty) if *ty != Type::Object),
    };
    access.form == Form::OfDot && matches!(access.name.as_str(), "observed" | "desired" | "context") && is_other
}

fn report_lost_root(cx: &mut Context<'_>, access: &Access) {
    let is_map = access.holder.schema().is_some_and(|schema| schema.accepts(Type::Object));
    let (severity, outcome) =
        if is_map { (Severity::Warning, "so this is always missing") } else { (Severity::Error, FAILS) };
    let (name, range) = (&access.name, access.span.range);
    let edit = Edit::replace(Range::new(range.start().saturating_sub(1), range.end()), format!("$.{name}"));
    report(cx, severity, &access.span, format!("here the dot is not the request and has no `{name}`, {outcome}"))
        .help("`range` and `with` move the dot; the request is `$`")
        .fix(format!("Change to `$.{name}`"), edit);
}

fn check_condition(cx: &mut Context<'_>, access: &Access) {
    const METHODS: [&str; 3] = ["Equal", "WithMessage", "WithObservedGeneration"];
    let lacks_it = |schema: &&Schema| schema.property(&access.name).is_none() && !METHODS.contains(&&*access.name);
    if let Some(schema) = access.holder.schema().filter(lacks_it) {
        let message = format!("the result of `getResourceCondition` has no field `{}`, {FAILS}", access.name);
        respell(report(cx, Severity::Error, &access.span, message), &access.name, schema.field_names());
    }
}

fn check_place(cx: &mut Context<'_>, access: &Access, place: &Holder, kind: Option<&Kind>, root: &Schema) {
    let (path, name) = (place.path(), &access.name);
    let Some(parent) = root.resolve(&path, true).known() else { return };
    let owner = || kind.map_or("the request".to_owned(), Kind::to_string);
    let declared = |schema: &Schema| kind?.span(schema.declared_at?);
    match parent.field(name) {
        Child::Known(_) | Child::Free => {}
        Child::Impossible => {
            let message = format!("`{path}` of {} is {}, which has no field `{name}`", owner(), parent.expected());
            let finding =
                report(cx, Severity::Error, &access.span, message + ", so the step fails once it has a value");
            if parent.ty == Some(Type::Array) {
                finding.help("take an item with `index` or `range`");
            }
            finding.related(declared(parent), "declared here");
        }
        Child::Undeclared => {
            let whole: FieldPath = path.steps().cloned().chain([Step::Field(name.clone())]).collect();
            let message = format!("{} has no field `{whole}`, so this is always missing", owner());
            let finding = report(cx, Severity::Warning, &access.span, message);
            // Among an XRD's fields, one that Crossplane injects is only meant if it is nearly what was written.
            let is_injected = |name: &str| {
                parent.declared_at.is_some() && parent.property(name).is_some_and(|it| it.declared_at.is_none())
            };
            let closest = spelling::closest(name, parent.field_names())
                .filter(|closest| access.form != Form::Computed && (closest.is_typo || !is_injected(closest.name)));
            let elsewhere = root.find_field(name, SEARCH_DEPTH).into_iter().next().filter(|_| kind.is_some());
            match (closest, elsewhere) {
                (Some(closest), elsewhere) if closest.is_typo || elsewhere.is_none() => {
                    respell(finding, name, [closest.name]);
                    finding.related(parent.property(closest.name).and_then(declared), "declared here");
                }
                (_, Some(elsewhere)) => _ = finding.help(format!("there is `{elsewhere}`")),
                _ => {
                    finding.help(wording::fields_of(parent));
                    finding.related(declared(parent), "its fields are declared here");
                }
            }
        }
    }
}
