use xpvet_model::functions::go_templating::{Fate, Script};
use xpvet_model::{Pipeline, Stage};
use xpvet_syntax::edit::Edit;

use super::report;
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    name: "unformatted-value",
    severity: Severity::Warning,
    summary: "A map or a list that a template prints in Go's notation",
    explanation: "\
Go prints a map as `map[team:sales]`, which YAML reads as a string, and a list as `[a b]`, which YAML reads as a list with the
single item `a b`. So a list works until it has a second item. `toJson` gives valid YAML on one line. Within a
longer string it is only an info.",
    example: Example {
        place: Place::Template,
        bad: "\
apiVersion: meta.gotemplating.fn.crossplane.io/v1alpha1
kind: Context
data:
  parameters: {{ .observed.composite.resource.spec.parameters }}",
        good: "\
apiVersion: meta.gotemplating.fn.crossplane.io/v1alpha1
kind: Context
data:
  parameters: {{ .observed.composite.resource.spec.parameters | toJson }}",
    },
    checks: &[Check::Script(check)],
};

fn check(cx: &mut Context<'_>, _: &Pipeline<'_>, _: &Stage<'_>, script: &Script<'_>) {
    for used in script.facts.uses.iter().filter(|used| matches!(used.fate, Fate::Printed | Fate::InText)) {
        let path = used.place.path();
        cx.under(&used.place.kinds, |cx, kind, root| {
            let ty = root.resolve(&path, true).known().and_then(|schema| schema.ty);
            if let Some(ty) = ty.filter(|ty| used.fate == Fate::InText && !ty.is_scalar()) {
                let message = format!("`{path}` of {kind} is {ty}, so the text gets it in Go's notation");
                report(cx, Severity::Info, &used.span, message).help("`join` or `toJson` gives another form");
                return;
            }
            let outcome = match ty {
                Some(Type::Object) => "an object, so this prints `map[key:value]`, which is not YAML for it",
                Some(Type::Array) => "an array, so this prints `[a b]`, in which YAML sees a single item",
                _ => return,
            };
            report(cx, Severity::Warning, &used.span, format!("`{path}` of {kind} is {outcome}"))
                .help("pipe it into `toJson`")
                .fix("Add `| toJson`", Edit::insert(used.span.range.end(), " | toJson"));
        });
    }
}
