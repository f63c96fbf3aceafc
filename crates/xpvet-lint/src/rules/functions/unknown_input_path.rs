use xpvet_model::functions::{InputRead, Reader};
use xpvet_model::{Kind, Pipeline};
use xpvet_schema::{Schema, Scope};

use crate::rules::patches::wrong_path::WrongPath;
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    name: "unknown-input-path",
    severity: Severity::Error,
    summary: "A selector or a CEL expression that reads a field which the composite cannot have",
    explanation: "\
A label's `valueFromFieldPath`, in function-environment-configs and function-extra-resources, must lead to a string in the
composite. Otherwise the step fails with `cannot get value from field path` or, if the label is `Optional`, selects
without that label.

In the expressions of function-cel-filter and function-sequencer, a missing field fails with `no such key`. Inside `has()`
it is always false.",
    example: Example {
        place: Place::Step,
        bad: "\
- step: filter
  functionRef: {name: function-cel-filter}
  input:
    apiVersion: cel.fn.crossplane.io/v1beta1
    kind: Filters
    filters:
      - name: instance
        expression: observed.composite.resource.spec.parameters.sise != 'small'",
        good: "\
- step: filter
  functionRef: {name: function-cel-filter}
  input:
    apiVersion: cel.fn.crossplane.io/v1beta1
    kind: Filters
    filters:
      - name: instance
        expression: observed.composite.resource.spec.parameters.size != 'small'",
    },
    checks: &[Check::Pipeline(check)],
};

fn check(cx: &mut Context<'_>, pipeline: &Pipeline<'_>) {
    for read in pipeline.stages.iter().flat_map(|stage| stage.input_reads()) {
        if let Err(error) = &read.path.parsed {
            let (severity, outcome) = when_missing(&read);
            let range = cx.file.locate(&read.path.node, error.range());
            cx.report(severity, range, format!("this path does not parse ({error}), so {outcome}"));
        }
        cx.under(&pipeline.composite, |cx, kind, schema| check_read(cx, &read, kind, schema));
    }
}

fn check_read(cx: &mut Context<'_>, read: &InputRead, kind: &Kind, root: &Schema) {
    let Some(path) = read.path.path() else { return };
    let ((severity, outcome), leads) = (when_missing(read), root.resolve(path, false));
    let place = read.path.node.focus();
    if let Some(wrong) = WrongPath::of(&read.path, leads, kind, root) {
        wrong.report(cx, severity, outcome);
    } else if read.reader == Reader::Expression {
        // An expression takes any type, and may well ask whether there is a namespace.
    } else if path.starts_with(&["metadata", "namespace"]) && kind.definition.scope == Scope::Cluster {
        cx.report(severity, place, format!("{kind} is cluster scoped and has no namespace, so {outcome}"));
    } else if let Some(field) = leads.known().filter(|field| !field.accepts(Type::String)) {
        let message = format!("`{path}` of {kind} is {}, and a label takes a string, so {outcome}", field.expected());
        cx.report(severity, place, message).related(field.declared_at.and_then(|at| kind.span(at)), "declared here");
    }
}

fn when_missing(read: &InputRead) -> (Severity, &'static str) {
    let may_be_guarded = ["has(", "&&", "||", "?"].iter().any(|guard| read.path.text().contains(guard));
    match read.reader {
        Reader::Label { is_optional: true } => (Severity::Warning, "this label is left out silently"),
        Reader::Label { is_optional: false } => (Severity::Error, "every reconcile fails on this selector"),
        Reader::Expression if may_be_guarded => (Severity::Warning, "this expression never finds it"),
        Reader::Expression => (Severity::Error, "the step fails with `no such key`"),
    }
}
