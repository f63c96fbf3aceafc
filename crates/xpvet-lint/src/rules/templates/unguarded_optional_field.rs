use xpvet_model::functions::go_templating::{Fate, Guard, Script, Use};
use xpvet_model::{Kind, Pipeline, Stage};
use xpvet_schema::Schema;

use super::report;
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    name: "unguarded-optional-field",
    severity: Severity::Warning,
    summary: "An optional field with no default that a template uses unguarded",
    explanation: "\
When a user leaves the field out, the template prints the text `<no value>` into the resource, and nothing reports it. A
function that takes a string, such as `upper` or `b64enc`, fails the step instead.

Make the field `required`, give it a `default` in the XRD or in the template, or guard it with `if` or `with`.

It is only an info where the use is under some other condition, where the XRD has validation rules that may demand the field,
or where only an object around the field is optional. Each field is reported once in a Composition.",
    example: Example {
        place: Place::Template,
        bad: "\
apiVersion: platform.example.org/v1alpha1
kind: XDatabase
status:
  port: {{ .observed.composite.resource.spec.parameters.storageGB }}",
        good: "\
apiVersion: platform.example.org/v1alpha1
kind: XDatabase
status:
  port: {{ .observed.composite.resource.spec.parameters.storageGB | default 20 }}",
    },
    checks: &[Check::Script(check)],
};

/// The steps from the request to the composite.
const COMPOSITE_DEPTH: usize = 3;

fn check(cx: &mut Context<'_>, _: &Pipeline<'_>, _: &Stage<'_>, script: &Script<'_>) {
    let is_in_spec = |used: &&Use| used.place.is_within(&["observed", "composite", "resource", "spec"]);
    let mut uses: Vec<&Use> =
        script.facts.uses.iter().filter(is_in_spec).filter(|it| it.guard < Guard::Unknown).collect();
    uses.sort_by_key(|used| used.guard);
    for used in uses {
        let first = cx.findings.len();
        cx.under(&used.place.kinds, |cx, kind, schema| check_use(cx, used, kind, schema));
        if cx.findings.len() > first && !cx.is_new(used.place.path().to_string()) {
            cx.findings.truncate(first);
        }
    }
}

fn check_use(cx: &mut Context<'_>, used: &Use, kind: &Kind, root: &Schema) {
    let path = used.place.path();
    let schemas = (0..=path.segments.len()).map(|depth| root.resolve(&path.prefix(depth), true).known());
    let Some(schemas) = schemas.collect::<Option<Vec<&Schema>>>() else { return };
    let is_optional = |depth: &usize| {
        let (parent, name) = (schemas[*depth], path.segments[*depth].step.field().unwrap_or_default());
        let is_required = parent.required.iter().any(|required| required == name);
        // Crossplane's own fields, which no XRD declares, are filled in by Crossplane.
        !is_required && parent.property(name).is_some_and(|it| it.default.is_none() && it.declared_at.is_some())
    };
    let Some(depth) = (used.proven.saturating_sub(COMPOSITE_DEPTH)..path.segments.len()).rfind(is_optional) else {
        return;
    };
    let is_leaf = depth + 1 == path.segments.len();
    if !is_leaf && !cx.is_new(format!("{kind} {}", path.prefix(depth + 1))) {
        return;
    }
    let may_be_demanded = schemas[..=depth].iter().any(|it| !it.rules.is_empty() || it.constraints.is_some());
    let is_certain = is_leaf && used.guard == Guard::None && !may_be_demanded;
    let outcome = match used.fate {
        Fate::Printed | Fate::InText => "this prints `<no value>`".to_owned(),
        Fate::Formatted => "`printf` puts `<nil>` into its result".to_owned(),
        Fate::Needed(name) => format!("`{name}` fails the step"),
    };
    let message =
        format!("`{}` of {kind} is optional and has no default; without it {outcome}", path.prefix(depth + 1));
    report(cx, if is_certain { Severity::Warning } else { Severity::Info }, &used.span, message)
        .help("make it required, give it a default, or guard this with `if`")
        .related(schemas[depth + 1].declared_at.and_then(|range| kind.span(range)), "declared here");
}
