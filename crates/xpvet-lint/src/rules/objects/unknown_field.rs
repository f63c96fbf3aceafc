use xpvet_model::functions::Function;
use xpvet_model::{Engine, XrdScope};
use xpvet_schema::{Problem, Schema, Violation};
use xpvet_syntax::FieldPath;

use crate::rules::prelude::*;
use crate::subject::{Subject, Usage};

pub(super) static RULE: Rule = Rule {
    name: "unknown-field",
    severity: Severity::Error,
    summary: "A field that the kind's schema does not have",
    explanation: "\
What becomes of an unknown field depends on its route:

| Where | What happens | Severity |
|---|---|---|
| an object that is applied | `strict decoding error: unknown field` | error |
| a resource that a pipeline composes | `field not declared in schema`, and the reconcile stops | error |
| a function's input | `cannot get Function input` | error |
| the input of a function that is known only by its package | refused or ignored | warning |
| a resource of a native Composition | pruned silently | warning |
| `crossplane.yaml`, or an object in a package | dropped silently by the build | warning |",
    example: Example {
        place: Place::Resource,
        bad: "\
- name: replica
  base:
    apiVersion: rds.aws.upbound.io/v1beta1
    kind: Instance
    spec:
      forProvider:
        region: eu-west-1
        instanceClas: db.t4g.micro",
        good: "\
- name: replica
  base:
    apiVersion: rds.aws.upbound.io/v1beta1
    kind: Instance
    spec:
      forProvider:
        region: eu-west-1
        instanceClass: db.t4g.micro",
    },
    checks: &[Check::Violation(check)],
};

/// In a larger mapping, looking for what each key was meant to be would take long.
const MAX_SEARCHED: usize = 256;

fn check(cx: &mut Context<'_>, subject: &Subject<'_>, violation: &Violation<'_>) {
    let (Problem::UnknownField(name), Some(parent)) = (&violation.problem, violation.parent) else { return };
    let is_merge_directive = name.starts_with('$') && subject.is_partial;
    // kubectl strips a null before the server can object to its key.
    if is_merge_directive || (violation.node.is_null() && matches!(subject.usage, Usage::Applied)) {
        return;
    }
    let (severity, outcome) = match subject.usage {
        Usage::Applied => (Severity::Error, "the API server refuses the object"),
        Usage::Packaged => (Severity::Warning, "the package build drops it silently"),
        Usage::Observed => (Severity::Warning, "a live resource would not have it"),
        Usage::Composed(Engine::Native) => (Severity::Warning, "it is pruned silently"),
        Usage::Composed(Engine::Function) => (Severity::Error, "applying it fails with `field not declared in schema`"),
        Usage::Input(stage) if stage.ignores_unknown_input() => (Severity::Warning, "it is ignored"),
        Usage::Input(stage) if stage.function == Function::Other => {
            (Severity::Warning, "the function refuses or ignores it")
        }
        Usage::Input(stage) if stage.function == Function::StatusTransformer => (Severity::Error, subject.refusal()),
        Usage::Input(_) => (Severity::Error, "the step fails with `cannot get Function input`"),
    };
    let editor = cx.editor();
    let message = format!("{} has no field `{}`, so {outcome}", subject.name(), violation.path);
    let finding = cx.report(severity, violation.node.head, message);
    if parent.entries().len() > MAX_SEARCHED {
        return;
    }
    let unset = violation.schema.field_names().filter(|field| parent.entry(field).is_none_or(|node| node.is_supplied));
    let above = place_above(subject, violation, name);
    // A guess that is no typo is dropped if the value would not suit it, or if the field exists further out.
    let suits = |name: &str| {
        let field = violation.schema.property(name).zip(violation.node.ty());
        let is_listed = |field: &Schema| {
            field.allowed.is_empty() || field.allowed_strings().any(|it| Some(it) == violation.node.as_str())
        };
        field.is_none_or(|(field, ty)| {
            (field.accepts(ty) || (ty.is_scalar() && field.ty.is_some_and(Type::is_scalar))) && is_listed(field)
        })
    };
    let closest =
        spelling::closest(name, unset).filter(|closest| closest.is_typo || (above.is_none() && suits(closest.name)));
    let below = if above.is_some() { Vec::new() } else { violation.schema.find_field(name, 3) };
    match (closest, below.first()) {
        (Some(closest), _) if closest.is_typo || below.is_empty() => {
            let declared = violation.schema.property(closest.name).and_then(|schema| subject.declaration(schema));
            finding.suggest(closest.name, editor.rename_key(violation.node, closest.name)).typo(closest.is_typo);
            finding.related(declared, "declared here");
        }
        (_, Some(place)) => {
            let holder = place.prefix(place.segments.len() - 1).to_string();
            finding.help(format!("it belongs under `{holder}`"));
            if place.segments.len() == 2 && parent.entry(&holder).is_none() {
                finding.fix(format!("Move it under `{holder}`"), editor.nest_entry(parent, violation.node, &holder));
            }
        }
        _ => _ = finding.help(other_hint(subject, violation, above)),
    }
}

/// The nearest mapping further out that has such a field, and has not set it.
fn place_above(subject: &Subject<'_>, violation: &Violation<'_>, name: &str) -> Option<FieldPath> {
    let root = subject.kind?.schema()?;
    (0..violation.path.segments.len() - 1).rev().map(|depth| violation.path.prefix(depth)).find(|path| {
        let written = path.steps().try_fold(subject.node, |node, step| node.child(step));
        let declared = root.resolve(path, false).known().and_then(|holder| holder.property(name));
        declared.is_some() && written.is_none_or(|holder| holder.get(name).is_none())
    })
}

fn other_hint(subject: &Subject<'_>, violation: &Violation<'_>, above: Option<FieldPath>) -> String {
    let is_legacy = subject.kind.and_then(|kind| kind.xrd.as_ref()).is_some_and(|xrd| xrd.scope == XrdScope::Legacy);
    match above {
        _ if violation.path.starts_with(&["spec", "providerConfigRef", "kind"]) && subject.is_managed() => {
            "only the namespaced kinds of a `.m.` group choose a kind of ProviderConfig".to_owned()
        }
        _ if is_legacy && violation.path.starts_with(&["spec", "crossplane"]) => {
            "only the composites of a `Namespaced` or `Cluster` XRD have it; here its fields go directly under `spec`"
                .to_owned()
        }
        Some(path) if path.segments.is_empty() => {
            "it is indented too far: it belongs at the top of the object".to_owned()
        }
        Some(path) => format!("it is indented too far: it belongs under `{path}`"),
        None => wording::fields_of(violation.schema),
    }
}
